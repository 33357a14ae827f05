import { failing, pausing, type Reply } from "@coppice/testing";
import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const waitingIn = (app: Workbench) => app.chat.getByRole("list", { name: "Waiting messages" }).getByRole("listitem");

async function queue(app: Workbench, text: string) {
  await app.message.fill(text);
  await app.button("Send when done").click();
  await expect(waitingIn(app).last()).toContainText(text);
  await expect(app.message).toHaveValue("");
}

function handOver(box: Locator, type: "paste" | "drop", name: string) {
  return box.evaluate(
    (element, { type, name, png }) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))], name, { type: "image/png" }));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
    },
    { type, name, png: PNG },
  );
}

test("the box grows, and each session's draft outlasts a reload", async ({ app, page, product }) => {
  await app.ask("hello");
  const session = page.url();
  const height = () => app.message.evaluate((box) => box.clientHeight);
  const oneLine = await height();
  await app.message.fill("一\n二\n三\n四");
  expect(await height()).toBeGreaterThan(oneLine * 2);
  await app.open(`${product.url}/new`);
  await expect(app.message).toHaveValue("");
  await app.open(session);
  await expect(app.message).toHaveValue("一\n二\n三\n四");
});

test("images are pasted, dropped or picked, outlast a reload, and reach the model", async ({ app, page, product }) => {
  const images = app.chat.getByRole("list", { name: "Attached images" }).getByRole("img");
  await handOver(app.message, "paste", "pasted.png");
  await handOver(app.message, "drop", "dropped.png");
  await page.locator("input[type=file]").setInputFiles([
    { name: "picked.png", mimeType: "image/png", buffer: Buffer.from(PNG, "base64") },
    { name: "broken.png", mimeType: "image/png", buffer: Buffer.from("no image") },
    { name: "huge.png", mimeType: "image/png", buffer: Buffer.alloc(11 * 2 ** 20) },
  ]);
  await expect(app.chat.getByRole("alert")).toHaveText(/broken.png cannot be read.*huge.png is too large \(11.0 MiB\)/);
  await expect(images).toHaveCount(3);
  await app.button("Remove dropped.png").click();
  await page.reload();
  await expect(images).toHaveCount(2);
  await app.button("Send").click();
  await expect(app.answers).toContainText(["ok"]);
  await expect(images).toHaveCount(0);
  expect(JSON.stringify(product.model.lastRequest).split(PNG)).toHaveLength(3);
});

test("Ask something else brings the text and the image back to the box", async ({ app, page, product }) => {
  const images = app.chat.getByRole("list", { name: "Attached images" }).getByRole("img");
  await handOver(app.message, "paste", "pasted.png");
  await expect(images).toHaveCount(1);
  await app.ask("what is this?");
  await app.node(/You what is this/).click();
  await app.button("Ask something else").click();
  await expect(app.message).toHaveValue("what is this?");
  await page.reload();
  await expect(images).toHaveCount(1);
  await app.ask("what colour is it?");
  const sent = JSON.stringify(product.model.lastRequest?.messages);
  expect(sent.split(PNG)).toHaveLength(2);
  expect(sent).not.toContain("what is this?");
});

test("an open edit outlasts a reload, until it is cancelled", async ({ app, page }) => {
  const field = app.chat.getByRole("textbox", { name: "Edited text" });
  await app.ask("hello");
  await app.button("Edit message").click();
  await field.fill("half a thought");
  await page.reload();
  await expect(field).toHaveValue("half a thought");
  await app.button("Cancel").click();
  await page.reload();
  await expect(app.questions).toHaveText(["hello"]);
  await expect(field).toHaveCount(0);
});

test.describe("a steer just before the run fails", () => {
  test.beforeEach(async ({ app, page, product }) => {
    const asked = new Promise<Reply>((resolve) => product.model.script(resolve, "Heard."));
    await app.send("go");
    const reply = await asked;
    await app.message.fill("be brief");
    await app.button("Steer now").click();
    await expect(waitingIn(app)).toHaveText([/be brief.*Steering/]);
    reply.response.writeHead(400).end("No.");
    await expect(waitingIn(app)).toHaveText([/be brief.*Not answered. The run failed./]);
    await page.reload();
  });

  test("is offered again, and the model gets it once", async ({ app, product }) => {
    await app.button("Send now").click();
    await expect(app.answers).toHaveText(["Heard."]);
    await expect(waitingIn(app)).toHaveCount(0);
    const sent = JSON.stringify(product.model.lastRequest?.messages);
    expect(sent.split("be brief")).toHaveLength(2);
    expect(product.model.lastRequest?.messages.at(-1)?.content).toContain("be brief");
  });

  test("can be taken back into the box", async ({ app }) => {
    await app.button("Withdraw").click();
    await expect(app.message).toHaveValue("be brief");
    await expect(app.questions).toHaveText(["go"]);
    await expect(waitingIn(app)).toHaveCount(0);
  });
});

test("a refused key leads to the provider's settings", async ({ app, page, product }) => {
  product.model.script(failing(401, "Incorrect API key provided"));
  await app.send("hello");
  await app.button("Provider settings").click();
  await expect(page.getByRole("dialog", { name: "Connect a model" })).toContainText(product.model.url);
});

test("a steer is pending until the run reads it", async ({ app, page, product }) => {
  const answer = pausing("Working");
  product.model.script(answer.step, "Shorter.");
  await app.send("go");
  await expect(app.answers).toHaveText(["Working"]);
  await app.message.fill("be brief");
  await app.button("Steer now").click();
  await expect(waitingIn(app)).toHaveText([/be brief.*Steering/]);
  await page.reload();
  await expect(waitingIn(app)).toHaveText([/be brief/]);
  answer.resume();
  await expect(app.answers.last()).toContainText("Shorter.");
  await expect(waitingIn(app)).toHaveCount(0);
  expect(product.model.lastRequest?.messages.at(-1)?.content).toContain("be brief");
});

test("a steer that comes too late is sent as the next message", async ({ app, page, product }) => {
  const answer = pausing("Working");
  product.model.script(answer.step, "Heard.");
  await page.route("**/steer", async (route) => {
    answer.resume();
    await expect(app.status).toHaveText("Ready");
    await route.continue();
  });
  await app.send("go");
  await app.message.fill("one more thing");
  await app.button("Steer now").click();
  await expect(app.answers.last()).toContainText("Heard.");
  await expect(app.questions).toContainText(["go", "one more thing"]);
});

test("queued messages can be withdrawn, outlast a reload, and go once and in order from two tabs", async ({
  app,
  page,
  context,
  product,
}) => {
  const answer = pausing("Working");
  product.model.script(answer.step, "Second.", "Third.");
  await app.send("first");
  await queue(app, "never mind");
  await app.button("Withdraw").click();
  await expect(app.message).toHaveValue("never mind");
  await expect(app.message).toBeFocused();
  await queue(app, "second");
  await queue(app, "third");
  await page.reload();
  const other = new Workbench(await context.newPage());
  await other.open(page.url());
  for (const tab of [app, other]) await expect(waitingIn(tab)).toHaveCount(2);

  answer.resume();
  await expect(app.answers.last()).toContainText("Third.");
  for (const tab of [app, other]) await expect(waitingIn(tab)).toHaveCount(0);
  expect(product.model.requests.map(({ messages }) => messages.at(-1)?.content)).toEqual(["first", "second", "third"]);
});

test("a queued message is sent while another session is open", async ({ app, product }) => {
  const answer = pausing("Working");
  product.model.script(answer.step);
  await app.send("first");
  await queue(app, "second");
  await app.open(`${product.url}/new`);
  await app.message.fill("elsewhere");
  answer.resume();
  await expect.poll(() => product.model.lastRequest?.messages.at(-1)?.content).toBe("second");
});

test("a queued message is held back when the run is stopped", async ({ app, product }) => {
  product.model.script(pausing("Working").step, "Now then.");
  await app.send("first");
  await expect(app.answers).toContainText(["Working"]);
  await queue(app, "second");
  await app.button("Stop").click();
  await expect(waitingIn(app)).toContainText(["Held back. The run was stopped."]);
  expect(product.model.requests).toHaveLength(1);
  await app.button("Send now").click();
  await expect(app.answers.last()).toContainText("Now then.");
  await expect(waitingIn(app)).toHaveCount(0);
});

test("a queued message is held back when the run fails", async ({ app, product }) => {
  const asked = new Promise<Reply>((resolve) => product.model.script(resolve));
  await app.send("first");
  await queue(app, "second");
  (await asked).response.writeHead(400).end("No.");
  await expect(waitingIn(app)).toContainText(["Held back. The run failed."]);
  expect(product.model.requests).toHaveLength(1);
});

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  test("an empty session offers prompts to try", async ({ app, page }) => {
    await app.button("fix the tests").click();
    await app.button("help").click();
    await expect(app.message).toHaveValue("help");
    await expect(app.message).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(app.answers.last()).toContainText("send three sub-agents");
  });
});
