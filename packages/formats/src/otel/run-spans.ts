import { hash } from "node:crypto";
import type { AgentMessage, ToolCall } from "@coppice/protocol";
import { isUnfinished, messagesOf, textOf, toolCallsOf } from "@coppice/protocol";
import type { RunState, SessionState } from "@coppice/session";
import type { Json } from "../wire/wire-format.ts";
import { genAiMessageOf } from "./messages.ts";
import type { Span } from "./otlp.ts";

const KIND = { internal: 1, client: 3 };
const FINISH_REASONS = { stop: "stop", length: "length", toolUse: "tool_call", error: "error", aborted: "error" };
/** Each request repeats its history, so without a limit a run's spans would grow with the square of its turns. */
const MOST_HISTORY_CHARACTERS = 256_000;

export interface SpanOptions {
  resource: Json;
  hasContent: boolean;
  mask<Value>(value: Value): Value;
}

export function hexId(digits: number, ...parts: string[]): string {
  return hash("sha256", parts.join("\n")).slice(0, digits);
}

/** A run that has ended as one trace: its `chat` and `execute_tool` spans, and last their `invoke_agent`. */
export function* spansOfRun(state: SessionState, run: RunState, options: SpanOptions): Generator<Span> {
  const { resource, hasContent, mask } = options;
  const { start, end } = run;
  const [traceId, rootId] = [hexId(32, start.id), hexId(16, "run", start.id)];
  const provider = start.sentTo?.provider ?? start.recorded?.provider ?? "coppice";
  const span = (
    operation: string,
    subject: string,
    own: Pick<Span, "spanId" | "start" | "end" | "error">,
    more: Json,
  ): Span => ({
    ...own,
    traceId,
    resource,
    parentSpanId: own.spanId === rootId ? undefined : rootId,
    name: `${operation} ${subject}`,
    kind: operation === "chat" ? KIND.client : KIND.internal,
    attributes: { "gen_ai.operation.name": operation, "gen_ai.conversation.id": state.id, ...more },
  });
  const history: string[] = [];
  let historyLength = 0;
  const remember = (message: AgentMessage): void => {
    if (!hasContent || isUnfinished(message)) return;
    const text = JSON.stringify(mask(genAiMessageOf(message)));
    history.push(text);
    historyLength += text.length;
    while (historyLength > MOST_HISTORY_CHARACTERS && history.length > 1) historyLength -= history.shift()?.length ?? 0;
  };
  for (const message of hasContent ? messagesOf(state.pathTo(start.parentId)) : []) remember(message);
  // A provider's error may quote the request.
  const failure = end?.error && (hasContent ? mask(end.error.message) : end.error.code);
  const calls = new Map<string, ToolCall>();
  let before = Date.parse(start.timestamp);
  for (const entry of run.entries) {
    const time = Date.parse(entry.timestamp);
    const own = { spanId: hexId(16, start.id, entry.id), start: Math.min(before, time), end: time };
    before = time;
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "assistant") {
      for (const call of toolCallsOf(message)) calls.set(call.id, call);
      const { usage, model, stopReason } = message;
      const output = { ...genAiMessageOf(message), finish_reason: FINISH_REASONS[stopReason] };
      const error = isUnfinished(message) ? (failure ?? stopReason) : undefined;
      yield span(
        "chat",
        model,
        { ...own, error },
        {
          "gen_ai.provider.name": provider,
          "server.address": start.sentTo?.host.replace(/:\d+$/, ""),
          "gen_ai.request.model": model,
          "gen_ai.response.finish_reasons": [output.finish_reason],
          "gen_ai.usage.input_tokens": usage?.input,
          "gen_ai.usage.output_tokens": usage?.output,
          "gen_ai.usage.cache_read.input_tokens": usage?.cached,
          "gen_ai.usage.cache_write.input_tokens": usage?.cacheWritten,
          "error.type": error && (end?.error?.code ?? stopReason),
          ...(hasContent && {
            "gen_ai.input.messages": `[${history.join(",")}]`,
            "gen_ai.output.messages": JSON.stringify([mask(output)]),
          }),
        },
      );
    } else if (message.role === "toolResult") {
      const error = message.isError ? (message.failure ?? "failed") : undefined;
      const began = message.durationMs === undefined ? own.start : time - message.durationMs;
      yield span(
        "execute_tool",
        message.toolName,
        { ...own, start: began, error },
        {
          "gen_ai.tool.name": message.toolName,
          "gen_ai.tool.call.id": message.toolCallId,
          "error.type": error,
          ...(hasContent && {
            "gen_ai.tool.call.arguments": JSON.stringify(mask(calls.get(message.toolCallId)?.arguments)),
            "gen_ai.tool.call.result": mask(textOf(message)),
          }),
        },
      );
    }
    remember(message);
  }
  const agent = start.recorded ? (start.recorded.client ?? "agent") : "coppice";
  const times = { start: Date.parse(start.timestamp), end: end ? Date.parse(end.timestamp) : before };
  yield span(
    "invoke_agent",
    agent,
    { spanId: rootId, ...times, error: failure },
    {
      "gen_ai.agent.name": agent,
      "gen_ai.provider.name": provider,
      "gen_ai.request.model": start.model,
      "gen_ai.usage.input_tokens": run.usage.input,
      "gen_ai.usage.output_tokens": run.usage.output,
      "error.type": end?.error?.code,
      "coppice.run.id": start.id,
      "coppice.run.status": end?.status,
      "coppice.run.cost": run.usage.cost,
    },
  );
}
