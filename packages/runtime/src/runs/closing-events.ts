import type { AgentEvent, EventBody } from "@coppice/protocol";
import type { RunState } from "@coppice/store";
import { announce, cutShort, eventsFromEntries } from "./entry-events.ts";
import { answerOf } from "./summary.ts";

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

  if (!last) {
    add({ type: "run_start", sessionId, model: start.model, forkId: start.forkId }, start.timestamp);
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
    for (const body of announce(entry, sent)) add(body, entry.timestamp);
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
