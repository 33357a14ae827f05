import type { CheckpointStore, FolderPlace, Machine, Snapshots, Span } from "@coppice/machine";
import type { DiskStatus } from "@coppice/protocol";
import type { OpenSession } from "@coppice/runs";
import { checkpointToBring, destinationAt, previewRestoreTo, stateOf } from "@coppice/runs";
import type { Checkpoint } from "@coppice/session";

const MOST_STATES_COMPARED = 200;
/** How many of the closest-looking checkpoints get a full comparison, which includes all later writes. */
const MOST_CANDIDATES = 4;
const MOST_PATHS = 20;
const MOST_LATER_STATES = 50;

type Comparison = NonNullable<DiskStatus["nearest"]>;

/**
 * The two sides of a diff. Other sessions' writes are added to the earlier side, so that the diff does not show them.
 */
export async function spanOf(
  store: CheckpointStore,
  sessionId: string,
  folder: FolderPlace,
  start: Checkpoint | undefined,
  end: Checkpoint | undefined,
): Promise<Span> {
  const until = Math.max(start?.takenAt ?? 0, end?.takenAt ?? 0);
  const sideOf = async (checkpoint: Checkpoint | undefined): Promise<Span["from"]> => ({
    state: stateOf(checkpoint),
    lacks: await store.writes.between(sessionId, folder, checkpoint?.takenAt ?? 0, until),
  });
  return { root: folder.root, to: await sideOf(end), from: await sideOf(start) };
}

async function laterChangesOf(
  store: CheckpointStore,
  session: OpenSession,
  folder: FolderPlace,
): Promise<DiskStatus["later"]> {
  const { files } = session.state;
  const pairs = files.checkpoints
    .filter(({ later }) => later)
    .slice(-MOST_LATER_STATES)
    .flatMap((end) => {
      const { entryId } = end;
      const start = files.at(entryId);
      return entryId && start?.state && end.state && start.state !== end.state ? { entryId, start, end } : [];
    });
  if (!pairs.length) return [];
  const spans = await Promise.all(pairs.map(({ start, end }) => spanOf(store, session.id, folder, start, end)));
  const sizes = await store.run("diffSizes", { spans });
  return pairs.map(({ entryId }, index) => ({ entryId, count: sizes[index] ?? 0 })).filter(({ count }) => count);
}

/** Compares the files on disk with the session's checkpoints. It remembers no position, so it cannot be out of date. */
export async function diskStatusOf(
  machine: Machine,
  store: CheckpointStore,
  session: OpenSession,
): Promise<DiskStatus> {
  const { files, header, leafId } = session.state;
  const unknown = {
    leafId,
    matchLeaf: true,
    later: await laterChangesOf(store, session, { root: machine.folderOf(header), machine: header.machine }),
    restores: files.pastRestores,
  };
  const workspace = files.last && (await machine.find(header));
  if (!workspace) return unknown;
  const snapshots = workspace.snapshots();
  try {
    const { state, problem } = await snapshots.take();
    return state ? { ...unknown, ...(await locate(session, snapshots, state, leafId)) } : { ...unknown, problem };
  } finally {
    snapshots.close();
  }
}

async function locate(
  session: OpenSession,
  snapshots: Snapshots,
  present: string,
  leafId: string | null,
): Promise<Pick<DiskStatus, "nearest" | "leaf" | "matchLeaf">> {
  const { files } = session.state;
  const compare = async (entryId: string | null, checkpoint?: Checkpoint): Promise<Comparison | undefined> => {
    if (!checkpoint?.state || !(await snapshots.store.has(checkpoint.state))) return undefined;
    const preview = await previewRestoreTo(session, snapshots, present, destinationAt(entryId, checkpoint), "list");
    const ignoredLast = preview.files.toSorted((a, b) => Number(a.isIgnored ?? 0) - Number(b.isIgnored ?? 0));
    const paths = ignoredLast.slice(0, MOST_PATHS).map(({ path }) => path);
    const byHand = preview.files.filter(({ isByHandOnly }) => isByHandOnly).length;
    return { entryId, count: preview.files.length, byHand, paths };
  };

  const leaf = await compare(leafId, checkpointToBring(files, files.anchorOf(leafId)));
  if (leaf?.count === 0) return { nearest: leaf, leaf, matchLeaf: true };

  // Of the entries that share a state, the one where the workspace stands is the one that the user means.
  const { standsAt = null } = files;
  const byState = new Map(files.checkpoints.flatMap((it) => (it.state && !it.later ? [[it.state, it] as const] : [])));
  const recent = [...byState.values()].slice(-MOST_STATES_COMPARED).reverse();
  const distances = await snapshots.store.run("distances", {
    state: present,
    states: recent.map((it) => it.state ?? ""),
  });
  const closest = recent
    .map((checkpoint, index) => ({ checkpoint, distance: distances[index] ?? Infinity }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_CANDIDATES);
  const others = [standsAt === leafId ? undefined : await compare(standsAt, files.at(standsAt))];
  for (const { checkpoint } of closest) others.push(await compare(checkpoint.entryId, checkpoint));

  // An exact match ranks first. Otherwise edits by hand are ignored, since they do not show which entry the files are
  // from.
  const rank = ({ count, byHand }: Comparison): number => (count ? 1 + count - byHand : 0);
  const [nearest] = [leaf, ...others].flatMap((it) => it ?? []).sort((a, b) => rank(a) - rank(b));
  return { nearest, leaf, matchLeaf: !leaf || (nearest === leaf && leaf.count === leaf.byHand) };
}
