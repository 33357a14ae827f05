// A server is lost at every step of one run, each time in a session of its own, and another goes on with them all.
import { setMaxListeners } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineTool, runAgent } from "@coppice/agent";
import { LocalMachine } from "@coppice/machine";
import { messagesOf, textOf } from "@coppice/protocol";
import { newId } from "@coppice/session";
import { Database, PostgresStore } from "@coppice/store/postgres";
import { afterAll, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { sharePostgres } from "../../testing/src/database-servers.ts";
import { promptOf, RunReports, Runs, Sessions, Streams, Worker } from "../src/index.ts";
import { PostgresQueue } from "../src/queue/postgres/postgres-queue.ts";

const postgres = sharePostgres(afterAll);
const usage = { input: 10, output: 1 };
const job = { kind: { type: "answer" }, parentId: null, runs: [{ prompt: promptOf("go"), settings: {} }] };
const call = (index, toolName, args) => ({ kind: "toolCall", index, toolName, delta: JSON.stringify(args) });

/** Plans, reads and acts twice, gives an answer that the judge sends back, and then a better one. */
const model = {
  name: "scripted",
  async *stream({ purpose, messages }) {
    const all = JSON.stringify(messages);
    if (purpose === "plan") yield call(0, "submit_plan", { goal: "g", steps: [{ title: "t", purpose: "p" }] });
    else if (purpose === "judge") yield call(0, "submit_verdict", { passed: all.includes("better"), missing: "more" });
    else if (!messages.some(({ role }) => role === "toolResult"))
      yield* [call(0, "read", {}), call(1, "act", { n: 1 }), call(2, "act", { n: 2 })];
    else
      for (const delta of [all.includes("poor answer") ? "better" : "poor", " answer"])
        yield { kind: "text", index: 0, delta };
    yield { kind: "finish", stopReason: "stop", usage };
  },
};

async function server(url, acts, onEvent) {
  const database = await Database.open(url);
  const [store, queue] = [new PostgresStore(database), await PostgresQueue.open(database, 100)];
  const root = mkdtempSync(join(tmpdir(), "coppice-takeover-"));
  onTestFinished(async () => {
    await queue.close();
    await database.close();
    rmSync(root, { recursive: true });
  });
  const sessions = new Sessions(store, queue, new LocalMachine(undefined, { sessionsFolder: root, hidden: [] }));
  const prepare = async ({ parentId, runs: [{ runId, prompt, resumed }], sessionId }, { state }) => {
    const act = ({ n }) => String(acts.push(`${runId} ${n}`));
    const tools = [
      defineTool({ name: "read", description: "", schema: z.object({}), readOnly: true, execute: () => "read" }),
      defineTool({ name: "act", description: "", schema: z.object({ n: z.number() }), execute: act }),
    ];
    async function* events(inbox) {
      const host = { newId, now: Date.now, steering: inbox, permit: async () => ({ action: "allow", reason: "" }) };
      const options = { runId, sessionId, prompt, resumed, model, tools, host, plan: true, judge: true, maxTurns: 3 };
      for await (const event of runAgent({
        ...options,
        systemPrompt: "",
        path: state.pathTo(parentId),
        signal: inbox.signal,
      })) {
        yield event;
        await onEvent?.(state.header.title, event, inbox);
      }
    }
    return [{ model: model.name, close() {}, events }];
  };
  const worker = new Worker(store, sessions, { answer: { prepare } });
  const parts = { runs: new Runs(store, queue, sessions), reports: new RunReports(store, queue, sessions) };
  const work = () => queue.work((job, leases) => worker.start(job, leases));
  return { ...parts, store, queue, sessions, work, streams: new Streams(store, queue, sessions, worker) };
}

test("wherever its server is lost, a run goes on to the same answer, with each step once", async (context) => {
  const { url } = await (await postgres(context)).newDatabase();
  const [acts, counts, stuck] = [[], new Map(), new Set()];
  const first = await server(url, acts, (title) => {
    counts.set(title, (counts.get(title) ?? 0) + 1);
    return counts.get(title) === Number(title) ? new Promise(() => stuck.add(title)) : undefined;
  });
  const second = await server(url, acts);
  const start = async (title) => {
    return second.runs.submit(await second.sessions.create({ title }), async () => job);
  };
  const eventsOf = async (runId) => {
    const events = [];
    for await (const lines of second.streams.follow(runId, 0, { signal: context.signal, open() {} }))
      events.push(...lines.map(({ json }) => JSON.parse(json)));
    return events;
  };
  setMaxListeners(0, context.signal);
  first.work();
  const { length } = await eventsOf(await start("never"));
  // The first two are stored together with the third.
  const runIds = await Promise.all(Array.from({ length: length - 3 }, (_, index) => start(String(index + 3))));
  const streams = runIds.map(eventsOf);
  await expect.poll(() => stuck.size).toBe(runIds.length);
  await first.queue.close();
  second.work();

  for (const [index, runId] of runIds.entries()) {
    const [events, at] = [await streams[index], `lost after event ${index + 3}`];
    const all = (type, field = "type") => events.filter((event) => event.type === type).map((event) => event[field]);
    const { entries } = await second.sessions.useRun(runId, (_, run) => run);
    const results = messagesOf(entries).filter(({ role }) => role === "toolResult");
    const ran = [1, 2].map((n) => acts.filter((act) => act === `${runId} ${n}`).length);
    expect(
      events.map(({ seq }) => seq),
      at,
    ).toEqual(events.map((_, index) => index + 1));
    expect([all("run_start"), all("run_done", "answer"), all("plan")], at).toEqual([
      ["run_start"],
      ["better answer"],
      ["plan"],
    ]);
    expect([all("turn_start", "turn"), all("turn_end", "turn")], at).toEqual([
      [1, 2, 3],
      [1, 2, 3],
    ]);
    expect(all("judge", "sentBack"), at).toEqual([true, false]);
    expect(all("message_end", "messageId"), at).toEqual(all("message_start", "messageId"));
    expect(
      events.flatMap(({ entryId }) => entryId ?? []),
      at,
    ).toEqual(entries.map(({ id }) => id));
    expect(
      entries.map(({ parentId }) => parentId),
      at,
    ).toEqual([null, ...entries.slice(0, -1).map(({ id }) => id)]);
    expect(all("tool_execution_end", "toolCallId"), at).toEqual(all("tool_execution_start", "toolCallId"));
    expect(textOf(results[0]), at).toBe("read");
    expect(ran, at).toEqual(
      results.slice(1).map((result, n) => (/is unknown/.test(textOf(result)) ? Math.min(ran[n], 1) : 1)),
    );
    expect((await second.reports.summary(runId)).usage.input, at).toBeGreaterThanOrEqual(60);
  }
}, 60_000);

test("a waiting run whose journal a woken server has opened is taken over, and gets its messages", async (context) => {
  const { url } = await (await postgres(context)).newDatabase();
  let waited: Promise<unknown> | undefined;
  const { runs, queue, sessions, store, work } = await server(url, [], async (_, { type }, inbox) => {
    if (type !== "tool_execution_start" || waited) return;
    waited = inbox.waitForAnswer("call", inbox.signal).catch(() => undefined);
    await waited;
  });
  work();
  const sessionId = await sessions.create();
  const runId = await runs.submit(sessionId, async () => job);
  await expect.poll(() => queue.active(sessionId)).toMatchObject([{ status: "waiting" }]);
  // As a server does that froze just after it had made sure of its lease.
  await store.writeJournal(sessionId, runId);
  await runs.steer(runId, { text: "left" });
  await expect.poll(() => queue.active(sessionId)).toEqual([]);
  const { entries, end } = await sessions.useRun(runId, (_, run) => run);
  const said = messagesOf(entries).filter(({ steering }) => steering);
  expect([end.status, said.map(textOf)]).toEqual(["completed", ["left"]]);
});
