// Two servers on one store and one queue: `front` takes the requests, and `back` executes the runs. Nothing is built.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineTool, runAgent } from "@coppice/agent";
import { LocalMachine } from "@coppice/machine";
import { CoppiceError, textOf } from "@coppice/protocol";
import { newId } from "@coppice/session";
import { FileStore } from "@coppice/store";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { LocalQueue, promptOf, RunReports, Runs, Sessions, Streams, Worker } from "../src/index.ts";

/** Calls its tool if the last message says "call", and otherwise repeats that message. */
const model = {
  name: "echo",
  async *stream({ messages }) {
    const said = textOf(messages.at(-1));
    if (said === "call") yield { kind: "toolCall", index: 0, delta: "{}", toolName: "act" };
    else for (const delta of said) yield { kind: "text", index: 0, delta };
    yield { kind: "finish", stopReason: "stop" };
  },
};
const act = defineTool({ name: "act", description: "", schema: z.object({}), execute: () => "acted" });

/** The agent's loop, with every call asked for. It counts the runs that are open, and cannot start one that says "bad". */
class Echo {
  open = 0;

  async prepare({ parentId, runs, sessionId }, { state }) {
    if (runs.some(({ prompt }) => textOf(prompt) === "refuse")) throw new CoppiceError("no_checkpoint", "No.");
    this.open += runs.length;
    return runs.map(({ runId, prompt }) => ({
      model: model.name,
      close: () => void this.open--,
      events: (inbox) => {
        if (textOf(prompt) === "bad") throw new Error("Cannot start.");
        const host = {
          newId,
          now: Date.now,
          steering: inbox,
          permit: async () => ({ action: "ask", reason: "", question: { args: {}, rule: { tool: "act" } } }),
          approve: async ({ id }, _, signal) => {
            const { decision } = await inbox.waitForApproval(id, signal, async () => undefined);
            return { action: decision === "allow" ? "allow" : "block", reason: "denied" };
          },
        };
        const options = { runId, sessionId, prompt, model, tools: [act], systemPrompt: "", maxTurns: 9, host };
        return runAgent({ ...options, path: state.pathTo(parentId), signal: inbox.signal });
      },
    }));
  }
}

function server(root, store, queue) {
  const machine = new LocalMachine(undefined, { sessionsFolder: root, hidden: [] });
  const sessions = new Sessions(store, queue, machine);
  const echo = new Echo();
  const worker = new Worker(store, sessions, { answer: echo, fork: echo });
  const [runs, reports] = [new Runs(store, queue, sessions), new RunReports(store, queue, sessions)];
  const streams = new Streams(store, queue, sessions, worker);
  const submit = (sessionId, ...texts) =>
    runs.submit(sessionId, async ({ state }) => ({
      kind: texts.length > 1 ? { type: "fork", forkId: "f" } : { type: "answer" },
      parentId: state.leafId,
      runs: texts.map((text) => ({ prompt: promptOf(text), settings: {} })),
    }));
  /** Its events, up to the first of that type. */
  const follow = async (runId, until = "run_done") => {
    const events = [];
    for await (const lines of streams.follow(runId, 0, { signal: new AbortController().signal, open() {} })) {
      events.push(...lines.map(({ json }) => JSON.parse(json)));
      if (events.some(({ type }) => type === until)) break;
    }
    return events;
  };
  const texts = (id) =>
    sessions.use(id, ({ state }) => state.pathTo(state.leafId).map(({ message }) => textOf(message)));
  return { sessions, worker, echo, runs, reports, streams, submit, follow, texts };
}

async function twoServers() {
  const root = mkdtempSync(join(tmpdir(), "coppice-runs-"));
  const [store, queue] = [await FileStore.open(root), new LocalQueue()];
  const [front, back] = [server(root, store, queue), server(root, store, queue)];
  queue.work((job, leases) => back.worker.start(job, leases));
  onTestFinished(async () => {
    await back.worker.close();
    await store.close();
    rmSync(root, { recursive: true });
  });
  const id = await front.sessions.create();
  const waiting = async () => {
    const runId = await front.submit(id, "call");
    const { toolCallId } = (await front.follow(runId, "tool_permission")).find(({ action }) => action === "ask");
    await expect.poll(async () => (await front.reports.summary(runId)).status).toBe("waiting");
    return { runId, toolCallId };
  };
  return { store, front, back, id, waiting, another: (itsQueue = queue) => server(root, store, itsQueue) };
}

test("a run that one server takes is executed by another, and both stream the same events", async () => {
  const { front, back, id } = await twoServers();
  const runId = await front.submit(id, "hello");
  const [far, near] = await Promise.all([front.follow(runId), back.follow(runId)]);
  expect(far).toEqual(near);
  expect(far.map(({ seq }) => seq)).toEqual(far.map((_, index) => index + 1));
  expect(far.flatMap(({ delta }) => delta ?? [])).toEqual([..."hello"]);
  expect([await front.texts(id), back.echo.open]).toEqual([["hello", "hello"], 0]);
});

test("steering and an approval reach the run through any server, and an answer counts once", async () => {
  const { front, id, waiting } = await twoServers();
  const { runId, toolCallId } = await waiting();
  const following = front.follow(runId);
  await front.runs.steer(runId, { text: "then this" });
  const answers = await Promise.allSettled(
    ["allow", "deny"].map((decision) => front.runs.answerApproval(runId, toolCallId, { decision })),
  );
  expect(answers.map(({ reason }) => reason?.code)).toEqual([undefined, "not_waiting"]);
  expect((await following).at(-1)).toMatchObject({ status: "completed", answer: "then this" });
  expect(await front.texts(id)).toEqual(["call", "", "acted", "then this", "then this"]);
  await expect(front.runs.steer(runId, { text: "late" })).rejects.toMatchObject({ code: "run_over" });
});

test("opening a session leaves a run with a lease alone, and the session is busy for everyone until a cancel", async () => {
  const { id, waiting, another } = await twoServers();
  const { runId } = await waiting();
  const newcomer = another();
  expect(await newcomer.reports.summary(runId)).toMatchObject({ status: "waiting", endedAt: undefined });
  await expect(newcomer.submit(id, "me too")).rejects.toMatchObject({ code: "session_busy" });
  await newcomer.runs.cancel(runId);
  expect((await newcomer.reports.summary(runId)).status).toBe("cancelled");
  expect((await newcomer.reports.outcome(await newcomer.submit(id, "now"))).answer).toBe("now");
});

test("a run whose lease has lapsed is ended once, and its worker then adds nothing to its log or journal", async () => {
  const { front, back, id, waiting, another } = await twoServers();
  const { runId, toolCallId } = await waiting();
  // In a queue of their own, these two find no lease.
  const [first, second] = [another(new LocalQueue()), another(new LocalQueue())];
  const statuses = await Promise.all([first, second].map(async ({ reports }) => (await reports.summary(runId)).status));
  expect(statuses).toEqual(["interrupted", "interrupted"]);
  const ended = await first.texts(id);
  expect(ended).toEqual(["call", "", expect.stringContaining("It was not run")]);
  const events = await first.follow(runId);
  expect(events.at(-1)).toMatchObject({ type: "run_done", status: "interrupted" });

  await front.runs.answerApproval(runId, toolCallId, { decision: "deny" });
  expect((await back.reports.outcome(runId)).status).toBe("interrupted");
  expect([await another().texts(id), await another().follow(runId, "never")]).toEqual([ended, events]);
});

test("a change that rests on the state is decided again if another server wrote first", async () => {
  const { front, back, id } = await twoServers();
  const allow = ({ sessions }, tool) =>
    sessions.use(id, (session) =>
      session.update(() => [{ type: "permissions", timestamp: "", rules: [...session.state.allowRules, { tool }] }]),
    );
  const tools = [..."abcdef"];
  await Promise.all(tools.map((tool, index) => allow(index % 2 ? front : back, tool)));
  for (const { sessions } of [front, back])
    expect(await sessions.use(id, ({ state }) => state.allowRules.map(({ tool }) => tool).sort())).toEqual(tools);
});

test("a job that cannot start frees its session, stops its other runs and closes all that was prepared", async () => {
  const { front, back, id } = await twoServers();
  await expect(front.submit(id, "refuse")).rejects.toMatchObject({ code: "no_checkpoint" });
  await expect(front.submit(id, "call", "bad", "never")).rejects.toThrow("Cannot start.");
  const ends = await front.sessions.use(id, ({ state }) => [...state.runs.values()].map(({ end }) => end.status));
  expect([ends, back.echo.open, await front.texts(id)]).toEqual([["cancelled"], 0, []]);
  expect((await front.reports.outcome(await front.submit(id, "fine"))).status).toBe("completed");
});

test("a worker that stops ends its runs as interrupted, and a server that stops takes no more", async () => {
  const { front, back, id, waiting } = await twoServers();
  const { runId } = await waiting();
  const idle = front.runs.closeWhenIdle();
  await back.worker.close();
  await idle;
  expect((await front.reports.summary(runId)).status).toBe("interrupted");
  await expect(front.runs.compact(id, {})).rejects.toMatchObject({ code: "shutting_down" });
});

test("a reader of a finished run gets to its end though the session is deleted meanwhile", async () => {
  const { front, id } = await twoServers();
  const { runId } = await front.reports.outcome(await front.submit(id, "long".repeat(1000)));
  const stream = front.streams.follow(runId, 0, { signal: new AbortController().signal, open() {} });
  await stream.next();
  await front.sessions.use(id, (session) => session.delete());
  let last: string | undefined;
  for await (const lines of stream) last = lines.at(-1).type;
  expect(last).toBe("run_done");
});

test("a call is not said to be unrun only because the journal cannot be read", async () => {
  const { store, front, id, waiting } = await twoServers();
  const { runId, toolCallId } = await waiting();
  vi.spyOn(store, "append").mockRejectedValueOnce(new Error("Too many open files."));
  vi.spyOn(store, "readJournal").mockRejectedValueOnce(new Error("Too many open files."));
  await front.runs.answerApproval(runId, toolCallId, { decision: "allow" });
  expect((await front.reports.outcome(runId)).status).toBe("failed");
  expect(await front.texts(id)).toEqual(["call", ""]);
});
