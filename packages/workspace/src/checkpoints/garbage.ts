import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { DiskUse } from "@coppice/protocol";
import type { ObjectStore } from "./objects.ts";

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

/**
 * What an object leads to: nothing, if it is a file's content or has gone. A damaged one leads to every hash that can
 * still be read in it, since those copies may be the only ones. A failure to read stops the collection.
 */
function referencesOf(store: ObjectStore, hash: string): { hash: string; kind: "file" | "folder" }[] {
  try {
    return [...store.readTree(hash).values()].filter((node) => node.kind === "file" || node.kind === "folder");
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
    if (!store.has(hash) || store.isWhole(hash)) return [];
    const hashes = readFileSync(store.pathOf(hash), "latin1").match(/[0-9a-f]{64}/g) ?? [];
    return hashes.map((hash) => ({ hash, kind: "folder" }));
  }
}

/** Deletes every object that none of `roots` leads to, and says how much that was. Nothing else may use the store. */
export function collectGarbage(store: ObjectStore, roots: string[]): DiskUse {
  const trees = new Set(roots);
  const files = new Set<string>();
  for (const hash of trees) {
    for (const node of referencesOf(store, hash)) (node.kind === "folder" ? trees : files).add(node.hash);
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
