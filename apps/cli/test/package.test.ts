import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { calling, REPOSITORY } from "@coppice/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { blocksOf, follow, JOBS } from "./guides.ts";
import { prepare } from "./support.ts";

const INSTALL_TIMEOUT_MS = 300_000;

// Under a dot folder, as with nvm, which file servers like to refuse.
const folder = mkdtempSync(join(tmpdir(), ".coppice-install-"));
const binary = join(folder, "node_modules/.bin/coppice");
const inFolder = (program: string, ...args: string[]) => promisify(execFile)(program, args, { cwd: folder });
const tool = (name: string, ...args: string[]) => inFolder(join(REPOSITORY, "node_modules/.bin", name), ...args);

beforeAll(async () => {
  writeFileSync(join(folder, "package.json"), '{"type":"module"}');
  cpSync(join(REPOSITORY, "examples"), folder, { recursive: true });
  // No `prepare`: a rebuild would take `dist` away from the tests that are running beside this one.
  const [{ filename }] = JSON.parse((await inFolder("npm", "pack", REPOSITORY, "--ignore-scripts", "--json")).stdout);
  await inFolder("npm", "install", `./${filename}`, "--prefer-offline", "--no-audit", "--no-fund");
}, INSTALL_TIMEOUT_MS);

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the packed tarball, installed elsewhere, serves the page and runs a tool", async () => {
  const product = await prepare({ binary, files: { "a.txt": "needle" } });
  await product.serve();
  const script = (await (await fetch(product.url)).text()).match(/src="(\/assets\/[^"]+)"/)?.[1];
  expect((await fetch(`${product.url}${script}`)).headers.get("content-type")).toContain("javascript");

  product.model.script(calling({ name: "search_files", args: { pattern: "needle" } }), "Found.");
  const { answer, messages } = await product.client.call("prompt", { body: { text: "find it" } });
  expect(answer).toBe("Found.");
  expect(messages?.[2]).toMatchObject({ isError: false, content: [{ text: expect.stringContaining("a.txt") }] });
});

test("the install brings few packages, and no SDK of a chat platform or a database server", () => {
  const installed = Object.keys(JSON.parse(readFileSync(join(folder, "package-lock.json"), "utf8")).packages);
  expect(installed.filter((path) => /slack|discord|grammy|lark|daytona|mysql|\/pg|graphile/.test(path))).toEqual([]);
  expect(installed.length).toBeLessThan(60);
});

test("it leaves out Feishu's SDK, and names a command that installs it", { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const env = { FEISHU_APP_ID: "misspelt", FEISHU_APP_SECRET: "feishu-secret" };
  const product = await prepare({ binary, demo: true, env });
  const missing = await product.run(["doctor"]);
  const command = missing.stdout.match(/^failed +feishu SDK.*Run: (.*)/m)?.[1];
  expect(missing.code).toBe(1);
  await product.serve();
  await expect.poll(() => product.server?.stderr).toContain(command);
  await product.kill();

  await inFolder("sh", "-c", `${command} --prefer-offline --no-audit`);
  expect((await product.run(["doctor"])).stdout).toMatch(/^ok +feishu SDK.*\.packages/m);
  await product.serve();
  // Only an adapter that has loaded its SDK gets as far as this.
  await expect.poll(() => product.server?.stderr).toContain("FEISHU_APP_ID must be cli_");
});

test.for(Object.entries(JOBS))("it does the job of the guide %s", { timeout: 180_000 }, async ([guide, job]) => {
  await job(await follow(guide, binary));
});

test("the code of the library's guide runs against it", async () => {
  const product = await prepare({ binary });
  await product.serve();
  product.model.script(calling({ name: "add", args: { a: 19, b: 23 } }), "It is 42.", "Listed.");
  const printed = [];
  for (const code of blocksOf("library", "ts")) {
    const here = code
      .replace("http://localhost:11434/v1", product.model.url)
      .replace("http://127.0.0.1:4317", product.url);
    printed.push((await inFolder(process.execPath, "--input-type=module", "-e", here)).stdout);
  }
  expect(printed).toEqual(["completed It is 42.\n", expect.stringMatching(/run_start.*run_done/s)]);
});

test("the examples run against it", async () => {
  const { stdout } = await tool("tsx", "agent.ts");
  expect(stdout).toMatch(/Water the hazel.*Cut the willow.*has 8 entries/s);

  const product = await prepare({ binary, demo: true });
  await product.serve();
  expect((await tool("tsx", "client.ts", product.url)).stdout).toMatch(/42.*1,?024.*2 branches/s);
});

test("its entries export what is promised, and nothing else", async () => {
  const list = 'for (const entry of ["agent", "client"]) console.log(...Object.keys(await import("coppice/" + entry)))';
  expect((await inFolder(process.execPath, "--input-type=module", "-e", list)).stdout.trim().split("\n")).toEqual([
    "createAnthropicModel createChatCompletionsModel createDemoModel createResponsesModel defineTool entryOf runAgent z",
    "ApiError Client",
  ]);
});

const MISUSES = `
import { createDemoModel, defineTool, runAgent, z } from "coppice/agent";
import { Client } from "coppice/client";

// @ts-expect-error
runAgent({ model: "demo" });
// @ts-expect-error
defineTool({ name: "a", description: "", schema: z.object({ n: z.number() }), execute: ({ n }) => n.trim() });
// @ts-expect-error
for await (const event of runAgent({ model: createDemoModel() })) event.answer;

const client = new Client({ url: "" });
// @ts-expect-error
client.call("noSuchRoute");
// @ts-expect-error
client.call("prompt", { body: { text: 1 } });
// @ts-expect-error
(await client.call("listSessions")).sessions[0].busy.length;
`;

test("its types accept the examples and refuse misuse", { timeout: INSTALL_TIMEOUT_MS }, async () => {
  writeFileSync(join(folder, "misuses.ts"), MISUSES);
  const types = ["--types", "node", "--typeRoots", join(REPOSITORY, "node_modules/@types")];
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", ...types];
  const errors = await tool("tsc", ...options, "agent.ts", "client.ts", "misuses.ts").then(
    () => undefined,
    (failure) => failure.stdout || failure.message,
  );
  expect(errors).toBeUndefined();
});
