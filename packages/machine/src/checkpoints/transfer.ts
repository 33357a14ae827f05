// What it takes to carry a state from one store to another. The sender is not trusted.

import { LRUCache } from "lru-cache";
import * as z from "zod";
import { Hash, type ObjectStore } from "./objects.ts";
import { MAX_TOTAL_BYTES } from "./size-limits.ts";
import { nodesOf, State } from "./states.ts";

/** Above what a scan finds: 100,000 entries, as many that are ignored, and those that it leaves out. */
export const MOST_STATE_ENTRIES = 400_000;
/** Room for the files, the ignored files, and the large ones that a fork wrote. */
export const MAX_STATE_BYTES = 8 * MAX_TOTAL_BYTES;
export const MAX_TREE_BYTES = 64 * 2 ** 20;
const MAX_DEPTH = 2048;

/** A file's content or a tree. */
export const StoredObject = z.object({ hash: Hash, size: z.int().min(0).max(MAX_STATE_BYTES) });
export type StoredObject = z.infer<typeof StoredObject>;

/** A tree's size is unknown until it has arrived. */
export type MissingObject = { hash: string; size?: number };

export interface StateQuery {
  state: string;
  /** Skip the objects that this state has at the same path. */
  except?: string;
}

/** Each object once. A tree that the store lacks has no size, and hides what it holds. */
export function* objectsIn(
  store: ObjectStore,
  { state, except }: StateQuery,
): Generator<MissingObject & { isTree?: true }> {
  // Two sets, since a file with the same bytes as a tree has the same hash.
  const [trees, files] = [new Set<string>(), new Set<string>()];
  const pending = [{ hash: state, other: except }];
  for (const { hash, other } of pending) {
    if (hash === other || trees.has(hash)) continue;
    trees.add(hash);
    const size = store.sizeOf(hash);
    if ((size ?? 0) > MAX_TREE_BYTES || trees.size + files.size > MOST_STATE_ENTRIES) throw tooLarge();
    yield { hash, size, isTree: true };
    if (size === undefined) continue;
    const known = store.readTree(other && store.has(other) ? other : undefined);
    for (const [name, node] of store.readTree(hash)) {
      const before = known.get(name);
      if (node.kind === "folder")
        pending.push({ hash: node.hash, other: before?.kind === "folder" ? before.hash : undefined });
      if (node.kind !== "file" || files.has(`${node.hash} ${node.size}`)) continue;
      if (before?.kind === "file" && before.hash === node.hash && before.size === node.size) continue;
      files.add(`${node.hash} ${node.size}`);
      yield { hash: node.hash, size: node.size };
    }
  }
}

/** For the sender, who has all of the state. What a folder holds comes before its tree. */
export function objectsOf(store: ObjectStore, query: StateQuery): StoredObject[] {
  const sized = ({ hash, size }: MissingObject): StoredObject => {
    if (size === undefined) throw new Error(`The stored copy ${hash.slice(0, 12)} is missing or damaged`);
    return { hash, size };
  };
  return [...objectsIn(store, query)].map(sized).reverse();
}

/**
 * For the receiver. Once nothing is missing, the state is complete and within the limits. `except` must be a state that
 * has passed this check.
 */
export function missingOf(store: ObjectStore, query: StateQuery): MissingObject[] {
  const missing = [...objectsIn(store, query)].filter(({ hash, size }) => !store.has(hash, size));
  if (!missing.length) weigh(store, query.state, 0);
  return missing.map(({ hash, size }) => ({ hash, size }));
}

/** Makes a state safe for the server's own disk: no link leads out of it, and no file is setuid or setgid. */
export function madeHarmless(store: ObjectStore, hash: string): string {
  const state = new State(store, hash);
  for (const [path, node] of nodesOf(store, hash)) {
    if (node.kind === "left_out" || (node.kind === "link" && /^\/|(^|\/)\.\.(\/|$)/.test(node.target)))
      state.set(path, undefined);
    else if (node.kind !== "link" && node.mode !== (node.mode & 0o777))
      state.set(path, { ...node, mode: node.mode & 0o777 });
  }
  return state.save();
}

function tooLarge(): Error {
  return new Error(
    `The checkpoint is too large: it may have ${MOST_STATE_ENTRIES.toLocaleString("en")} entries and ${MAX_STATE_BYTES / 2 ** 30} GiB`,
  );
}

type Weight = { entries: number; bytes: number; depth: number };
const weights = new LRUCache<string, Weight>({ maxSize: MOST_STATE_ENTRIES, sizeCalculation: () => 1 });

/** A tree counts each time that it is used, since a few small ones can stand for billions of files. */
function weigh(store: ObjectStore, hash: string, level: number): Weight {
  if (level > MAX_DEPTH) throw tooLarge();
  const known = weights.get(hash);
  if (known) return known;
  const weight = { entries: 0, bytes: 0, depth: 0 };
  for (const node of store.readTree(hash).values()) {
    const inner = node.kind === "folder" ? weigh(store, node.hash, level + 1) : undefined;
    weight.entries += 1 + (inner?.entries ?? 0);
    weight.bytes += node.kind === "file" ? node.size : (inner?.bytes ?? 0);
    weight.depth = Math.max(weight.depth, 1 + (inner?.depth ?? 0));
    if (weight.entries > MOST_STATE_ENTRIES || weight.bytes > MAX_STATE_BYTES || weight.depth > MAX_DEPTH)
      throw tooLarge();
  }
  weights.set(hash, weight);
  return weight;
}
