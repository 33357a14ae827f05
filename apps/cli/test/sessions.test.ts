import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inTerminal, prepare } from "./support.ts";

test("sessions are listed, searched and exported", async () => {
  const product = await prepare({ env: { COPPICE_TOKEN: "a-token-for-this-test" } });
  await product.serve();
  product.model.script("Hazel.", "Willow\u001b[2J\u009b.");
  const ask = (text: string) => product.client.call("prompt", { body: { sessionId: "new", text } });
  const first = (await ask("first")).sessionId;
  const second = (await ask("second")).sessionId;

  const { stdout } = await product.run(["sessions"]);
  expect(stdout).toMatch(new RegExp(`^${second}  \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d  second\n${first} .* first\n$`));
  expect(JSON.parse((await product.run(["sessions", "hazel", "--json"])).stdout)).toMatchObject([{ id: first }]);

  expect(JSON.parse((await product.run(["export", second, "--format", "openai"])).stdout).messages.at(-1)).toEqual({
    role: "assistant",
    content: "Willow\u001b[2J\u009b.",
  });
  await product.run(["export", first, "--output", "first.html"]);
  expect(readFileSync(join(product.folder, "first.html"), "utf8")).toMatch(/^<!doctype html.*Hazel/is);
  expect((await product.run(["export", "gone", "--output", "gone.md"])).code).toBe(1);
  expect(existsSync(join(product.folder, "gone.md"))).toBe(false);

  const terminal = inTerminal(product, ["export", second, "--format", "markdown"]);
  await terminal.sees("Willow");
  await terminal.exitCode;
  for (const control of ["\u001b", "\u009b"]) expect(terminal.screen()).not.toContain(control);
});
