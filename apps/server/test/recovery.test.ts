import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { calling } from "@coppice/testing";
import { expect, test } from "vitest";
import { ask, countTo, eventsOf, sessionOf, sharedProduct, startPausedRun, take, textsOf } from "./support.ts";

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
