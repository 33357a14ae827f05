import { type AgentEvent, type OutlineEvent, outlineOf } from "@coppice/protocol";
import type { RunState, SessionStore } from "@coppice/store";
import type { Services } from "../services.ts";
import { closingEvents } from "./closing-events.ts";

/** Undefined if the run has no journal. */
export async function readWholeJournal(
  store: SessionStore,
  sessionId: string,
  runId: string,
  options: { deltas: boolean },
): Promise<AgentEvent[] | undefined> {
  const reader = await store.readJournal(sessionId, runId, options);
  if (!reader) return undefined;
  try {
    const batches: AgentEvent[][] = [];
    for (let events = await reader.next(); events; events = await reader.next()) batches.push(events);
    return batches.flat();
  } finally {
    await reader.close();
  }
}

/** What the journal of a run that is over lacks. Nothing, unless it is lost or could not be written. */
export async function readClosingEvents(store: SessionStore, sessionId: string, run: RunState): Promise<AgentEvent[]> {
  return closingEvents(
    sessionId,
    run,
    (await readWholeJournal(store, sessionId, run.start.id, { deltas: true })) ?? [],
  );
}

export async function readOutline(
  { store, activity }: Services,
  sessionId: string,
  run: RunState,
): Promise<OutlineEvent[]> {
  const wasLive = activity.run(run.start.id) !== undefined;
  const events = (await readWholeJournal(store, sessionId, run.start.id, { deltas: false })) ?? [];
  const closing = wasLive || events.at(-1)?.type === "run_done" ? [] : await readClosingEvents(store, sessionId, run);
  return [...events, ...closing].flatMap((event) => outlineOf(event) ?? []);
}
