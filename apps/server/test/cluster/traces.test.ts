// Traces on several real servers and one PostgreSQL.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { pausing, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { post } from "../recording-support.ts";
import { setUp, soon } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });
const postgres = sharePostgres(afterAll);

test("a trace that is split over servers is one conversation, and a run that changes servers is exported once", async (context) => {
  const exported = [];
  const collector = createServer(async (request, response) => {
    exported.push(await json(request));
    response.end();
  });
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void collector.close());
  const { cluster, front, model } = await setUp(postgres, context, {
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
