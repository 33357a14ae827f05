import { calling, pausing } from "@coppice/testing";
import { copiedText } from "./clipboard.ts";
import { expect, test } from "./fixtures.ts";
import { gate, holdRequests } from "./gate.ts";
import { growSession, type Seed, straight } from "./grown-session.ts";
import { Workbench } from "./workbench.ts";

test.use({ productOptions: { files: { "notes.txt": "buy milk" } } });

const read = (path: string) => calling({ name: "read_file", args: { path } });

test("tool steps fold to one row that counts failures, and the filter finds them", async ({ app, page, product }) => {
  product.model.script(read("missing.txt"), read("notes.txt"), "Milk.");
  await app.ask("read it");
  const steps = app.node("2 steps read_file 1 failed");
  await expect(app.node(/./)).toHaveCount(3);
  await steps.click();
  await expect(steps).toHaveAttribute("aria-expanded", "true");
  await expect(app.node(/./)).toHaveCount(7);
  await steps.click();

  await app.button("Only failed or stopped nodes").click();
  await expect(app.node(/./)).toHaveText([/missing.txt.*failed/]);
  await app.node(/failed/).click();
  await app.button("Clear filter").click();
  await expect(app.node(/^Result.*failed now/)).toBeVisible();

  await page.getByRole("searchbox", { name: "Filter the tree" }).fill("MILK buy");
  await expect(app.node(/./)).toHaveText([/buy milk/]);
});

test("steps stay folded if the page hears late of a run's end, and open where the leaf is moved", async ({
  app,
  page,
  product: { client, model, url },
}) => {
  const [asked, answered] = [gate(), gate()];
  model.script(read("missing.txt"), async (reply) => {
    asked.open();
    await answered.opened;
    read("notes.txt")(reply);
  });
  const { sessionId, runId } = await client.call("startRun", { body: { sessionId: "new", text: "read it" } });
  await asked.opened;
  const { leafId } = await client.call("sessionOverview", { id: sessionId });

  const sendTree = await holdRequests(page, "**/tree?*");
  const sendStream = await holdRequests(page, "**/api/stream?*");
  await page.goto(`${url}/s/${sessionId}`);
  await expect(app.questions).toHaveText(["read it"]);
  answered.open();
  await expect.poll(async () => (await client.call("getRun", { id: runId })).status).toBe("completed");
  sendTree();
  await expect(app.node("2 steps")).toBeVisible();
  sendStream();
  await expect(app.node("Answer ok now")).toBeVisible();
  await expect(app.node(/./)).toHaveCount(3);

  await client.call("branch", { body: { sessionId, leafId } });
  await expect(app.node(/^Result.*failed now/)).toBeVisible();
});

test("a label is set by keyboard, outlasts a reload, is filtered by and is removed", async ({ app, page }) => {
  await app.ask("hello");
  await app.node("You hello").press("Shift+F10");
  await page.getByRole("menuitem", { name: "Label…" }).press("Enter");
  await page.getByRole("textbox", { name: "Label" }).fill("好的 start");
  await page.keyboard.press("Enter");
  await expect(app.node("You hello 好的 start")).toBeFocused();

  await page.reload();
  await app.button("Only labelled nodes").click();
  await expect(app.node(/./)).toHaveText([/好的 start/]);
  await app.node("You hello").press("F2");
  await page.getByRole("textbox", { name: "Label" }).clear();
  await page.keyboard.press("Enter");
  await expect(page.getByText("0 matches")).toBeVisible();
});

test("the chat says where the next message attaches, and leads back", async ({ app, page, product }) => {
  const bar = page.getByRole("region", { name: "Where the next message goes" });
  product.model.script("One.", "Two.", "Three.");
  await app.ask("first");
  await app.ask("second");
  await expect(bar).toBeHidden();

  await app.node("You first").click();
  await app.node("Answer One.").click();
  await expect(bar).toContainText("branches off “One.”");
  await app.button("Back to where I was").click();
  await expect(app.answers).toHaveText(["One.", "Two."]);
  await expect(bar).toBeHidden();

  await app.node("You second").click();
  await app.button("Ask something else").click();
  await expect(app.message).toHaveValue("second");
  await expect(app.message).toBeFocused();
  await app.ask("third");
  await expect(app.questions).toHaveText(["first", "third"]);
  await expect(app.node("Answer One.")).toContainText("2 branches");
  await expect(bar).toBeHidden();
});

test("during a run a click only shows a node, and a stopped run is marked", async ({ app, product }) => {
  const answer = pausing("Slow", "ly.");
  product.model.script("One.", answer.step);
  await app.ask("first");
  await app.send("second");
  await expect(app.answers).toHaveText(["One.", "Slow"]);

  await app.node("Answer One.").click();
  await expect(app.questions).toHaveText(["first"]);
  await expect(app.node("You second now")).toBeVisible();
  await app.button("Back to live").click();
  await expect(app.answers).toHaveText(["One.", "Slow"]);
  await app.button("Stop").click();
  await expect(app.node("Answer Slow stopped")).toBeVisible();
});

test("a node's link shows it without moving the leaf, and history works", async ({ app, page, context, product }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  product.model.script("One.", "Two.");
  await app.ask("first");
  await app.ask("second");
  await app.node("Answer One.").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Copy link" }).click();
  await app.open(await copiedText(page, `${page.url()}?node=`));
  await expect(app.answers).toHaveText(["One."]);
  await expect(app.node("Answer Two. now")).toBeVisible();
  await expect(app.message).toBeHidden();

  await app.button("Back to current").click();
  await expect(app.answers).toHaveText(["One.", "Two."]);
  await page.goBack();
  await expect(app.answers).toHaveText(["One."]);
  await page.goForward();
  await expect(app.answers).toHaveText(["One.", "Two."]);
  await page.goBack();
  await app.button("Go on from here").click();
  await expect(app.node("Answer One. now")).toBeVisible();
  await expect(page).not.toHaveURL(/node=/);

  await app.open(`${page.url()}?node=nothing`);
  await expect(app.chat).toContainText("No such node");
  await app.button("Open the session").click();
  await expect(app.answers).toHaveText(["One."]);
  await page.goto(`${product.url}/s/nothing`);
  await expect(app.chat).toContainText("No such session");
});

test("a run goes on from a node's menu, as a sibling", async ({ app, page, product }) => {
  product.model.script("One.", "Two.");
  await app.ask("first");
  await app.node("You first").getByRole("button", { name: "Node actions" }).click();
  await page.getByRole("menuitem", { name: "Run from here" }).click();
  await expect(app.answers).toHaveText(["Two."]);
  await expect(app.node("Answer One.")).toHaveAttribute("aria-level", "2");
});

test("twenty answers to one question take two lanes, and each is reached by keyboard", async ({ page, product }) => {
  const answers = Array.from({ length: 20 }, (_, take): Seed => [`take${take}.`, "q", "assistant"]);
  const app = new Workbench(page);
  await app.open(await growSession(product, [["q", null, "user"], ...answers]));
  await app.node("take19.").press("Home");
  for (const [id] of answers) {
    await page.keyboard.press("ArrowDown");
    await expect(app.node(id)).toBeFocused();
    await expect(app.node(id)).toHaveAttribute("aria-level", id === "take19." ? "1" : "2");
  }
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(app.answers).toHaveText(["take18."]);
  // The tree follows later than the chat, and unfolds whatever hides the leaf.
  await expect(app.node("take18.")).toHaveAttribute("aria-current", "true");
  await page.keyboard.press("ArrowLeft");
  await expect(app.node("You q")).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(app.node(/./)).toHaveCount(2);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(app.node("take0.")).toBeFocused();
});

test("a long history draws few rows, and keeps the focus while it scrolls", async ({ page, product }) => {
  const app = new Workbench(page);
  await app.open(await growSession(product, straight(5000)));
  await expect(app.node("a4999 now")).toBeInViewport();
  await expect(app.node("a4999 now")).toHaveAttribute("aria-posinset", "10000");
  expect(await app.node(/./).count()).toBeLessThan(60);

  await app.node("a4999").press("Home");
  await expect(app.node("You q0")).toBeInViewport();
  await app.tree.hover({ position: { x: 50, y: 50 } });
  await page.mouse.wheel(0, 20_000);
  await expect(app.node("You q0")).not.toBeInViewport();
  await page.keyboard.press("ArrowDown");
  await expect(app.node("Answer a0")).toBeFocused();
  await expect(app.node("Answer a0")).toBeInViewport();
});

test("a queued message goes to the leaf while another node is being viewed", async ({ app, product }) => {
  const answer = pausing("Slow", "ly.");
  product.model.script("One.", answer.step, "Three.");
  await app.ask("first");
  await app.send("second");
  await app.message.fill("third");
  await app.button("Send when done").click();
  await app.node("Answer One.").click();
  await expect(app.button("Back to live")).toBeVisible();
  answer.resume();
  await expect(app.node("Answer Three. now")).toHaveAttribute("aria-posinset", "6");
});
