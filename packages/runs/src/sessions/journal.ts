import type { AgentEvent, OutlineEvent } from "@coppice/protocol";
import { outlineOf } from "@coppice/protocol";
import type { RunState } from "@coppice/session";
import { closingEvents } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { OpenSession } from "./open-session.ts";

/** Undefined if the run has no journal. */
export async function readWholeJournal(
  store: Store,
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

/**
 * The closing events that a finished run's journal lacks: none, unless the journal was lost or could not be written.
 */
export async function readClosingEvents(store: Store, sessionId: string, run: RunState): Promise<AgentEvent[]> {
  return closingEvents(
    sessionId,
    run,
    (await readWholeJournal(store, sessionId, run.start.id, { deltas: true })) ?? [],
  );
}

export async function readOutline(store: Store, session: OpenSession, run: RunState): Promise<OutlineEvent[]> {
  const wasActive = (await session.activeRuns()).some(({ runId }) => runId === run.start.id);
  const events = (await readWholeJournal(store, session.id, run.start.id, { deltas: false })) ?? [];
  const isWhole = wasActive || events.at(-1)?.type === "run_done";
  const closing = isWhole ? [] : await readClosingEvents(store, session.id, run);
  return [...events, ...closing].flatMap((event) => outlineOf(event) ?? []);
}
