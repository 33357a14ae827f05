// As limits.test.ts, for what other agents and their providers send.
import { chatEvents, sending } from "@coppice/testing";
import { afterEach, expect, test } from "vitest";
import { ask, countTo, eventsOf, raw, sessionOf, sharedProduct } from "./support.ts";
import { chatSaying, traceSaying } from "./team-support.ts";

const MIB = 2 ** 20;
const product = await sharedProduct({ env: { NODE_OPTIONS: "--max-old-space-size=192" } });
const { client, model } = product;
const EMPTY_OBJECTS = `{"a":[${"{},".repeat(3 * MIB)}{}]}`;
const TOO_MANY = "more than 1000000 values";

afterEach(async () => {
  expect((await ask(product, { text: "Still there?" })).answer).toBe("ok");
  expect(product.server?.stderr).toBe("");
});

/** What the agent got, and all that the session's runs tell. */
async function record(messages: object[]) {
  const { name, sessionId: id } = await client.call("startRecording", { body: { name: crypto.randomUUID() } });
  const body = JSON.stringify({ ...chatSaying(""), messages });
  const { text } = await raw(product, `/record/${name}/openai/chat/completions`, { body });
  await client.call("endRecording", { name, body: {} });
  const { entries } = await sessionOf(product, id);
  const { runId } = entries.at(-1) ?? (await client.call("getRecording", { id })).runs[0];
  return { text, entries, told: JSON.stringify(await eventsOf(product, runId)) };
}

test.each([
  [[{ role: "assistant", tool_calls: [{ id: "c", function: { name: "a", arguments: EMPTY_OBJECTS } }] }], TOO_MANY],
  [Array(50_001).fill({ role: "user" }), "over 50000 messages"],
  [Array(900_000).fill(1), "no conversation"],
])("a request past a limit is passed on, and its run says why it is not kept (%#)", async (messages, words) => {
  const { text, entries, told } = await record(messages);
  expect([text, entries, told]).toEqual([expect.stringContaining('"ok"'), [], expect.stringContaining(words)]);
});

test.each([
  [EMPTY_OBJECTS, TOO_MANY],
  [`data: ${EMPTY_OBJECTS}\n\n`, TOO_MANY],
  [`{"choices":[{"message":{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}}]}`, "more than 64 deep"],
])("a reply past a limit is passed back, and its run says why it is not kept (%#)", async (reply, words) => {
  model.script(({ response }) => response.end(reply));
  const { text, told } = await record(chatSaying("hi").messages);
  expect([text.length, told]).toEqual([reply.length, expect.stringContaining(words)]);
});

test("a conversation of ten times the usual length is kept whole, with a reply of a hundred calls", async () => {
  const messages = countTo(301).map((n) => ({ role: n % 2 ? "user" : "assistant", content: `${n} `.repeat(2000) }));
  model.script(sending(chatEvents(countTo(100).map((n) => ({ id: `c${n}`, name: "price", args: `{"n":${n}}` })))));
  const { entries } = await record(messages);
  expect([entries.length, entries.at(-1).message.content.length]).toEqual([302, 100]);
});

test("a batch of spans past a limit is refused", async () => {
  const post = (body: string | Buffer, type = "json") =>
    raw(product, "/v1/traces", { body, headers: { "content-type": `application/${type}` } });
  const inAttribute = JSON.stringify(traceSaying(EMPTY_OBJECTS));
  for (const [answer, words] of [
    [await post(inAttribute), "more than 2000000 values"],
    [await post(`{"resourceSpans":[${"1,".repeat(MIB)}1]}`), "resourceSpans: "],
    // Empty `resource_spans`, two bytes each.
    [await post(Buffer.alloc(8 * MIB, "\n\0"), "x-protobuf"), "more than 1000000 fields"],
  ])
    expect(answer).toMatchObject({ status: 400, text: expect.stringContaining(words) });
});

test("spans that differ in the first of thousands of results are both stored", async () => {
  const ids = countTo(6000).map((n) => `c${n}`);
  for (const response of ["a", "b"]) {
    const trace = traceSaying("go");
    const [span] = trace.resourceSpans[0].scopeSpans[0].spans;
    span.spanId = response.repeat(16);
    span.attributes[2].value.stringValue = JSON.stringify([
      { role: "assistant", parts: ids.map((id) => ({ type: "tool_call", id, name: "t" })) },
      { role: "tool", parts: ids.map((id) => ({ type: "tool_call_response", id, response })) },
    ]);
    expect(await raw(product, "/v1/traces", { body: JSON.stringify(trace) })).toMatchObject({ status: 200 });
  }
});
