import { refusal } from "@coppice/agent";
import { type EventBody, isUnfinished, type SessionEntry, toolCallsOf } from "@coppice/protocol";
import type { RunState } from "@coppice/store";

const CUT_SHORT = refusal("cancelled", "The run ended before this call did.");

export function cutShort(toolCallId: string, toolName: string): EventBody {
  return { type: "tool_execution_end", toolCallId, toolName, ...CUT_SHORT, isError: true };
}

/** The events of one entry, but for those that are known to have been sent. */
export function* announce(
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
    const { summary, firstKeptEntryId, tokensBefore } = entry;
    yield { type: "compaction", ...place, summary, firstKeptEntryId, tokensBefore };
  }
  if (entry.type !== "message") return;
  const { id, message } = entry;
  if (message.role === "toolResult" && !sent.toolEnd) {
    const { toolCallId, toolName, content, details, isError, failure } = message;
    yield { type: "tool_execution_end", toolCallId, toolName, result: { content, details }, isError, failure };
  }
  if (!sent.start) yield { type: "message_start", messageId: id, role: message.role };
  yield { type: "message_end", messageId: id, ...place, message };
}

/**
 * The turns of a run that has no journal, such as an imported one, each event with its time.
 * A turn is taken to begin at the entry before its reply, and a tool to start at the reply that calls it.
 */
export function* eventsFromEntries({ start, entries }: RunState): Generator<[EventBody, string]> {
  const waiting = new Map<string, string>();
  let turn = 0;
  let time = start.timestamp;
  function* endTurn(): Generator<[EventBody, string]> {
    for (const [id, name] of waiting) yield [cutShort(id, name), time];
    waiting.clear();
    if (turn) yield [{ type: "turn_end", turn }, time];
  }

  for (const entry of entries) {
    const message = entry.type === "message" ? entry.message : undefined;
    const isReply = message?.role === "assistant";
    if (isReply) {
      yield* endTurn();
      yield [{ type: "turn_start", turn: ++turn }, time];
      yield [{ type: "message_start", messageId: entry.id, role: "assistant" }, time];
    }
    // Other tools' clocks sometimes run backwards.
    if (entry.timestamp > time) time = entry.timestamp;
    for (const body of announce(entry, { start: isReply })) yield [body, time];
    if (message?.role === "toolResult") waiting.delete(message.toolCallId);
    for (const { id, name, arguments: args } of isReply && !isUnfinished(message) ? toolCallsOf(message) : []) {
      waiting.set(id, name);
      yield [{ type: "tool_execution_start", toolCallId: id, toolName: name, args }, time];
    }
  }
  yield* endTurn();
}
