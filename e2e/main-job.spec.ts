import { calling, pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  test("a user lists files, goes back to the question and grows a branch", async ({ app, page }) => {
    await expect(app.chat).toContainText("no language model");
    await expect(app.button("Connect a model")).toBeVisible();
    await expect(app.tools).toContainText("list_files");

    await app.ask("list files");
    await app.chat.getByRole("button", { name: /^1 step/ }).click();
    await app.chat.getByRole("button", { name: /done list_files/ }).click();
    await expect(app.chat.locator("pre").last()).toContainText("README.md");
    await expect(app.timeline).toContainText("run_done");

    await app.node("You list files").click();
    await expect(app.answers).toHaveCount(0);
    await app.ask("calculate 6*7");
    await expect(app.answers.last()).toContainText("42");
    await expect(app.chat).not.toContainText("list_files");
    await expect(app.node("You list files")).toContainText("2 branches");

    await app
      .node(/^Answer/)
      .first()
      .click();
    await expect(app.chat).toContainText("README.md");
    await page.reload();
    await expect(app.chat).toContainText("README.md");
    await expect(app.questions).toHaveText(["list files"]);
  });
});

test.describe("with a model server", () => {
  test.use({ productOptions: { files: { "notes.txt": "buy milk" } } });

  test("the answer streams in once, and a branch is sent without its sibling", async ({ app, product }) => {
    const answer = pausing("It says", " to buy milk.");
    product.model.script(calling({ name: "read_file", args: { path: "notes.txt" } }), answer.step, "Another way.");
    await expect(app.page.getByRole("contentinfo")).toContainText("scripted");
    await expect(app.chat).not.toContainText("no language model");

    await app.send("read my notes");
    await expect(app.answers.last()).toHaveText("It says");
    await expect(app.chat.getByRole("button", { name: /done read_file notes.txt/ })).toBeVisible();
    answer.resume();
    await expect(app.status).toHaveText("Ready");
    await expect(app.answers).toHaveText(["It says to buy milk."]);
    await expect(app.tree.locator('[aria-level="1"]')).toHaveCount(3);

    await app.node("You read my notes").click();
    await expect(app.answers).toHaveCount(0);
    await app.ask("something else");
    await expect(app.answers).toHaveText(["Another way."]);
    await expect(app.tree.locator('[aria-level="2"]')).toHaveCount(2);
    expect(JSON.stringify(product.model.lastRequest)).not.toContain("buy milk");
  });

  test("a failed tool call says so, and its event leads to it", async ({ app, product }) => {
    product.model.script(calling({ name: "read_file", args: { path: "missing.txt" } }), "It is not there.");
    await app.ask("read it");
    const selected = app.chat.locator('[data-selected="true"]');
    await app.timeline.getByRole("button", { name: /^read_file failed/ }).click();
    await expect(selected.getByRole("button", { name: /failed read_file missing.txt/ })).toBeVisible();
  });

  test("markup from the user, the model and a tool stays text", async ({ app, page, product }) => {
    const markup = '<img src="/x" onerror="alert(1)">';
    product.model.script(calling({ name: "read_file", args: { path: markup } }), markup);
    await app.ask(markup);
    await expect(app.answers.last()).toHaveText(markup);
    await expect(page.locator("img")).toHaveCount(0);
  });
});

test("Enter sends, but not with Shift or while an input method is composing", async ({ app, product }) => {
  await app.message.fill("你好");
  await app.message.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await app.message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await app.message.press("Shift+Enter");
  await app.message.pressSequentially("again");
  await app.message.press("Enter");
  await expect(app.answers).toHaveText(["ok"]);
  expect(product.model.requests.map(({ messages }) => messages.at(-1)?.content)).toEqual(["你好\nagain"]);
});

test("at 390 px each pane is one tap away", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await app.ask("hello");
  await expect(app.button("Send")).toBeInViewport({ ratio: 1 });
  await app.button("Tree").click();
  await app.node("You hello").click();
  await app.button("Chat").click();
  await expect(app.questions).toHaveText(["hello"]);
  await expect(app.answers).toHaveCount(0);
  await app.button("Session list").click();
  await app.button("New session").click();
  await expect(app.sessions).toBeHidden();
  await expect(app.questions).toHaveCount(0);
});

test("the chat follows a growing answer only while the user is at its end", async ({ app, page, product }) => {
  const lines = (word: string) => `${word}\n`.repeat(80);
  const answer = pausing(lines("early"), lines("late"));
  const scroller = app.chat.locator("> div > div").first();
  const distanceToEnd = () => scroller.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight);
  product.model.script(answer.step);
  await app.send("talk");
  await expect(app.answers).toContainText("early");
  await expect(app.questions).not.toBeInViewport();
  await expect.poll(distanceToEnd).toBeLessThan(2);

  await scroller.hover();
  await page.mouse.wheel(0, -10_000);
  await expect(app.questions).toBeInViewport();
  answer.resume();
  await expect(app.answers).toContainText("late");
  await expect(app.status).toHaveText("Ready");
  await expect(app.questions).toBeInViewport();

  await app.ask("more");
  await expect(app.answers.last()).toBeInViewport();
});
