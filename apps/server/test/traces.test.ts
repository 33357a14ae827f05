import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { createOpenAI } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { MAX_BODY_BYTES, messagesOf, pathTo, textOf, toolCallsOf } from "@coppice/protocol";
import { calling, Product, type ProductOptions, TEST_KEY } from "@coppice/testing";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import * as ai6 from "ai";
import * as ai7 from "ai7";
import fc from "fast-check";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { ownProduct } from "./support.ts";

async function start(options?: ProductOptions): Promise<Product> {
  const product = await Product.start(options);
  onTestFinished(() => product.dispose());
  return product;
}

const get = async ({ url }: Product, path: string) => (await fetch(`${url}/api${path}`)).json();

async function sessionsOf(product: Product, key?: string) {
  const { sessions } = await get(product, `/sessions${key ? `?key=${key}` : ""}`);
  return Promise.all(
    sessions.map(async ({ id }) => {
      const { entries, leafId } = await get(product, `/sessions/${id}`);
      const { usage } = await get(product, `/sessions/${id}/overview`);
      const path = pathTo(new Map(entries.map((entry) => [entry.id, entry])), leafId);
      const messages = messagesOf(path);
      const shape = messages.map((each) => `${each.role}: ${textOf(each) || (toolCallsOf(each)[0]?.name ?? "")}`);
      return {
        count: entries.length,
        shape,
        usage,
        messages,
        times: path.map(({ timestamp }) => Date.parse(timestamp)),
      };
    }),
  );
}

const post = ({ url }: Product, body: BodyInit, headers = {}) =>
  fetch(`${url}/v1/traces`, { method: "POST", body, headers });
const bodyOf = (...spans: object[]) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

function span(traceId: string, second: number, attributes: object, failure?: string) {
  return {
    traceId,
    spanId: `${second}`.padStart(16, "0"),
    startTimeUnixNano: `${second}000000000`,
    endTimeUnixNano: `${second}500000000`,
    status: failure ? { code: 2, message: failure } : {},
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key: `gen_ai.${key}`,
      value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
    })),
  };
}

const CHAT = {
  "operation.name": "chat",
  "provider.name": "openai",
  "request.model": "gpt-4o",
  "usage.input_tokens": 1000,
  "usage.output_tokens": 100,
};

test("spans make one session in any order, repeated, at once and across a restart", { timeout: 120_000 }, async () => {
  const product = await start();
  const said = (role: string, content: string) => ({ role, parts: [{ type: "text", content }] });
  const talk = [
    said("user", "weather?"),
    { role: "assistant", parts: ["a", "b"].map((id) => ({ type: "tool_call", id, name: "weather", arguments: {} })) },
    {
      role: "tool",
      parts: [
        { type: "tool_call_response", id: "a", response: `rain ${TEST_KEY}` },
        { type: "tool_call_response", id: "b", response: "Error: down" },
      ],
    },
    said("assistant", "It rains."),
    said("user", "thanks"),
    said("assistant", "Welcome."),
  ];
  const chat = (count: number) => ({
    ...CHAT,
    system_instructions: "Be brief.",
    "input.messages": talk.slice(0, count),
    "output.messages": [talk[count]],
  });
  const tool = (id: string) => ({
    "operation.name": "execute_tool",
    "tool.name": "weather",
    "tool.call.id": id,
    "tool.call.result": "other words",
  });
  let cases = 0;
  const send = async (posts: number[][]) => {
    const id = `${++cases}`.padStart(32, "0");
    const spans = [
      span(id, 1, chat(1)),
      span(id, 2, tool("a")),
      span(id, 3, tool("b"), "down"),
      span(
        id,
        4,
        { ...chat(3), "output.messages": [], "usage.input_tokens": 0, "usage.output_tokens": 0 },
        "overloaded",
      ),
      span(id, 5, { ...chat(3), system_instructions: "Be kind." }),
      span(id, 6, chat(5)),
      span(id, 7, { ...chat(5), "operation.name": "invoke_agent" }),
    ];
    for (const [index, atOnce] of posts.entries()) {
      if (cases % 10 === 2 && index === 3) await product.restart();
      for (const answer of await Promise.all(atOnce.map((each) => post(product, bodyOf(spans[each])))))
        expect(answer.status).toBe(200);
    }
    return sessionsOf(product, `trace:${id}`);
  };
  const all = [0, 1, 2, 3, 4, 5, 6];
  const inOrder = await send(all.map((each) => [each]));
  expect(inOrder).toMatchObject([
    {
      count: 8,
      usage: { input: 3000, output: 300, cost: expect.closeTo(0.0105) },
      times: [1000, 1500, 2500, 3500, 5500, 6000, 6500],
    },
  ]);
  expect(inOrder[0].shape[2]).toBe("toolResult: rain [redacted]");
  expect(inOrder[0].messages[3]).toMatchObject({ isError: true, durationMs: 500 });
  const orders = fc.shuffledSubarray([...all, ...all], { minLength: 14 });
  await fc.assert(
    fc.asyncProperty(orders, fc.integer({ min: 1, max: 3 }), async (order, size) => {
      const posts = order.flatMap((_, index) => (index % size ? [] : [order.slice(index, index + size)]));
      expect(await send(posts)).toEqual(inOrder);
    }),
    { seed: 16, numRuns: 25, endOnFailure: true },
  );
});

test.each([
  ["the AI SDK 6", JsonExporter],
  ["the AI SDK 7", ProtobufExporter],
  ["OpenInference", ProtobufExporter],
])("the spans of %s become a session", async (name, Exporter) => {
  const product = await start();
  const call = { id: "c1", type: "function", function: { name: "add", arguments: '{"a":1,"b":2}' } };
  const whole =
    (message: object) =>
    ({ response }) =>
      response.writeHead(200, { "content-type": "application/json" }).end(
        JSON.stringify({
          object: "chat.completion",
          model: "m",
          usage: { prompt_tokens: 100, completion_tokens: 10 },
          choices: [{ index: 0, message: { role: "assistant", ...message } }],
        }),
      );
  if (name === "OpenInference") product.model.script(whole({ tool_calls: [call] }), whole({ content: "Three." }));
  else product.model.script(calling({ name: "add", args: { a: 1, b: 2 } }), "Three.");
  const exporter = new Exporter({ url: `${product.url}/v1/traces`, compression: "gzip" });
  const processor = new BatchSpanProcessor(exporter);
  // With no agent's span above them, its requests are traces of their own, which only a conversation id joins.
  if (name === "OpenInference") processor.onStart = (started) => started.setAttribute("session.id", "sums");
  const provider = new NodeTracerProvider({ spanProcessors: [processor] });
  const tracer = provider.getTracer("test");
  const access = { baseURL: product.model.url, apiKey: TEST_KEY };
  if (name === "OpenInference") {
    new OpenAIInstrumentation({ tracerProvider: provider }).manuallyInstrument(OpenAI);
    const messages = [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Add." },
    ];
    const ask = () => new OpenAI(access).chat.completions.create({ model: "m", messages });
    messages.push((await ask()).choices[0].message, { role: "tool", tool_call_id: call.id, content: "3" });
    await ask();
  } else {
    provider.register();
    const ai = name.endsWith("6") ? ai6 : ai7;
    const add = ai.tool({ inputSchema: z.object({ a: z.number(), b: z.number() }), execute: ({ a, b }) => a + b });
    const telemetry = ai === ai6 ? { tracer } : { integrations: [new OpenTelemetry({ tracer })] };
    const request = { model: createOpenAI(access).chat("m"), system: "Be brief.", prompt: "Add.", tools: { add } };
    await ai
      .streamText({
        ...request,
        stopWhen: ai.stepCountIs(3),
        experimental_telemetry: { isEnabled: true, ...telemetry },
      })
      .consumeStream();
  }
  const exported = async () => {
    await provider.forceFlush();
    return sessionsOf(product);
  };
  const shape = ["user: Add.", "assistant: add", "toolResult: 3", "assistant: Three."];
  await expect.poll(exported).toMatchObject([{ count: 4, shape, usage: { input: 200, output: 20 } }]);
  expect((await exported())[0].messages[1].instructions.systemPrompt).toBe("Be brief.");
  await provider.shutdown();
});

test("posts need the token, and bad ones are refused with the cause", async () => {
  const token = "a-token-of-some-length";
  const product = await start({ env: { COPPICE_TOKEN: token } });
  const answerTo = async (body: BodyInit, headers = {}) => {
    const answer = await post(product, body, { authorization: `Bearer ${token}`, ...headers });
    return `${answer.status} ${answer.headers.get("content-type")} ${await answer.text()}`;
  };
  expect((await post(product, "{}")).status).toBe(401);
  expect(await answerTo(bodyOf(span("zz", 1, CHAT)))).toMatch(/^400 .*traceId.*32 hex digits/);
  expect(await answerTo("\n\x7f", { "content-type": "application/x-protobuf" })).toMatch(
    /^400 application\/x-protobuf .*no OTLP/s,
  );
  expect(await answerTo("{}", { "content-encoding": "gzip" })).toMatch(/^400 .*no gzip/);
  expect(await answerTo(gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1)), { "content-encoding": "gzip" })).toMatch(/^413/);
  expect(await answerTo(bodyOf(span("a".repeat(32), 1, {})))).toMatch(/^200 application\/json.* {}$/);
  const listed = await fetch(`${product.url}/api/sessions`, { headers: { authorization: `Bearer ${token}` } });
  expect((await listed.json()).sessions).toEqual([]);
});

async function runWithTool(env: Record<string, string>) {
  const product = await Product.prepare({ env, files: { "a.txt": "private words" } });
  onTestFinished(() => product.dispose());
  product.model.script(calling({ name: "read_file", args: { path: "a.txt" } }), "Done.");
  const result = await product.run(["run", "Read it."]);
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
  return result;
}

test("a run goes out without its text, and ends even if the collector never answers", async () => {
  const posts = [];
  const collector = createServer(async (request) =>
    posts.push({ url: request.url, key: request.headers["x-key"], body: await json(request) }),
  );
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void collector.close());
  await runWithTool({
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-key=a%20b",
  });
  expect(posts).toMatchObject([{ url: "/v1/traces", key: "a b" }]);
  const { spans } = posts[0].body.resourceSpans[0].scopeSpans[0];
  expect(spans.map(({ name }) => name)).toEqual([
    "chat scripted",
    "execute_tool read_file",
    "chat scripted",
    "invoke_agent coppice",
  ]);
  expect(spans[0].parentSpanId).toBe(spans[3].spanId);
  expect(spans[0].attributes).toContainEqual({ key: "gen_ai.usage.input_tokens", value: { intValue: 100 } });
  expect(JSON.stringify(posts)).not.toMatch(/private words|Read it|Done|a\.txt/);
});

test("another server reads the export, with or without text, and a server ignores its own", async () => {
  const receiver = await start();
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url };
  await runWithTool({ ...env, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" });
  await runWithTool(env);
  const [bare, whole] = await sessionsOf(receiver);
  expect(whole.shape).toEqual([
    "user: Read it.",
    "assistant: read_file",
    expect.stringContaining("private words"),
    "assistant: Done.",
  ]);
  expect(bare.shape).toEqual([
    expect.stringContaining("CAPTURE_MESSAGE_CONTENT"),
    "assistant: ",
    "assistant: read_file",
    "toolResult: ",
    "assistant: ",
  ]);
  for (const { usage } of [bare, whole]) expect(usage).toMatchObject({ input: 200, output: 20 });

  Object.assign(receiver.env, env);
  await receiver.restart();
  expect((await receiver.run(["run", "Hello."])).code).toBe(0);
  expect((await receiver.run(["run", "Again."])).code).toBe(0);
  const { sessions } = await get(receiver, "/sessions");
  expect(sessions.filter(({ key }) => key?.startsWith("trace:"))).toHaveLength(2);
});

test("variables that are meant for a gRPC exporter give a warning, and the server starts", async () => {
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
  const { server } = await ownProduct({ env });
  await expect.poll(() => server.stderr).toMatch(/not sent to OpenTelemetry: OTEL_EXPORTER_OTLP_PROTOCOL must be/);
});
