import { resolve } from "node:path";
import { CoppiceError, type RestoreRequest, type RestoreResponse } from "@coppice/protocol";
import type { FileHistory, LogRecord } from "@coppice/store";
import { isWithin, type Snapshot, type Workspace } from "@coppice/workspace";
import { newId } from "../ids.ts";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { type FileKeeper, stateOf } from "./file-keeper.ts";
import { overlap } from "./folder-locks.ts";

const MOST_STEPS_SEARCHED = 500;
const MOST_LEFT_OUT = 100;

/** What the workspace has become since it came to stand at its entry, so that leaving there loses nothing. */
export function laterState(files: FileHistory, { state }: Snapshot): LogRecord[] {
  const { standsAt: entryId, uploads } = files;
  if (!state || entryId === undefined) return [];
  const latest = files.latestAt(entryId);
  if (latest?.state === state && latest.uploadCount === uploads.length) return [];
  return [{ type: "checkpoint", timestamp: new Date().toISOString(), entryId, later: true, state }];
}

interface Goal {
  state: string;
  uploadCount: number;
  paths?: string[];
  standsAt: string | null | undefined;
}

function goalOf(session: OpenSession, root: string, { entryId: wanted = null, undo, paths }: RestoreRequest): Goal {
  const { files } = session.state;
  if (undo !== undefined) {
    const restore = files.restores.get(undo);
    if (!restore) throw new CoppiceError("not_found", `The session has no restore "${undo.slice(0, 100)}" to undo.`);
    if (restore.byUpload)
      return {
        state: restore.before,
        uploadCount: files.uploads.length,
        // The state holds nothing else, so any other path would be deleted.
        paths: restore.paths?.filter(
          (own) => paths?.some((path) => isWithin(resolve(root, path), resolve(root, own))) ?? true,
        ),
        standsAt: files.standsAt,
      };
    const standsAt = paths || (restore.paths && restore.changed !== undefined) ? files.standsAt : restore.stoodAt;
    return { state: restore.before, uploadCount: restore.uploadCount, paths: paths ?? restore.paths, standsAt };
  }
  const entryId = files.anchorOf(session.parentFor(wanted));
  // Coming from elsewhere brings what was there when it was left. Staying takes back what has changed since.
  // A later state does not stand in for a snapshot that failed.
  const own = files.at(entryId);
  // To restore again what was cut short aims at what that did.
  const standing = files.unendedRestore?.standsAt === entryId ? files.unendedRestore.stoodAt : files.standsAt;
  const checkpoint = entryId === standing || own?.problem ? own : files.latestAt(entryId);
  return {
    state: stateOf(checkpoint),
    uploadCount: checkpoint?.uploadCount ?? 0,
    paths,
    standsAt: paths ? files.standsAt : entryId,
  };
}

function refuseIfInUse({ activity, folderLocks }: Services, { root, isManaged }: Workspace): void {
  if (folderLocks.isInUse(root))
    throw new CoppiceError(
      "session_busy",
      "A tool that was run by hand is working in this folder, so its files cannot be restored now. Wait for it.",
    );
  const run = activity.runs.find(({ folder }) => folder !== undefined && overlap(folder, root));
  if (!run || isManaged) return;
  throw new CoppiceError(
    "session_busy",
    `The run ${run.runId} is working in this folder, so its files cannot be restored now. Wait for it, or stop it.`,
  );
}

/** The caller holds the session and the folder's lock. The state that goes is in the log before any file changes. */
export async function restore(
  services: Services,
  session: OpenSession,
  keeper: FileKeeper,
  request: RestoreRequest,
): Promise<RestoreResponse> {
  const { workers } = services;
  const { files } = session.state;
  const { state, uploadCount, paths, standsAt } = goalOf(session, keeper.workspace.root, request);
  if (!(await keeper.has(state)))
    throw new CoppiceError(
      "no_checkpoint",
      "That checkpoint is not in this home. If the session's file was copied here, copy sessions/.checkpoints too.",
    );
  if (!request.dryRun) {
    refuseIfInUse(services, keeper.workspace);
    await keeper.tidy();
  }

  const snapshot = await keeper.snapshot();
  const before = stateOf(snapshot, "Nothing was restored, since the workspace");
  const target = await keeper.withNewerUploads(files, state, uploadCount);
  const order = { ...(await keeper.workspace.bounds()), from: before, to: target, paths };
  const plan = await workers.run("restore", { ...order, dryRun: true });
  const steps = files.steps.slice(-MOST_STEPS_SEARCHED).reverse();
  const byAgent = new Set(
    await workers.run("madeBy", { steps, state: before, paths: plan.files.map(({ path }) => path) }),
  );
  const describe = ({ files, skipped }: typeof plan): Pick<RestoreResponse, "files" | "skipped"> => ({
    files: files.map((file) => ({ ...file, changedBy: byAgent.has(file.path) ? "agent" : "user" })),
    skipped,
  });
  if (request.dryRun)
    return { ...describe(plan), leftOut: (await workers.run("leftOut", { state: target })).slice(0, MOST_LEFT_OUT) };

  const id = newId();
  session.isRestoring = true;
  try {
    await session.append(...laterState(files, snapshot), {
      type: "restore",
      timestamp: new Date().toISOString(),
      id,
      before,
      target,
      paths,
      standsAt,
    });
    const outcome = await workers.run("restore", order);
    await session.append({
      type: "restore_end",
      timestamp: new Date().toISOString(),
      id,
      changed: outcome.files.length,
    });
    return { ...describe(outcome), leftOut: [], restoreId: id };
  } finally {
    session.isRestoring = false;
  }
}
