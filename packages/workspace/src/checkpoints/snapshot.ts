import { join, posix } from "node:path";
import { IgnoreRules } from "../scan/ignore-rules.ts";
import type { Scan, ScanEntry } from "../scan/walk.ts";
import { type FileNode, type Node, type ObjectStore, treeText } from "./objects.ts";

export const MAX_FILE_BYTES = 100 * 2 ** 20;
const MAX_FOLDER_BYTES = 2 ** 30;

/** A file that changed this close to being read may change again without its times showing it. */
function racyWindowMs({ ctimeMs }: ScanEntry): number {
  const hasCoarseClock = ctimeMs % 1000 === 0;
  return hasCoarseClock ? 2000 : 20;
}

/** What is remembered of a workspace from one snapshot to the next, so that only what changed is read and stored. */
export class SnapshotMemory {
  readonly rules = new IgnoreRules();
  files = new Map<string, { entry: ScanEntry; node: FileNode }>();
  trees = new Map<string, { text: string; hash: string }>();
}

function refuseIfTooLarge({ entries, isComplete }: Scan): void {
  const sizeOf = ({ kind, size }: ScanEntry): number => (kind === "file" && size <= MAX_FILE_BYTES ? size : 0);
  if (isComplete && entries.reduce((sum, entry) => sum + sizeOf(entry), 0) <= MAX_FOLDER_BYTES) return;
  const weights = new Map<string, number>();
  for (const entry of entries) {
    const top = entry.path.replace(/\/.*/s, "/");
    weights.set(top, (weights.get(top) ?? 0) + (isComplete ? sizeOf(entry) : 1));
  }
  const largest = [...weights]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 3)
    .map(([name]) => name);
  const limit = isComplete ? "1 GiB" : `${entries.length.toLocaleString("en")} files`;
  throw new Error(
    `The folder holds more than ${limit}, so it gets no checkpoints. Name what it can do without in a .gitignore. The largest parts are ${largest.join(", ")}`,
  );
}

function isUnchanged(a: ScanEntry, b: ScanEntry): boolean {
  return (
    a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.inode === b.inode && a.mode === b.mode
  );
}

/** Undefined if the file has gone since the scan. A failure of the store itself is thrown. */
function storeFile(store: ObjectStore, root: string, { path, mode }: ScanEntry): Node | undefined {
  const absolute = join(root, path);
  try {
    return { kind: "file", mode, ...store.putFile(absolute) };
  } catch (error) {
    const { code, path: faulty } = error as NodeJS.ErrnoException;
    if (faulty !== absolute) throw error;
    return code === "ENOENT" ? undefined : { kind: "left_out", cause: "unreadable" };
  }
}

/** Stores what a scan found, and gives the state's hash. It only reads the workspace. */
export function storeSnapshot(
  store: ObjectStore,
  root: string,
  scan: Scan,
  scannedAt: number,
  memory: SnapshotMemory,
): string {
  refuseIfTooLarge(scan);
  if (scan.skipped.some(({ path }) => path === ".")) throw new Error("The folder cannot be read");
  const lastState = memory.trees.get(".")?.hash;
  // If the store was emptied by hand, nothing that is remembered as stored still is.
  const known = lastState && store.has(lastState) ? memory : { files: new Map(), trees: new Map() };
  const next: Pick<SnapshotMemory, "files" | "trees"> = { files: new Map(), trees: new Map() };
  const folders = new Map<string, Map<string, Node>>([[".", new Map()]]);
  const place = (path: string, node: Node): void =>
    void folders.get(posix.dirname(path))?.set(posix.basename(path), node);

  for (const entry of scan.entries) {
    const { path, kind, size, target = "" } = entry;
    if (kind === "folder") folders.set(path, new Map());
    else if (kind === "link") place(path, { kind, target });
    else if (size > MAX_FILE_BYTES) place(path, { kind: "left_out", cause: "too_large" });
    else {
      const last = known.files.get(path);
      const node = last && isUnchanged(last.entry, entry) ? last.node : storeFile(store, root, entry);
      if (node) place(path, node);
      if (node?.kind === "file" && entry.ctimeMs < scannedAt - racyWindowMs(entry))
        next.files.set(path, { entry, node });
    }
  }
  for (const path of scan.ignored)
    place(path, { kind: "left_out", cause: "ignored", rules: scan.ignoreFiles.get(path) });
  for (const { path, cause } of scan.skipped) {
    folders.delete(path);
    place(path, { kind: "left_out", cause });
  }

  const storeTree = (path: string, tree: Map<string, Node>): string => {
    const text = treeText(tree);
    const last = known.trees.get(path);
    const hash = last?.text === text ? last.hash : store.putText(text);
    next.trees.set(path, { text, hash });
    return hash;
  };
  for (const { path, kind, mode } of scan.entries.toReversed()) {
    const tree = kind === "folder" && folders.get(path);
    if (tree) place(path, { kind: "folder", mode, hash: storeTree(path, tree) });
  }
  const state = storeTree(".", folders.get(".") ?? new Map());
  Object.assign(memory, next);
  return state;
}
