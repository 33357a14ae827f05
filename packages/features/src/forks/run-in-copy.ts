// What forks and trials share: the agent's loop in a copy of the files, with a check of its work before it ends.
import type { WorkspaceCopy } from "@coppice/machine";
import { type EventBody, type Failure, stamped, type UnnumberedEvent } from "@coppice/protocol";
import { type CopyOrigin, type OpenSession, type PreparedRun, RunCheckpoints } from "@coppice/runs";

/** The copy is removed when the run is closed, or at once if the run cannot be prepared. */
export async function prepareInCopy(
  workspace: WorkspaceCopy,
  session: OpenSession,
  prepare: (checkpoints: RunCheckpoints) => Promise<Omit<PreparedRun, "close">>,
  origin?: CopyOrigin,
): Promise<PreparedRun> {
  const snapshots = workspace.snapshots();
  if (origin) snapshots.hold(origin.base);
  const close = (): Promise<void> => {
    snapshots.close();
    return workspace.remove();
  };
  try {
    return { ...(await prepare(new RunCheckpoints(snapshots, await snapshots.take(), session, origin))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A run's events, with those of `judge` before its end. A run that was stopped is not judged. */
export async function* judgedBeforeEnd(
  events: AsyncIterable<UnnumberedEvent>,
  signal: AbortSignal,
  judge: (failure: Failure | undefined) => AsyncIterable<EventBody>,
): AsyncGenerator<UnnumberedEvent, void, undefined> {
  let failure: Failure | undefined;
  for await (const event of events) {
    if (event.type === "error") failure = event;
    if (event.type !== "run_done" || signal.aborted) {
      yield event;
      continue;
    }
    for await (const body of judge(failure)) if (!signal.aborted) yield stamped(event.runId, body);
    yield stamped(event.runId, signal.aborted ? { ...event, status: "cancelled", answer: "" } : event);
  }
}
