import { once } from "node:events";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createGzip, gzipSync } from "node:zlib";
import { calling, chatEvents, contentsOf, failing, pausing, TEST_KEY } from "@coppice/testing";
import { expect, test } from "vitest";
import { AGENT_KEY, asksPrice, post, recordingIn, replyIn, user } from "./recording-support.ts";
import { eventsOf, ownProduct, raw, sharedProduct, take } from "./support.ts";
import { eventually } from "./tool-support.ts";

const product = await sharedProduct({
  home: {
    "coppice.json": JSON.stringify({ providers: { openai: { models: { own: { price: { input: 1, output: 10 } } } } } }),
  },
});
const { client, model } = product;
const runOf = (id: string) => client.call("getRun", { id });
const stored = ({ home }) => Object.values(contentsOf(join(home, "sessions"))).join("\n");

test("an agent's requests become one run, with its own prompt and tools, its cost, its timeline and its requests", async () => {
  const before = model.requests.length;
  const { id, tree, entries, tools } = await recordingIn(product).record();
  expect(tree).toEqual([
    "buy both",
    " price(fig)",
    "  fig costs 3",
    "   price(pear)",
    "    pear costs 3",
    "     6 in all",
  ]);
  expect(tools.map(({ name }) => name)).toEqual(["price", "save"]);
  expect(await client.call("getRecording", { id })).toMatchObject({ systemPrompt: "You sell fruit.", runs: [] });
  const [runId, ...others] = new Set(entries.map((entry) => entry.runId));
  const run = await runOf(runId);
  expect([others, run.status, run.findings, run.usage.input]).toEqual([[], "completed", [], 300]);
  expect(run.usage.cost).toBeCloseTo((300 + 30 * 10) / 1e6, 10);
  const { requests } = await client.call("runRequests", { id: runId });
  expect(requests.map(({ body }) => body)).toEqual(model.requests.slice(before));
  const types = (await eventsOf(product, runId)).map(({ type }) => type).filter((type) => /^(turn|tool)/.test(type));
  const turn = ["turn_start", "tool_execution_start", "tool_execution_end", "turn_end"];
  expect(types).toEqual([...turn, ...turn, "turn_start", "turn_end"]);
  await expect(client.call("steerRun", { id: runId, body: { text: "no" } })).rejects.toThrow(/cannot be steered/);
});

test("a compressed request and reply pass as they are, and the reply is on the page while it streams", async () => {
  const agent = recordingIn(product);
  const gzip = createGzip();
  const [first, ...rest] = chatEvents([{ text: "so far, and on" }]).map(
    (event) => `data: ${JSON.stringify(event)}\n\n`,
  );
  model.script(({ response }) => {
    gzip.pipe(response.writeHead(200, { "content-type": "text/event-stream", "content-encoding": "gzip" }));
    gzip.write(first, () => gzip.flush());
  });
  const response = await agent.send([user("zipped")]);
  const { entries } = await agent.holding("zipped", { isOpen: true });
  const seen = await take(client.follow(entries[0].runId), ({ type }) => type === "message_update");
  expect(seen.at(-1).delta).toBe("so far,");
  gzip.end(rest.join(""));
  expect([response.headers.get("content-encoding"), (await replyIn(response)).content]).toEqual([
    "gzip",
    "so far, and on",
  ]);

  // The scripted model cannot unpack it, and its 404 is passed on.
  const packed = gzipSync(JSON.stringify({ model: "own", tools: [{ name: "t" }], messages: [user("packed")] }));
  expect((await post(`${agent.url}/chat/completions`, packed, { "content-encoding": "gzip" })).status).toBe(404);
  expect((await agent.holding("packed")).tree).toEqual(["zipped", " so far, and on", "packed"]);
});

test("no credential is stored, wherever it comes back, and a secret in a result is masked but reaches the provider", async () => {
  const agent = recordingIn(product);
  const [inQuery, token] = ["query-credential-41d8", `ghp_${"a1B2c3D4e5F6".repeat(3)}`];
  model.script(failing(401, `Incorrect API key provided: ${AGENT_KEY}`));
  const refused = await post(`${agent.url}/chat/completions?key=${inQuery}`, {
    model: "own",
    messages: [user(`try ${inQuery}`)],
  });
  expect(await refused.text()).toContain(AGENT_KEY);
  model.script(asksPrice("env"), (reply) => {
    for (const piece of ["Your key is ", AGENT_KEY.slice(0, 9), AGENT_KEY.slice(9)]) reply.text(piece);
    reply.finish();
  });
  expect(await agent.run("show", { price: () => `${AGENT_KEY} ${token}` })).toBe(`Your key is ${AGENT_KEY}`);
  expect(model.lastRequest.messages.at(-1).content).toBe(`${AGENT_KEY} ${token}`);
  const { tree } = await agent.holding("Your key is [redacted]");
  expect(tree).toContain("  [redacted] [redacted]");
  for (const secret of [AGENT_KEY, AGENT_KEY.slice(9), inQuery, token]) expect(stored(product)).not.toContain(secret);
});

test("a stream that breaks is broken for the agent and in the record, and a retry stays in its run", async () => {
  const agent = recordingIn(product);
  model.script(
    failing(429, "slow down"),
    (reply) =>
      reply.response.write('data: {"choices":[{"delta":{"content":"Half"}}]}\n\n', () => reply.response.destroy()),
    "Whole",
  );
  await expect(agent.ask([user("again")])).rejects.toMatchObject({ status: 429 });
  await expect(agent.ask([user("again")])).rejects.toThrow(/terminated/);
  await agent.ask([user("again")]);
  const { tree, entry, entries } = await agent.holding("Whole");
  expect([tree, entry("Half").message.stopReason]).toEqual([["again", " Half", " Whole"], "error"]);
  const retries = (await eventsOf(product, entries[0].runId)).filter(({ type }) => type === "retry");
  expect(retries.map(({ reason }) => reason)).toEqual([
    "The provider answered 429: slow down",
    expect.stringMatching(/broke off/),
  ]);
  expect((await runOf(entry("Whole").runId)).runId).toBe(entries[0].runId);

  model.script(failing(400, "no such model"));
  await expect(agent.ask([user("doomed")])).rejects.toMatchObject({ status: 400 });
  const failed = (await agent.holding("doomed")).entry("doomed").runId;
  expect(await runOf(failed)).toMatchObject({
    status: "failed",
    error: { message: "The provider answered 400: no such model" },
  });
});

test("an agent that hangs up, and Stop, each end the provider's request and keep what had come", async () => {
  const agent = recordingIn(product);
  for (const how of ["hangs up", "is stopped"]) {
    const [pause, leaving] = [pausing(`It ${how}`), new AbortController()];
    model.script(pause.step);
    const response = await agent.send([user(how)], {}, {}, leaving.signal);
    const { runId } = (await agent.holding(how, { isOpen: true })).entry(how);
    await take(client.follow(runId), ({ type }) => type === "message_update");
    if (how === "hangs up") leaving.abort();
    else await client.call("cancelRun", { id: runId });
    await Promise.all([pause.closed, expect(response.text()).rejects.toThrow()]);
    const { entry } = await agent.holding(`It ${how}`);
    expect([entry(`It ${how}`).message.stopReason, (await runOf(runId)).status]).toEqual(["aborted", "cancelled"]);
  }
});

test("what is no conversation is passed on, and shown as a raw request with no entries", async () => {
  const agent = recordingIn(product);
  const deep = `{"messages":${"[".repeat(100)}${"]".repeat(100)}}`;
  expect((await post(`${agent.url}/chat/completions`, "{not json")).status).toBe(404);
  for (const [path, body] of [
    ["chat/completions", deep],
    ["embeddings", { input: "fig" }],
  ])
    expect((await replyIn(await post(`${agent.url}/${path}`, body))).content).toBe("ok");
  const view = async () => client.call("getRecording", { id: (await agent.session()).id });
  await eventually(async () => (await view()).runs.map(({ status }) => status)).toEqual([
    "failed",
    "completed",
    "completed",
  ]);
  const sent = await Promise.all((await view()).runs.map(({ runId: id }) => client.call("runRequests", { id })));
  expect(sent.map(({ requests }) => requests[0].body)).toEqual([
    { text: "{not json" },
    { text: deep },
    { input: "fig" },
  ]);
  expect((await agent.session()).entries).toEqual([]);
});

test("a URL can lead only under a configured provider's base URL, and other sites stay out", async () => {
  const before = model.requests.length;
  const statusOf = async (path: string, headers = {}) => {
    const [host, port] = [new URL(product.url).hostname, new URL(product.url).port];

    return (await once(request({ host, port, path, method: "POST", headers }).end("{}"), "response"))[0].resume()
      .statusCode;
  };
  for (const path of ["/../api/generate", "/%2e%2e/api/generate", "/..%2fapi/generate", "/..\\api/generate"])
    expect(await statusOf(`/record/guard/openai${path}`), path).toBe(400);
  for (const provider of ["constructor", "nowhere"]) expect(await statusOf(`/record/guard/${provider}/x`)).toBe(404);
  expect(await statusOf("/record/no%20good/openai/responses")).toBe(400);
  expect(await statusOf("/record/guard/openai/responses", { origin: "https://elsewhere.example" })).toBe(403);
  expect(await statusOf("/record/guard/openai/responses", { connection: "upgrade", upgrade: "websocket" })).toBe(426);
  expect(model.requests).toHaveLength(before);
});

test("with a token only a minted name records, also after a restart, and neither the token nor the server's key goes on", async () => {
  const token = "server-token-93b1c07d";
  const own = await ownProduct({ env: { COPPICE_TOKEN: token } });
  await expect(recordingIn(own, "shop").run("hi")).rejects.toMatchObject({ status: 401 });
  const upstreams = { openai: model.url };
  const command = ["agent", "--api-key", "hunter22", "--token=hunter33", "go"];
  const { name, sessionId } = await own.client.call("startRecording", { body: { name: "shop", upstreams, command } });
  await own.restart();
  const agent = recordingIn(own, name);
  model.script(asksPrice("fig"));
  await agent.ask([user("hi")], {}, { authorization: `Bearer ${token}` });
  expect([model.lastHeaders.authorization, own.model.requests]).toEqual([undefined, []]);

  const report = await own.client.call("endRecording", { name, body: { exitCode: 3 } });
  expect(report).toEqual({ requests: 1, replayed: 0, departures: [], sessionIds: [sessionId] });
  const run = await own.client.call("getRun", { id: (await agent.session()).entries[0].runId });
  expect(run).toMatchObject({ status: "failed", error: { message: "The agent exited with code 3." } });
  expect(run.recorded.command).toEqual(["agent", "--api-key", "[redacted]", "--token=[redacted]", "go"]);
  await expect(agent.run("hi")).rejects.toMatchObject({ status: 401 });
  for (const secret of [name.split("~")[1], token, TEST_KEY]) expect(stored(own)).not.toContain(secret);
  expect((await raw(own, "/api/recordings", { body: "{}" })).status).toBe(401);
});

test("where the upstream is only assumed, a key of another provider's does not go there", async () => {
  const body = { name: "guessed", upstreams: { openai: model.url }, assumed: ["openai"] };
  const agent = recordingIn(product, (await client.call("startRecording", { body })).name);
  const before = model.requests.length;
  await expect(agent.ask([user("hi")])).rejects.toThrow(/nothing was sent. Set OPENAI_BASE_URL/);
  await agent.ask([user("hi")], {}, { authorization: "Bearer sk-proj-0123456789" });
  expect(model.requests).toHaveLength(before + 1);
});

test("an agent outlives a crash of the server and a record that cannot be written, and its next request fills the gap", async () => {
  const own = await ownProduct();
  const agent = recordingIn(own);
  const messages: object[] = [user("go")];
  const step = async (reply, result: string) => {
    own.model.script(reply);
    messages.push(await agent.ask(messages));
    messages.push({ role: "tool", tool_call_id: messages.at(-1).tool_calls[0].id, content: result });
  };
  await step(asksPrice("fig"), "one");
  const { id } = await agent.holding("price(fig)", { isOpen: true });
  await own.restart();
  // A file in the place of the journals' folder lets no run start.
  const journals = join(own.home, "sessions", id, "runs");
  await agent.holding("price(fig)");
  rmSync(journals, { recursive: true });
  symlinkSync("/dev/null", journals);
  await step(asksPrice("pear"), "two");
  await eventually(() => own.server.stderr).toMatch(/passed on, but not recorded: Cannot write/);
  rmSync(journals);
  own.model.script("done");
  await agent.ask(messages);
  expect((await agent.holding("done")).tree).toEqual([
    "go",
    " price(fig)",
    "  one",
    "   price(pear)",
    "    two",
    "     done",
  ]);
});

test("an agent's folder gets a checkpoint at each request, so each step has its diff and can be undone", async () => {
  const own = await ownProduct();
  const note = join(own.folder, "note.txt");
  const { name, sessionId: id } = await own.client.call("startRecording", {
    body: { name: "writer", workspace: own.folder },
  });
  const agent = recordingIn(own, name);
  own.model.script(...["one", "two"].map((text) => calling({ name: "save", args: { text }, id: text })), "written");
  await agent.run("write", { save: ({ text }) => writeFileSync(note, text) ?? `saved ${text}` });
  const { entry } = await agent.holding("written");
  const { nodes } = await own.client.call("sessionTree", { id, query: {} });
  expect(nodes.map(({ filesChanged }) => filesChanged ?? 0)).toEqual([0, 0, 1, 0, 1, 0]);
  await own.client.call("restore", { id, body: { entryId: entry("saved one").id } });
  expect(readFileSync(note, "utf8")).toBe("one");
  await own.client.call("restore", { id, body: { entryId: entry("write").id } });
  expect(existsSync(note)).toBe(false);
});

test("under the name auto each conversation gets a session, and a deleted recording begins anew", async () => {
  const auto = recordingIn(product, "auto");
  await auto.ask(
    [user("Write a title")],
    { tools: undefined, response_format: { type: "json_schema" } },
    { "x-claude-code-session-id": "one" },
  );
  await auto.ask([user("plums?")], {}, { "x-claude-code-session-id": "one" });
  await auto.ask([user("limes?")]);
  await auto.ask([user("limes?"), { role: "assistant", content: "ok" }, user("more")]);
  const titles = async () =>
    (await client.call("listSessions", { query: {} })).sessions.flatMap(({ key, title }) =>
      key?.startsWith("record:auto") ? title : [],
    );
  await eventually(async () => (await titles()).sort()).toEqual(["limes?", "plums?"]);

  const agent = recordingIn(product);
  await client.call("deleteSession", { id: (await agent.record()).id });
  await agent.run("anew");
  expect((await agent.holding("ok")).tree).toEqual(["anew", " ok"]);
});
