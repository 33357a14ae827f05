import { constants, cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { mayBeWithin } from "../paths.ts";
import type { Mount } from "../sandbox/enclosure.ts";

const SMALL = { entries: 2000, bytes: 50 * 2 ** 20 };
const MOST_MOUNTS = 1200;

export interface FurnishOrder {
  /** The copy. */
  root: string;
  original: string;
  hidden: string[];
  /** What checkpoints leave out of the original. */
  paths: string[];
  /** Without a sandbox there are no mounts, so everything is copied. */
  canMount: boolean;
}

function isSmall(path: string): boolean {
  let bytes = 0;
  const pending = [path];
  for (const next of pending) {
    const stats = lstatSync(next);
    bytes += stats.size;
    if (stats.isDirectory()) for (const name of readdirSync(next)) pending.push(join(next, name));
    if (pending.length > SMALL.entries || bytes > SMALL.bytes) return false;
  }
  return true;
}

/**
 * Gives a copy of a workspace its ignored files, such as `node_modules`, in a way that cannot change the original.
 * What is small is copied. Of a large folder, each subfolder is mounted read-only, so tools can still make caches in it.
 * Gives the mounts, and the paths that could not be brought.
 */
export function furnish({ root, original, hidden, paths, canMount }: FurnishOrder): {
  mounts: Mount[];
  missing: string[];
} {
  const mounts: Mount[] = [];
  const missing: string[] = [];

  const isWanted = (source: string): boolean => {
    const stats = lstatSync(source);
    return (
      (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) &&
      !hidden.some((own) => mayBeWithin(own, source))
    );
  };
  const copy = (from: string, to: string): void =>
    cpSync(from, to, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter: isWanted,
    });
  const mount = (path: string, at: string): void => {
    if (lstatSync(path).isDirectory()) mkdirSync(at);
    mounts.push({ path, at });
  };

  const mountChildren = (from: string, to: string): void => {
    mkdirSync(to);
    for (const child of readdirSync(from, { withFileTypes: true })) {
      const [source, target] = [join(from, child.name), join(to, child.name)];
      if (!isWanted(source)) continue;
      const isCopied = child.isDirectory() ? child.name.startsWith(".") && isSmall(source) : isSmall(source);
      (isCopied ? copy : mount)(source, target);
    }
  };

  const wayFor = (from: string): typeof copy => {
    if (!canMount || isSmall(from)) return copy;
    return lstatSync(from).isDirectory() && mounts.length + readdirSync(from).length <= MOST_MOUNTS
      ? mountChildren
      : mount;
  };

  for (const path of paths) {
    const to = join(root, path);
    const folder = dirname(to);
    // The copy may be of an earlier state, which lacks the folder, has a link in its place, or has the file itself.
    if (!existsSync(folder) || realpathSync(folder) !== folder || lstatSync(to, { throwIfNoEntry: false })) continue;
    try {
      const from = join(original, path);
      wayFor(from)(from, to);
    } catch {
      missing.push(path);
    }
  }
  return { mounts, missing };
}
