import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { mayBeWithin } from "../paths.ts";
import type { IgnoreRules } from "./ignore-rules.ts";

const MAX_SCAN_ENTRIES = 100_000;
const MAX_IGNORE_FILE_BYTES = 2 ** 20;
/** Git's own, and a file that a restore has yet to move into place. */
const UNLISTED = /^\.(git|coppice-restore-[0-9a-f-]{36})$/i;

export interface ScanEntry {
  /** From the root, with forward slashes. */
  path: string;
  kind: "file" | "folder" | "link";
  /** The permission bits. */
  mode: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  inode: number;
  /** Of a link, as it is written. */
  target?: string;
}

export interface Scan {
  /** Shallow ones first, so a folder comes before what it holds. */
  entries: ScanEntry[];
  /** An ignored folder stands for all that is in it. */
  ignored: string[];
  /** The text of each ignore file that was obeyed, by path. */
  ignoreFiles: Map<string, string>;
  /** A name or link target that is not UTF-8, a pipe, socket or device, or what may not be read. */
  skipped: { path: string; cause: "name" | "special" | "unreadable" }[];
  /** False if the walk stopped at `maxEntries`. */
  isComplete: boolean;
}

export interface WalkOptions {
  root: string;
  /** Absolute paths. Like every `.git`, they are neither entered nor listed. */
  hidden: string[];
  maxEntries?: number;
}

/** Reads names and metadata, and follows no link. It blocks, so it belongs in a worker. */
export function walk({ root, hidden, maxEntries = MAX_SCAN_ENTRIES }: WalkOptions, rootRules: IgnoreRules): Scan {
  const scan: Scan = { entries: [], ignored: [], ignoreFiles: new Map(), skipped: [], isComplete: true };
  const base = root.endsWith("/") ? root : `${root}/`;

  const attempt = <Result>(path: string, read: () => Result): Result | undefined => {
    try {
      return read();
    } catch (error) {
      const hasGone = (error as NodeJS.ErrnoException).code === "ENOENT";
      if (!hasGone) scan.skipped.push({ path: path || ".", cause: "unreadable" });
      return undefined;
    }
  };

  const folders = [{ folder: "", outerRules: rootRules }];
  for (const { folder, outerRules } of folders) {
    const listing = attempt(folder, () => list(base, folder, outerRules));
    if (!listing) continue;
    const { prefix, names, misnamed, rules, ignoreText } = listing;
    if (ignoreText !== undefined) scan.ignoreFiles.set(`${prefix}.gitignore`, ignoreText);
    for (const name of misnamed) scan.skipped.push({ path: prefix + name, cause: "name" });
    for (const name of names) {
      const path = prefix + name;
      if (UNLISTED.test(name) || hidden.some((own) => mayBeWithin(own, base + path))) continue;
      if (scan.entries.length >= maxEntries) return { ...scan, isComplete: false };
      const entry = attempt(path, () => entryAt(base, path));
      if (!entry) continue;
      const isFolder = typeof entry === "object" && entry.kind === "folder";
      if (rules.ignores(path, isFolder)) scan.ignored.push(path);
      else if (typeof entry === "string") scan.skipped.push({ path, cause: entry });
      else {
        scan.entries.push(entry);
        if (isFolder) folders.push({ folder: path, outerRules: rules });
      }
    }
  }
  return scan;
}

interface Listing {
  prefix: string;
  names: string[];
  misnamed: string[];
  rules: IgnoreRules;
  ignoreText?: string;
}

function list(base: string, folder: string, outerRules: IgnoreRules): Listing {
  const prefix = folder && `${folder}/`;
  const listing: Listing = { prefix, names: [], misnamed: [], rules: outerRules };
  for (const name of readdirSync(base + prefix, "buffer")) {
    (isUtf8(name) ? listing.names : listing.misnamed).push(name.toString());
  }
  if (!listing.names.includes(".gitignore")) return listing;
  const path = `${base}${prefix}.gitignore`;
  const stats = lstatSync(path, { throwIfNoEntry: false });
  // As in git, a link does not count: it could lead anywhere.
  if (!stats?.isFile() || stats.size > MAX_IGNORE_FILE_BYTES) return listing;
  const ignoreText = new TextDecoder().decode(readFileSync(path));
  return { ...listing, ignoreText, rules: outerRules.with(folder, ignoreText) };
}

function entryAt(base: string, path: string): ScanEntry | "name" | "special" {
  const stats = lstatSync(base + path);
  const { size, mtimeMs, ctimeMs, ino: inode } = stats;
  const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "link";
  const entry: ScanEntry = { path, kind, mode: stats.mode & 0o7777, size, mtimeMs, ctimeMs, inode };
  if (kind !== "link") return entry;
  if (!stats.isSymbolicLink()) return "special";
  const target = readlinkSync(base + path, "buffer");
  return isUtf8(target) ? { ...entry, target: target.toString() } : "name";
}
