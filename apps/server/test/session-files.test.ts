import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, eventsOf, sessionOf, sharedProduct, startPausedRun, take, textsOf } from "./support.ts";

const [source, product] = await Promise.all([sharedProduct(), sharedProduct()]);
const { client } = product;

/** Makes a session in one home, and puts its log alone, changed as asked, into the other. */
async function copied(change: (log: string) => string = (log) => log) {
  source.model.script("a1", "a2");
  const { sessionId } = await ask(source, { text: "q1" });
  const original = await ask(source, { text: "q2", sessionId });
  const path = product.logPath(sessionId);
  const log = change(readFileSync(source.logPath(sessionId), "utf8"));
  writeFileSync(path, log);
  return { ...original, path, log };
}

test.each([
  ["as it is", (log: string) => log],
  ["with a BOM and CRLF", (log: string) => `\ufeff${log.replaceAll("\n", "\r\n")}`],
  ["without its last newline", (log: string) => log.trimEnd()],
])("a log copied to another home %s opens whole, unchanged, and takes runs", async (_, change) => {
  const { sessionId, entries, leafId, path, log } = await copied(change);
  const session = await sessionOf(product, sessionId);
  expect([session.entries, session.leafId, session.warnings]).toEqual([entries, leafId, undefined]);
  expect((await client.call("listSessions")).sessions).toContainEqual(expect.objectContaining({ id: sessionId }));
  expect(readFileSync(path, "utf8")).toBe(log);

  await ask(product, { text: "q3", sessionId });
  expect(readFileSync(path, "utf8").startsWith(log)).toBe(true);
});

test("a torn last line costs that line alone, and the next record starts its own", async () => {
  const { sessionId, path } = await copied((log) => log.replace(/(?<="text":")a2".*/s, ""));
  const { entries, warnings } = await ask(product, { text: "q3", sessionId });
  expect(textsOf(entries)).toEqual(["q1", "a1", "q2", "q3", "ok"]);
  expect(warnings).toHaveLength(1);
  expect(readFileSync(path, "utf8")).toMatch(/"text":"\n\{"type":"run"/);
});

test("what lay below a damaged line stays on its path", async () => {
  const { sessionId } = await copied((log) => log.replace(/^.*"text":"a1".*$/m, "\0\0\0"));
  const { messages, warnings } = await sessionOf(product, sessionId);
  expect(messages).toMatchObject(["q1", "q2", "a2"].map((text) => ({ content: [{ text }] })));
  expect(warnings?.[0]).toMatch(/Line \d+/);
});

test("a log from a newer version is refused by its version, and never written", async () => {
  const { sessionId, path, log } = await copied((text) => text.replace('"version":1', '"version":77'));
  const refusal = { status: 409, code: "unsupported_version", message: expect.stringContaining("77") };
  await expect(sessionOf(product, sessionId)).rejects.toMatchObject(refusal);
  await expect(ask(product, { text: "hi", sessionId })).rejects.toMatchObject(refusal);
  await expect(client.call("changeSession", { id: sessionId, body: { title: "x" } })).rejects.toMatchObject(refusal);
  expect(readFileSync(path, "utf8")).toBe(log);
});

test("a log that cannot be written fails the run, and gets what was read once it can be", async () => {
  const { runId, sessionId, pause, stream, seen } = await startPausedRun(product);
  const [path, aside] = [product.logPath(sessionId), join(product.scratch, "aside")];
  renameSync(path, aside);
  mkdirSync(path);
  pause.resume();
  const rest = await take(stream);
  expect(rest.slice(-2)).toMatchObject([{ code: "storage_failed" }, { type: "run_done", status: "failed" }]);

  rmSync(path, { recursive: true });
  renameSync(aside, path);
  const next = await ask(product, { text: "next", sessionId });
  await product.restart();
  expect(await eventsOf(product, runId)).toEqual([...seen, ...rest]);
  expect(textsOf(next.entries)).toEqual(["go", "Half done", "next", "ok"]);
  expect(await sessionOf(product, sessionId)).toMatchObject({ entries: next.entries, leafId: next.leafId });
});

test("what a failed run still owes its log outlasts many other sessions, and is written unasked", async () => {
  const { runId, sessionId, pause, stream, seen } = await startPausedRun(product);
  const [path, aside] = [product.logPath(sessionId), join(product.scratch, "aside")];
  renameSync(path, aside);
  pause.resume();
  const rest = await take(stream);
  for (let count = 0; count < 20; count++) await client.call("createSession", { body: {} });
  renameSync(aside, path);
  await expect.poll(() => readFileSync(path, "utf8")).toContain('"run_end"');
  await product.restart();
  expect(await eventsOf(product, runId)).toEqual([...seen, ...rest]);
});

test("a run whose log was removed by hand can still be stopped, and its stream ends", async () => {
  const { runId, sessionId, stream } = await startPausedRun(product);
  rmSync(product.logPath(sessionId));
  await client.call("listSessions");
  expect(await client.call("cancelRun", { id: runId })).toMatchObject({ status: "failed" });
  expect((await take(stream)).at(-1)).toMatchObject({ type: "run_done", status: "failed" });
});

test("while the log cannot be written, a tool run by hand is refused only if the user's edits would be lost", async () => {
  const { sessionId: id, pause, stream } = await startPausedRun(product);
  const { folder } = await client.call("sessionOverview", { id });
  const [path, aside] = [product.logPath(id), join(product.scratch, "aside")];
  renameSync(path, aside);
  pause.resume();
  await take(stream);
  const write = (file: string) =>
    client.call("runTool", { id, name: "write_file", body: { arguments: { path: file, content: "" } } });

  // It runs, though its undo cannot be stored. On a full disk, it may be what frees the space.
  await expect(write("first")).rejects.toMatchObject({ code: "storage_failed" });
  await expect(write("second")).rejects.toMatchObject({ code: "storage_failed" });
  expect(["first", "second"].map((file) => existsSync(join(folder, file)))).toEqual([true, false]);
  renameSync(aside, path);
});
