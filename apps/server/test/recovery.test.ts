import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get, request } from "node:http";
import { join } from "node:path";
import { calling, contentsOf, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import {
  ask,
  countTo,
  eventsOf,
  lastSent,
  sessionOf,
  sharedProduct,
  startPausedRun,
  take,
  textsOf,
} from "./support.ts";

const product = await sharedProduct({ files: {} });
const { client, model } = product;

test("after kill -9 what was read is still there, the run is interrupted, and the session goes on", async () => {
  const { runId, sessionId, seen } = await startPausedRun(product);
  await product.restart();

  const events = await eventsOf(product, runId);
  expect(events.slice(0, seen.length)).toEqual(seen);
  expect(events.map(({ seq }) => seq)).toEqual(countTo(events.length));
  expect(events.at(-1)).toMatchObject({ type: "run_done", status: "interrupted" });
  const session = await sessionOf(product, sessionId);
  expect(session.messages[1]).toMatchObject({ stopReason: "aborted", content: [{ text: "Half " }] });

  await product.restart();
  expect(await eventsOf(product, runId)).toEqual(events);
  expect(await sessionOf(product, sessionId)).toEqual(session);
  expect((await ask(product, { text: "next", sessionId })).status).toBe("completed");
});

test("a command's output that was shown before kill -9 stays, and the model gets it", async (context) => {
  await requireSandbox(context);
  model.script(calling({ name: "bash", args: { command: "printf '\\033[31mone\\033[0m\\ntwo\\n'; sleep 60" } }));
  const { runId, sessionId } = await client.call("startRun", { body: { text: "go", sessionId: "new" } });
  await take(
    client.follow(runId, { maxTries: 1 }),
    (event) => event.type === "tool_execution_update" && event.delta.includes("two"),
  );
  await product.restart();

  const kept = expect.stringMatching(/^one\ntwo\n\nCoppice stopped while this call was running/);
  const ends = (await eventsOf(product, runId)).filter(({ type }) => type === "tool_execution_end");
  expect(ends).toMatchObject([{ failure: "cancelled", result: { content: [{ text: kept }] } }]);
  await ask(product, { text: "next", sessionId });
  expect(lastSent(product)).toContainEqual(kept);
});

test("neither recovery nor a retry runs a tool a second time", async () => {
  model.script(calling({ name: "write_file", args: { path: "once.txt", content: "written" } }));
  const { runId, sessionId } = await startPausedRun(product);
  await product.kill();
  rmSync(join(product.folder, "once.txt"));
  await product.serve();

  const retried = await eventsOf(product, (await client.call("retryRun", { id: runId, body: {} })).runId);
  expect(retried.at(-1)).toMatchObject({ status: "completed" });
  expect((await sessionOf(product, sessionId)).messages.filter(({ role }) => role === "toolResult")).toHaveLength(1);
  expect(() => readFileSync(join(product.folder, "once.txt"))).toThrow("ENOENT");
});

test.each(["SIGTERM", "SIGINT"] as const)("%s ends runs as interrupted, tells readers, and exits 0", async (signal) => {
  const { runId, stream } = await startPausedRun(product);
  const shared = client.watch({ maxTries: 1 });
  await shared.next();
  expect(await product.kill(signal)).toBe(0);
  expect((await take(stream)).at(-1)).toMatchObject({ type: "run_done", status: "interrupted" });
  expect(product.server?.stderr).toBe("");
  await product.serve();
  expect((await client.call("getRun", { id: runId })).status).toBe("interrupted");
});

test("a run whose journal is lost is replayed from the log", async () => {
  model.script(calling({ name: "calculator", args: { expression: "1+1" } }), "Two.");
  const { runId, sessionId, entries } = await ask(product, { text: "1+1?" });
  rmSync(join(product.home, "sessions", sessionId, "runs"), { recursive: true });
  const events = await eventsOf(product, runId);
  expect(events.flatMap((event) => ("entryId" in event ? event.entryId : []))).toEqual(entries.map(({ id }) => id));
  expect(events.at(-1)).toMatchObject({ type: "run_done", seq: events.length, status: "completed", answer: "Two." });
});

test("a message that was acknowledged and the chosen leaf outlast a crash", async () => {
  const branched = await ask(product, { text: "one" });
  const leafId = branched.entries[0]?.id ?? null;
  await client.call("branch", { body: { sessionId: branched.sessionId, leafId } });
  const { sessionId } = await client.call("startRun", { body: { text: "keep me", sessionId: "new" } });
  await product.restart();
  expect(textsOf((await sessionOf(product, sessionId)).entries)[0]).toBe("keep me");
  expect((await sessionOf(product, branched.sessionId)).leafId).toBe(leafId);
});

test("SIGTERM waits neither for a reader that never reads nor for an upload that never ends", async () => {
  const { runId, sessionId } = await startPausedRun(product);
  model.script("x".repeat(4_000_000));
  const long = await ask(product, { text: "talk" });
  const [reader] = await once(get(client.url("runEvents", { id: long.runId })), "response");
  const upload = request(client.url("uploadFile", { id: sessionId, path: "half.txt" }), { method: "PUT" });
  for (const stream of [reader, upload]) stream.on("error", () => undefined);
  upload.write("half");
  await expect.poll(() => readdirSync(join(product.home, "sessions/.uploads"))).toHaveLength(1);

  expect(await product.kill("SIGTERM")).toBe(0);
  await product.serve();
  expect((await client.call("getRun", { id: runId })).status).toBe("interrupted");
  expect(readdirSync(product.folder)).not.toContain("half.txt");
});

test("a second server on the same home leaves the first one's run alone", async () => {
  const { pause, stream } = await startPausedRun(product);
  const before = contentsOf(product.home);
  expect(await product.run(["serve"])).toMatchObject({ code: 1, stderr: expect.stringContaining(product.url) });
  const { "sessions/.index.json": _, ...unchanged } = before;
  expect(contentsOf(product.home)).toMatchObject(unchanged);
  pause.resume();
  expect((await take(stream)).at(-1)).toMatchObject({ status: "completed" });
});

test("a draft that a killed write left in the folder is in no checkpoint, and goes at the next run", async () => {
  const draft = join(product.folder, `.coppice-${randomUUID()}.tmp`);
  writeFileSync(draft, "half");
  const { sessionId, leafId } = await ask(product, { text: "go" });
  const { files } = await client.call("listFiles", { id: sessionId, query: { at: String(leafId) } });
  expect([files, existsSync(draft)]).toEqual([[], true]);
  await product.restart();
  await ask(product, { text: "go", sessionId });
  expect(existsSync(draft)).toBe(false);
});

test("a call that the user wrote is not made twice when kill -9 cuts it short", async (context) => {
  await requireSandbox(context);
  const { sessionId, entries } = await ask(product, { text: "go" });
  const calls = [{ name: "bash", arguments: { command: "echo begun; sleep 60" } }];
  await client.call("editEntry", { id: sessionId, entryId: entries[1].id, body: { text: "", calls } });
  const { leafId: parentId } = await sessionOf(product, sessionId);
  const { runId } = await client.call("startRun", { body: { sessionId, parentId } });
  await take(client.follow(runId, { maxTries: 1 }), (event) => event.type === "tool_execution_update");
  await product.restart();

  await eventsOf(product, (await client.call("retryRun", { id: runId, body: {} })).runId);
  expect(lastSent(product)?.at(-1)).toMatch(/^begun\n\nCoppice stopped while this call was running/);
});
