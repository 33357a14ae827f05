import { join } from "node:path";
import { addTo } from "@coppice/protocol";
import { LRUCache } from "lru-cache";
import { diff3Merge } from "node-diff3";
import { attempt } from "../system/errors.ts";
import { folderOf, isWithin, nameOf, relativePath, withFolders } from "../system/paths.ts";
import type { Node, ObjectStore } from "./objects.ts";
import { type Change, changesBetween, State, versionOf } from "./states.ts";

/** The time to merge grows with the square of a file's equal lines. */
const MAX_MERGED_BYTES = 512 * 2 ** 10;
const MOST_REMEMBERED_CHANGES = 100_000;

/** Something that a session did to a folder, as the states before and after. They differ in nothing else. */
export interface Write {
  at: number;
  from?: string;
  to: string;
}

export interface OtherWrite extends Write {
  sessionId: string;
  /** That session's workspace, which may lie in this one or around it. */
  root: string;
  machine?: string;
}

/** Cached, since every preview goes through all of a session's writes, and what a write changed never varies. */
const remembered = new LRUCache<string, readonly Change[]>({
  maxSize: MOST_REMEMBERED_CHANGES,
  sizeCalculation: (changes) => 1 + changes.length,
});

/** Empty if the write's states are damaged, so that one bad write does not block every later restore. */
export function changesOf(
  store: ObjectStore,
  { from, to }: Omit<Write, "at">,
  { countsLost = false } = {},
): readonly Change[] {
  const key = `${store.root} ${from} ${to} ${countsLost}`;
  const changes = remembered.get(key) ?? attempt(() => changesBetween(store, from, to, { countsLost }));
  remembered.set(key, changes);
  return changes ?? [];
}

/** What another session's write changed in the workspace at `root`. */
export function changesIn(store: ObjectStore, root: string, write: OtherWrite): Change[] {
  return changesOf(store, write).flatMap((change) => {
    const absolute = join(write.root, change.path);
    return absolute !== root && isWithin(root, absolute) ? { ...change, path: relativePath(root, absolute) } : [];
  });
}

/** Both sides' changes to a text, unless they are to the same lines. */
function merge(store: ObjectStore, ours: Node | undefined, { before, after }: Change): Node | undefined {
  if (ours?.kind !== "file" || before?.kind !== "file" || after?.kind !== "file") return undefined;
  const sides = [ours, before, after];
  if (sides.some(({ hash, size }) => size > MAX_MERGED_BYTES || !store.isWhole(hash))) return undefined;
  // Latin-1 gives back the same bytes, whatever the encoding is.
  const texts = sides.map(({ hash }) => store.read(hash).toString("latin1"));
  if (texts.some((text) => text.includes("\0"))) return undefined;
  const [own = [], base = [], theirs = []] = texts.map((text) => text.split(/(?<=\n)/));
  const regions = diff3Merge(own, base, theirs);
  if (regions.some(({ conflict }) => conflict)) return undefined;
  const bytes = Buffer.from(regions.flatMap(({ ok }) => ok ?? []).join(""), "latin1");
  const mode = before.mode === after.mode ? ours.mode : after.mode;
  return { ...after, mode, hash: store.putText(bytes), size: bytes.length };
}

/** Applies another session's changes to an earlier state. Returns the paths where they could not be applied. */
export function applyChanges(store: ObjectStore, state: State, changes: Change[]): string[] {
  const conflicts: string[] = [];
  const removals = changes.filter(({ after }) => !after).reverse();
  for (const change of [...removals, ...changes.filter(({ after }) => after)]) {
    const { path, before, after } = change;
    const ours = state.nodeAt(path);
    if (state.leftOutAt(path) || versionOf(ours) === versionOf(after)) continue;
    const isFullFolder = ours?.kind === "folder" && after?.kind !== "folder" && state.namesIn(path).length > 0;
    const inTheWay = withFolders(folderOf(path)).find((outer) => (state.nodeAt(outer)?.kind ?? "folder") !== "folder");
    if (after && inTheWay) conflicts.push(inTheWay);
    else if (isFullFolder) conflicts.push(...(after ? [path] : []));
    else if (versionOf(ours) === versionOf(before)) state.set(path, after);
    else if (ours?.kind !== "folder" || after?.kind !== "folder") {
      const merged = merge(store, ours, change);
      if (merged) state.set(path, merged);
      else conflicts.push(path);
    }
  }
  return conflicts;
}

/** A tool call, with the states that the folder had before and after it. */
export interface Step {
  root: string;
  from: string;
  to: string;
  /** The only paths that it can have written. A command has no such list. */
  only?: string[];
  /** The call's arguments, and those of other sessions' calls that are still running in the folder. */
  text: string;
  otherTexts: string[];
  /** The writes that other sessions made during the call. */
  others: OtherWrite[];
}

/** The state that differs from `to` by the call's own work alone. */
export function stateWithoutStep(store: ObjectStore, { root, from, to, only, text, otherTexts, others }: Step): string {
  if (!only && !others.length && !otherTexts.length) return from;
  const theirs = new Map<string, Change[]>();
  for (const change of others.flatMap((write) => changesIn(store, root, write))) addTo(theirs, change.path, change);
  const possible = only && new Set(only.flatMap(withFolders));
  // Of two commands that run at once, only their text says which one wrote a file.
  const isNamedByOther = (name: string): boolean =>
    !text.includes(name) && otherTexts.some((other) => other.includes(name));

  const state = new State(store, from);
  const changes = changesBetween(store, from, to);
  for (const { path, before, after } of changes) {
    const shared = theirs.get(path) ?? [];
    const isOwn =
      (possible ? possible.has(path) : !isNamedByOther(nameOf(path))) &&
      !shared.some((change) => versionOf(change.after) === versionOf(after));
    if (!isOwn) state.set(path, after);
    else if (shared[0] && versionOf(shared[0].before) === versionOf(before)) state.set(path, shared.at(-1)?.after);
  }
  return state.save();
}
