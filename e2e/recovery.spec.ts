import { calling, failing, pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

test("a reload in mid-answer picks up where it was, and Stop keeps the text", async ({ app, page, product }) => {
  const answer = pausing("The first half");
  product.model.script(answer.step, "The whole answer.");
  await app.send("tell me");
  await expect(app.answers).toHaveText(["The first half"]);

  await page.reload();
  await expect(app.answers).toHaveText(["The first half"]);
  await app.button("Stop").click();
  await answer.closed;
  await expect(app.chat).toContainText("Stopped.");
  await expect(app.answers).toHaveText(["The first half"]);

  await app.button("Continue").click();
  await expect(app.answers).toHaveText(["The whole answer."]);
  await expect(app.questions).toHaveText(["tell me"]);
  await expect(app.chat).not.toContainText("Stopped.");
});

test("after kill -9 the page says so, recovers, keeps the text and offers a way on", async ({ app, page, product }) => {
  product.model.script(pausing("Read before the crash").step, "After the crash.");
  await app.send("tell me");
  await expect(app.answers).toHaveText(["Read before the crash"]);

  await product.kill();
  await expect(page.getByRole("alert")).toContainText("Lost the server");
  await expect(app.status).toHaveText("Offline");
  await expect.poll(() => page.evaluate("document.getAnimations().length")).toBe(0);

  await product.serve();
  await expect(app.chat).toContainText("Interrupted.");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(app.answers).toHaveText(["Read before the crash"]);
  await app.button("Continue").click();
  await expect(app.answers).toHaveText(["After the crash."]);
});

test("a command's output that was on screen is still there after kill -9", async ({ app, page, product }) => {
  await app.ask("hello");
  const [{ id }] = (await product.client.call("listSessions")).sessions;
  await product.client.call("changeSession", { id, body: { permissions: "allow" } });
  product.model.script(calling({ name: "bash", args: { command: "echo step $((6*7)); sleep 20" } }));
  await app.send("count");
  await expect(app.chat.getByText("step 42")).toBeVisible();
  await product.restart();
  await expect(app.chat).toContainText("Interrupted.", { timeout: 20_000 });
  await expect(app.chat.getByText("step 42")).toBeVisible();
  await page.reload();
  await expect(app.chat.getByRole("log", { name: "Latest output" })).toHaveText("step 42");
});

test("a provider's refusal is shown in its words, outlasts a reload and can be retried", async ({
  app,
  page,
  product,
}) => {
  product.model.script(failing(400, "This model is retired"), "Second try.");
  await app.send("hello");
  await expect(app.chat.getByRole("alert")).toContainText("This model is retired");
  await expect(app.node("hello")).toContainText("failed");
  await expect(app.timeline.getByRole("button", { name: /^Model failed/ })).toBeVisible();

  await page.reload();
  await app.button("Retry").click();
  await expect(app.answers).toHaveText(["Second try."]);
  await expect(app.questions).toHaveText(["hello"]);
  await expect(app.chat.getByRole("alert")).toHaveCount(0);
});

test("a message that cannot be sent stays in the box", async ({ app, product }) => {
  await product.kill();
  await app.message.fill("keep this");
  await app.button("Send").click();
  await expect(app.chat.getByRole("alert")).toContainText("Not sent.");
  await expect(app.message).toHaveValue("keep this");

  await product.serve();
  await app.button("Send").click();
  await expect(app.answers).toHaveText(["ok"]);
  await expect(app.message).toHaveValue("");
});

test("a hidden tab drops its stream, and catches up when it is shown", async ({ app, page, product }) => {
  const setHidden = (value: boolean) =>
    page.evaluate(`Object.defineProperty(document, "hidden", { value: ${value}, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"))`);
  const answer = pausing("Before", " and after.");
  product.model.script(answer.step);
  await app.send("tell me");
  await expect(app.answers).toHaveText(["Before"]);

  const dropped = page.waitForEvent("requestfailed", (request) => request.url().includes("/api/stream?watch="));
  await setHidden(true);
  await dropped;
  answer.resume();
  await expect.poll(async () => (await product.client.call("listSessions")).sessions[0]?.busy).toBe(false);
  await setHidden(false);
  await expect(app.status).toHaveText("Ready");
  await expect(app.answers).toHaveText(["Before and after."]);
});
