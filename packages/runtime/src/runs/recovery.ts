import { type AgentEvent, messagesOf } from "@coppice/protocol";
import { type LogRecord, lastEntryIdOf, type RunEndRecord, type RunState, type SessionStore } from "@coppice/store";
import type { OpenSession } from "../sessions/open-session.ts";
import { closingEvents } from "./closing-events.ts";
import { readWholeJournal } from "./journal.ts";
import { lineOf } from "./live-run.ts";
import { unwrittenEntries } from "./unwritten-entries.ts";

function endOf(run: RunState, events: readonly AgentEvent[]): RunEndRecord {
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
async function finishDeadRun(
  session: OpenSession,
  store: SessionStore,
  run: RunState,
  events: AgentEvent[],
): Promise<void> {
  const end = endOf(run, events);
  const { timestamp } = end;
  const { leafId } = session.state;
  const entries = unwrittenEntries(run, events, timestamp);
  const records: LogRecord[] = [...entries];
  if (entries.length && leafId !== end.leafId) records.push({ type: "leaf", timestamp, leafId });
  await session.appendOrOwe(...records, { ...end, leafId: entries.at(-1)?.id ?? end.leafId });
  if (session.owes) return;

  const lines = closingEvents(session.id, run, events).map((event) => lineOf(event).json);
  await store
    .writeJournal(session.id, run.start.id)
    .then((journal) => journal.append(lines).finally(() => journal.close()))
    .catch(() => undefined);
}

/** Ends the runs that the log shows as unfinished. It writes only for one whose process died in the middle of it. */
export async function recoverRuns(session: OpenSession, store: SessionStore): Promise<void> {
  for (const run of session.state.runs.values()) {
    if (run.end) continue;
    const events = await readWholeJournal(store, session.id, run.start.id, { deltas: true });
    if (events && events.at(-1)?.type !== "run_done") await finishDeadRun(session, store, run, events);
    else session.state.apply(endOf(run, events ?? []));
  }
}
