import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { systemCodeOf } from "@coppice/protocol";
import { escapeName, mayBeWithin } from "../../system/paths.ts";
import { isCacheFolder } from "./cache-folders.ts";
import { type Scope, Scopes } from "./scope.ts";

const MAX_ENTRIES = 100_000;
/** Ignored entries have a separate limit of the same size. A single ignored folder may use only this much of it. */
const MAX_ENTRIES_OF_IGNORED_FOLDER = 25_000;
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
  /** A link's target, as it is written. */
  target?: string;
  ignored?: true;
}

/** A folder stands for all that is in it. */
export interface Skipped {
  path: string;
  /** `ignored`: dependencies or a cache. `name`: a name or link target that is not UTF-8. `special`: a pipe or the like. */
  cause: "ignored" | "too_large" | "name" | "special" | "unreadable";
  ignored?: true;
  /** With a name that is not UTF-8, the path in the form that `bytesOfPath` takes. */
  exactPath?: string;
}

export interface Scan {
  /** A folder comes before what it holds. */
  entries: ScanEntry[];
  skipped: Skipped[];
  /** Each `.git` below the top. */
  repositories: string[];
  /** False if the walk stopped at `maxEntries`. The scan then has the entries nearest the root. */
  isComplete: boolean;
}

export interface WalkOptions {
  root: string;
  /** Absolute paths. Like every `.git`, they are neither entered nor listed. */
  hidden: string[];
  /** The user's folder that this is, or is a copy of. Its repository and the user's global ignore file count. */
  ownFolder?: string;
  /** In a copy, the places where its sandbox shows the original's files. */
  sharedPaths?: string[];
  maxEntries?: number;
}

/** What is remembered of a workspace from one walk to the next. */
export class WalkCache {
  readonly scopes = new Scopes();
  /** Ignored folders that had too many entries, with their timestamp. They are counted again only when it changes. */
  readonly crowded = new Map<string, number>();
}

/** A folder that is yet to be read. */
interface Visit {
  entry?: ScanEntry;
  outer: Scope;
  /** The folder is, or lies in, a cache folder of which git tracks a part. */
  isInCache?: boolean;
}

/** Reads names and metadata, and follows no link. It blocks, so it belongs in a worker. */
export function walk(options: WalkOptions & { withIgnored?: boolean }, { scopes, crowded }: WalkCache): Scan {
  const walker = new Walker(options, scopes);
  const scan = walker.walk({ outer: scopes.outermost(options.ownFolder) }, options.maxEntries ?? MAX_ENTRIES);
  if (!options.withIgnored || !scan.isComplete) return { ...scan, entries: scan.entries.filter((it) => !it.ignored) };

  let room = MAX_ENTRIES;
  for (const visit of walker.ignoredFolders) {
    const { path, ctimeMs } = visit.entry;
    const most = Math.min(room, MAX_ENTRIES_OF_IGNORED_FOLDER);
    const inner = crowded.get(path) === ctimeMs ? undefined : walker.walk(visit, most);
    if (inner?.isComplete) {
      room -= inner.entries.length;
      scan.entries.push(...inner.entries);
      scan.skipped.push(...inner.skipped);
      scan.repositories.push(...inner.repositories);
    } else {
      if (most === MAX_ENTRIES_OF_IGNORED_FOLDER) crowded.set(path, ctimeMs);
      scan.skipped.push({ path, cause: "too_large", ignored: true });
    }
  }
  return scan;
}

class Walker {
  /** The outermost ones, which a walk from the root does not enter. */
  readonly ignoredFolders: (Visit & { entry: ScanEntry })[] = [];
  readonly #base: string;
  readonly #sharedPaths: Set<string>;

  constructor(
    private readonly options: WalkOptions,
    private readonly scopes: Scopes,
  ) {
    this.#base = options.root.endsWith("/") ? options.root : `${options.root}/`;
    this.#sharedPaths = new Set(options.sharedPaths);
  }

  walk(start: Visit, maxEntries: number): Scan {
    const scan: Scan = { entries: [], skipped: [], repositories: [], isComplete: true };
    const visits = [start];
    let count = 0;
    for (const visit of visits) {
      const { paths = [], scope = visit.outer, isInCache } = this.#open(visit, scan) ?? {};
      for (const path of paths) {
        if (count++ >= maxEntries) return { ...scan, isComplete: false };
        const entry = readOrSkip(scan, path, () => entryAt(this.#base, path));
        if (!entry) continue;
        const isFolder = typeof entry === "object" && entry.kind === "folder";
        const isIgnored =
          visit.entry?.ignored || (scope.rules.ignores(scope.prefix + path, isFolder) && !scope.isTracked(path));
        if (this.#sharedPaths.has(path) || (isInCache && !scope.isTracked(path)))
          scan.skipped.push({ path, cause: "ignored" });
        else if (typeof entry === "string") scan.skipped.push({ path, cause: entry });
        else {
          if (isIgnored) entry.ignored = true;
          if (!isFolder) scan.entries.push(entry);
          else if (isIgnored && !visit.entry?.ignored) this.ignoredFolders.push({ entry, outer: scope });
          else visits.push({ entry, outer: scope, isInCache });
        }
      }
    }
    return scan;
  }

  /** Lists the folder itself in the scan, and gives what is to be looked at in it. */
  #open(
    { entry, outer, isInCache }: Visit,
    scan: Scan,
  ): { paths: string[]; scope: Scope; isInCache: boolean } | undefined {
    const folder = entry?.path ?? "";
    const prefix = folder && `${folder}/`;
    const listed = readOrSkip(scan, folder, () => list(this.#base + prefix));
    if (!listed) return undefined;
    const { names, notUtf8 } = listed;
    const isCache = !!entry && isCacheFolder(folder, names) && !outer.rules.asksFor(outer.prefix + folder);
    if (isCache && !outer.isTracked(folder)) {
      scan.skipped.push({ path: folder, cause: "ignored" });
      return undefined;
    }
    if (entry) scan.entries.push(entry);
    for (const name of notUtf8)
      scan.skipped.push({ path: prefix + name, cause: "name", exactPath: prefix + escapeName(name) });
    const has = { git: names.includes(".git"), ignoreFile: names.includes(".gitignore") };
    if (has.git && entry) scan.repositories.push(`${prefix}.git`);
    const isHidden = (path: string): boolean => this.options.hidden.some((own) => mayBeWithin(own, this.#base + path));
    return {
      paths: names.filter((name) => !UNLISTED.test(name) && !isHidden(prefix + name)).map((name) => prefix + name),
      scope: entry?.ignored ? outer : this.scopes.enter(outer, this.options.root, folder, has),
      isInCache: isInCache || isCache,
    };
  }
}

function list(folder: string): { names: string[]; notUtf8: Buffer[] } {
  const names = readdirSync(folder);
  if (!names.some((name) => name.includes("\uFFFD"))) return { names, notUtf8: [] };
  const exact = readdirSync(folder, "buffer");
  return { names: exact.filter((name) => isUtf8(name)).map(String), notUtf8: exact.filter((name) => !isUtf8(name)) };
}

function readOrSkip<Result>(scan: Scan, path: string, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") scan.skipped.push({ path: path || ".", cause: "unreadable" });
    return undefined;
  }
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
