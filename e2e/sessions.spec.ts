import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { calling } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import type { Workbench } from "./workbench.ts";

test("sessions are made, searched, renamed, reopened and deleted", async ({ app, page, product }) => {
  const links = app.sessions.getByRole("link");
  product.model.script("They grow on trees.");
  await app.ask("about apples");
  await app.button("New session").click();
  await app.ask("about boats");
  await expect(links).toHaveText(["about boats", "about apples"]);

  await page.getByRole("searchbox", { name: "Search sessions" }).fill("trees");
  await expect(links).toHaveText(["about apples"]);
  await page.getByRole("searchbox", { name: "Search sessions" }).clear();
  await expect(links).toHaveCount(2);
  await links.filter({ hasText: "apples" }).click();
  await expect(app.questions).toHaveText(["about apples"]);
  await page.goBack();
  await expect(app.questions).toHaveText(["about boats"]);

  await links.filter({ hasText: "boats" }).hover();
  await app.button("Rename about boats").click();
  await page.getByRole("textbox", { name: "Title" }).fill("  ");
  await app.button("Rename").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("The title must not be blank.");
  await page.getByRole("textbox", { name: "Title" }).fill("Sailing");
  await app.button("Rename").click();
  await expect(app.header).toContainText("Sailing");

  const url = page.url();
  await links.filter({ hasText: "Sailing" }).hover();
  await app.button("Delete Sailing").click();
  await app.button("Delete").click();
  await expect(links).toHaveText(["about apples"]);
  await expect(app.header).toContainText("New session");

  await app.open(url);
  await expect(app.chat).toContainText("No such session");
});

test("a session works in the folder it is given", async ({ app, page, product }) => {
  await expect(app.header).toContainText("Managed workspace");
  await app.button("New session in a folder").click();
  const folder = page.getByRole("textbox", { name: "Folder" });
  await folder.fill(join(product.folder, "missing"));
  await app.button("Create").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("missing");

  await folder.fill(product.folder);
  await app.button("Create").click();
  await expect(app.header).toContainText(product.folder);
  product.model.script(calling({ name: "write_file", args: { path: "made.txt", content: "hi" } }), "Written.");
  await app.ask("write a file");
  expect(existsSync(join(product.folder, "made.txt"))).toBe(true);
});

test.describe("a new session in a folder", () => {
  async function create(app: Workbench, folder: string, promise: string) {
    await app.button("New session in a folder").click();
    await expect(app.page.getByRole("dialog")).toContainText(promise);
    await app.page.getByRole("textbox", { name: "Folder" }).fill(folder);
    await app.button("Create").click();
    await expect(app.modals).toHaveCount(0);
    await expect(app.header).toContainText(folder);
  }

  for (const origin of ["New session", "an open session"]) {
    test(`keeps the mode and model chosen on ${origin}`, async ({ app, page, product }) => {
      product.model.models = [{ id: "scripted" }, { id: "careful" }];
      if (origin !== "New session") await app.ask("hello");
      await app.chooseMode("Read only");
      await page.getByTitle("Choose the model").click();
      await page
        .getByRole("group", { name: "openai" })
        .getByRole("option", { name: /^careful/ })
        .click();
      // The session list hears of the session before the dialog does.
      await page.route("**/api/sessions?session=none", async (route) => {
        const response = await route.fetch();
        await expect(page.locator("nav a")).toHaveCount(origin === "New session" ? 1 : 2);
        await route.fulfill({ response });
      });
      await create(app, product.folder, "careful, in Read only.");
      product.model.script(calling({ name: "write_file", args: { path: "made.txt", content: "hi" } }), "Tried.");
      await app.ask("write a file");
      expect(product.model.lastRequest?.model).toBe("careful");
      expect(existsSync(join(product.folder, "made.txt"))).toBe(false);
    });
  }

  test("does not take over the trust that another folder was given", async ({ app, page, product }) => {
    await app.ask("hello");
    await app.chooseMode("Allow all");
    await create(app, product.folder, "in Auto.");
    await expect(page.getByRole("button", { name: /^Permissions/ })).toContainText("Auto");
  });
});

test("a date has its year unless that is this one", async ({ app, page, product }) => {
  await app.ask("hello");
  const [{ updatedAt }] = (await product.client.call("listSessions")).sessions;
  const year = new Date(updatedAt).getFullYear();
  await page.clock.setFixedTime(updatedAt);
  await page.reload();
  await expect(app.sessions.locator("time")).toBeVisible();
  await expect(app.sessions).not.toContainText(String(year));
  await page.clock.setFixedTime(new Date(year + 1, 5, 1));
  await page.reload();
  await expect(app.sessions).toContainText(new RegExp(`\\w+ \\d+, ${year}`));
});

test("a damaged session opens with a warning", async ({ app, page, product }) => {
  const { sessionId } = await product.client.call("prompt", { body: { text: "hello" } });
  await product.kill();
  appendFileSync(product.logPath(sessionId), "not a record\n");
  await product.serve();
  await page.goto(`${product.url}/s/${sessionId}`);
  await expect(app.chat).toContainText("damaged");
  await expect(app.answers).toHaveText(["ok"]);
});

test("a long session opens at its end with few rows drawn, and pages back to its start", async ({
  app,
  page,
  product,
}) => {
  const { sessionId } = await product.client.call("createSession", { body: {} });
  const lines = Array.from({ length: 500 }, (_, index) => ({
    type: "message",
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    timestamp: new Date(index).toISOString(),
    message: { role: "user", content: [{ type: "text", text: `note ${index}` }] },
  }));
  await product.kill();
  appendFileSync(product.logPath(sessionId), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  await product.serve();

  await page.goto(`${product.url}/s/${sessionId}`);
  await expect(app.chat.getByText("note 499")).toBeInViewport();
  await expect(app.node("note 499")).toBeInViewport();
  await expect(app.node("note 499")).toHaveAttribute("aria-level", "1");
  expect(await app.questions.count()).toBeLessThan(50);

  await app.chat.hover();
  await expect(async () => {
    await page.mouse.wheel(0, -50_000);
    await expect(app.questions.first()).toHaveText("note 0", { timeout: 200 });
  }).toPass({ intervals: [0] });

  await app.ask("and now?");
  await expect(app.answers.last()).toBeInViewport();
});
