import type { Preview, Snapshots } from "@coppice/machine";
import type { RestoreRequest, RestoreResponse } from "@coppice/protocol";
import { CoppiceError, hasCode, KEEP_FILES_ADVICE } from "@coppice/protocol";
import { newId, now } from "@coppice/session";
import type { Job } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { destinationOf, goalOf, laterState, previewRestoreTo, stateOf } from "./goals.ts";

const MOST_LEFT_OUT = 100;

function refuseIfUnexpected({ files }: Preview, { expect, paths }: RestoreRequest): void {
  if (!expect) return;
  const shown = new Set(expect);
  const other = files.find(({ version }) => !shown.has(version));
  if (!other && (paths || files.length === shown.size)) return;
  throw new CoppiceError(
    "files_changed",
    `Nothing was restored, since ${other?.path ?? "a file"} has changed after the preview. Look at it again.`,
  );
}

/** The caller holds the session and the folder's lock. The old state is in the log before any file changes. */
export async function restore(
  session: OpenSession,
  snapshots: Snapshots,
  request: RestoreRequest,
): Promise<RestoreResponse> {
  const { store, workspace } = snapshots;
  const destination = await destinationOf(session, snapshots, request);
  if (!(await store.has(destination.state)))
    throw new CoppiceError(
      "no_checkpoint",
      "That checkpoint is not in this home. If the session's file was copied here, copy sessions/.checkpoints too.",
    );
  if (!request.dryRun) {
    workspace.lock.refuseIfInUse();
    await snapshots.tidy();
  }

  const { paths, exempt, standsAt } = destination;
  const snapshot = await snapshots.take({ paths: exempt });
  // Single files, such as one that an upload replaced, can be put back even where the folder has no checkpoints.
  const from = exempt ? snapshot.state : stateOf(snapshot, "Nothing was restored, since the workspace");
  const before = await snapshots.lookInside({
    from,
    goal: await goalOf(session, snapshots, destination),
    paths,
    exempt,
  });
  const depth = request.dryRun && request.patches ? "patches" : "check";
  const preview = await previewRestoreTo(session, snapshots, before, destination, depth);
  const { files, target, kept, skipped } = preview;
  if (request.dryRun) {
    const leftOut = (await store.run("leftOut", { state: target })).slice(0, MOST_LEFT_OUT);
    return { files, kept, skipped, leftOut: leftOut.map(({ path, cause }) => ({ path, cause })) };
  }
  refuseIfUnexpected(preview, request);

  const id = newId();
  session.isRestoring = true;
  try {
    const start = { type: "restore" as const, timestamp: now(), id, before, target, paths, standsAt };
    await session.appendAsHolder(...laterState(session.state.files, snapshot), { ...start, takenAt: snapshot.takenAt });
    const outcome = await snapshots.restore(before, target);
    await session.append({ type: "restore_end", timestamp: now(), id, changed: outcome.files.length });
    const done = new Set(outcome.files.map(({ path }) => path));
    return {
      files: files.filter(({ path }) => done.has(path)),
      kept,
      skipped: [...skipped, ...outcome.skipped],
      leftOut: [],
      restoreId: id,
    };
  } finally {
    session.isRestoring = false;
  }
}

/** Before a run: brings the files of the entry that it starts from, if the job or the kind of workspace says so. */
export async function restoreForJob(session: OpenSession, snapshots: Snapshots, job: Job): Promise<void> {
  const { files, header } = session.state;
  const wanted = files.anchorOf(job.parentId) === files.standsAt ? undefined : files.latestAt(job.parentId);
  const mayRestore = job.files === undefined ? header.workspace === undefined : job.files === "restore";
  if (!wanted || !mayRestore) return;
  // A session whose log was copied here without its checkpoints has no files to restore, like an import.
  if (!job.files && wanted.state && !(await snapshots.store.has(wanted.state))) return;
  await restore(session, snapshots, { entryId: job.parentId }).catch((error: unknown) => {
    if (!hasCode(error, "no_checkpoint")) throw error;
    throw new CoppiceError(error.code, `${error.message} ${KEEP_FILES_ADVICE}`);
  });
}
