import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { DiskUse, FileDiff } from "@coppice/protocol";
import { LRUCache } from "lru-cache";
import type { ServerFolder } from "../folder.ts";
import { problemOf } from "../system/errors.ts";
import { bringUpToDate, type LinkedObject, lackingFor, linkedObjectsOf, type Wanted } from "./between-servers.ts";
import { fill, shareLeftOut } from "./copy.ts";
import { Collection, diskUse } from "./garbage.ts";
import { type Node, ObjectStore } from "./objects.ts";
import { diffsOf, type FilePatch, fileChangeOf, patchesOf } from "./patches.ts";
import { type ApplyInput, applyRestore, type Restored, syncReplaced, syncTrees } from "./restore/apply.ts";
import { RestoreCleanup } from "./restore/cleanup.ts";
import type { LastFiles, StoredFile } from "./restore/goal.ts";
import { type Inside, type LookInsideInput, lookInside, pathsToLookAt } from "./restore/look-inside.ts";
import { type Plan, planRestore, type RestoreInput } from "./restore/plan.ts";
import { type Preview, type PreviewInput, previewRestore } from "./restore/preview.ts";
import { type Scan, type ScanEntry, type WalkOptions, walk } from "./scan/walk.ts";
import { type Exempt, MAX_FILE_BYTES, MAX_TOTAL_BYTES, withinSizeLimits } from "./size-limits.ts";
import { SnapshotCache, storeSnapshot, withoutDrafts } from "./snapshot.ts";
import { type Cause, type Change, changesBetween, nodesOf, State, visibleChanges } from "./states.ts";
import {
  type MissingObject,
  madeHarmless,
  missingOf,
  objectsOf,
  type StateQuery,
  type StoredObject,
} from "./transfer.ts";
import { type Uncopied, uncopiedOf } from "./uncopied.ts";
import { applyChanges, changesIn, type OtherWrite, type Step, stateWithoutStep } from "./writes.ts";

const MOST_WORKSPACES = 12;

export interface Snapshot {
  /** Either the state's hash, or why there is none. */
  state?: string;
  problem?: string;
  uncopied: Uncopied[];
  /** The files that match `report` and are not ignored, also where no state could be stored. */
  reported: ScanEntry[];
}

export interface LeftOut {
  path: string;
  cause: Cause;
  ignored?: true;
}

/** Two states of the workspace at `root`. `lacks` are other sessions' writes, added to a state to keep them out of the diff. */
export interface Span {
  root: string;
  from: { state: string; lacks?: OtherWrite[] };
  to: { state: string; lacks?: OtherWrite[] };
}

/** Everything that reads a whole workspace or the store. All of it blocks, so it runs in a worker. */
export class Operations {
  readonly #store: ObjectStore;
  /** By root. */
  readonly #caches = new LRUCache<string, SnapshotCache>({
    max: MOST_WORKSPACES,
    memoMethod: () => new SnapshotCache(),
  });
  #collection?: Collection;

  constructor(storeFolder: string) {
    this.#store = new ObjectStore(storeFolder);
  }

  readonly has = ({ state }: { state: string }): boolean => this.#store.has(state);
  readonly pathsToLookAt = (input: LookInsideInput & { root: string }): Inside => pathsToLookAt(this.#store, input);
  readonly lookInside = (input: ServerFolder & Inside): string => lookInside(this.#store, input);
  readonly objectsOf = (query: StateQuery): StoredObject[] => objectsOf(this.#store, query);
  readonly missingOf = (query: StateQuery): MissingObject[] => missingOf(this.#store, query);
  readonly linkedObjectsOf = (query: StateQuery): LinkedObject[] | undefined => linkedObjectsOf(this.#store, query);
  readonly lackingFor = (wanted: Wanted): string[] => lackingFor(this.#store, wanted);
  readonly bringUpToDate = (input: ApplyInput): Restored => bringUpToDate(this.#store, input);
  readonly madeHarmless = ({ state }: { state: string }): string => madeHarmless(this.#store, state);
  readonly syncReplaced = ({ from, to }: { from: string; to?: string }): void => syncReplaced(this.#store, from, to);
  readonly plan = (input: RestoreInput): Plan => planRestore(this.#store, input);
  readonly preview = (input: PreviewInput): Preview => previewRestore(this.#store, input);
  readonly restore = (input: ApplyInput): Restored => applyRestore(this.#store, input);
  readonly fill = ({ root, state }: { root: string; state: string }): void => fill(this.#store, root, state);
  readonly shareLeftOut = shareLeftOut;
  readonly diskUse = (_: object): DiskUse => diskUse(this.#store);

  /** Without what is ignored. */
  scan(options: WalkOptions): Scan {
    return walk(options, this.#caches.memo(options.root));
  }

  snapshot({ report, exempt, ...options }: WalkOptions & { report?: RegExp; exempt?: Exempt }): Snapshot {
    const [scannedAt, cache] = [Date.now(), this.#caches.memo(options.root)];
    const whole = withoutDrafts(options.root, walk({ ...options, withIgnored: true }, cache));
    const reported = whole.entries.filter(
      ({ path, kind, ignored }) => kind === "file" && !ignored && report?.test(path),
    );
    const scan = withinSizeLimits(whole, exempt);
    try {
      const state = storeSnapshot(this.#store, options.root, scan, scannedAt, cache);
      return { state, uncopied: uncopiedOf(scan), reported };
    } catch (error) {
      const problem = `${problemOf(error)}.`;
      return { problem, uncopied: uncopiedOf(scan, problem), reported };
    }
  }

  /**
   * A state that differs from the one after the step only by the step's own work, and the number of changed files that
   * are not ignored.
   */
  step(step: Step): { from: string; changed: number } {
    try {
      const from = stateWithoutStep(this.#store, step);
      return { from, changed: visibleChanges(this.#store, from, step.to).flatMap(fileChangeOf).length };
    } catch {
      // Damage to an earlier state must not cost the present one.
      this.forget({});
      return { from: step.from, changed: 0 };
    }
  }

  /** Cleans up after a restore that was cut short. */
  tidy({ root }: { root: string }): void {
    new RestoreCleanup(this.#store, root).finish();
  }

  /** Undefined for a file that is too large to keep. */
  keepFile({
    root,
    path,
    maxBytes = MAX_FILE_BYTES,
  }: {
    root: string;
    path: string;
    maxBytes?: number;
  }): StoredFile | undefined {
    const { size, mode } = lstatSync(join(root, path));
    return size > maxBytes ? undefined : { mode: mode & 0o7777, ...this.#store.putFile(join(root, path)) };
  }

  /** Stores a state that holds only this file, synced to survive a power cut. */
  secureFile({ root, path }: { root: string; path: string }): string {
    const absolute = join(root, path);
    const { size, mode } = lstatSync(absolute);
    if (size > MAX_TOTAL_BYTES) throw new Error("It is over 1 GiB. Move it away first, or choose another name");
    const copy = { mode: mode & 0o7777, ...this.#store.putFile(absolute) };
    if (!this.#store.syncCopy(copy.hash, absolute)) throw new Error("It changed while it was being copied");
    const state = this.stateOfFile({ path, copy });
    syncTrees(this.#store, state, [path]);
    return state;
  }

  stateOfFile({ path, copy }: { path: string; copy: StoredFile }): string {
    const state = new State(this.#store, undefined);
    state.set(path, { kind: "file", ...copy });
    return state.save();
  }

  withUploads({ state: seen, uploads }: LastFiles): string {
    const state = new State(this.#store, seen);
    for (const { path, copy } of uploads)
      if (this.#store.has(copy.hash, copy.size)) state.set(path, { kind: "file", ...copy });
    return state.save();
  }

  /** Applies the changes between `from` and `to` to another state. */
  withChanges({ state: hash, from, to }: { state: string; from: string; to: string }): string {
    const state = new State(this.#store, hash);
    for (const { path, after } of changesBetween(this.#store, from, to)) state.set(path, after);
    return state.save();
  }

  /** Those of the objects that the store does not have. */
  lacking({ objects }: { objects: StoredObject[] }): StoredObject[] {
    return objects.filter(({ hash, size }) => !this.#store.has(hash, size));
  }

  /** For each of `states`, in how many files it differs from `state`, without ignored ones. */
  distances({ state, states }: { state: string; states: string[] }): number[] {
    return states.map((other) =>
      this.#store.has(other) ? visibleChanges(this.#store, state, other).flatMap(fileChangeOf).length : Infinity,
    );
  }

  leftOut({ state }: { state: string }): LeftOut[] {
    return [...nodesOf(this.#store, state)].flatMap(([path, node]) =>
      node.kind === "left_out" ? { path, cause: node.cause, ignored: node.ignored } : [],
    );
  }

  diff(span: Span): FileDiff[] {
    return diffsOf(this.#store, this.#changesOver(span));
  }

  /** How many files each one's diff has. */
  diffSizes({ spans }: { spans: Span[] }): number[] {
    return spans.map((span) =>
      this.#store.has(span.from.state) && this.#store.has(span.to.state)
        ? this.#changesOver(span).flatMap(fileChangeOf).length
        : 0,
    );
  }

  patches({ context, ...span }: Span & { context?: number }): FilePatch[] {
    return patchesOf(this.#store, this.#changesOver(span), context);
  }

  /** Without `from`, all of the state. A folder that both have is not named, since it would stand for all in it. */
  changedPaths({ from, to }: { from?: string; to: string }): string[] {
    return changesBetween(this.#store, from, to)
      .filter(({ before, after }) => before?.kind !== "folder" || after?.kind !== "folder")
      .map(({ path }) => path);
  }

  list({ state }: { state: string }): { path: string; size: number }[] {
    return [...nodesOf(this.#store, state)].flatMap(([path, node]) =>
      node.kind === "file" && !node.ignored ? { path, size: node.size } : [],
    );
  }

  nodeAt({ state, path }: { state: string; path: string }): Node | undefined {
    return new State(this.#store, state).nodeAt(path);
  }

  /** Where the store has a file of a state, or else what the state has at that path. */
  locate({ state, path }: { state: string; path: string }): { copy?: string; node?: Node } {
    const node = this.nodeAt({ state, path });
    if (node?.kind !== "file") return { node };
    if (!this.#store.isWhole(node.hash)) throw new Error(`The stored copy of ${path} is missing or damaged`);
    return { node, copy: this.#store.pathOf(node.hash) };
  }

  /** The last state of each workspace. The next snapshot assumes that all of its objects are still stored. */
  remembered(_: object): string[] {
    return [...this.#caches.values()].flatMap(({ trees }) => trees.get("")?.hash ?? []);
  }

  /** Drops cached states: those that were collected, or all of them after damage is found. */
  forget({ states }: { states?: string[] }): void {
    for (const cache of this.#caches.values()) {
      if (states && !states.includes(cache.trees.get("")?.hash ?? "")) continue;
      Object.assign(cache, { files: new Map(), trees: new Map() });
    }
  }

  /** Starts a collection, and says whether it has anything to delete. */
  findGarbage({ roots }: { roots: string[] }): boolean {
    this.#collection = new Collection(this.#store, roots);
    return !this.#collection.isDone;
  }

  /** Adds roots to the collection, and gives those of `states` that it does not spare. */
  spare({ roots, states = [] }: { roots: string[]; states?: string[] }): string[] {
    this.#collection?.keep(roots);
    return states.filter((state) => !this.#collection?.isLive(state));
  }

  sweep({ ms }: { ms: number }): DiskUse & { isDone: boolean } {
    return { bytes: 0, objects: 0, ...this.#collection?.sweep(ms), isDone: this.#collection?.isDone ?? true };
  }

  #changesOver({ root, from, to }: Span): Change[] {
    const [earlier, later] = [from, to].map(({ state: hash, lacks = [] }) => {
      const state = new State(this.#store, hash);
      for (const write of lacks) applyChanges(this.#store, state, changesIn(this.#store, root, write));
      return state.save();
    });
    return visibleChanges(this.#store, earlier, later);
  }
}
