import { readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, pausing } from "@coppice/testing";
import type { Page, Route } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { gate, holdRequests } from "./gate.ts";

test.use({ productOptions: { files: { "a.txt": "old\n" } } });

/** Holds the requests that an action leads to, and returns once the first has been made. */
async function holdAfter(page: Page, url: string, action: () => unknown): Promise<() => void> {
  const send = await holdRequests(page, url);
  await Promise.all([page.waitForRequest(url), action()]);
  return send;
}

/** A draft is dropped once the page has heard that the server has it. */
async function expectNoDraft(page: Page): Promise<void> {
  await expect.poll(() => page.evaluate("Object.keys(localStorage).join()")).not.toContain("coppice.draft.");
}

test("what is typed before the palette's code has come goes to the palette", async ({ app, page }) => {
  await app.message.fill("half a thought");
  const sendCode = await holdRequests(page, "**/assets/*.js");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("never mind");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("dark x");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  sendCode();
  const search = page.getByRole("combobox", { name: "Search commands and sessions" });
  await expect(search).toBeFocused();
  await page.keyboard.type("theme");
  await expect(search).toHaveValue("dark theme");
  await page.keyboard.press("Escape");
  await expect(app.message).toBeFocused();
  await expect(app.message).toHaveValue("half a thought");
});

test("the session list shows each answer, however soon the next change comes", async ({ app, page, product }) => {
  const { sessionId: id } = await product.client.call("createSession", { body: {} });
  await app.open(`${product.url}/s/${id}`);
  await app.ask("hello");
  const rename = (title: string) => product.client.call("changeSession", { id, body: { title } });
  const [read, answered, later] = [gate(), gate(), gate()];
  await page.route("**/api/sessions", async (route) => {
    const response = await route.fetch();
    const text = await response.text();
    if (text.includes("Alpha")) read.open();
    await (text.includes("Alpha") ? answered.opened : text.includes("Omega") && later.opened);
    await route.fulfill({ response });
  });
  await rename("Alpha");
  await read.opened;
  await rename("Omega");
  await expect(app.header).toContainText("Omega");
  answered.open();
  await expect(app.sessions.getByRole("link")).toHaveText(["Alpha"]);
  later.open();
  await expect(app.sessions.getByRole("link")).toHaveText(["Omega"]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a first message leaves the user among the experiments, where a queued one is sent too", async ({
  app,
  page,
  product,
}) => {
  const first = pausing("One");
  product.model.script(first.step);
  await app.message.fill("first");
  const sendRun = await holdAfter(page, "**/api/runs?*", () => app.message.press("Enter"));
  await app.button("Experiments").click();
  sendRun();
  await expectNoDraft(page);
  await expect(page).toHaveURL(/\/experiments$/);

  await app.sessions.getByRole("link", { name: "first" }).click();
  await expect(app.answers).toHaveText("One");
  await app.message.fill("and then this");
  await app.button("Send when done").click();
  await expect(page.getByRole("list", { name: "Waiting messages" })).toContainText("and then this");
  await app.button("Experiments").click();
  first.resume();
  await expect.poll(() => JSON.stringify(product.model.lastRequest)).toContain("and then this");
});

test("a queued message that is withdrawn just after the run's end is not sent", async ({ app, page, product }) => {
  const first = pausing("One");
  product.model.script(first.step);
  await app.send("first");
  await expect(app.answers).toHaveText("One");
  await app.message.fill("a mistake");
  await app.button("Send when done").click();
  const sendSettings = await holdAfter(page, "**/path?*limit=1", first.resume);
  await app.button("Withdraw").click();
  await expect(app.message).toHaveValue("a mistake");
  sendSettings();
  await app.ask("second");
  await expect(app.questions).toHaveText(["first", "second"]);
});

test("a message waits for a change of mode that is on its way, and is kept if that fails", async ({
  app,
  page,
  product,
}) => {
  await app.ask("hello");
  const isChange = (url: URL) => /^\/api\/sessions\/\w+$/.test(url.pathname);
  async function sendDuringChange(answer: (route: Route) => Promise<void>): Promise<void> {
    const sent = gate();
    await page.route(isChange, (route) => sent.opened.then(() => answer(route)), { times: 1 });
    await app.button("Permissions: Auto").click();
    await page.getByRole("radio", { name: /^Read only/ }).check();
    await page.keyboard.press("Escape");
    await expect(app.button("Permissions: Auto")).toBeFocused();
    await app.message.fill("write it");
    await app.message.press("Enter");
    await expect(app.button("Send")).toBeDisabled();
    sent.open();
  }

  await sendDuringChange((route) => route.abort());
  await expect(app.chat.getByRole("alert")).toContainText("Not sent. Your last change to the session was not saved.");
  await expect(app.message).toHaveValue("write it");

  product.model.script(calling({ name: "write_file", args: { path: "a.txt", content: "new\n" } }), "Tried.");
  await sendDuringChange((route) => route.fallback());
  await expect(app.answers.last()).toContainText("Tried.");
  expect(readFileSync(join(product.folder, "a.txt"), "utf8")).toBe("old\n");
});

test("a key sequence outlasts the end of a run between its keys", async ({ app, page, product }) => {
  const answer = pausing("One");
  product.model.script(answer.step);
  await app.send("first");
  await expect(app.answers).toHaveText("One");
  await app.message.blur();
  // The second that a sequence may take must not run out.
  await page.evaluate(`{
    const set = setTimeout;
    window.setTimeout = (work, ms, ...rest) => set(work, ms === 1000 ? 1e6 : ms, ...rest);
  }`);
  await page.keyboard.press("g");
  answer.resume();
  await app.waitUntilIdle();
  await app.message.blur();
  await page.keyboard.press("p");
  await expect(page.getByRole("dialog", { name: "Permissions" })).toBeVisible();
});

test("an approval whose code cannot be loaded says so", async ({ app, page, product }) => {
  await page.route("**/assets/asks-*.js", (route) => route.abort());
  await app.chooseMode("Ask");
  product.model.script(calling({ name: "write_file", args: { path: "a.txt", content: "new\n" } }));
  await app.send("write it");
  await expect(app.chat.getByRole("alert")).toContainText("Reload the page to answer it");
});

test.describe("after a move to another session", () => {
  test.beforeEach(async ({ app, page, product: { client, model, url } }) => {
    const { sessionId, runId } = await client.call("startRun", { body: { sessionId: "new", text: "elsewhere" } });
    await expect.poll(async () => (await client.call("getRun", { id: runId })).status).toBe("completed");
    await expect(page).toHaveURL(`${url}/s/${sessionId}`);
    await app.button("New session").click();
    model.script(calling({ name: "write_file", args: { path: "a.txt", content: "new\n" } }), "Written.");
    await app.ask("write it");
  });

  test("a late question about the files is not asked there", async ({ app, page }) => {
    await app.questions.hover();
    await app.button("Edit message").click();
    await page.getByRole("textbox", { name: "Edited text" }).fill("write more");
    const sendPlan = await holdAfter(page, "**/restore", () => app.button("Save and run").click());
    await app.sessions.getByRole("link", { name: "elsewhere" }).click();
    await expect(app.questions).toHaveText(["elsewhere"]);
    sendPlan();
    await expect(app.button("Edit message")).toBeEnabled();
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  test("a slow summary holds up no click there, and late forks take over nothing", async ({ app, page, product }) => {
    const summary = pausing("So far");
    product.model.script(summary.step);
    await app.node("You write it").click();
    await app.button("Bring a summary").click();
    await app.sessions.getByRole("link", { name: "elsewhere" }).click();
    await app.node("You elsewhere").click();
    await expect(app.button("Back to where I was")).toBeVisible();

    await app.message.fill("try this");
    await app.button("Try several").click();
    const sendForks = await holdAfter(page, "**/api/forks", () => app.button("Run 2 forks").click());
    await app.button("Cancel").click();
    await app.sessions.getByRole("link", { name: "write it" }).click();
    await app.button("Command palette").click();
    sendForks();
    await expectNoDraft(page);
    await expect(page).not.toHaveURL(/forks=/);
    await expect(page.getByRole("dialog", { name: "Command palette" })).toBeVisible();
  });
});
