import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { DiskUse } from "@coppice/protocol";
import type { ObjectStore, Tree } from "./objects.ts";

function* storedFiles({ root }: ObjectStore): Generator<{ hash: string; path: string; size: number }> {
  for (const folder of existsSync(root) ? readdirSync(root, { withFileTypes: true }) : []) {
    for (const name of folder.isDirectory() ? readdirSync(join(root, folder.name)) : []) {
      const path = join(root, folder.name, name);
      yield { hash: folder.name + name, path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 };
    }
  }
}

export function diskUse(store: ObjectStore): DiskUse {
  const use = { bytes: 0, objects: 0 };
  for (const { size } of storedFiles(store)) {
    use.bytes += size;
    use.objects++;
  }
  return use;
}

/** Empty for an object that is a file's content, or has gone. Any other failure stops the collection. */
function treeOrNothing(store: ObjectStore, hash: string): Tree {
  try {
    return store.readTree(hash);
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
    return new Map();
  }
}

/** Deletes every object that none of `roots` leads to, and says how much that was. Nothing else may use the store. */
export function collectGarbage(store: ObjectStore, roots: string[]): DiskUse {
  const trees = new Set(roots);
  const files = new Set<string>();
  for (const hash of trees) {
    for (const node of treeOrNothing(store, hash).values()) {
      if (node.kind === "folder") trees.add(node.hash);
      if (node.kind === "file") files.add(node.hash);
    }
  }
  const freed = { bytes: 0, objects: 0 };
  for (const { hash, path, size } of storedFiles(store)) {
    if (trees.has(hash) || files.has(hash)) continue;
    rmSync(path, { force: true });
    freed.bytes += size;
    freed.objects++;
  }
  return freed;
}
