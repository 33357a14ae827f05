import { parseJson } from "@coppice/protocol";
import {
  ACCIDENT,
  anthropicEvents,
  chatEvents,
  damaged,
  FUZZ_TIMEOUT_MS,
  framesOf,
  fuzzRuns,
  mutatedRecords,
  responsesEvents,
  sending,
} from "@coppice/testing";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { writeSpans } from "../../../../packages/formats/src/otel/otlp.ts";
import { raw, sharedProduct } from "../support.ts";
import { expectReadable } from "./usable.ts";
import { SPANS, WIRE_SAMPLES } from "./wire-samples.ts";

const product = await sharedProduct();
const { client, model } = product;
const SAID = [
  { thinking: "hm", seal: "sealed" },
  { text: "On it" },
  { id: "c2", name: "price", args: '{"item":"fig"}' },
];
const EVENTS = { "chat/completions": chatEvents, responses: responsesEvents, messages: anthropicEvents };
const options = { timeout: FUZZ_TIMEOUT_MS };
let count = 0;

afterEach(() => expect(product.server?.stderr).toBe(""));

/** Records the request, and then has it answered from the record. Gives what the agent got at first. */
async function recordAndReplay(path: string, body: Buffer | string, headers = {}) {
  const send = async (settings: object) => {
    const { name, sessionId } = await client.call("startRecording", { body: settings });
    const answer = await raw(product, `/record/${name}/openai/${path}`, { body, headers });
    await client.call("endRecording", { name, body: {} });
    return { ...answer, sessionId };
  };
  const name = `fuzzed${++count}`;
  const first = await send({ name });
  await expectReadable(product, first.sessionId);
  const again = await send({ name, offline: true });
  expect([200, 409], again.text).toContain(again.status);
  expect(again.text).not.toMatch(ACCIDENT);
  const resent = await raw(product, "/api/prompt", {
    body: JSON.stringify({ sessionId: first.sessionId, text: "More" }),
  });
  expect([200, 400, 502], resent.text).toContain(resent.status);
  expect(resent.text).not.toMatch(ACCIDENT);
  await client.call("deleteSession", { id: first.sessionId });
  model.requests.length = 0;
  expect(product.server?.stderr).toBe("");
  return first;
}

describe.each(WIRE_SAMPLES)("$path", ({ path, request, reply }) => {
  const events = EVENTS[path](SAID);
  beforeEach(() => {
    model.takesAnything = true;
  });

  test("whatever an agent sends is passed on, and recorded or explained", options, async () => {
    model.answer = () => sending(events);
    const bodies = damaged(mutatedRecords([request]).map((records) => records.join("\n")));
    const headers = fc.constantFrom({}, { originator: "codex" }, { "x-claude-code-session-id": "s" });
    await fc.assert(
      fc.asyncProperty(bodies, headers, async (body, given) => {
        // The stand-in answers 404 to what is no JSON.
        expect((await recordAndReplay(path, body, given)).status).toBe(parseJson(body.toString()) ? 200 : 404);
      }),
      fuzzRuns(3),
    );
  });

  test("whatever the provider answers is passed back, and recorded or explained", options, async () => {
    const replies = fc.oneof(
      mutatedRecords(events).map(framesOf),
      mutatedRecords([reply]).map((records) => records.join("\n")),
    );
    await fc.assert(
      fc.asyncProperty(damaged(replies), fc.constantFrom(200, 200, 200, 400), async (bytes, status) => {
        model.answer = () => (it) => it.response.writeHead(status).end(bytes);
        const first = await recordAndReplay(path, JSON.stringify(request));
        expect([first.status, first.text]).toEqual([status, new TextDecoder().decode(bytes)]);
      }),
      fuzzRuns(3),
    );
  });
});

async function expectStoredOrRefused(body: Buffer, type: string) {
  const { status, text } = await raw(product, "/v1/traces", { body, headers: { "content-type": type } });
  expect([200, 400], text).toContain(status);
  expect(text).not.toMatch(ACCIDENT);
  for (const { id } of (await client.call("listSessions", {})).sessions) {
    await expectReadable(product, id);
    await client.call("deleteSession", { id });
  }
}

/** Structure travels as JSON text. It is put in as it is, since it may be too deep to be written again. */
function spansOf(records: string[]) {
  const traceId = `${++count}`.padStart(32, "0");
  return records.map((record, at) => {
    const attributes = Object.entries(Object(parseJson(record))).map(([name, value]) => {
      try {
        return [name, typeof value === "object" ? JSON.stringify(value) : value];
      } catch {
        return [name, "[".repeat(20_000) + "]".repeat(20_000)];
      }
    });
    const times = { start: 1e12 + at * 10, end: 1e12 + at * 10 + 5 };
    const spanId = `${at + 1}`.padStart(16, "0");
    return { traceId, spanId, name: "s", ...times, attributes: Object.fromEntries(attributes), resource: {} };
  });
}

test.each(["json", "protobuf"] as const)(
  "OTLP in %s is stored, or refused with its fault",
  options,
  async (encoding) => {
    const valid = writeSpans(spansOf(SPANS.map((span) => JSON.stringify(span))), encoding);
    const frames =
      encoding === "json"
        ? mutatedRecords([JSON.parse(Buffer.from(valid).toString())]).map((records) => records.join(""))
        : fc.tuple(fc.noBias(fc.nat(valid.length - 1)), fc.nat(255)).map(([at, byte]) => valid.with(at, byte));
    const contents = mutatedRecords(SPANS).map((records) => writeSpans(spansOf(records), encoding));
    await fc.assert(
      fc.asyncProperty(damaged(fc.oneof(frames, contents)), (body) =>
        expectStoredOrRefused(body, `application/${encoding}`),
      ),
      fuzzRuns(6),
    );
  },
);
