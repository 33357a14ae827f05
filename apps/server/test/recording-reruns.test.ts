import { anthropicEvents, calling, failing, sending, TEST_KEY } from "@coppice/testing";
import { expect, test } from "vitest";
import { asksPrice, post, recordingIn, user } from "./recording-support.ts";
import { ask, eventsOf, ownProduct, sharedProduct, take } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
const runOf = (id: string) => client.call("getRun", { id });
const resultsSent = () => model.lastRequest.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
const lastRerun = async (id: string) => (await client.call("getRecording", { id })).runs.at(-1);

/** How many requests reached the provider during `work`. */
async function requestsOf(work: () => Promise<unknown>) {
  const before = model.requests.length;
  await work();
  return model.requests.length - before;
}

test("a rerun gets an edited call from the record, and an edited result stays in every later request", async () => {
  const agent = recordingIn(product);
  const { id, entry } = await agent.record();
  const edit = (line: string, body) => client.call("editEntry", { id, entryId: entry(line).id, body });
  const { leafId: editedCall } = await edit("price(pear)", {
    text: "",
    calls: [{ id: "call_pear", name: "price", arguments: { item: "plum" } }],
  });
  await agent.change({ replayTo: editedCall });
  model.script("figs and plums");
  expect(await requestsOf(() => agent.run("buy both"))).toBe(1);
  expect(resultsSent()).toEqual(["fig costs 3", "plum costs 3"]);
  const plums = await agent.holding("figs and plums");
  expect(plums.entry("plum costs 3").parentId).toBe(editedCall);
  expect((await lastRerun(id)).rerun).toMatchObject({ replies: 2, lastId: editedCall, left: { at: editedCall } });

  const { leafId: editedResult } = await edit("fig costs 3", { text: "fig costs 99" });
  await agent.change({ replayTo: editedResult });
  model.script(asksPrice("lime"), "too dear");
  expect(await requestsOf(() => agent.run("buy both"))).toBe(2);
  expect(resultsSent()).toEqual(["fig costs 99", "lime costs 3"]);
  const { tree } = await agent.holding("too dear");
  expect(tree.slice(-4)).toEqual(["  fig costs 99", "   price(lime)", "    lime costs 3", "     too dear"]);
});

test("a rerun lets times and ids pass and says so, and leaves the record at a real difference and says why", async () => {
  const agent = recordingIn(product);
  const price = (cost: number, time: string) => ({ price: ({ item }) => `${item} costs ${cost}, as of ${time}` });
  model.script(asksPrice("fig"), "3 in all");
  await agent.run("buy", price(3, "2026-01-05T10:00:00Z"));
  const { id, leafId, entry } = await agent.holding("3 in all");
  await agent.change({ replayTo: leafId });
  expect(await requestsOf(() => agent.run("buy", price(3, "2026-01-06T11:30:07Z")))).toBe(0);
  await agent.holding("3 in all");
  const notes = (await eventsOf(product, (await lastRerun(id)).runId)).flatMap((event) => event.note ?? []);
  expect(notes).toEqual([expect.stringMatching(/^The result of price differs only in times or ids: .*11:30:07/)]);

  model.script("4 in all");
  expect(await agent.run("buy", price(4, "2026-01-05T10:00:00Z"))).toBe("4 in all");
  await agent.holding("4 in all");
  const reason = expect.stringMatching(
    /^The result of price differs: it has “fig costs 4.*where the record has “fig costs 3/,
  );
  expect((await lastRerun(id)).rerun).toMatchObject({ replies: 1, left: { at: entry("price(fig)").id, reason } });
});

test("an exported recording tests the agent offline in another home, where only what is named may vary", async () => {
  const { id } = await recordingIn(product).record();
  const file = await (await fetch(`${product.url}/api/sessions/${id}/export?format=jsonl`)).text();
  const own = await ownProduct();
  const [{ id: sessionId }] = (await (await post(`${own.url}/api/sessions/import`, file)).json()).sessions;
  const offline = async (ignore: string[] = []) =>
    recordingIn(
      own,
      (await own.client.call("startRecording", { body: { name: "ci", sessionId, offline: true, ignore } })).name,
    );
  const [strict, lenient] = [await offline(), await offline(["costs \\d+", "fruit|nuts"])];
  const changed = { system: "You sell nuts.", price: ({ item }) => `${item} costs 4` };
  expect([await strict.run("buy both"), await lenient.run("buy both", changed)]).toEqual(["6 in all", "6 in all"]);
  for (const [change, words] of [
    [{ system: changed.system }, /The system prompt differs: it has “You sell nuts.”/],
    [{ price: changed.price }, /The result of price differs: it has “fig costs 4” where the record has “fig costs 3”/],
  ])
    await expect(strict.run("buy both", change)).rejects.toMatchObject({
      status: 409,
      message: expect.stringMatching(words),
    });
  await expect(strict.ask([user("buy both")], { tools: [] })).rejects.toMatchObject({ status: 409 });
  await expect(strict.run("buy none")).rejects.toThrow(/The user's message differs/);
  expect((await fetch(`${strict.url}/models`)).status).toBe(409);
  expect((await post(`${strict.url}/embeddings`, {})).status).toBe(409);
  await expect((await offline(["^(.*)*x$"])).run("buy both", { price: () => "y".repeat(50) })).rejects.toThrow(
    /take too long/,
  );
  await expect(offline(["("])).rejects.toThrow(/^ignore: /);
  expect([own.model.requests, (await own.client.call("sessionOverview", { id: sessionId })).entryCount]).toEqual([
    [],
    6,
  ]);
});

test("a replayed reply of Messages keeps its signed thinking, which the provider needs back", async () => {
  const agent = recordingIn(product);
  const send = (stream: boolean) =>
    post(`${agent.url}/v1/messages`, { model: "c", max_tokens: 9, stream, messages: [user("think")] });
  model.script(
    sending(
      anthropicEvents([
        { thinking: "hm", seal: "signed" },
        { text: "Here." },
        { id: "t", name: "price", args: '{"n":1}' },
      ]),
    ),
  );
  await (await send(true)).text();
  const { entry } = await agent.holding("Here. price(1)", { isOpen: true });
  await agent.change({ offline: true });
  expect((await (await send(false)).json()).content).toEqual([
    { type: "thinking", thinking: "hm", signature: "signed" },
    { type: "text", text: "Here." },
    { type: "tool_use", id: "t", name: "price", input: { n: 1 } },
  ]);
  expect(JSON.stringify(entry("Here. price(1)")).split("Here.")).toHaveLength(2);
});

test("a held reply can be asked for again, edited and let go, and the agent acts on none before that", async () => {
  const agent = recordingIn(product);
  await agent.record();
  await agent.change({ pause: ["save"] });
  const saving = (text: string) => calling({ name: "save", args: { text }, id: text });
  model.script(asksPrice("fig"), saving("harm"), failing(500, "down"), saving("worse"), saving("more"), "tidy");
  const saved = [];
  const answer = agent.run("tidy up", { save: ({ text }) => `saved ${saved.push(text)}` });
  const { runId: id } = (await agent.holding("tidy up", { isOpen: true })).entry("tidy up");
  const stream = client.follow(id);
  for (const body of [
    { again: true },
    { again: true },
    { calls: [{ name: "save", arguments: { text: "fine" } }] },
    {},
  ]) {
    await take(stream, ({ type }) => type === "paused");
    expect([(await runOf(id)).status, saved.includes("more")]).toEqual(["waiting", false]);
    await client.call("resumeRun", { id, body });
  }
  expect([await answer, saved]).toEqual(["tidy", ["fine", "more"]]);
  const { tree, entry } = await agent.holding("tidy");
  expect(tree.filter((line) => line.startsWith("   save"))).toEqual([
    "   save(harm)",
    "   save(worse)",
    "   save(fine)",
  ]);
  expect([entry("save(fine)").editedFrom, entry("tidy").runId]).toEqual([entry("save(worse)").id, id]);
  await expect(client.call("resumeRun", { id, body: {} })).rejects.toMatchObject({ code: "not_waiting" });
});

test("an agent that gives up on a held reply and asks again gets that reply, and Stop refuses it", async () => {
  const agent = recordingIn(product);
  await agent.record();
  await agent.change({ pause: true });
  const hold = async (text: string, signal?: AbortSignal) => {
    model.script(`about ${text}`);
    const reply = agent.ask([user(text)], {}, {}, signal).catch((error) => error);
    const { runId } = (await agent.holding(text, { isOpen: true })).entry(text);
    await take(client.follow(runId), ({ type }) => type === "paused");
    return { reply, runId };
  };
  const impatient = new AbortController();
  const { runId } = await hold("figs", impatient.signal);
  impatient.abort();
  await runOf(runId);
  const again = agent.send([user("figs")]);
  // Its headers come with the first sign of life, which shows that it has taken the other's place.
  const waiting = await again;
  await client.call("resumeRun", { id: runId, body: {} });
  expect(await waiting.text()).toMatch(/^: waiting\n\ndata: .*about figs/);
  expect(model.requests.filter(({ messages }) => messages?.[0].content === "figs")).toHaveLength(1);

  const stopped = await hold("pears");
  await client.call("cancelRun", { id: stopped.runId });
  expect(await stopped.reply).toMatchObject({ status: 400, message: "The run was stopped in Coppice." });
});

test("a run on a recorded path sends that agent's request with the server's key and runs no tool, unless it takes over", async () => {
  const agent = recordingIn(product);
  const before = model.requests.length;
  const { id: sessionId, entry } = await agent.record();
  const [first, second] = model.requests.slice(before);
  const outcome = async (runId: string) => (await eventsOf(product, runId)).at(-1);

  model.script(calling({ name: "write_file", args: { path: "x", content: "" } }));
  const retried = await client.call("retryRun", { id: entry("6 in all").runId, body: {} });
  const events = await eventsOf(product, retried.runId);
  expect([model.lastRequest, model.lastHeaders.authorization]).toEqual([first, `Bearer ${TEST_KEY}`]);
  expect([events.at(-1).status, events.filter(({ type }) => type.startsWith("tool"))]).toEqual(["completed", []]);
  await expect(ask(product, { sessionId, text: "and?" })).rejects.toThrow(/only the recorded agent can run them/);

  const variants = [{}, { temperature: 1, systemPrompt: "Be brief." }];
  const forks = await client.call("startForks", { body: { sessionId, parentId: entry("fig costs 3").id, variants } });
  await Promise.all(forks.runs.map(({ runId }) => outcome(runId)));
  const brief = {
    ...second,
    temperature: 1,
    messages: second.messages.with(0, { role: "system", content: "Be brief." }),
  };
  expect(model.requests.slice(-2)).toEqual(expect.arrayContaining([second, brief]));

  const { leafId } = await client.call("editEntry", {
    id: sessionId,
    entryId: entry("fig costs 3").id,
    body: { text: "free" },
  });
  await ask(product, { sessionId, parentId: leafId });
  expect(model.lastRequest).toEqual({
    ...second,
    messages: second.messages
      .with(2, { ...second.messages[2], content: null })
      .with(3, { ...second.messages[3], content: "free" }),
  });
  await ask(product, { sessionId, parentId: null, text: "sell" });
  expect(model.lastRequest).toEqual({ ...first, messages: first.messages.with(1, user("sell")) });

  const taken = await ask(product, { sessionId, parentId: entry("6 in all").id, text: "mine now", takeOver: true });
  await ask(product, { sessionId, text: "still mine" });
  expect(taken.tools.map(({ name }) => name)).toContain("bash");
  expect(model.lastRequest.tools.map((tool) => tool.function.name)).toContain("bash");
});
