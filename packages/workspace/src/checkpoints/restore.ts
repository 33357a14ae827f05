import { randomUUID } from "node:crypto";
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, systemCodeOf } from "@coppice/protocol";
import { mayBeWithin } from "../paths.ts";
import { plainCauseOf } from "../system-errors.ts";
import { copyInChunks, type ObjectStore, syncToDisk } from "./objects.ts";
import { type Change, type Content, changesBetween, nodesOf, StateReader } from "./states.ts";

export interface RestoreOrder {
  root: string;
  hidden: string[];
  /** The state that the workspace has now. Without one it is empty. */
  from?: string;
  to: string;
  /** Only these, what lies below them, and the folders that they need. */
  paths?: string[];
}

export interface Outcome {
  done: Change[];
  skipped: { path: string; reason: string }[];
}

const isBelow = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

function isChosen({ path, before, after }: Change, paths: string[]): boolean {
  // A folder above a chosen path is made or removed with it, but keeps its mode if it stays.
  const isNeeded = (before?.kind === "folder") !== (after?.kind === "folder");
  return paths.some((chosen) => path === chosen || isBelow(path, chosen) || (isNeeded && isBelow(chosen, path)));
}

/** What a restore would do. It throws if a copy that it needs is missing, so that none starts which cannot end. */
export function planRestore(store: ObjectStore, { root, hidden, from, to, paths }: RestoreOrder): Outcome {
  const states = [from, to].flatMap((state) => (state ? new StateReader(store, state) : []));
  const plan: Outcome = { done: [], skipped: [] };
  for (const change of changesBetween(store, from, to)) {
    const { path, before, after } = change;
    if ((paths && !isChosen(change, paths)) || hidden.some((own) => mayBeWithin(own, join(root, path)))) continue;
    const isIgnored = [before, after].some(
      (node) => node && states.some((state) => state.ignores(path, node.kind === "folder")),
    );
    if (isIgnored) plan.skipped.push({ path, reason: "It is ignored, now or in the state being brought." });
    else if (after?.kind !== "file" || store.has(after.hash, after.size)) plan.done.push(change);
    else throw new Error(`The stored copy of ${path} is missing or damaged`);
  }
  return plan;
}

const CHANGED_MEANWHILE = "It changed while the restore was going on.";

/** Changes one workspace. Each step looks at the disk again first, since the user or a process may be at work there. */
class Restorer {
  /** The modes that folders get at the end: until then they must be writable. */
  readonly #folderModes = new Map<string, number>();

  constructor(
    private readonly store: ObjectStore,
    private readonly root: string,
  ) {}

  remove({ path, before }: Change): void {
    const absolute = this.#enter(path);
    if (!before || !lstatSync(absolute, { throwIfNoEntry: false })) return;
    if (before.kind === "folder") {
      rmdirSync(absolute);
      this.#folderModes.delete(absolute);
    } else {
      this.#secure(absolute, before);
      unlinkSync(absolute);
    }
  }

  put({ path, before, after }: Change): void {
    const absolute = this.#enter(path);
    if (after?.kind === "folder") {
      if (!lstatSync(absolute, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(absolute);
      this.#folderModes.set(absolute, after.mode);
      return;
    }
    const draft = join(dirname(absolute), `.coppice-${randomUUID()}.tmp`);
    try {
      if (after?.kind === "link") symlinkSync(after.target, draft);
      else if (after && copyInChunks(this.store.pathOf(after.hash), draft).hash !== after.hash)
        throw new Error("Its stored copy is damaged.");
      const old = lstatSync(absolute, { throwIfNoEntry: false });
      if (after?.kind === "file") {
        if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
        chmodSync(draft, after.mode);
      }
      if (old) this.#secure(absolute, before);
      renameSync(draft, absolute);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  finish(): void {
    for (const [folder, mode] of [...this.#folderModes].sort(([a], [b]) => b.length - a.length)) {
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) chmodSync(folder, mode);
    }
  }

  /** The path's place on disk, once it is sure that no link leads there and that its folder can be written. */
  #enter(path: string): string {
    const absolute = join(this.root, path);
    const folder = dirname(absolute);
    const stats: Stats = lstatSync(folder);
    if (!stats.isDirectory() || realpathSync.native(folder) !== folder)
      throw new Error("Something else stands where its folder was.");
    if ((stats.mode & 0o300) !== 0o300) {
      if (!this.#folderModes.has(folder)) this.#folderModes.set(folder, stats.mode & 0o7777);
      chmodSync(folder, stats.mode | 0o700);
    }
    return absolute;
  }

  /** Throws unless what is on disk is exactly what is stored. */
  #secure(absolute: string, expected: Content | undefined): void {
    const stats = lstatSync(absolute);
    const isStored =
      expected?.kind === "link"
        ? stats.isSymbolicLink() && readlinkSync(absolute) === expected.target
        : expected?.kind === "file" && stats.isFile() && this.store.secure(expected.hash, absolute);
    if (!isStored) throw new Error(CHANGED_MEANWHILE);
  }
}

/** The trees that name the files about to be destroyed must outlast a power cut, as their copies will. */
function secureTrees(store: ObjectStore, state: string, changes: Change[]): void {
  const reader = new StateReader(store, state);
  const folders = new Set(changes.map(({ path }) => dirname(path)));
  for (const folder of folders) folders.add(dirname(folder));
  for (const folder of folders) {
    const node = folder === "." ? { kind: "folder", hash: state } : reader.nodeAt(folder);
    if (node?.kind === "folder") syncToDisk(store.pathOf(node.hash));
  }
}

/** One path that cannot be changed is reported, and stops no other. */
export function applyRestore(store: ObjectStore, order: RestoreOrder): Outcome {
  const { done: changes, skipped } = planRestore(store, order);
  if (order.from) secureTrees(store, order.from, changes);
  const restorer = new Restorer(store, order.root);
  const failed = new Set<Change>();
  const attempt = (change: Change, step: "remove" | "put"): void => {
    try {
      if (!failed.has(change)) restorer[step](change);
    } catch (error) {
      failed.add(change);
      const isOccupied = systemCodeOf(error) === "ENOTEMPTY";
      // A folder that only stays for what is left alone in it is no news.
      if (isOccupied && !change.after) return;
      const reason = isOccupied
        ? "A folder with files that are left alone stands in its place."
        : (plainCauseOf(error) ?? messageOf(error));
      skipped.push({ path: change.path, reason });
    }
  };
  const mustGo = ({ before, after }: Change): boolean =>
    !!before && (!after || (before.kind === "folder") !== (after.kind === "folder"));
  for (const change of changes.filter(mustGo).reverse()) attempt(change, "remove");
  for (const change of changes) if (change.after) attempt(change, "put");
  restorer.finish();
  return { done: changes.filter((change) => !failed.has(change)), skipped };
}

/** What a state lists as left out, and why. */
export function leftOutOf(store: ObjectStore, state: string): { path: string; cause: string }[] {
  return [...nodesOf(store, state)].flatMap(([path, node]) =>
    node.kind === "left_out" ? { path, cause: node.cause } : [],
  );
}
