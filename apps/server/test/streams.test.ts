import { once } from "node:events";
import { get } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { Client } from "@coppice/client";
import { calling } from "@coppice/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ask, countTo, eventsOf, raw, sharedProduct, startPausedRun, streamedText, take } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
const idsIn = (stream: string) => [...stream.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));

/** A way to the server on which each connection breaks after the next of so many bytes. */
async function breakingClient(cuts: number[]) {
  const proxy = createServer((near) => {
    let left = cuts.shift() ?? Number.POSITIVE_INFINITY;
    const far = connect(Number(new URL(product.url).port), "127.0.0.1");
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy());
    far.on("data", (bytes) => {
      if (left > 0) near.write(bytes.subarray(0, left));
      left -= bytes.length;
      if (left <= 0) near.end();
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return new Client({ url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` });
}

test("a stream is unnamed events numbered by id, and gives 204 after its end", async () => {
  const chat = await raw(product, "/api/chat", { body: '{"text":"hi","sessionId":"new"}' });
  expect(chat.headers).toMatchObject({ "cache-control": "no-cache", "x-accel-buffering": "no" });
  expect(chat.text).toMatch(/^retry: \d+\n\n(id: \d+\ndata: .+\n\n)+$/);
  const done = JSON.parse(chat.text.slice(chat.text.lastIndexOf("data: ") + 6));
  expect(done).toMatchObject({ type: "run_done", session: { messages: [{ role: "user" }, { role: "assistant" }] } });

  const after = (seq: number) =>
    raw(product, `/api/runs/${done.runId}/events?after=1`, { headers: { "Last-Event-ID": String(seq) } });
  expect(idsIn((await after(done.seq - 2)).text)).toEqual([done.seq - 1, done.seq]);
  expect((await after(done.seq)).status).toBe(204);
});

test("a stream cut at any event and resumed equals the whole, during the run and after it", async () => {
  const words = fc.array(fc.string({ unit: "grapheme", minLength: 1 }), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(words, fc.nat(), async (deltas, cut) => {
    model.script((reply) => {
      for (const delta of deltas) reply.text(delta);
      calling({ name: "calculator", args: { expression: "1+1" } })(reply);
    });
    const { runId } = await client.call("startRun", { body: { text: "go", sessionId: "new" } });
    const stream = client.follow(runId);
    const head = await take(stream, ({ seq }) => seq > cut % 24);
    await stream.return(undefined);
    const tail = await eventsOf(product, runId, head.length);
    const whole = await eventsOf(product, runId);
    expect([...head, ...tail]).toEqual(whole);
    expect(whole.at(-1)?.type).toBe("run_done");
    const at = cut % (whole.length + 1);
    expect(await eventsOf(product, runId, at)).toEqual(whole.slice(at));
  });
  await fc.assert(property, { numRuns: 25 });
});

test("the client resumes by itself, at whatever bytes the connection breaks", async () => {
  model.script("汉字 🌳 ".repeat(100));
  const { runId } = await ask(product, { text: "hi" });
  const whole = await eventsOf(product, runId);
  const cuts = fc.array(fc.integer({ min: 1, max: 1500 }), { minLength: 1, maxLength: 2 });
  const check = async (bytes: number[]) => {
    let losses = 0;
    const events = await take((await breakingClient([...bytes])).follow(runId, { onLost: () => losses++ }));
    expect(events).toEqual(whole);
    expect(losses).toBe(bytes.length);
  };
  await Promise.all(fc.sample(cuts, 20).map(check));
});

test("a reader that has stopped reading holds up no one, and later gets everything", async () => {
  const block = "x".repeat(64 * 1024);
  model.script(async (reply) => {
    await hasStalled;
    for (const _ of countTo(128)) if (!reply.text(block)) await once(reply.response, "drain");
    reply.finish();
  });
  const started = client.call("startRun", { body: { text: "go", sessionId: "new" } });
  const hasStalled = started.then(({ runId }) =>
    once(get(`${product.url}/api/runs/${runId}/events?session=none`), "response"),
  );
  const events = await eventsOf(product, (await started).runId);
  expect(streamedText(events)).toHaveLength(128 * block.length);
  const [stalled] = await hasStalled;
  expect(idsIn(await text(stalled))).toEqual(countTo(events.length));
});

test("the shared stream carries one session's runs in order, and notices about the others", async () => {
  const { sessionId } = await client.call("createSession", { body: {} });
  const stream = client.watch({ sessionId });
  expect((await stream.next()).value).toEqual({ type: "ready" });
  const runs = [await ask(product, { text: "one", sessionId }), await ask(product, { text: "two", sessionId })];
  const other = await ask(product, { text: "elsewhere" });
  await client.call("deleteSession", { id: other.sessionId });

  const items = await take(stream, ({ type }) => type === "session_deleted");
  await stream.return(undefined);
  const expected = await Promise.all(runs.map(({ runId }) => eventsOf(product, runId)));
  expect(items.filter((item) => "seq" in item)).toEqual(expected.flat());
  expect(items).toContainEqual({ type: "session_changed", sessionId: other.sessionId });
});

test("the shared stream resumes a run across a crash of the server, with no event twice", async () => {
  const { runId, sessionId } = await startPausedRun(product);
  const stream = client.watch({ sessionId });
  const head = await take(stream, ({ type }) => type === "message_update");
  await product.restart();
  const tail = await take(stream, ({ type }) => type === "run_done");
  await stream.return(undefined);
  expect([...head, ...tail].filter((item) => "seq" in item)).toEqual(await eventsOf(product, runId));
});
