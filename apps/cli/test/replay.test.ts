import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunRequest } from "@coppice/protocol";
import { calling, type Product, type ProductOptions, REPOSITORY, TEST_KEY } from "@coppice/testing";
import { spawn } from "@lydell/node-pty";
import { expect, onTestFinished, test } from "vitest";
import { prepare } from "./support.ts";

const bash = (command: string) => calling({ name: "bash", args: { command } });
const read = (path: string) => calling({ name: "read_file", args: { path } });
const write = (path: string, content: string) => calling({ name: "write_file", args: { path, content } });

async function start(options: ProductOptions = { files: {} }) {
  const product = await prepare(options);
  await product.serve();
  const { sessionId: id } = await product.client.call("createSession", { body: { permissions: "allow" } });
  const turn = (steps: ReturnType<typeof calling>[], body: RunRequest = {}) => {
    product.model.script(...steps, "Done.");
    return product.client.call("prompt", { body: { sessionId: id, text: "go", ...body } });
  };
  return { product, id, turn, replay: (...flags: string[]) => product.run(["replay", id, ...flags]) };
}

const permit = (product: Product, id: string, permissions: "ask" | "allow" | "read-only") =>
  product.client.call("changeSession", { id, body: { permissions } });

test("it starts from the first files, lays in the user's changes, and changes nothing", async () => {
  const { product, id, turn, replay } = await start({ files: { "a.txt": "one\n", "old.txt": "", key: TEST_KEY } });
  await turn([read("a.txt"), bash("echo two >> a.txt; pwd; cat key"), bash("seq 100000")]);
  writeFileSync(join(product.folder, "mine.txt"), "by hand");
  rmSync(join(product.folder, "old.txt"));
  await product.client.call("uploadFile", { id, path: "in/up.txt", file: new Blob(["uploaded"]) });
  await turn([bash("ls; cat a.txt mine.txt in/up.txt"), read("missing"), read(join(product.folder, "a.txt"))]);
  writeFileSync(join(product.folder, "a.txt"), "later");
  await product.kill("SIGTERM");
  const [log, request] = [readFileSync(product.logPath(id), "utf8"), product.model.lastRequest];

  expect(await replay()).toEqual({ code: 0, stdout: "6 calls matched, 0 skipped.\n", stderr: "" });
  expect(readFileSync(product.logPath(id), "utf8")).toBe(log);
  expect(readFileSync(join(product.folder, "a.txt"), "utf8")).toBe("later");
  expect(product.model.lastRequest).toBe(request);
  expect(readdirSync(product.home, { recursive: true }).filter((path) => path.includes("mine.txt"))).toEqual([]);
});

test("the first difference is a harmless diff, unless a pattern lets it vary", async () => {
  const { turn, replay } = await start();
  await turn([bash(String.raw`printf 'same\n\bat %s\n' $(date +%s%N)`), bash("echo id-$RANDOM$RANDOM")]);
  const { code, stdout } = await replay();
  expect(code).toBe(1);
  expect(stdout).toMatch(/--- recorded\n\+\+\+ replayed\n@@.*\n same\n-.?at \d+\n\+.?at \d+\n/);
  expect(stdout).not.toContain("\b");
  expect(stdout).toContain("0 calls matched, 0 skipped, then 1 differed.");
  expect((await replay("--ignore", "at \\d+", "--ignore", "^id-.*$")).code).toBe(0);
  expect(await replay("--ignore", "(")).toMatchObject({ code: 1, stderr: expect.stringContaining("Invalid regular") });
});

test("a blocked call and an edited result are skipped, and the edited call's files are there", async () => {
  const { product, id, turn, replay } = await start();
  await permit(product, id, "read-only");
  await turn([write("denied", "")]);
  await permit(product, id, "allow");
  const { entries = [] } = await turn([write("kept", "text")]);
  await product.client.call("editEntry", { id, entryId: entries.at(-2)?.id ?? "", body: { text: "other words" } });
  await turn([bash("ls")]);
  expect(await replay()).toEqual({
    code: 0,
    stdout: "1 call matched, 2 skipped.\n",
    stderr: "Skipped write_file denied: it was blocked or denied.\nSkipped write_file kept: its result was edited.\n",
  });
});

test("what needs approval is asked in a terminal, and else not run", async () => {
  const { product, id, turn, replay } = await start();
  await turn([write("a", "1"), write("b", "2")]);
  await permit(product, id, "ask");
  expect(await replay()).toMatchObject({ code: 1, stdout: expect.stringContaining("+Not run: it needs approval") });

  const terminal = spawn(process.execPath, [join(REPOSITORY, "dist/cli.js"), "replay", id], { env: product.env });
  onTestFinished(() => terminal.kill("SIGKILL"));
  let screen = "";
  terminal.onData((text) => {
    screen += text;
  });
  const exited = new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode)));
  await expect.poll(() => screen).toContain("Allow it?");
  terminal.write("always\r");
  expect(await exited).toBe(0);
  expect((await replay()).code).toBe(1);
});

test("a server that stops while a replay asks ends the replay", async () => {
  const { product, id, turn } = await start();
  await turn([write("a", "1")]);
  await permit(product, id, "ask");
  const events = product.client.replay(id);
  expect((await events.next()).value).toMatchObject({ type: "ask" });
  await product.kill("SIGTERM");
  expect((await events.next()).value).toMatchObject({ type: "error", code: "shutting_down" });
});

test("a log without its checkpoints or its folder is replayed in an empty one", async () => {
  const { product, id, turn, replay } = await start({});
  await turn([write("a", "1"), bash("ls")]);
  const log = readFileSync(product.logPath(id));
  await product.client.call("deleteSession", { id });
  await product.client.call("collectGarbage", {});
  await product.kill("SIGTERM");
  expect(existsSync(product.logPath(id))).toBe(false);
  writeFileSync(product.logPath(id), log);
  expect(await replay()).toMatchObject({ code: 0, stdout: "2 calls matched, 0 skipped.\n" });
});
