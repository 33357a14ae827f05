import { pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

test("runs started as by curl appear live, also in a page with no session", async ({ app, product }) => {
  const prompt = (text: string) =>
    fetch(`${product.url}/api/prompt`, { method: "POST", body: JSON.stringify({ text }) });
  await expect(app.sessions).toContainText("No sessions yet");
  expect((await product.client.call("listSessions")).sessions).toEqual([]);

  const [first, second] = [pausing("One", " done"), pausing("Two", " done")];
  product.model.script(first.step, second.step);
  const firstReply = prompt("from a shell");
  await expect(app.answers).toHaveText(["One"]);
  first.resume();
  await firstReply;

  const secondReply = prompt("once more");
  await expect(app.answers).toHaveText(["One done", "Two"]);
  second.resume();
  await secondReply;
  await expect(app.answers).toHaveText(["One done", "Two done"]);
  await expect(app.questions).toHaveText(["from a shell", "once more"]);
});

test("a leaf moved from outside moves the page", async ({ app, product }) => {
  await app.ask("hello");
  await product.client.call("branch", { body: { leafId: null } });
  await expect(app.questions).toHaveCount(0);
  await expect(app.node("You hello")).toBeVisible();
});
