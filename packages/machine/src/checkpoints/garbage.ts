import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { DiskUse } from "@coppice/protocol";
import type { ObjectStore } from "./objects.ts";

function* storedFiles({ root }: ObjectStore): Generator<{ hash: string; path: string }> {
  for (const folder of existsSync(root) ? readdirSync(root, { withFileTypes: true }) : []) {
    for (const name of folder.isDirectory() ? readdirSync(join(root, folder.name)) : []) {
      yield { hash: folder.name + name, path: join(root, folder.name, name) };
    }
  }
}

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

export function diskUse(store: ObjectStore): DiskUse {
  const use = { bytes: 0, objects: 0 };
  for (const { path } of storedFiles(store)) {
    use.bytes += sizeOf(path) ?? 0;
    use.objects++;
  }
  return use;
}

/**
 * The objects that an object refers to: none for a file's content or a missing object. For a damaged one, every hash
 * still readable in it, since those may be the only copies. A read error stops the collection.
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

/** Finds the objects that no root leads to while others use the store, and then deletes them a few at a time. */
export class Collection {
  readonly #live = new Set<string>();
  readonly #readTrees = new Set<string>();
  readonly #garbage: { hash: string; path: string }[];

  constructor(
    private readonly store: ObjectStore,
    roots: string[],
  ) {
    this.keep(roots);
    // A tree that was missing or damaged may be stored anew, and then leads further.
    this.#readTrees.clear();
    this.#garbage = [...storedFiles(store)].filter(({ hash }) => !this.#live.has(hash));
  }

  get isDone(): boolean {
    return this.#garbage.length === 0;
  }

  isLive(hash: string): boolean {
    return this.#live.has(hash);
  }

  /**
   * Keeps everything reachable from these roots. A state stored since the collection began may reuse former garbage.
   */
  keep(roots: string[]): void {
    const trees = new Set(roots);
    for (const hash of trees) {
      if (this.#readTrees.has(hash)) continue;
      // A missing tree is not marked as read, since it may yet be fetched.
      if (this.store.has(hash)) this.#readTrees.add(hash);
      this.#live.add(hash);
      for (const node of referencesOf(this.store, hash)) (node.kind === "folder" ? trees : this.#live).add(node.hash);
    }
  }

  /** Deletes for about this long, and says how much that was. Nothing else may use the store meanwhile. */
  sweep(ms: number): DiskUse {
    const freed = { bytes: 0, objects: 0 };
    const end = performance.now() + ms;
    for (let next = this.#garbage.pop(); next; next = performance.now() < end ? this.#garbage.pop() : undefined) {
      const size = this.#live.has(next.hash) ? undefined : sizeOf(next.path);
      if (size === undefined) continue;
      rmSync(next.path, { force: true });
      freed.bytes += size;
      freed.objects++;
    }
    return freed;
  }
}
