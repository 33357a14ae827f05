import { rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { attempt } from "../system/errors.ts";
import { folderOf, isDraft, nameOf } from "../system/paths.ts";
import { type FileNode, type Node, type ObjectStore, type Tree, treeText } from "./objects.ts";
import { type Scan, type ScanEntry, WalkCache } from "./scan/walk.ts";

/** A file that changed this close to being read may change again without its times showing it. */
function uncertainMs({ ctimeMs }: ScanEntry): number {
  const hasCoarseClock = ctimeMs % 1000 === 0;
  return hasCoarseClock ? 2000 : 20;
}

/** What is remembered of a workspace from one snapshot to the next, so that only what changed is read and stored. */
export class SnapshotCache extends WalkCache {
  files = new Map<string, { entry: ScanEntry; node: FileNode }>();
  trees = new Map<string, { tree: Tree; hash: string }>();
}

/** Leaves the drafts of writes out of a scan. A draft older than this process was left by a crash, and is removed. */
export function withoutDrafts(root: string, scan: Scan): Scan {
  const drafts = scan.entries.filter(({ kind, path }) => kind === "file" && isDraft(path));
  if (!drafts.length) return scan;
  const startedAt = Date.now() - process.uptime() * 1000;
  for (const { path, ctimeMs } of drafts) if (ctimeMs < startedAt) attempt(() => rmSync(join(root, path)));
  return { ...scan, entries: scan.entries.filter((entry) => !drafts.includes(entry)) };
}

function refuseIfCrowded({ entries, isComplete }: Scan): void {
  if (isComplete) return;
  const counts = new Map<string, number>();
  for (const { path } of entries) {
    const top = path.replace(/\/.*/s, "/");
    counts.set(top, (counts.get(top) ?? 0) + 1);
  }
  const largest = [...counts].sort(([, a], [, b]) => b - a).slice(0, 3);
  throw new Error(
    `The folder holds more than 100,000 files, so it gets no checkpoints. Name what it can do without in a .gitignore. The largest parts are ${largest.map(([name]) => name).join(", ")}`,
  );
}

function isUnchanged(a: ScanEntry, b: ScanEntry): boolean {
  const hasSameTimes = a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs;
  return hasSameTimes && a.size === b.size && a.inode === b.inode && a.mode === b.mode && a.ignored === b.ignored;
}

/** Quick, since an unchanged file keeps the same node object. */
function isSameTree(a: Tree, b: Tree): boolean {
  if (a.size !== b.size) return false;
  for (const [name, node] of a) if (node !== b.get(name) && !isDeepStrictEqual(node, b.get(name))) return false;
  return true;
}

/** Undefined if the file has gone since the scan. A failure of the store itself is thrown. */
function storeFile(
  store: ObjectStore,
  root: string,
  { path, mode, ignored }: ScanEntry,
): FileNode | "unreadable" | undefined {
  const absolute = join(root, path);
  try {
    return { kind: "file", mode, ...store.putFile(absolute), ignored };
  } catch (error) {
    const { code, path: faulty } = error as NodeJS.ErrnoException;
    if (faulty !== absolute) throw error;
    return code === "ENOENT" ? undefined : "unreadable";
  }
}

/** Stores what a scan found, and gives the state's hash. It only reads the workspace. What it cannot read joins `skipped`. */
export function storeSnapshot(
  store: ObjectStore,
  root: string,
  scan: Scan,
  scannedAt: number,
  cache: SnapshotCache,
): string {
  refuseIfCrowded(scan);
  if (scan.skipped.some(({ path }) => path === ".")) throw new Error("The folder cannot be read");
  const lastState = cache.trees.get("")?.hash;
  // If the store was emptied by hand, the cache's record of what is stored is wrong.
  const known = lastState && store.has(lastState) ? cache : { files: new Map(), trees: new Map() };
  const next: Pick<SnapshotCache, "files" | "trees"> = { files: new Map(), trees: new Map() };
  const folders = new Map<string, Map<string, Node>>([["", new Map()]]);
  const place = (path: string, node: Node): void => void folders.get(folderOf(path))?.set(nameOf(path), node);

  for (const entry of scan.entries) {
    const { path, kind, ignored, target = "" } = entry;
    if (kind === "folder") folders.set(path, new Map());
    else if (kind === "link") place(path, { kind, target, ignored });
    else {
      const last = known.files.get(path);
      const node = last && isUnchanged(last.entry, entry) ? last.node : storeFile(store, root, entry);
      if (node === "unreadable") scan.skipped.push({ path, cause: node, ignored });
      else if (node) {
        place(path, node);
        if (entry.ctimeMs < scannedAt - uncertainMs(entry)) next.files.set(path, { entry, node });
      }
    }
  }
  for (const { path, cause, ignored } of scan.skipped) place(path, { kind: "left_out", cause, ignored });

  const storeTree = (path: string, tree: Map<string, Node>): string => {
    const last = known.trees.get(path);
    const hash = last && isSameTree(last.tree, tree) ? last.hash : store.putText(treeText(tree));
    next.trees.set(path, { tree, hash });
    return hash;
  };
  for (const { path, kind, mode, ignored } of scan.entries.toReversed()) {
    const tree = kind === "folder" && folders.get(path);
    if (tree) place(path, { kind: "folder", mode, hash: storeTree(path, tree), ignored });
  }
  const state = storeTree("", folders.get("") ?? new Map());
  Object.assign(cache, next);
  return state;
}
