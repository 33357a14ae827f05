import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, requireSandbox } from "@coppice/testing";
import type { Page } from "@playwright/test";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";

test.use({ productOptions: { files: {} } });

const writing = (path: string, content = "text") => calling({ name: "write_file", args: { path, content } });
const cardIn = (page: Page) => page.getByRole("region", { name: "Approval" });

test("a call waits through a reload and typing, and is denied, allowed and remembered", async ({
  app,
  page,
  product,
}) => {
  product.model.script(writing("a.txt", "x\u202ey"), writing("b.txt"), writing("c.txt"), writing("d.txt"), "Done.");
  await app.chooseMode("Ask");
  await app.send("go");
  const card = cardIn(page);
  await expect(card).toContainText("x⟨U+202E⟩y");
  await audit(page, "an approval");
  await page.reload();
  await expect(app.status).toHaveText("Waiting for you");
  await expect(page).toHaveTitle(/^Waiting for you/);
  await expect(app.chat.getByRole("img", { name: "waiting" })).toBeVisible();
  await expect(app.timeline).toContainText("waiting for you");
  await expect(card).toBeVisible();
  await page.keyboard.type("yay");
  await expect(app.message).toHaveValue("yay");

  await card.getByRole("textbox").fill("Not that file");
  await page.keyboard.press("Enter");
  await expect(card).toContainText("b.txt");
  expect(JSON.stringify(product.model.lastRequest)).toContain("Not that file");
  // Onto a button, since the box takes back a focus that is nowhere when the denial is answered.
  await expect(app.message).toBeFocused();
  await app.button("Chat").focus();
  await page.keyboard.type("gwy");
  await expect(card).toContainText("c.txt");
  await expect(card).toContainText("every call of write_file");
  await app.button("Allow from now on").click();
  await expect(app.answers.last()).toContainText("Done.");
  expect([..."abcd"].filter((name) => existsSync(join(product.folder, `${name}.txt`)))).toEqual(["b", "c", "d"]);

  await app.button("Permissions: Ask").click();
  await app.button("Take back every call of write_file").click();
  await expect(page.getByText("Allowed from now on")).toBeHidden();
  await expect(page.getByRole("radio", { name: /^Ask/ })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(app.button("Permissions: Ask")).toBeFocused();
  product.model.script(writing("e.txt"));
  await app.send("again");
  await expect(card).toContainText("e.txt");
});

test("the card goes when another tab answers, and expires with the server", async ({ app, page, product, context }) => {
  product.model.script(writing("a.txt"), writing("b.txt"));
  await app.chooseMode("Ask");
  await app.send("go");
  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole("button", { name: "Allow once" }).click();
  await expect(cardIn(page)).toContainText("b.txt");
  await other.close();

  await product.restart();
  await expect(app.chat).toContainText("The request to allow write_file has expired", { timeout: 20_000 });
  await expect(cardIn(page)).toBeHidden();
  await page.reload();
  await expect(app.chat).toContainText("has expired");
});

test.describe("with no sandbox", () => {
  test.use({ productOptions: { files: {}, env: { PATH: "" } } });

  test("the page says so, and a command asks even in Auto", async ({ app, page, product }) => {
    const { advice = "some advice" } = (await product.client.call("info")).sandbox;
    await expect(app.chat.getByRole("note")).toContainText(advice);
    await expect(app.button("Permissions: Auto No sandbox")).toBeVisible();
    product.model.script(calling({ name: "bash", args: { command: "echo hello" } }));
    await app.send("go");
    await expect(cardIn(page)).toContainText(/there is no sandbox.*echo hello/);
  });

  const running = (command: string) => calling({ name: "bash", args: { command } });

  test("a command runs only as often as it is allowed, and a file write does not ask", async ({
    app,
    page,
    product,
  }) => {
    const [denied, count] = [running("echo no > denied.txt"), running("echo ran >> count.txt")];
    product.model.script(
      writing("a.txt"),
      denied,
      count,
      count,
      writing("b.txt"),
      count,
      running("echo other"),
      "Done.",
    );
    const card = cardIn(page);
    const counted = () => readFileSync(join(product.folder, "count.txt"), "utf8");
    await app.send("go");
    await expect(card).toContainText("denied.txt");
    await app.button("Deny").click();
    await expect(card).toContainText("count.txt");
    expect(readdirSync(product.folder)).toEqual(["a.txt"]);

    await app.button("Allow once").click();
    await expect(app.chat.getByRole("button", { name: /done bash/ })).toHaveCount(1);
    await expect(card).toContainText("this exact command");
    expect(counted()).toBe("ran\n");
    await app.button("Allow from now on").click();
    await expect(card).toContainText("echo other");
    expect(counted()).toBe("ran\nran\nran\n");

    await app.button("Stop").click();
    await expect(card).toBeHidden();
    await expect(app.chat).toContainText("Stopped.");
  });

  test("Read only blocks a command, and the mode that allows all runs it unasked", async ({ app, product }) => {
    for (const [mode, files] of [
      ["Read only", []],
      ["Allow all", ["made.txt"]],
    ] as const) {
      await app.chooseMode(mode);
      product.model.script(running("echo yes > made.txt"), `Made ${files.length}.`);
      await app.send(`go ${files.length}`);
      await expect(app.answers.last()).toHaveText(`Made ${files.length}.`);
      await app.waitUntilIdle();
      expect(readdirSync(product.folder)).toEqual(files);
    }
  });
});

test("a command's hosts are on its card, and in the list once they are remembered", async ({ app, page, product }) => {
  requireSandbox(test.info());
  const reaching = (command: string) => calling({ name: "bash", args: { command, hosts: ["a.test", "*.b.test"] } });
  product.model.script(reaching("echo one"), reaching("echo two"), "Done.");
  await app.send("go");
  await expect(cardIn(page)).toContainText("Runs a command that may reach a.test, *.b.test.");
  await expect(cardIn(page)).toContainText("covers access to a.test, *.b.test for any command");
  await app.button("Allow from now on").click();
  await expect(app.answers.last()).toContainText("Done.");
  await app.button("Permissions: Auto").click();
  await expect(app.button("Take back access to a.test, *.b.test for any command")).toBeVisible();
});
