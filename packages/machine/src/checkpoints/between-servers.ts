// The blocking part of sharing states and workspaces between servers.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../system/errors.ts";
import type { ObjectStore } from "./objects.ts";
import { type ApplyInput, applyRestore, type Restored } from "./restore/apply.ts";
import { isRealFolder } from "./restore/cleanup.ts";
import { changesBetween, State } from "./states.ts";
import { objectsIn, type StateQuery } from "./transfer.ts";

/** A file's content, or a tree with the objects that it names. */
export interface LinkedObject {
  hash: string;
  size: number;
  refs?: string[];
}

export interface Wanted {
  /** States whose trees are needed, but not their files. */
  trees?: (string | undefined)[];
  /** States that are needed with their files. */
  whole?: (string | undefined)[];
  files?: string[];
}

/** Each object once. Undefined unless the store has all the trees. */
export function linkedObjectsOf(store: ObjectStore, query: StateQuery): LinkedObject[] | undefined {
  const objects = new Map<string, LinkedObject>();
  return attempt(() => {
    for (const { hash, size = 0, isTree } of objectsIn(store, query)) {
      const named = isTree && [...store.readTree(hash).values()].flatMap((node) => ("hash" in node ? node.hash : []));
      if (named || !objects.has(hash)) objects.set(hash, { hash, size, refs: named ? [...new Set(named)] : undefined });
    }
    return [...objects.values()];
  });
}

/** What the store lacks, as far as its trees show. A damaged copy counts, since it can be fetched again. */
export function lackingFor(store: ObjectStore, { trees = [], whole = [], files = [] }: Wanted): string[] {
  const lacking = new Set(files.filter((hash) => !store.isWhole(hash)));
  const seen = new Set<string>();
  for (const [states, withFiles] of [[whole, true] as const, [trees, false] as const]) {
    const pending = [...states];
    for (const hash of pending) {
      if (!hash || seen.has(hash)) continue;
      seen.add(hash);
      const tree = attempt(() => store.readTree(hash));
      if (!tree) lacking.add(hash);
      for (const node of tree?.values() ?? []) {
        if (node.kind === "folder") pending.push(node.hash);
        else if (withFiles && node.kind === "file" && !store.has(node.hash, node.size)) lacking.add(node.hash);
      }
    }
  }
  return [...lacking];
}

/**
 * Like a restore, but a path that only one of the states left out is removed, since the version on disk is outdated.
 */
export function bringUpToDate(store: ObjectStore, { root, from, to }: ApplyInput): Restored {
  const [present, wanted] = [new State(store, from), new State(store, to)];
  const onUnknown = (path: string): void => {
    if (wanted.nodeAt(path)?.kind === "left_out") wanted.set(path, undefined);
    else if (isRealFolder(dirname(join(root, path)))) {
      rmSync(join(root, path), { recursive: true, force: true });
      present.set(path, undefined);
    }
  };
  changesBetween(store, from, to, { onUnknown });
  return applyRestore(store, { root, from: present.save(), to: wanted.save() });
}
