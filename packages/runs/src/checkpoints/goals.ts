import { resolve } from "node:path";
import type { Goal, LastFiles, Lineage, Preview, Snapshots, TimedSnapshot } from "@coppice/machine";
import { isWithin } from "@coppice/machine";
import type { RestoreRequest } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import { type Checkpoint, type FileHistory, type LogRecord, now, type Restore } from "@coppice/session";
import type { OpenSession } from "../sessions/open-session.ts";

const MOST_STEPS_SEARCHED = 500;

/** Returns the checkpoint's state, or throws with the reason why it has none. */
export function stateOf(checkpoint: Pick<Checkpoint, "state" | "problem"> | undefined, whose = "That entry"): string {
  if (checkpoint?.state) return checkpoint.state;
  const reason = checkpoint?.problem ?? "None was taken on its path, as after an import.";
  throw new CoppiceError("no_checkpoint", `${whose} has no checkpoint of its files. ${reason}`);
}

export function stateAt(session: OpenSession, entryId: string): string {
  return stateOf(session.state.files.at(session.entry(entryId).id));
}

/** A record of what changed since the workspace reached its current entry, so that leaving that entry loses nothing. */
export function laterState(files: FileHistory, { state, takenAt }: TimedSnapshot): LogRecord[] {
  const { standsAt: entryId, uploads } = files;
  if (!state || entryId === undefined) return [];
  const latest = files.latestAt(entryId);
  if (latest?.state === state && latest.uploadCount === uploads.length) return [];
  return [{ type: "checkpoint", timestamp: now(), entryId, later: true, state, takenAt }];
}

export async function recordLaterState(session: OpenSession, snapshot: TimedSnapshot): Promise<void> {
  const records = laterState(session.state.files, snapshot);
  if (records.length) await session.appendAsHolder(...records);
}

/** The files from which a lost workspace is rebuilt. */
export function lastFilesOf({ seen, uploads }: FileHistory): LastFiles {
  const later = uploads.slice(seen?.uploadCount);
  return { state: seen?.state, uploads: later.flatMap(({ path, copy }) => (copy ? { path, copy } : [])) };
}

/** Where a restore is to lead. */
export interface Destination extends Pick<Checkpoint, "takenAt" | "uploadCount" | "base"> {
  state: string;
  /** The entry whose files those are. */
  entryId?: string | null;
  paths?: string[];
  isExact?: boolean;
  /** Files that are copied first, and then replaced, whatever their size. */
  exempt?: string[];
  standsAt?: string | null;
}

export function destinationAt(entryId: string | null, checkpoint: Checkpoint | undefined): Destination {
  const { takenAt = 0, uploadCount = 0, base } = checkpoint ?? {};
  return { state: stateOf(checkpoint), takenAt, uploadCount, base, entryId };
}

async function undoing(
  files: FileHistory,
  { store, workspace: { root } }: Snapshots,
  restore: Restore,
  paths: string[] | undefined,
): Promise<Destination> {
  const { before: state, target, takenAt, uploadCount, stoodAt } = restore;
  const earlier = { state, takenAt, uploadCount, entryId: stoodAt, exempt: restore.paths };
  if (!restore.byUpload && !restore.byTool) {
    const standsAt = paths || (restore.paths && restore.changed !== undefined) ? files.standsAt : stoodAt;
    return { ...earlier, paths: paths ?? restore.paths, standsAt };
  }
  // Undo only the paths that the restore changed: an upload's state holds no others, so they would be deleted.
  const changed = restore.paths ?? (await store.run("changedPaths", { from: state, to: target }));
  return {
    ...earlier,
    uploadCount: files.uploads.length,
    paths: changed.filter((own) => paths?.some((path) => isWithin(resolve(root, path), resolve(root, own))) ?? true),
    isExact: true,
    standsAt: files.standsAt,
  };
}

/**
 * Coming from another entry, restore the files as they were last left at `entryId`. If the workspace is already at
 * `entryId`, restore that entry's own checkpoint.
 */
export function checkpointToBring(files: FileHistory, entryId: string | null): Checkpoint | undefined {
  const own = files.at(entryId);
  // Repeating a restore that was cut short must lead to the same files.
  const standing = files.unendedRestore?.standsAt === entryId ? files.unendedRestore.stoodAt : files.standsAt;
  // If the entry's own snapshot failed, the restore is refused, though there may be a later one.
  return entryId === standing || own?.problem ? own : files.latestAt(entryId);
}

export async function destinationOf(
  session: OpenSession,
  snapshots: Snapshots,
  { entryId: wanted = null, undo, paths }: RestoreRequest,
): Promise<Destination> {
  const { files } = session.state;
  if (undo !== undefined) {
    const restore = files.restores.get(undo);
    if (restore) return undoing(files, snapshots, restore, paths);
    throw new CoppiceError("not_found", `The session has no restore "${undo.slice(0, 100)}" to undo.`);
  }
  const entryId = files.anchorOf(session.parentFor(wanted));
  const checkpoint = checkpointToBring(files, entryId);
  return { ...destinationAt(entryId, checkpoint), paths, standsAt: paths ? files.standsAt : entryId };
}

/** A state, with all that has been written to the workspace since it was taken. */
export async function goalOf(
  { id, state: { files } }: OpenSession,
  { store, workspace }: Snapshots,
  { state, takenAt, uploadCount, base, isExact }: Destination,
): Promise<Goal> {
  const uploads = files.uploads.slice(uploadCount);
  return {
    state,
    base,
    isExact,
    own: isExact ? [] : files.writes.filter(({ at }) => at > takenAt),
    others: await store.writes.between(id, workspace, takenAt),
    uploads: uploads.map(({ timestamp, path, copy }) => ({ at: Date.parse(timestamp), path, copy })),
  };
}

function lineageOf({ state }: OpenSession, entryId: string | null | undefined, present: string): Lineage {
  const { files } = state;
  const stepsToGoal = state.pathTo(entryId ?? null).flatMap(({ id }): Lineage["steps"] => {
    const { from, state: to } = files.ownOf(id) ?? {};
    return from && to ? [[from, to]] : [];
  });
  const unrecorded: Lineage["edits"] = files.seen ? [[files.seen.state, present]] : [];
  return {
    steps: files.steps.slice(-MOST_STEPS_SEARCHED),
    stepsToGoal: stepsToGoal.slice(-MOST_STEPS_SEARCHED),
    edits: [...files.edits.slice(-MOST_STEPS_SEARCHED), ...unrecorded],
  };
}

/** What a restore from the state `present` would do. */
export async function previewRestoreTo(
  session: OpenSession,
  snapshots: Snapshots,
  present: string,
  destination: Destination,
  depth: "list" | "check" | "patches",
): Promise<Preview> {
  const goal = await goalOf(session, snapshots, destination);
  const lineage = lineageOf(session, destination.entryId, present);
  return snapshots.preview({ from: present, goal, paths: destination.paths, lineage, depth });
}
