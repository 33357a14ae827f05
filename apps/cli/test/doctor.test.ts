import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import {
  anthropicEvents,
  calling,
  ModelServer,
  Product,
  type ProductOptions,
  REPOSITORY,
  sending,
  TEST_KEY,
} from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";

async function prepare(options?: ProductOptions) {
  const product = await Product.prepare(options);
  onTestFinished(() => product.dispose());
  return product;
}

test("doctor tells a working model server from a wrong key, a wrong model and none, and never prints the key", async () => {
  const server = createServer(({ headers }, response) => {
    if (headers.authorization !== `Bearer ${TEST_KEY}`) response.writeHead(401).end(headers.authorization);
    else response.end(JSON.stringify({ data: [{ id: "scripted" }, { id: TEST_KEY }] }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const product = await prepare({
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
  });

  const good = await product.run(["doctor"]);
  expect(good.code).toBe(0);
  for (const name of ["Node", "home", "settings", "model server", "ripgrep"])
    expect(good.stdout).toMatch(new RegExp(`^ok +${name}`, "m"));
  const wrongKey = await product.run(["doctor"], { OPENAI_API_KEY: "sk-wrong" });
  expect(wrongKey).toMatchObject({ code: 1, stdout: expect.stringContaining("Set OPENAI_API_KEY") });
  expect(wrongKey.stdout).not.toContain("sk-wrong");
  expect((await product.run(["doctor"], { MODEL_NAME: "other" })).stdout).toContain("lists: scripted, [redacted]");
  server.close();
  expect((await product.run(["doctor"])).stdout).toMatch(/^failed +model server.*could not be reached/m);
});

test("doctor proves a key where anyone may list the models, and fails a model whose day has passed", async () => {
  const product = await prepare();
  const models = [{ id: "scripted" }, { id: "old", shutdown_date: "2020-01-31" }];
  Object.assign(product.model, { key: TEST_KEY, isListPublic: true, models });
  expect((await product.run(["doctor"])).stdout).toMatch(/^ok +model server.*has scripted/m);
  const wrongKey = await product.run(["doctor"], { OPENAI_API_KEY: "sk-wrong" });
  expect(wrongKey).toMatchObject({ code: 1, stdout: expect.stringContaining("Set OPENAI_API_KEY") });
  const gone = await product.run(["doctor"], { MODEL_NAME: "old" });
  expect(gone).toMatchObject({ code: 1, stdout: expect.stringMatching(/2020-01-31.*\n.*lists: scripted\./) });
});

test("doctor --live talks to each provider, and prints how far it got and what that cost", async () => {
  const product = await prepare();
  const claude = await ModelServer.start();
  onTestFinished(() => claude.close());
  const models = [{ id: "scripted", pricing: { prompt: "0.00001", completion: "0.0001" } }];
  Object.assign(product.model, { key: TEST_KEY, models });
  product.model.script("Hello.", calling({ name: "calculator", args: { expression: "6*7" } }), "42", "Goodbye.");
  claude.models = [{ id: "claude-sonnet-5-5" }];
  claude.answer = () => sending(anthropicEvents([{ text: "I only chat." }]));

  const { code, stdout } = await product.run(["doctor", "--live"], { ANTHROPIC_BASE_URL: claude.url });
  expect(stdout).toMatch(/^ok +provider anthropic +http/m);
  expect(stdout).toMatch(/^model +answer +tool call +second turn +tokens +cost$/m);
  expect(stdout).toMatch(/^openai:scripted +ok +ok +ok +400 in, 40 out +\$0\.008$/m);
  expect(stdout).toMatch(/^anthropic:claude-sonnet-5-5 +ok +failed +- +200 in, 20 out +unknown$/m);
  expect(stdout).toContain("anthropic:claude-sonnet-5-5: The model did not call the tool");
  expect(code).toBe(1);
  const roles = product.model.lastRequest?.messages.map(({ role }) => role);
  expect(roles).toEqual(["system", "user", "assistant", "tool", "assistant", "user"]);
});

test("doctor names the file and field of a bad setting, and checks the rest", async () => {
  const product = await prepare({ demo: true, home: { "coppice.json": '{"sandbox": {"mounts": ["data"]}}' } });
  const { code, stdout } = await product.run(["doctor"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^failed +settings.*coppice\.json.*sandbox\.mounts.*absolute path/m);
  expect(stdout).toMatch(/^ok +ripgrep/m);
});

/** Makes Node claim to be on another system. */
const posingAs = (platform: string) => ({
  NODE_OPTIONS: `--import="data:text/javascript,Object.defineProperty(process,'platform',{value:'${platform}'})"`,
});

test("on Windows the command and the scripts refuse to start, and advise WSL", async () => {
  const command = await prepare({ demo: true, env: posingAs("win32") });
  const script = await prepare({ demo: true, env: posingAs("win32"), binary: join(REPOSITORY, "scripts/start.mjs") });
  for (const refusal of [await command.run(["serve"]), await command.run(["run", "hi"]), await script.run([])])
    expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining("wsl --install") });
});

test.runIf(process.platform === "linux")("doctor says how to get a sandbox", async () => {
  const bwrap = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1";
  const product = await prepare({ demo: true, files: { bwrap } });
  chmodSync(join(product.folder, "bwrap"), 0o755);
  const forbidden = await product.run(["doctor"], { PATH: product.folder });
  expect(forbidden).toMatchObject({ code: 0, stdout: expect.stringMatching(/uid map.*asks first.*\n.*AppArmor/) });
  expect((await product.run(["doctor"], { PATH: product.home })).stdout).toContain("apt-get install bubblewrap");
  expect((await product.run(["doctor"], posingAs("darwin"))).stdout).toMatch(
    /macOS sandbox did not pass.*sandbox-exec/,
  );
});
