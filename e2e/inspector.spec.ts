import { spawn } from "node:child_process";
import { once } from "node:events";
import { calling } from "@coppice/testing";
import { copiedText } from "./clipboard.ts";
import { expect, test } from "./fixtures.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

async function openInspector(app, product, sessionId) {
  await app.open(`${product.url}/s/${sessionId}`);
  await app.button("Open the inspector").click();
  return app.page.getByRole("dialog", { name: "Request inspector" });
}

test("shows a request as sent, what fills it, and what changed, also across runs", async ({ app, page, product }) => {
  product.model.script("Hi", calling({ name: "calculator", args: { expression: "6*7" } }), "42 it is");
  const first = { text: "one", systemPrompt: "Be brief.", tools: ["calculator", "read_file"] };
  const { sessionId } = await product.client.call("prompt", { body: first });
  const second = { sessionId, text: "two", systemPrompt: "Be thorough.", tools: ["calculator"], temperature: 0.5 };
  await product.client.call("prompt", { body: second });
  const inspector = await openInspector(app, product, sessionId);

  await expect(inspector).toContainText("Be thorough.");
  await expect(inspector.getByRole("region", { name: "What fills the context" })).toContainText(
    /System prompt \d+%Tools \d+%Messages \d+%Results \d+%100 input tokens. Shares are estimates./,
  );
  await inspector.getByRole("tab", { name: "Raw JSON" }).click();
  await inspector.getByRole("button", { name: "Copy", exact: true }).click();
  expect(JSON.parse(await copiedText(page, "Be thorough."))).toEqual(product.model.lastRequest);

  await inspector.getByRole("tab", { name: "Changes" }).click();
  await expect(inspector).toContainText("3 messages kept, with the same system prompt");
  await app.button("Previous request").click();
  await expect(inspector.getByRole("heading", { level: 3 })).toHaveText([
    "System prompt changed",
    "Tool read_file removed",
    "Parameter temperature added",
    "2 messages added",
  ]);
  await expect(inspector.locator("del").first()).toHaveText("brief");
  await expect(inspector.locator("ins").first()).toHaveText("thorough");
  await app.button("Previous request").click();
  await expect(inspector).toContainText("No request comes before this one.");
  await app.button("Next request").click();
  await expect(inspector).toContainText("Request 1 of 2");
  await page.keyboard.press("Escape");
  await expect(app.button("Open the inspector")).toBeFocused();
});

test("the curl command sends the same body, however odd or long, with the shell's key", async ({ app, product }) => {
  const text = `it's "$HOME" $(echo no) \`echo no\` !! %s \\n \\ \n你好 ${"long ".repeat(40_000)}`;
  const { sessionId } = await product.client.call("prompt", { body: { text } });
  await openInspector(app, product, sessionId);
  await app.button("Copy as curl").click();
  const command = await copiedText(app.page, product.model.url);
  expect(command).not.toContain(product.env.OPENAI_API_KEY);

  const env = { PATH: process.env.PATH, OPENAI_API_KEY: "from-the-shell" };
  const shell = spawn("bash", { env, cwd: product.folder, stdio: ["pipe", "ignore", "ignore"] });
  shell.stdin.end(command);
  expect(await once(shell, "close")).toEqual([0, null]);
  expect(product.model.requests).toHaveLength(2);
  expect(product.model.requests[1]).toEqual(product.model.requests[0]);
  expect(product.model.lastHeaders.authorization).toBe("Bearer from-the-shell");
});

test("an image is drawn as one, and shortened in the raw JSON", async ({ app, product }) => {
  const data = Buffer.concat([Buffer.from(PIXEL, "base64"), Buffer.alloc(3_000_000)]).toString("base64");
  const body = { text: "look", images: [{ mimeType: "image/png", data }] };
  const { sessionId } = await product.client.call("prompt", { body });
  const inspector = await openInspector(app, product, sessionId);
  await expect(inspector.getByRole("img", { name: "Sent to the model" })).toBeVisible();
  await inspector.getByRole("tab", { name: "Raw JSON" }).click();
  await expect(inspector).toContainText(/… \(4,000,\d+ more characters\)/);
});
