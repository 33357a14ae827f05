import { refusal } from "@coppice/agent";
import type { AgentEvent, EventBody, SessionEntry } from "@coppice/protocol";
import type { RunState } from "@coppice/store";
import { answerOf } from "./summary.ts";

const CUT_SHORT = refusal("cancelled", "The run ended before this call did.");

function* announce(
  entry: SessionEntry,
  journalled: readonly AgentEvent[],
  endedCalls: Set<string>,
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
    const { summary, firstKeptEntryId, tokensBefore } = entry;
    yield { type: "compaction", ...place, summary, firstKeptEntryId, tokensBefore };
  }
  if (entry.type !== "message") return;
  const { id, message } = entry;
  if (message.role === "toolResult" && !endedCalls.has(message.toolCallId)) {
    const { toolCallId, toolName, content, details, isError, failure } = message;
    endedCalls.add(toolCallId);
    yield { type: "tool_execution_end", toolCallId, toolName, result: { content, details }, isError, failure };
  }
  if (!journalled.some((event) => event.type === "message_start" && event.messageId === id)) {
    yield { type: "message_start", messageId: id, role: message.role };
  }
  yield { type: "message_end", messageId: id, ...place, message };
}

/**
 * The events that a run which is over still owes, given those in its journal: all of them if the journal is lost.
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

  if (!last) add({ type: "run_start", sessionId, model: start.model, forkId: start.forkId }, start.timestamp);
  const announced = new Set(journalled.flatMap((event) => ("entryId" in event ? event.entryId : [])));
  const endedCalls = new Set(
    journalled.flatMap((event) => (event.type === "tool_execution_end" ? event.toolCallId : [])),
  );
  for (const entry of entries.filter(({ id }) => !announced.has(id))) {
    for (const body of announce(entry, journalled, endedCalls)) add(body, entry.timestamp);
  }

  const endedAt = end?.timestamp ?? start.timestamp;
  for (const event of journalled) {
    if (event.type !== "tool_execution_start" || endedCalls.has(event.toolCallId)) continue;
    const { toolCallId, toolName } = event;
    add({ type: "tool_execution_end", toolCallId, toolName, ...CUT_SHORT, isError: true }, endedAt);
  }
  const turn = journalled.findLast((event) => event.type === "turn_start" || event.type === "turn_end");
  if (turn?.type === "turn_start") add({ type: "turn_end", turn: turn.turn }, endedAt);
  if (end?.error && last?.type !== "error") add({ type: "error", ...end.error }, endedAt);
  add({ type: "run_done", status: end?.status ?? "interrupted", answer: answerOf(run) }, endedAt);
  return closing;
}
