import { stripVTControlCharacters } from "node:util";
import type { SteeringMessage } from "@coppice/agent";
import { capResult, refusal, resultMessage, stoppedAfter, withoutCheckpoint } from "@coppice/agent";
import {
  type AgentEvent,
  type AgentMessage,
  finishDraft,
  growDraft,
  isUnfinished,
  type MessageEntry,
  messagesOf,
  type StopReason,
  type ToolCall,
  toolCallsOf,
} from "@coppice/protocol";
import {
  closingEvents,
  type LogRecord,
  lastEntryIdOf,
  newId,
  type RunEndRecord,
  type RunState,
} from "@coppice/session";
import type { Store } from "@coppice/store";
import { readWholeJournal } from "./journal.ts";
import type { OpenSession } from "./open-session.ts";

export function steeringMessage(id: string, text: string): SteeringMessage {
  return { id, message: { role: "user", content: [{ type: "text", text }], steering: true } };
}

interface Unwritten {
  id: string;
  message: AgentMessage;
}

function streamedReply({ start }: RunState, events: readonly AgentEvent[], stopReason: StopReason): Unwritten[] {
  const opened = events.filter((event) => event.type === "message_start").findLast(({ role }) => role === "assistant");
  if (!opened) return [];
  const updates = events.filter((event) => event.type === "message_update");
  const draft = updates.filter(({ messageId }) => messageId === opened.messageId).reduce(growDraft, []);
  const content = finishDraft(draft, stopReason);
  return [{ id: opened.messageId, message: { role: "assistant", content, model: start.model, stopReason } }];
}

function resultOf(call: ToolCall, events: readonly AgentEvent[], isShared: boolean): AgentMessage {
  const about = events.filter((event) => "toolCallId" in event && event.toolCallId === call.id);
  const end = about.find((event) => event.type === "tool_execution_end");
  const hasStarted = about.some((event) => event.type === "tool_execution_start");
  if (end) {
    const result = isShared && hasStarted ? withoutCheckpoint(end.result) : end.result;
    return resultMessage(call, { result, failure: end.failure });
  }
  if (!hasStarted)
    return resultMessage(call, refusal("cancelled", "Coppice stopped before this call started. It was not run."));
  const output = about.map((event) => (event.type === "tool_execution_update" ? event.delta : "")).join("");
  const { result, failure } = stoppedAfter(
    stripVTControlCharacters(output),
    "Coppice stopped while this call was running. It may have had all or part of its effect: check before repeating it.",
  );
  return resultMessage(call, { result: capResult(result), failure });
}

function missingResults({ start, entries }: RunState, events: readonly AgentEvent[], isShared: boolean): Unwritten[] {
  // A recorded agent outlives the server, and brings the real results.
  if (start.recorded) return [];
  const messages = messagesOf(entries);
  const reply = messages.findLast((message) => message.role === "assistant");
  if (reply && isUnfinished(reply)) return [];
  // Before its first reply, a run may be making the calls that the user wrote.
  const calls = reply
    ? toolCallsOf(reply)
    : events.flatMap((event): ToolCall[] =>
        event.type === "tool_execution_start"
          ? [{ type: "toolCall", id: event.toolCallId, name: event.toolName, arguments: event.args }]
          : [],
      );
  const answered = new Set(messages.flatMap((message) => (message.role === "toolResult" ? message.toolCallId : [])));
  // A result that was announced but is not in the log was lost with a damaged line. Do not invent another.
  const announced = events.flatMap((event) =>
    event.type === "message_end" && event.message.role === "toolResult" ? event.message.toolCallId : [],
  );
  return calls
    .filter(({ id }) => !answered.has(id) && !announced.includes(id))
    .map((call) => ({ id: newId(), message: resultOf(call, events, isShared) }));
}

function entriesOf(run: RunState, messages: Unwritten[], timestamp: string): MessageEntry[] {
  const written = new Set(run.entries.map(({ id }) => id));
  const unwritten = messages.filter(({ id }) => !written.has(id));
  return unwritten.map(({ id, message }, index) => {
    const parentId = unwritten[index - 1]?.id ?? lastEntryIdOf(run);
    return { type: "message", id, parentId, timestamp, runId: run.start.id, message };
  });
}

/** What a run that died had shown or accepted but not yet written: half a reply, results of calls, steering. */
export function unwrittenEntries(
  { isShared }: OpenSession,
  run: RunState,
  events: readonly AgentEvent[],
  timestamp: string,
): MessageEntry[] {
  const steering = events.flatMap((event) =>
    event.type === "steer" ? steeringMessage(event.messageId, event.text) : [],
  );
  return entriesOf(
    run,
    [...streamedReply(run, events, "aborted"), ...missingResults(run, events, isShared), ...steering],
    timestamp,
  );
}

/** For a run that goes on: half a reply, as a failed attempt that another follows. */
export function unwrittenAttempt(run: RunState, events: readonly AgentEvent[], timestamp: string): MessageEntry[] {
  return entriesOf(run, streamedReply(run, events, "error"), timestamp);
}

export function endOf(run: RunState, events: readonly AgentEvent[]): RunEndRecord {
  const last = events.at(-1);
  const error = events.find((event) => event.type === "error");
  const check = events.find((event) => event.type === "check");
  const lastMessage = messagesOf(run.entries).at(-1);
  const looksAnswered = !last && lastMessage?.role === "assistant" && lastMessage.stopReason === "stop";
  return {
    type: "run_end",
    runId: run.start.id,
    timestamp: last ? new Date(last.timestamp).toISOString() : (run.entries.at(-1) ?? run.start).timestamp,
    status: last?.type === "run_done" ? last.status : looksAnswered ? "completed" : "interrupted",
    leafId: lastEntryIdOf(run),
    check: check && { exitCode: check.exitCode, output: check.output },
    error: error && { code: error.code, message: error.message },
  };
}

/** The log comes first: the journal's closing events follow from it, so they are the same if they cannot be written. */
async function endInterrupted(session: OpenSession, store: Store, run: RunState, events: AgentEvent[]): Promise<void> {
  let isEndedHere = false;
  await session.updateOrRetryLater(() => {
    isEndedHere = !run.end;
    if (run.end) return [];
    const end = endOf(run, events);
    const { timestamp } = end;
    const { leafId } = session.state;
    const entries = unwrittenEntries(session, run, events, timestamp);
    const leafBack: LogRecord[] = entries.length && leafId !== end.leafId ? [{ type: "leaf", timestamp, leafId }] : [];
    return [...entries, ...leafBack, { ...end, leafId: entries.at(-1)?.id ?? end.leafId }];
  });
  if (!isEndedHere || session.hasUnsaved) return;

  const lines = closingEvents(session.id, run, events).map((event) => JSON.stringify(event));
  await store
    .writeJournal(session.id, run.start.id)
    .then((journal) => journal.append(lines).finally(() => journal.close()))
    .catch(() => undefined);
}

/** Ends the runs that have neither an end nor a lease. One whose journal is whole or lost ends only in memory. */
export async function endDeadRuns(session: OpenSession, store: Store): Promise<void> {
  const { unfinished } = session.state;
  if (!unfinished.size) return;
  const dead = new Set(unfinished);
  for (const { runId } of await session.activeRuns()) dead.delete(runId);
  // A worker writes a run's end before it releases the lease, so that end may be new.
  if (dead.size) await session.catchUp();
  for (const run of [...dead].map((runId) => session.run(runId))) {
    if (run.end) continue;
    const events = await readWholeJournal(store, session.id, run.start.id, { deltas: true });
    if (events && events.at(-1)?.type !== "run_done") await endInterrupted(session, store, run, events);
    else session.assume(endOf(run, events ?? []));
  }
}
