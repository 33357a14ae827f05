import { spawn } from "node:child_process";
import { once } from "node:events";
import { anthropicEvents, responsesEvents, sending } from "@coppice/testing";
import { copiedText } from "./clipboard.ts";
import { expect, test } from "./fixtures.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const PROTOCOLS = [
  { provider: "anthropic", events: anthropicEvents, label: "Signed reasoning", key: "ANTHROPIC_API_KEY" },
  { provider: "responses", events: responsesEvents, label: "Encrypted reasoning", key: "OPENAI_API_KEY" },
];

for (const { provider, events, label, key } of PROTOCOLS) {
  test(`a request to ${provider} can be read, compared and sent again`, async ({ app, page, product }) => {
    Object.assign(product.env, { ANTHROPIC_BASE_URL: product.model.url, ANTHROPIC_API_KEY: "sk-ant-test-key" });
    await product.restart();
    const call = { id: "call_1", name: "calculator", args: '{"expression":"6*7"}' };
    product.model.script(
      sending(events([{ thinking: "Multiply.", seal: "s" }, call])),
      sending(events([{ text: "42" }])),
    );
    const body = { text: "6*7?", model: `${provider}:m`, systemPrompt: "Be brief.", tools: ["calculator"] };
    const { sessionId } = await product.client.call("prompt", { body });
    const version = product.model.lastHeaders["anthropic-version"];

    await app.open(`${product.url}/s/${sessionId}`);
    await app.button("Open the inspector").click();
    const inspector = page.getByRole("dialog", { name: "Request inspector" });
    await expect(inspector).toContainText("Multiply.");
    const folded = inspector.locator("details:not([open]) > summary", { hasText: "Multiply." });
    for (const summary of await folded.all()) await summary.click();
    for (const words of ["Be brief.", label, "Calls calculator as call_1", "Result of call_1"]) {
      await expect(inspector).toContainText(words);
    }
    await inspector.getByRole("tab", { name: "Changes" }).click();
    await expect(inspector).toContainText("1 message kept");

    await app.button("Copy as curl").click();
    const command = await copiedText(page, product.model.url);
    const env = { PATH: process.env.PATH, [key]: "from-the-shell" };
    const shell = spawn("bash", { env, cwd: product.folder, stdio: ["pipe", "ignore", "ignore"] });
    shell.stdin.end(command);
    expect(await once(shell, "close")).toEqual([0, null]);
    expect(product.model.requests[2]).toEqual(product.model.requests[1]);
    expect(product.model.lastHeaders.authorization).toBe("Bearer from-the-shell");
    expect(product.model.lastHeaders["anthropic-version"]).toBe(version);
  });
}
