// The one mapping between entries and events, in both directions.
import type { ToolResult, UnnumberedEvent } from "@coppice/protocol";
import {
  type AgentEvent,
  type EventBody,
  isUnfinished,
  messageIn,
  type SessionEntry,
  toolCallsOf,
} from "@coppice/protocol";
import type { LogRecord } from "./records.ts";
import type { RunState } from "./run.ts";
import { answerOf } from "./run.ts";

/** The entry that an event announces, if any. The loop, the store and the page all build entries with this. */
export function entryOf(event: UnnumberedEvent): SessionEntry | undefined {
  if (!("entryId" in event)) return undefined;
  const { entryId: id, parentId, runId } = event;
  const node = { id, parentId, timestamp: new Date(event.timestamp).toISOString(), runId };
  switch (event.type) {
    case "message_end":
      return {
        type: "message",
        ...node,
        message: event.message,
        ...(event.editedFrom && { editedFrom: event.editedFrom }),
      };
    case "branch_summary":
      return { type: "branch_summary", ...node, summary: event.summary, fromId: event.fromId };
    case "plan":
      return { type: "plan", ...node, plan: event.plan };
    case "judge": {
      const { messageId, passed, missing, retryCount, sentBack } = event;
      return { type: "verdict", ...node, messageId, passed, missing, retryCount, sentBack };
    }
    case "compaction": {
      const { summary, firstKeptEntryId, tokensBefore, carried } = event;
      return { type: "compaction", ...node, summary, firstKeptEntryId, tokensBefore, ...(carried && { carried }) };
    }
  }
}

/** What the log keeps of an event that announces no entry, if anything. */
export function recordOf(event: UnnumberedEvent): LogRecord | undefined {
  const stamp = (): { timestamp: string; runId: string } => ({
    timestamp: new Date(event.timestamp).toISOString(),
    runId: event.runId,
  });
  switch (event.type) {
    case "model_response":
    case "subagent_usage":
      return event.usage && { type: "usage", ...stamp(), usage: event.usage };
    case "graded":
      return { type: "graded", ...stamp(), grading: event.grading };
    case "replayed":
      return { type: "replayed", ...stamp(), at: event.at };
    case "left_record":
      return { type: "left_record", ...stamp(), at: event.at, reason: event.reason };
    default:
      return undefined;
  }
}

export function cutShort(toolCallId: string, toolName: string): EventBody {
  const result: ToolResult = { content: [{ type: "text", text: "The run ended before this call did." }] };
  return { type: "tool_execution_end", toolCallId, toolName, result, failure: "cancelled", isError: true };
}

/** The reverse of `entryOf`: the events that announce an entry, without those that were `sent` already. */
export function* eventsOf(
  entry: SessionEntry,
  sent: { start?: boolean; toolEnd?: boolean } = {},
): Generator<EventBody> {
  const place = { entryId: entry.id, parentId: entry.parentId };
  if (entry.type === "plan") yield { type: "plan", ...place, plan: entry.plan };
  if (entry.type === "branch_summary")
    yield { type: "branch_summary", ...place, summary: entry.summary, fromId: entry.fromId };
  if (entry.type === "verdict") {
    const { messageId, passed, missing, retryCount, sentBack } = entry;
    yield { type: "judge", ...place, messageId, passed, missing, retryCount, sentBack };
  }
  if (entry.type === "compaction") {
    const { summary, firstKeptEntryId, tokensBefore, carried } = entry;
    yield { type: "compaction", ...place, summary, firstKeptEntryId, tokensBefore, carried };
  }
  if (entry.type !== "message") return;
  const { id, message, editedFrom } = entry;
  if (message.role === "toolResult" && !sent.toolEnd) {
    const { toolCallId, toolName, content, details, isError, failure } = message;
    yield { type: "tool_execution_end", toolCallId, toolName, result: { content, details }, isError, failure };
  }
  if (!sent.start) yield { type: "message_start", messageId: id, role: message.role };
  yield { type: "message_end", messageId: id, ...place, message, ...(editedFrom && { editedFrom }) };
}

/**
 * The turns of a run that has no journal, such as an imported one, each event with its time.
 * A turn is taken to begin at the entry before its reply, and a tool to start at the reply that calls it.
 */
function* eventsFromEntries({ start, entries }: RunState): Generator<[EventBody, string]> {
  const waiting = new Map<string, string>();
  let turn = 0;
  let time = start.timestamp;
  function* endTurn(): Generator<[EventBody, string]> {
    for (const [id, name] of waiting) yield [cutShort(id, name), time];
    waiting.clear();
    if (turn) yield [{ type: "turn_end", turn }, time];
  }

  for (const entry of entries) {
    const message = messageIn(entry);
    const isReply = message?.role === "assistant";
    if (isReply) {
      yield* endTurn();
      yield [{ type: "turn_start", turn: ++turn }, time];
      yield [{ type: "message_start", messageId: entry.id, role: "assistant" }, time];
    }
    // Other tools' clocks sometimes run backwards.
    if (entry.timestamp > time) time = entry.timestamp;
    for (const body of eventsOf(entry, { start: isReply })) yield [body, time];
    if (message?.role === "toolResult") waiting.delete(message.toolCallId);
    for (const { id, name, arguments: args } of isReply && !isUnfinished(message) ? toolCallsOf(message) : []) {
      waiting.set(id, name);
      yield [{ type: "tool_execution_start", toolCallId: id, toolName: name, args }, time];
    }
  }
  yield* endTurn();
}

/**
 * The events that are missing from the journal of a run that is over: all of them if the journal is lost.
 * They follow from the log alone, so every reader gets the same ones.
 */
export function closingEvents(sessionId: string, run: RunState, journalled: readonly AgentEvent[]): AgentEvent[] {
  const { start, entries, end } = run;
  const last = journalled.at(-1);
  if (last?.type === "run_done") return [];
  const closing: AgentEvent[] = [];
  const add = (body: EventBody, time: string): void => {
    const seq = (last?.seq ?? 0) + closing.length + 1;
    closing.push({ ...body, runId: start.id, seq, timestamp: Date.parse(time) || 0 });
  };

  if (!last) {
    add(
      { type: "run_start", sessionId, model: start.model, forkId: start.forkId, recorded: start.recorded },
      start.timestamp,
    );
    for (const [body, time] of eventsFromEntries(run)) add(body, time);
  }
  const announced = new Set(journalled.flatMap((event) => ("entryId" in event ? event.entryId : [])));
  const endedCalls = new Set(
    journalled.flatMap((event) => (event.type === "tool_execution_end" ? event.toolCallId : [])),
  );
  for (const entry of last ? entries.filter(({ id }) => !announced.has(id)) : []) {
    const result = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
    const sent = {
      start: journalled.some((event) => event.type === "message_start" && event.messageId === entry.id),
      toolEnd: result && endedCalls.has(result.toolCallId),
    };
    for (const body of eventsOf(entry, sent)) add(body, entry.timestamp);
    if (result) endedCalls.add(result.toolCallId);
  }

  const endedAt = end?.timestamp ?? start.timestamp;
  for (const event of journalled) {
    if (event.type !== "tool_execution_start" || endedCalls.has(event.toolCallId)) continue;
    add(cutShort(event.toolCallId, event.toolName), endedAt);
  }
  const turn = journalled.findLast((event) => event.type === "turn_start" || event.type === "turn_end");
  if (turn?.type === "turn_start") add({ type: "turn_end", turn: turn.turn }, endedAt);
  if (end?.error && last?.type !== "error") add({ type: "error", ...end.error }, endedAt);
  add({ type: "run_done", status: end?.status ?? "interrupted", answer: answerOf(run) }, endedAt);
  return closing;
}
