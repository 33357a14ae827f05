// Experiments on several real servers and one PostgreSQL.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer as createProxy } from "node:net";
import { join } from "node:path";
import { calling, pausing, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { lastPrompt } from "../experiment-support.ts";
import { post } from "../recording-support.ts";
import { setUp, soon } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });
const postgres = sharePostgres(afterAll);
const numbered = (count: number) => Array.from({ length: count }, (_, index) => ({ text: `q${index}` }));

test("an experiment outlives drivers that die, freeze and stop, with each trial run once, and lets a prompt go first", async (context) => {
  const { cluster, front, model } = await setUp(postgres, context);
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
  const asked = model.requests.map(lastPrompt);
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
  const { cluster, front, model } = await setUp(postgres, context, { COPPICE_PERMISSIONS: "ask" });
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
  expect(model.requests.map(lastPrompt).sort().join(" ")).toBe("go go go go q0 q0 q1 q1 q2 q3");
});

test("a trial whose session is refused once, as when an earlier driver has just made it, is no error", async (context) => {
  const { sql, front } = await setUp(postgres, context, { COPPICE_WORKERS: "1" });
  await sql(
    "create sequence tries; alter table coppice.sessions add check (id not like '%--%' or nextval('tries') > 1)",
  );
  const body = { cases: numbered(1), variants: [{ name: "only" }] };
  const { experimentId: id } = await front.client.call("startExperiment", { body });
  const seen = () => front.client.call("getExperiment", { id, query: {} });
  await soon(seen).toMatchObject({ status: "completed" });
  expect([(await seen()).variants[0].passed, await sql("select last_value > 1 from tries")]).toEqual([1, "t"]);
});
