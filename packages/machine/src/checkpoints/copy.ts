import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { isWithin, mayBeWithin } from "../system/paths.ts";
import type { ObjectStore } from "./objects.ts";
import { changesToMake } from "./restore/apply.ts";

const { COPYFILE_EXCL, COPYFILE_FICLONE } = constants;

/** Writes a state into a new, empty folder. Nothing there can be lost, so it skips a restore's costly safety checks. */
export function fill(store: ObjectStore, root: string, state: string): void {
  const changes = changesToMake(store, undefined, state);
  for (const { path, after } of changes) {
    const to = join(root, path);
    if (after?.kind === "folder") mkdirSync(to);
    else if (after?.kind === "link") symlinkSync(after.target, to);
    else if (after) copyFileSync(store.pathOf(after.hash), to, COPYFILE_EXCL | COPYFILE_FICLONE);
  }
  // Set the modes of inner paths first, since a folder's mode may block access to them.
  for (const { path, after } of changes.toReversed()) {
    if (after && after.kind !== "link") chmodSync(join(root, path), after.mode);
  }
}

const SMALL = { entries: 2000, bytes: 50 * 2 ** 20 };
/** Each mount slows a sandbox's start. Past this many, small packages are copied. */
const MOST_MOUNTS = 400;
/** Tools must be able to write in these, so they are never mounted. A large cache starts empty. */
const CACHE = /^(\.cache|\.vite|\.vitest|\.turbo|\.\w+[-_]cache|__pycache__|coverage)$/;
const BUILD_OUTPUT = /^(dist|build|out|target|\.next|\.nuxt)$/;

interface ShareInput {
  /** The copy. */
  root: string;
  original: string;
  hidden: string[];
  /** What checkpoints leave out of the original: ignored and cache folders, and other files, which a fork may change. */
  ignored: string[];
  tooLarge: string[];
  /** Without a sandbox there are no mounts, so everything is copied. */
  canMount: boolean;
}

/** A folder of the original that the copy's sandbox is to show, read-only. */
type Mount = { path: string; at: string };
type Transfer = (from: string, to: string) => void;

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
 * Gives a copy of a workspace what checkpoints leave out, such as `node_modules`, in a way that cannot change the original.
 * What is small is copied. Of a large folder, each subfolder is mounted read-only, so tools can still make caches in it.
 * Gives the mounts, and the paths that could not be brought.
 */
export function shareLeftOut(input: ShareInput): { mounts: Mount[]; missing: string[] } {
  const { root, original, hidden, ignored, tooLarge, canMount } = input;
  const mounts: Mount[] = [];
  const missing: string[] = [];

  const isWanted = (source: string): boolean => {
    const stats = lstatSync(source);
    return (
      (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) &&
      !hidden.some((own) => mayBeWithin(own, source))
    );
  };
  const wantedIn = (folder: string): string[] => readdirSync(folder).filter((name) => isWanted(join(folder, name)));

  const copy: Transfer = (from, to) => {
    const stats = lstatSync(from);
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(from);
      const leadsBack = isAbsolute(target) && isWithin(original, target);
      symlinkSync(leadsBack ? join(root, relative(original, target)) : target, to);
    } else if (stats.isDirectory()) {
      mkdirSync(to);
      for (const name of wantedIn(from)) copy(join(from, name), join(to, name));
    } else {
      copyFileSync(from, to, constants.COPYFILE_FICLONE);
      utimesSync(to, stats.atime, stats.mtime);
    }
  };
  const mount: Transfer = (path, at) => {
    if (lstatSync(path).isDirectory()) mkdirSync(at);
    mounts.push({ path, at });
  };
  const startEmpty: Transfer = (_, to) => mkdirSync(to);

  const transferForChild = (from: string): Transfer => {
    const name = basename(from);
    const isPackage = lstatSync(from).isDirectory() && !name.startsWith(".") && !CACHE.test(name);
    if ((!isPackage || mounts.length >= MOST_MOUNTS) && isSmall(from)) return copy;
    return CACHE.test(name) ? startEmpty : mount;
  };
  const mountChildren: Transfer = (from, to) => {
    mkdirSync(to);
    for (const name of wantedIn(from)) transferForChild(join(from, name))(join(from, name), join(to, name));
  };

  const transferFor = (from: string): Transfer => {
    const name = basename(from);
    // A folder that holds the home holds the copies too, which change while it is measured.
    const holdsHome = hidden.some((own) => isWithin(from, own));
    if (!canMount || holdsHome || BUILD_OUTPUT.test(name) || isSmall(from)) return copy;
    if (!lstatSync(from).isDirectory()) return mount;
    if (CACHE.test(name)) return startEmpty;
    return name === "node_modules" || mounts.length + readdirSync(from).length <= MOST_MOUNTS ? mountChildren : mount;
  };

  for (const path of [...ignored, ...tooLarge]) {
    const to = join(root, path);
    const folder = dirname(to);
    // The copy may be of an earlier state, which lacks the folder, has a link in its place, or has the file itself.
    if (!existsSync(folder) || realpathSync(folder) !== folder || lstatSync(to, { throwIfNoEntry: false })) continue;
    try {
      const from = join(original, path);
      if (lstatSync(from, { throwIfNoEntry: false }) && isWanted(from))
        (tooLarge.includes(path) ? copy : transferFor(from))(from, to);
    } catch {
      missing.push(path);
    }
  }
  return { mounts, missing };
}
