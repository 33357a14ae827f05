// Experiments, recordings and traces on several real servers and one PostgreSQL.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createProxy } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Client } from "@coppice/client";
import { Cluster, calling, pausing, responsesEvents, sending, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { asksPrice, drawn, post, recordingIn, replyIn, TOOLS, user } from "./recording-support.ts";

vi.setConfig({ testTimeout: 120_000 });
const postgres = sharePostgres(afterAll);
const soon = (look) => expect.poll(look, { timeout: 30_000 });
const promptOf = ({ messages }) => String(messages.findLast(({ role }) => role === "user").content);
const numbered = (count: number) => Array.from({ length: count }, (_, index) => ({ text: `q${index}` }));

async function setUp(context, env = {}) {
  const { url, sql } = await (await postgres(context)).newDatabase();
  const cluster = await Cluster.start(url, { env });
  onTestFinished(() => cluster.dispose());
  return { sql, cluster, front: cluster.front, model: cluster.model };
}

test("an experiment outlives drivers that die, freeze and stop, with each trial run once, and lets a prompt go first", async (context) => {
  const { cluster, front, model } = await setUp(context);
  const [second, third, worker] = await Promise.all([cluster.add(0), cluster.add(0), cluster.add(1)]);
  const waiting = [];
  model.answer = () => {
    waiting.push(pausing("o", "k"));
    return waiting.at(-1).step;
  };
  const answerNext = async () => {
    await soon(() => waiting.length).toBe(1);
    waiting.pop().resume();
  };
  const body = { cases: numbered(6), variants: [{ name: "only" }], concurrency: 3 };
  const { experimentId: id } = await front.client.call("startExperiment", { body });
  const seenBy = ({ client }) => client.call("getExperiment", { id, query: {} });
  await soon(async () => (await seenBy(worker)).running).toHaveLength(3);
  expect((await third.client.call("listExperiments", {})).experiments).toMatchObject([{ isRunning: true }]);
  await soon(() => waiting.length).toBe(1);
  await second.client.call("startRun", { body: { text: "urgent", sessionId: "new" } });

  await front.kill("SIGKILL");
  await answerNext();
  await answerNext();
  await soon(async () => (await seenBy(worker)).finished).toBe(1);
  second.server.process.kill("SIGSTOP");
  await answerNext();
  await third.kill("SIGTERM");
  await answerNext();
  await soon(async () => (await seenBy(worker)).finished).toBe(3);
  second.server.process.kill("SIGCONT");
  for (const _ of [4, 5, 6]) await answerNext();
  await soon(() => seenBy(second)).toMatchObject({ status: "completed", variants: [{ passed: 6, errors: 0 }] });
  const asked = model.requests.map(promptOf);
  expect([asked[1], asked.toSorted()]).toEqual(["urgent", [...numbered(6).map(({ text }) => text), "urgent"]]);

  await worker.client.call("regradeExperiment", { id, body: { graders: [{ type: "contains", value: "no" }] } });
  await soon(() => seenBy(second)).toMatchObject({ status: "completed", variants: [{ passed: 0, failed: 6 }] });

  const mixed = {
    cases: [{ text: "t", files: { in: "given" } }],
    variants: [{ name: "mine", external: true }, ...body.variants],
  };
  const { experimentId: next } = await worker.client.call("startExperiment", { body: mixed });
  const { trial } = await second.client.call("takeTrial", { id: next });
  writeFileSync(join(trial.folder, "out"), readFileSync(join(trial.folder, "in")));
  const ended = second.client.call("endTrial", {
    id: next,
    sessionId: trial.sessionId,
    body: { answer: "a", exitCode: 0 },
  });
  await soon(() => waiting.length).toBe(1);
  await cluster.add(1);
  await ended;
  await second.client.call("cancelExperiment", { id: next });
  await waiting[0].closed;
  expect(await worker.client.call("getExperiment", { id: next, query: {} })).toMatchObject({
    status: "cancelled",
    trials: [{ variant: "mine", outcome: "passed" }],
  });
  for (const each of [id, next]) await second.client.call("deleteExperiment", { id: each });
  expect((await worker.client.call("listExperiments", {})).experiments).toEqual([]);
});

const AGENT = `
const body = JSON.stringify({ model: "m", stream: true, messages: [{ role: "user", content: process.argv[2] }] });
const reply = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body });
console.log(await reply.text());`;

test("behind a proxy, a bisect and `coppice eval` outlive their server, and a replay is answered through another", async (context) => {
  const { cluster, front, model } = await setUp(context, { COPPICE_PERMISSIONS: "ask" });
  const others = await Promise.all([cluster.add(2), cluster.add(2)]);
  const [{ client }, other] = others;
  let [servers, turn] = [[front], 0];
  const proxy = createProxy((socket) => {
    const server = connect(Number(new URL(servers[turn++ % servers.length].url).port), "127.0.0.1");
    for (const end of [socket, server])
      end.on("error", () => undefined).on("close", () => socket.destroy() && server.destroy());
    socket.pipe(server).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());

  model.script(calling({ name: "write_file", args: { path: "a", content: "a" } }), "bad");
  const { runId: id, sessionId } = await client.call("startRun", { body: { text: "go", sessionId: "new" } });
  for await (const { action, toolCallId } of client.follow(id))
    if (action === "ask") await client.call("answerApproval", { id, toolCallId, body: { decision: "allow" } });
  const replay = await post(`${front.url}/api/sessions/${sessionId}/replay`, {});
  let told = "";
  for await (const piece of replay.body.pipeThrough(new TextDecoderStream())) {
    const [, questionId] = /"questionId":"(\w+)"/.exec(piece) ?? [];
    if (questionId) await other.client.call("answerReplay", { id: questionId, body: { decision: "allow" } });
    told += piece;
  }
  expect(told).toContain('"type":"same"');

  const held = pausing("go", "od");
  model.answer = ({ messages }) =>
    messages.at(-1).role === "tool" ? "bad" : servers[0] === front ? held.step : "good";
  const graders = [{ type: "contains", value: "good" }];
  const { experimentId } = await front.client.call("bisectRun", { id, body: { graders, samples: 1 } });
  const suite = {
    cases: numbered(4),
    graders,
    concurrency: 2,
    variants: [{ name: "mine", command: "node agent.mjs" }],
  };
  writeFileSync(join(other.folder, "agent.mjs"), AGENT);
  writeFileSync(join(other.folder, "suite.json"), JSON.stringify(suite));
  const evaluated = other.run(["eval", "suite.json"], { COPPICE_URL: `http://127.0.0.1:${proxy.address().port}` });
  await soon(() => model.requests.length).toBe(5);
  servers = others;
  await front.kill("SIGKILL");
  held.resume();
  expect(await evaluated).toMatchObject({ code: 0, stdout: expect.stringContaining("4/4") });
  await soon(() => client.call("getExperiment", { id: experimentId, query: {} })).toMatchObject({
    verdict: expect.stringContaining("Step 1 spoiled the run"),
  });
  // Only the two commands that lost their folders ran again.
  expect(model.requests.map(promptOf).sort().join(" ")).toBe("go go go go q0 q0 q1 q1 q2 q3");
});

test("a trial whose session is refused once, as when an earlier driver has just made it, is no error", async (context) => {
  const { sql, front } = await setUp(context, { COPPICE_WORKERS: "1" });
  await sql(
    "create sequence tries; alter table coppice.sessions add check (id not like '%--%' or nextval('tries') > 1)",
  );
  const body = { cases: numbered(1), variants: [{ name: "only" }] };
  const { experimentId: id } = await front.client.call("startExperiment", { body });
  const seen = () => front.client.call("getExperiment", { id, query: {} });
  await soon(seen).toMatchObject({ status: "completed" });
  expect([(await seen()).variants[0].passed, await sql("select last_value > 1 from tries")]).toEqual([1, "t"]);
});

test("a conversation that goes round the servers is one run, with its holds, reruns and report, and goes on after a death", async (context) => {
  const { cluster, front, model } = await setUp(context);
  const servers = [front, ...(await Promise.all([cluster.add(0), cluster.add(0)]))];
  const { client } = servers[2];
  const begin = async (more = {}) => (await client.call("startRecording", { body: { name: "round", ...more } })).name;
  const send = (index: number, name: string, messages, signal?) =>
    post(
      `${servers[index].url}/record/${name}/openai/chat/completions`,
      { model: "own", stream: true, tools: TOOLS, messages },
      {},
      signal,
    );
  const result = (reply, content = "3") => ({ role: "tool", tool_call_id: reply.tool_calls[0].id, content });
  const converse = async (name: string) => {
    const messages = [user("buy both")];
    for (const index of [0, 1]) {
      const reply = await replyIn(await send(index, name, messages));
      messages.push(reply, result(reply, "3 é".repeat(index ? 1 : 50_000)));
    }
    return (await replyIn(await send(2, name, messages))).content;
  };
  const recording = recordingIn(servers[2], "round");
  const statusesOf = ({ entries }) =>
    Promise.all(
      [...new Set(entries.map(({ runId }) => runId))].map(async (id) => (await client.call("getRun", { id })).status),
    );

  model.script(asksPrice("fig"), asksPrice("pear"), "6 in all");
  const name = await begin();
  expect(await converse(name)).toBe("6 in all");
  const first = await recording.holding("6 in all");
  expect([first.tree.map((line) => line.search(/\S/)), await statusesOf(first)]).toEqual([
    [0, 1, 2, 3, 4, 5],
    ["completed"],
  ]);
  // At once, and one is left in its tool.
  model.answer = (body) => (promptOf(body) === "p0" ? asksPrice("plum") : `for ${promptOf(body)}`);
  await Promise.all([0, 1, 2, 0, 1, 2].map(async (index, at) => replyIn(await send(index, name, [user(`p${at}`)]))));
  model.answer = () => undefined;
  expect(await servers[1].client.call("endRecording", { name, body: {} })).toMatchObject({
    requests: 9,
    sessionIds: [first.id],
  });
  expect(await statusesOf(await recording.holding("for p5"))).toEqual(Array(7).fill("completed"));

  const rerun = await begin({ offline: true });
  expect(await converse(rerun)).toBe("6 in all");
  expect(await client.call("endRecording", { name: rerun, body: {} })).toMatchObject({ requests: 3, replayed: 3 });
  expect(model.requests).toHaveLength(9);

  // The agent gives up on a held reply, and asks another server.
  await recording.change({ pause: true });
  model.script(asksPrice("lime"));
  const [gaveUp, messages] = [new AbortController(), [user("held")]];
  const abandoned = send(0, "round", messages, gaveUp.signal).catch(() => undefined);
  const activeRuns = async () => (await client.call("sessionOverview", { id: first.id })).activeRuns;
  await soon(activeRuns).toMatchObject([{ status: "waiting" }]);
  gaveUp.abort();
  await abandoned;
  // Its head comes with the first filler, so it has joined the hold by then.
  const again = await send(1, "round", messages);
  await recording.change({ pause: false });
  await client.call("resumeRun", { id: (await activeRuns())[0].runId, body: {} });
  const reply = await replyIn(again);
  messages.push(reply, result(reply));
  expect(model.requests).toHaveLength(10);

  model.script(pausing("half").step, "whole");
  const cut = await send(1, "round", messages);
  await soon(async () => (await recording.session()).tree.at(-1)).toBe("  3");
  await front.kill("SIGKILL");
  await expect(cut.text()).rejects.toThrow();
  expect((await replyIn(await send(2, "round", messages))).content).toBe("whole");
  const last = await recording.holding("whole");
  expect([last.entry("whole").parentId, (await statusesOf(last)).slice(-2)]).toEqual([
    last.entry("3").id,
    ["interrupted", "completed"],
  ]);
});

test("a trace that is split over servers is one conversation, and a run that changes servers is exported once", async (context) => {
  const exported = [];
  const collector = createServer(async (request, response) => {
    exported.push(await json(request));
    response.end();
  });
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void collector.close());
  const { cluster, front, model } = await setUp(context, {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
  });
  const frozen = await cluster.add(1);
  model.script(pausing("half").step);
  const { runId } = await front.client.call("startRun", { body: { text: "go", sessionId: "new" } });
  await soon(() => model.requests.length).toBe(1);
  frozen.server.process.kill("SIGSTOP");
  const other = await cluster.add(1);
  await soon(() => exported.length).toBe(1);
  frozen.server.process.kill("SIGCONT");
  await soon(() => frozen.client.call("getRun", { id: runId })).toMatchObject({ status: "completed" });
  await frozen.kill("SIGTERM");
  expect(exported).toHaveLength(1);

  const spanOf = (spanId: string, values: Record<string, string>) => {
    const attributes = Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
    const span = {
      traceId: "ab".repeat(16),
      spanId,
      name: "chat",
      startTimeUnixNano: "1",
      endTimeUnixNano: "2",
      attributes,
    };
    return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
  };
  const said = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);
  const chat = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": said("user", "hi"),
    "gen_ai.output.messages": said("assistant", "ho"),
  };
  await post(`${front.url}/v1/traces`, spanOf("01".repeat(8), { "gen_ai.conversation.id": "talk" }));
  await post(`${other.url}/v1/traces`, spanOf("02".repeat(8), chat));
  // What one server has exported is no news to another.
  await post(`${front.url}/v1/traces`, exported[0]);
  const { sessions } = await front.client.call("listSessions", {});
  expect(sessions.flatMap(({ key }) => key ?? [])).toEqual(["trace:talk"]);
});

test("a user's recorder address works on each server, also by a reply's id, and across a restart of the database", async (context) => {
  const { cluster, front, model } = await setUp(context, { COPPICE_TOKEN: "a-token-that-is-long-enough" });
  const other = await cluster.add(0);
  const { token } = await front.client.call("createUser", { body: { name: "first" } });
  const client = new Client({ url: other.url, token });
  const { name } = await client.call("startRecording", { body: { name: "auto" } });
  const ask = async ({ url }, body) =>
    (await post(`${url}/record/${name}/openai/responses`, { model: "m", stream: true, ...body })).text();
  const withId = (event, id) => (event.response ? { ...event, response: { ...event.response, id } } : event);
  for (const text of ["one", "two", "three"])
    model.script(sending(responsesEvents([{ text }]).map((event) => withId(event, `resp_${text}`))));
  await ask(front, { input: "a" });
  await ask(other, { input: "b", previous_response_id: "resp_one" });
  const entries = async () => {
    const { sessions } = await client.call("listSessions", {});
    return Promise.all(sessions.map(async ({ id }) => drawn((await client.call("getSession", { id })).entries)));
  };
  await soon(entries).toEqual([["a", " one", "  b", "   two"]]);
  const database = await postgres(context);
  await database.crash();
  await database.startAgain();
  for (const server of [front, other])
    await soon(() => server.client.call("listSessions", {})).toMatchObject({ sessions: [] });
  await ask(front, { input: "c", previous_response_id: "resp_two" });
  await soon(entries).toEqual([["a", " one", "  b", "   two", "    c", "     three"]]);
});
