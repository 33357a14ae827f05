import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, TEST_KEY, writeFiles } from "@coppice/testing";
import { expect, test } from "vitest";
import { agentOf } from "../src/record/agents.ts";
import { inTerminal, prepare, untilPrinted } from "./support.ts";

const EXAMPLE = ["--", process.execPath, join(REPOSITORY, "examples/refund-agent.mjs")];
const script = (code: string) => ["--", process.execPath, "-e", code];
const sessionIn = (stderr: string) => stderr.match(/\/s\/(\S+)/)?.[1] ?? "";

test("with a token and no server, it keeps the upstream, and the export replays where there is no key", async () => {
  const product = await prepare({ env: { COPPICE_TOKEN: "a-long-enough-token-for-a-test" } });
  const choices = [{ message: { role: "assistant", content: "Ask tomorrow." }, finish_reason: "stop" }];
  product.model.script(({ response }) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices })),
  );
  const { stdout, stderr } = await product.run(["record", ...EXAMPLE]);
  expect(stdout, stderr).toBe("Ask tomorrow.\n");
  expect(stderr).toMatch(/Recording "refund-agent".*coppice serve/s);
  expect(product.model.lastHeaders.authorization).toBe(`Bearer ${TEST_KEY}`);
  const file = join(product.scratch, "refund.jsonl");
  await product.run(["export", sessionIn(stderr), "-o", file]);

  const ci = await prepare({ demo: true });
  const replay = ["record", "--replay", file, "--offline"];
  const same = await ci.run([...replay, ...EXAMPLE]);
  expect(same, same.stderr).toMatchObject({ code: 0, stdout: "Ask tomorrow.\n" });
  expect(same.stderr).toContain("no checkpoints");
  const other = await ci.run([...replay, ...EXAMPLE, "Refund order 7"]);
  expect(other).toMatchObject({ code: 1, stderr: expect.stringMatching(/It left the record: .*order 7/) });
  expect((await ci.run([...replay, "--ignore", "order \\d+", ...EXAMPLE, "Refund order 7"])).code).toBe(0);
}, 120_000);

test("it exits as the command does, and leaves no empty session", async () => {
  const product = await prepare();
  const idle = await product.run(["record", ...script("process.exit(3)")]);
  expect(idle).toMatchObject({ code: 3, stderr: expect.stringContaining("No request came") });
  const missing = await product.run(["record", "--", "no-such-agent"]);
  expect(missing).toMatchObject({ code: 127, stderr: expect.stringContaining('no command "no-such-agent"') });
  const waiting = product.spawn(["record", ...script("console.log('ready'); process.stdin.resume()")]);
  await untilPrinted(waiting, "ready");
  waiting.process.kill("SIGTERM");
  await waiting.exitCode;
  expect(waiting.process.signalCode).toBe("SIGTERM");
  const asksFirst = `process.on("SIGINT", () => console.log("sure?")); console.log("terminal:", process.stdin.isTTY + "!");
    process.stdin.on("data", () => process.exit(4))`;
  const terminal = inTerminal(product, ["record", ...script(asksFirst)]);
  await terminal.sees("true!");
  terminal.type("\x03");
  await terminal.sees("sure?");
  terminal.type("y\r");
  expect([await terminal.exitCode, terminal.screen().match(/sure\?/g)]).toEqual([4, ["sure?"]]);
  expect(JSON.parse((await product.run(["sessions", "--json"])).stdout)).toEqual([]);
}, 120_000);

test("a rerun hints at files that differ, and --restore rewinds them", async () => {
  const product = await prepare({ files: { "a.txt": "a" } });
  const agent = script(`(async () => {
    console.log(fs.existsSync("made.txt"));
    const messages = [{ role: "user", content: "use save" }];
    const body = () => JSON.stringify({ model: "m", messages, tools: [{ type: "function", function: { name: "save" } }] });
    const ask = () => fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: body() });
    const { message } = (await (await ask()).json()).choices[0];
    fs.writeFileSync("made.txt", "new");
    messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "saved" });
    await (await ask()).text();
  })()`);
  await product.run(["record", "--demo", ...agent]);
  const hinted = await product.run(["record", "--offline", ...agent]);
  expect(hinted).toMatchObject({ stdout: "true\n", stderr: expect.stringContaining("1 file differs") });
  const restored = await product.run(["record", "--offline", "--restore", ...agent]);
  expect(restored).toMatchObject({ stdout: "false\n", stderr: expect.stringMatching(/deleted made.txt.*To undo/s) });
  expect(existsSync(join(product.folder, "a.txt"))).toBe(true);
}, 120_000);

const [A, B] = ["https://a.test/v1", "https://b.test"];
const claudeSettings = (url: string) => JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } });
const CODEX_CONFIG = { ".codex/config.toml": `model_provider = "x"\n[model_providers.x]\nbase_url = "${A}"` };
const DOT_ENV = { ".env": `OPENAI_BASE_URL=${A}\nOPENAI_API_KEY=k` };

async function agentIn(command: string, files: Record<string, string>, env = {}) {
  const { scratch } = await prepare();
  writeFiles(scratch, files);
  return { scratch, ...agentOf(command.split(" "), { env, folder: scratch, home: scratch, isLocal: false }) };
}

test.each([
  ["node a.mjs", {}, {}, "openai", "https://api.openai.com/v1"],
  ["node a.mjs", DOT_ENV, {}, "openai", A],
  ["node a.mjs", DOT_ENV, { OPENAI_BASE_URL: B }, "openai", B],
  ["node a.mjs", DOT_ENV, { OPENAI_API_KEY: "another" }, "openai", undefined],
  ["node --env-file=.env a.mjs", DOT_ENV, { OPENAI_API_KEY: "another" }, "openai", A],
  ["npx claude", { ".claude/settings.json": claudeSettings(B) }, { ANTHROPIC_BASE_URL: A }, "anthropic", B],
  [`claude --settings ${claudeSettings(A)}`, { ".claude/settings.json": claudeSettings(B) }, {}, "anthropic", A],
  ["codex", CODEX_CONFIG, { OPENAI_BASE_URL: B }, "openai", A],
  [`codex -c model_providers.x.base_url=${B}`, CODEX_CONFIG, {}, "openai", B],
  ["codex", { ".codex/auth.json": '{"auth_mode":"chatgpt"}' }, {}, "openai", "https://chatgpt.com/backend-api/codex"],
  ["pi", { ".pi/agent/models.json": `{"providers":{"mine":{"baseUrl":"${A}"}}}` }, {}, "mine", A],
])("%s with %j and %j keeps its upstream", async (command, files, env, provider, upstream) => {
  expect((await agentIn(command, files, env)).upstreams[provider]).toBe(upstream);
});

test("a default upstream counts as assumed unless a key for it was seen", async () => {
  expect((await agentIn("node a.mjs", {}, { ANTHROPIC_API_KEY: "k" })).assumed).toEqual(["openai"]);
});

test("Claude Code keeps the settings that it was given, and a folder that is not trusted names no upstream", async () => {
  const { apply, scratch } = await agentIn('claude --settings {"model":"x"} hi', {});
  const write = (name: string, text: string) => {
    writeFiles(scratch, { [name]: text });
    return join(scratch, name);
  };
  const { args = [] } = apply({ urlOf: () => A, write });
  expect(args).toEqual(["--settings", join(scratch, "settings.json"), "hi"]);
  expect(JSON.parse(readFileSync(args[1] ?? "", "utf8"))).toMatchObject({ model: "x", env: { ANTHROPIC_BASE_URL: A } });
  await expect(agentIn("claude", { ".claude/settings.local.json": claudeSettings(B) })).rejects.toThrow("trust");
});
