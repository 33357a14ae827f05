import { readdirSync, type Stats, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { isCacheFolder } from "../checkpoints/scan/cache-folders.ts";
import type { FileTracker } from "../folder.ts";
import { attempt } from "../system/errors.ts";
import { relativePath } from "../system/paths.ts";
import type { LocalFolder } from "./local-folder.ts";

const MOST_FOLDERS = 20_000;
/** Some file systems keep times in steps of two seconds, so a later change may leave a recent time as it is. */
const CLOCK_STEP_MS = 2000;
/** The longest that a search blocks the event loop at a time. */
const TURN_MS = 2;

interface Listing {
  stamp?: string;
  folders: string[];
  files: string[];
}

/** A stamp that changes with the file. Undefined if the file changed too recently for its time to be reliable. */
function stampOf({ ino, ctimeMs, size }: Stats): string | undefined {
  return Date.now() - ctimeMs > CLOCK_STEP_MS ? `${ino} ${ctimeMs} ${size}` : undefined;
}

/**
 * Called at every tool call, so it reads only what has changed. It runs on the main thread, since a worker would make
 * it wait behind checkpoints. It skips unreadable files, which tools cannot read either.
 */
export class LocalFileTracker implements FileTracker {
  #listings = new Map<string, Listing>();
  readonly #stamps = new Map<string, string | undefined>();

  constructor(
    private readonly folder: LocalFolder,
    private readonly wanted: RegExp,
    private readonly maxBytes: number,
  ) {}

  async *changed(): AsyncGenerator<{ path: string; bytes: Buffer }> {
    const hidden = new Set((await this.folder.hiddenPaths()).map((path) => relativePath(this.folder.root, path)));
    const listings = new Map<string, Listing>();
    const folders = [""];
    let turnEnds = performance.now() + TURN_MS;
    for (const folder of folders) {
      if (performance.now() > turnEnds) {
        await setImmediate();
        turnEnds = performance.now() + TURN_MS;
      }
      const listing = attempt(() => this.#list(folder));
      if (!listing) continue;
      listings.set(folder, listing);
      for (const inner of listing.folders) if (folders.length < MOST_FOLDERS && !hidden.has(inner)) folders.push(inner);
      for (const path of listing.files) {
        const bytes = await this.#readIfChanged(path).catch(() => undefined);
        if (bytes) yield { path, bytes };
      }
    }
    this.#listings = listings;
  }

  async #readIfChanged(path: string): Promise<Buffer | undefined> {
    const stamp = stampOf(statSync(`${this.folder.root}/${path}`));
    if (stamp && stamp === this.#stamps.get(path)) return undefined;
    const bytes = await (await this.folder.resolveExactly(path, "read")).read(this.maxBytes);
    this.#stamps.set(path, stamp);
    return bytes;
  }

  #list(folder: string): Listing {
    const absolute = `${this.folder.root}/${folder}`;
    const stamp = stampOf(statSync(absolute));
    const known = this.#listings.get(folder);
    if (stamp && known?.stamp === stamp) return known;
    const entries = readdirSync(absolute, { withFileTypes: true });
    const listing: Listing = { stamp, folders: [], files: [] };
    const names = entries.map(({ name }) => name);
    if (folder && isCacheFolder(absolute, names)) return listing;
    for (const entry of entries) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory()) {
        if (entry.name !== ".git") listing.folders.push(path);
      } else if (this.wanted.test(path)) listing.files.push(path);
    }
    return listing;
  }
}
