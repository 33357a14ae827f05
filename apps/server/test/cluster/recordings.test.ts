import { Client } from "@coppice/client";
import { pausing, responsesEvents, sending, sharePostgres } from "@coppice/testing";
import { afterAll, expect, test, vi } from "vitest";
import { lastPrompt } from "../experiment-support.ts";
import { asksPrice, drawn, post, recordingIn, replyIn, TOOLS, user } from "../recording-support.ts";
import { setUp, soon } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });
const postgres = sharePostgres(afterAll);

test("a conversation that goes round the servers is one run, with its holds, reruns and report, and goes on after a death", async (context) => {
  const { cluster, front, model } = await setUp(postgres, context);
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
  model.answer = (body) => (lastPrompt(body) === "p0" ? asksPrice("plum") : `for ${lastPrompt(body)}`);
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

test("a user's recorder address works on each server, also by a reply's id, and across a restart of the database", async (context) => {
  const { cluster, front, model } = await setUp(postgres, context, { COPPICE_TOKEN: "a-token-that-is-long-enough" });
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
