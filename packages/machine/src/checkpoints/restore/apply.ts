import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type FileChange, messageOf, systemCodeOf } from "@coppice/protocol";
import { plainCauseOf } from "../../system/errors.ts";
import { folderOf, relativePath, withFolders } from "../../system/paths.ts";
import { copyInChunks, type ObjectStore, syncToDisk } from "../objects.ts";
import { fileChangeOf } from "../patches.ts";
import { type Change, type Content, changesBetween, State } from "../states.ts";
import { isRealFolder, RestoreCleanup } from "./cleanup.ts";
import { OCCUPIED } from "./plan.ts";

const CHANGED_MEANWHILE = "It changed while the restore was going on.";

export type ApplyInput = { root: string; from: string; to: string };

export interface Restored {
  files: FileChange[];
  skipped: { path: string; reason: string }[];
}

/** Throws if a stored copy that the changes need is damaged, so that a restore never starts that cannot finish. */
export function changesToMake(store: ObjectStore, from: string | undefined, to: string): Change[] {
  const changes = changesBetween(store, from, to);
  const damaged = changes.find(({ after }) => after?.kind === "file" && !store.isWhole(after.hash));
  if (!damaged) return changes;
  throw new Error(`The stored copy of ${damaged.path} is missing or damaged. Other files can be restored by path`);
}

/** The trees that name the files about to be destroyed must outlast a power cut, as their copies will. */
export function syncTrees(store: ObjectStore, hash: string, paths: string[]): void {
  const state = new State(store, hash);
  for (const folder of new Set(paths.flatMap((path) => withFolders(folderOf(path))))) {
    const node = folder ? state.nodeAt(folder) : { kind: "folder", hash };
    if (node?.kind === "folder") syncToDisk(store.pathOf(node.hash));
  }
}

/** For a restore on another machine: the copies of what it replaces must outlast a power cut here too. */
export function syncReplaced(store: ObjectStore, from: string, to: string | undefined): void {
  const changes = changesBetween(store, from, to);
  for (const { before } of changes) if (before?.kind === "file") syncToDisk(store.pathOf(before.hash));
  syncTrees(
    store,
    from,
    changes.map(({ path }) => path),
  );
}

const reasonOf = (error: unknown): string => plainCauseOf(error) ?? messageOf(error);

/** Takes a workspace from the state that it has to another. One path that cannot be changed is reported, and stops no other. */
export function applyRestore(store: ObjectStore, { root, from, to }: ApplyInput): Restored {
  const changes = changesToMake(store, from, to);
  const skipped: Restored["skipped"] = [];
  const paths = changes.map(({ path }) => path);
  syncTrees(store, from, paths);
  const cleanup = new RestoreCleanup(store, root);
  const restorer = new Restorer(store, root, cleanup);
  const failed = new Set<Change>();
  const tryStep = (change: Change, step: "remove" | "put"): void => {
    try {
      if (!failed.has(change)) restorer[step](change);
    } catch (error) {
      failed.add(change);
      const isOccupied = systemCodeOf(error) === "ENOTEMPTY";
      // A folder that only stays for what is left alone in it need not be reported.
      if (isOccupied && !change.after) return;
      const reason = isOccupied ? OCCUPIED : reasonOf(error);
      skipped.push({ path: change.path, reason });
    }
  };
  const mustGo = ({ before, after }: Change): boolean =>
    !!before && (!after || (before.kind === "folder") !== (after.kind === "folder"));
  for (const change of changes.filter(mustGo).reverse()) tryStep(change, "remove");
  for (const change of changes) if (change.after) tryStep(change, "put");
  for (const [path, error] of cleanup.finish())
    skipped.push({ path: relativePath(root, path), reason: reasonOf(error) });
  return { files: changes.filter((change) => !failed.has(change)).flatMap(fileChangeOf), skipped };
}

/** When root restores a file, the file keeps its owner, who could otherwise no longer change it. */
function giveToOwnerOf({ uid, gid }: Stats, path: string): void {
  if (process.geteuid?.() === 0 && (uid !== 0 || gid !== 0)) chownSync(path, uid, gid);
}

/** Changes one workspace. Each step looks at the disk again first, since the user or a process may be at work there. */
class Restorer {
  constructor(
    private readonly store: ObjectStore,
    private readonly root: string,
    private readonly cleanup: RestoreCleanup,
  ) {}

  remove({ path, before }: Change): void {
    const absolute = this.#enter(path);
    if (!before || !lstatSync(absolute, { throwIfNoEntry: false })) return;
    if (before.kind === "folder") {
      rmdirSync(absolute);
    } else {
      this.#requireCopy(absolute, before);
      unlinkSync(absolute);
    }
  }

  put({ path, before, after }: Change): void {
    const absolute = this.#enter(path);
    if (after?.kind === "folder") {
      this.cleanup.setModeLater(absolute, after.mode);
      if (isRealFolder(absolute)) return;
      mkdirSync(absolute, after.mode | 0o700);
      giveToOwnerOf(lstatSync(dirname(absolute)), absolute);
      return;
    }
    const draft = this.cleanup.draftIn(dirname(absolute));
    try {
      if (after?.kind === "link") symlinkSync(after.target, draft);
      else if (after && copyInChunks(this.store.pathOf(after.hash), draft).hash !== after.hash)
        throw new Error("Its stored copy is damaged.");
      const old = lstatSync(absolute, { throwIfNoEntry: false });
      if (after?.kind === "file") {
        giveToOwnerOf(old ?? lstatSync(dirname(absolute)), draft);
        chmodSync(draft, after.mode);
      }
      if (old) this.#requireCopy(absolute, before);
      renameSync(draft, absolute);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** The path's place on disk, once it is sure that no link leads there and that its folder can be written. */
  #enter(path: string): string {
    const absolute = join(this.root, path);
    const folder = dirname(absolute);
    if (!isRealFolder(folder)) throw new Error("Its folder has gone, or something else stands there.");
    const { mode } = lstatSync(folder);
    if ((mode & 0o300) !== 0o300) {
      this.cleanup.keepMode(folder, mode & 0o7777);
      chmodSync(folder, mode | 0o700);
    }
    return absolute;
  }

  /** Throws unless what is on disk is exactly what is stored. */
  #requireCopy(absolute: string, expected: Content | undefined): void {
    const stats = lstatSync(absolute);
    const isStored =
      expected?.kind === "link"
        ? stats.isSymbolicLink() && readlinkSync(absolute) === expected.target
        : expected?.kind === "file" && stats.isFile() && this.store.syncCopy(expected.hash, absolute);
    // Check the file again, since syncing the copy takes long enough for an editor to save.
    const { ino, ctimeMs, size } = lstatSync(absolute);
    if (!isStored || ino !== stats.ino || ctimeMs !== stats.ctimeMs || size !== stats.size)
      throw new Error(CHANGED_MEANWHILE);
  }
}
