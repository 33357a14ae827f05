// Several real servers on one PostgreSQL. All work in one folder, so that a command that ran twice would show.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { textOf } from "@coppice/protocol";
import { Cluster, calling, pausing, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { countTo, eventsOf, lastSent, sessionOf, take, textsOf } from "./support.ts";

vi.setConfig({ testTimeout: 90_000 });
const postgres = sharePostgres(afterAll);
const PATIENTLY = { timeout: 20_000 };
const bash = (command, id) => ({ name: "bash", args: { command }, id });
/** Runs until the file `name` is there. */
const gate = (name) =>
  `echo ${name} >> log; echo under-way; until [ -e ${name} ]; do sleep 0.05; done; echo after-${name} >> log`;
const isUnderWay = (event) => event.type === "tool_execution_update";
const isAsk = (event) => event.action === "ask";
const isText = (event) => event.kind === "text";

async function setUp(context) {
  const server = await postgres(context);
  const database = await server.newDatabase();
  const cluster = await Cluster.start(database.url, { files: { log: "" }, env: { COPPICE_PERMISSIONS: "allow" } });
  onTestFinished(() => cluster.dispose());
  const { front, model } = cluster;
  const { client, folder } = front;
  /** Its stream is one connection to the front, which must never break. */
  const start = async (body = {}, through = client) => {
    const started = await client.call("startRun", { body: { text: "go", sessionId: "new", ...body } });
    const [stream, events] = [through.follow(started.runId, { maxTries: 1 }), []];
    const until = async (isLast?) => events.push(...(await take(stream, isLast))) && events.at(-1);
    const all = (type, field) => events.filter((event) => event.type === type).map((event) => event[field]);
    const end = async () => {
      const last = await until();
      expect([events.map(({ seq }) => seq), all("run_start", "seq")]).toEqual([countTo(events.length), [1]]);
      return last;
    };
    return { ...started, id: started.runId, events, until, all, end };
  };
  const open = (name) => writeFileSync(join(folder, name), "");
  const log = () => readFileSync(join(folder, "log"), "utf8").split("\n").slice(0, -1);
  return { server, database, cluster, front, model, client, start, open, log };
}

test("a queued run is seen, steered, stopped and asked for again through any server, and one that cannot start says why", async (context) => {
  const { cluster, front, model, client, start } = await setUp(context);
  const other = (await cluster.add(0)).client;
  const body = { text: "first \0 \ud800", sessionId: "new", requestId: "r" };
  const [{ runId: id, sessionId }, again] = await Promise.all(
    [client, other].map((each) => each.call("startRun", { body })),
  );
  expect(again.runId).toBe(id);
  expect(await other.call("sessionOverview", { id: sessionId })).toMatchObject({
    busy: true,
    activeRuns: [{ runId: id, status: "queued", queuedText: body.text }],
  });
  const changes = [
    other.call("startRun", { body: { text: "x", sessionId } }),
    other.call("branch", { body: { sessionId, leafId: null } }),
    other.call("restore", { id: sessionId, body: { entryId: null } }),
    other.call("deleteSession", { id: sessionId }),
  ];
  expect((await Promise.allSettled(changes)).map(({ reason }) => reason?.code)).toEqual(
    changes.map(() => "session_busy"),
  );
  for (const each of [other, client]) await each.call("steerRun", { id, body: { text: "also", requestId: "s" } });
  expect(await other.call("cancelRun", { id })).toMatchObject({ status: "cancelled" });
  expect(textsOf((await sessionOf(front, sessionId)).entries)).toEqual([body.text, "also"]);

  const queued = await start();
  const home = { COPPICE_HOME: join(front.scratch, "other"), COPPICE_WORKERS: undefined };
  expect(await front.run(["run", "its own"], home)).toMatchObject({ code: 0, stdout: "ok\n" });
  await other.call("steerRun", { id: queued.id, body: { text: "and this" } });
  await cluster.add(1);
  expect([(await queued.end()).status, lastSent(front), model.requests.length]).toEqual([
    "completed",
    ["go", "and this"],
    2,
  ]);

  rmSync(front.folder, { recursive: true });
  const doomed = await start({ sessionId, text: "kept" });
  expect([(await doomed.end()).status, doomed.all("error", "message")]).toEqual([
    "failed",
    [expect.stringContaining(front.folder)],
  ]);
  expect(textsOf((await sessionOf(front, sessionId)).entries).at(-1)).toBe("kept");
});

test("a request that was taken, though its server could not say so, is taken once and answered when it is repeated", async (context) => {
  const { database, cluster, front, client } = await setUp(context);
  const refuse = (what) =>
    database.sql(`alter table coppice.records drop constraint if exists refuse,
      add constraint refuse check (line not like '{"type":"${what}"%') not valid`);
  const body = { text: "once", sessionId: "new", requestId: "r" };
  await refuse("run");
  await expect(client.call("startRun", { body })).rejects.toMatchObject({ code: "storage_failed" });
  await refuse("steer");
  const { runId: id, sessionId } = await client.call("startRun", { body });
  expect([
    (await client.call("getRun", { id })).status,
    await database.sql("select run_id from coppice.active_runs"),
  ]).toEqual(["queued", id]);

  const steer = () => client.call("steerRun", { id, body: { text: "also", requestId: "s" } });
  await expect(steer()).rejects.toMatchObject({ code: "storage_failed" });
  await cluster.add();
  await eventsOf(front, id);
  await refuse("nothing");
  await steer();
  expect(textsOf((await sessionOf(front, sessionId)).entries)).toEqual(["once", "also", "ok"]);
});

test("a run outlives four servers: in a reply, in a command, at an approval and at a question", async (context) => {
  const { cluster, front, model, client, start, log } = await setUp(context);
  let worker = await cluster.add();
  const replace = async (meanwhile?) => {
    await worker.kill();
    const done = meanwhile?.();
    worker = await cluster.add();
    await done;
  };
  const question = { name: "ask_user", args: { question: "Which?" }, id: "q" };
  model.script(pausing("Half ").step, calling(bash(gate("a"), "a"), bash("echo b >> log", "b")), calling(question));
  const run = await start({ maxTurns: 2 });
  const { id, sessionId } = run;
  await run.until(isText);
  await replace(() => client.call("steerRun", { id, body: { text: "while none had it" } }));
  await run.until(isUnderWay);
  await client.call("steerRun", { id, body: { text: "unread" } });
  await client.call("changeSession", { id: sessionId, body: { permissions: "ask" } });
  await replace();
  await run.until(isAsk);
  await replace(() => client.call("answerApproval", { id, toolCallId: "b", body: { decision: "allow" } }));
  await run.until(({ type }) => type === "question");
  await replace();
  await run.until(({ type }) => type === "question");
  await client.call("answerQuestion", { id, toolCallId: "q", body: { text: "This" } });

  expect([(await run.end()).status, run.all("error", "code"), run.all("turn_start", "turn")]).toEqual([
    "failed",
    ["max_turns"],
    [1, 2],
  ]);
  expect([log(), run.all("tool_execution_start", "toolCallId")]).toEqual([
    ["a", "b"],
    ["a", "b", "q"],
  ]);
  const { entries } = await sessionOf(front, sessionId);
  const unknown = expect.stringMatching(/^under-way\n\n.*outcome is unknown/);
  expect(textsOf(entries)).toEqual([
    "go",
    "Half ",
    "while none had it",
    "",
    unknown,
    expect.any(String),
    "unread",
    "",
    "This",
  ]);
  expect((await client.call("getRun", { id })).usage).toMatchObject({ input: 200, output: 20 });
});

test("a server that wakes from a freeze ends its command, writes nothing more, and takes runs again", async (context) => {
  const { cluster, front, model, client, start, open, log } = await setUp(context);
  const frozen = await cluster.add();
  const replies = [];
  model.script(
    calling(bash(`mkfifo alive; exec 3<>alive; ${gate("a")}`)),
    (reply) => replies.push(reply) && reply.text("Stale"),
  );
  const inCommand = await start({}, frozen.client);
  await inCommand.until(isUnderWay);
  const commandEnded = readFile(join(front.folder, "alive"));
  const inReply = await start();
  await inReply.until(isText);
  const other = await cluster.add();
  frozen.server.process.kill("SIGSTOP");
  await Promise.all([inReply.end(), eventsOf(front, inCommand.id)]);
  const stored = () =>
    Promise.all(
      [inCommand, inReply].flatMap(({ id, sessionId }) => [
        sessionOf(front, sessionId),
        client.call("runRequests", { id }),
      ]),
    );
  const before = await stored();
  calling(bash("echo stale >> log"))(replies[0]);
  await other.kill();
  frozen.server.process.kill("SIGCONT");

  expect((await inCommand.end()).answer).toBe("ok");
  await commandEnded;
  open("a");
  expect((await (await start()).end()).status).toBe("completed");
  expect([await stored(), log()]).toEqual([before, ["a"]]);
});

test("a server that is stopped lets a command finish, hands its runs over, and ends its streams", async (context) => {
  const { cluster, front, model, client, start, open, log } = await setUp(context);
  const leaving = await cluster.add(4, { COPPICE_GRACE_SECONDS: "60" });
  model.script(calling(bash(gate("a"), "a"), bash("echo b >> log", "b")), pausing("Half ").step);
  const inCommand = await start({}, leaving.client);
  await inCommand.until(isUnderWay);
  const inReply = await start();
  await inReply.until(isText);
  const exited = leaving.kill("SIGTERM");
  await expect.poll(async () => (await client.call("getRun", inReply)).status, PATIENTLY).toBe("queued");
  open("a");
  await expect(inCommand.until()).rejects.toThrow();
  expect([await exited, leaving.server.stderr, log()]).toEqual([0, "", ["a", "after-a"]]);
  await cluster.add();
  const [last, events] = [await inReply.end(), await eventsOf(front, inCommand.id)];
  expect([last.answer, events.at(-1).answer, log()]).toEqual(["ok", "ok", ["a", "after-a", "b"]]);
  expect(events.filter(({ isError }) => isError)).toEqual([]);
});

test("a crash of the database cuts no command short, and none starts until it is back", async (context) => {
  const { server, cluster, model, client, start, open, log } = await setUp(context);
  await Promise.all([cluster.add(), cluster.add()]);
  model.script(calling(bash(gate("a"), "a"), bash("echo b >> log", "b")));
  const run = await start();
  await run.until(isUnderWay);
  await server.crash();
  open("a");
  await expect.poll(log, PATIENTLY).toEqual(["a", "after-a"]);
  await expect.poll(() => client.call("getRun", run).catch(({ status }) => status), PATIENTLY).toBe(503);
  expect(log()).toEqual(["a", "after-a"]);
  await server.startAgain();
  expect([(await run.end()).answer, run.all("tool_execution_end", "isError"), log()]).toEqual([
    "ok",
    [false, false],
    ["a", "after-a", "b"],
  ]);
  expect((await (await start()).end()).answer).toBe("ok");
});

test("one worker serves runs that wait and delegate, and after its death each kind of run gets its outcome", async (context) => {
  const { database, cluster, front, model, client, start } = await setUp(context);
  const only = await cluster.add(1);
  model.script(calling({ name: "ask_user", args: { question: "Which?" } }));
  const doomed = await start();
  await doomed.until(({ type }) => type === "question");
  const chat = await start();
  await chat.end();
  model.script(calling({ name: "delegate", args: { task: "part" } }), pausing("Half ").step);
  const parent = await start();
  const { childRunId } = await parent.until(({ type }) => type === "subagent");
  await take(client.follow(childRunId), isText);

  const second = await cluster.add(2);
  model.answer = ({ messages }) => (messages.at(-1).content === "plain" ? "ok" : undefined);
  model.script(calling(bash("echo mine > own")), pausing("Half ").step);
  const { runs } = await client.call("startForks", {
    body: { sessionId: "new", variants: [{ text: "forked" }, { text: "plain" }], check: "cat own" },
  });
  await Promise.all([take(client.follow(runs[0].runId), isText), eventsOf(front, runs[1].runId)]);
  const summary = pausing("Half ");
  model.script(summary.step);
  const count = model.requests.length;
  const branched = client.call("branch", { body: { sessionId: chat.sessionId, leafId: null, summarize: true } });
  await expect.poll(() => model.requests.length, PATIENTLY).toBe(count + 1);
  await database.sql(`update coppice.active_runs set losses = 4 where run_id = '${doomed.id}'`);
  await Promise.all([only.kill(), second.kill()]);
  await cluster.add(1);

  expect([(await doomed.end()).status, doomed.all("error", "code")]).toEqual(["interrupted", ["given_up"]]);
  expect([(await parent.end()).answer, textOf(parent.all("tool_execution_end", "result")[0])]).toEqual([
    "ok",
    expect.stringContaining("unknown"),
  ]);
  expect((await eventsOf(front, childRunId)).at(-1).status).toBe("interrupted");
  expect((await eventsOf(front, runs[0].runId)).slice(-2)).toMatchObject([
    { exitCode: 0, output: "mine\n" },
    { answer: "ok" },
  ]);
  expect((await branched).entries.at(-1)).toMatchObject({ type: "branch_summary", summary: "ok" });
});
