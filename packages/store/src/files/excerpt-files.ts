import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Excerpt, type ExcerptSize, excerptOf, type SessionState } from "@coppice/session";
import { LRUCache } from "lru-cache";
import type { StoredSession } from "../store.ts";
import type { Layout } from "./layout.ts";

const MOST_LOADED = 4;
const SEAL_BYTES = 32;
/**
 * The requests for a first screen come in quick succession, so reading the whole log pauses for them, within limits.
 */
const PAUSE_MS = 100;
const MOST_PAUSES = 10;

/** Changes whenever the file does, also by hand. Undefined if it cannot be looked at. */
function stampOf(path: string): string | undefined {
  try {
    const { size, ino, ctimeMs, mtimeMs } = statSync(path);
    return `${size} ${ino} ${ctimeMs} ${mtimeMs}`;
  } catch {
    return undefined;
  }
}

/**
 * A hash that ties an excerpt to one version of its log, and to this build, since another build may read the log
 * differently.
 */
function sealOf(stamp: string, bytes: Buffer): Buffer {
  const build = `${import.meta.url} ${statSync(new URL(import.meta.url)).mtimeMs}`;
  return createHash("sha256").update(`${build} ${stamp}\n`).update(bytes).digest();
}

/** Tracks a log from when it was read, for as long as only this process writes to it. */
interface Followed {
  stamp?: string;
  /** The states that were read from it meanwhile. */
  states: WeakSet<SessionState>;
  /** The stamp that its excerpt is known to be for. */
  saved?: string;
}

interface Loaded {
  stamp: string;
  excerpt: Promise<Excerpt | undefined>;
  askedAt: number;
}

/** A cache of each long session's first screen. An excerpt counts only for the very log that it was made from. */
export class ExcerptFiles {
  readonly #followed = new Map<string, Followed>();
  readonly #loaded = new LRUCache<string, Loaded>({ max: MOST_LOADED });

  constructor(
    private readonly layout: Layout,
    private readonly size?: ExcerptSize,
  ) {}

  async read(id: string): Promise<Excerpt | undefined> {
    const stamp = this.#stampOf(id);
    if (!stamp) return undefined;
    const known = this.#loaded.get(id);
    const excerpt = known?.stamp === stamp ? known.excerpt : this.#load(id, stamp).catch(() => undefined);
    this.#loaded.set(id, { stamp, excerpt, askedAt: performance.now() });
    return excerpt;
  }

  /** Never rejects: a cache that cannot be saved costs time at the next start, and nothing else. */
  async save({ state, version }: StoredSession): Promise<void> {
    const { id } = state;
    const log = this.#followed.get(id);
    const { stamp, saved } = log ?? {};
    if (!log?.states.has(state) || !stamp?.startsWith(`${version} `) || stamp === saved) return;
    const excerpt = excerptOf(state, this.size);
    if (!excerpt || stamp !== this.#stampOf(id)) return;
    try {
      const bytes = (await import("node:v8")).serialize(excerpt);
      await mkdir(this.layout.folder(id), { recursive: true, mode: 0o700 });
      await writeFile(this.layout.excerpt(id), [sealOf(stamp, bytes), bytes], { mode: 0o600 });
      log.saved = stamp;
    } catch {
      await rm(this.layout.excerpt(id), { force: true }).catch(() => undefined);
    }
    this.#loaded.delete(id);
  }

  /** Every reading of a log goes through this, and every append through `appending`. */
  async reading(id: string, read: (giveWay: () => Promise<void>) => Promise<StoredSession>): Promise<StoredSession> {
    const stamp = this.#stampOf(id);
    let pauses = 0;
    const stored = await read(async () => {
      for (; pauses < MOST_PAUSES && (await this.#isInDemand(id)); pauses++) await sleep(PAUSE_MS);
    });
    const [known, loaded] = [this.#followed.get(id), this.#loaded.get(id)];
    const log: Followed = known && known.stamp === stamp ? known : { stamp, states: new WeakSet() };
    log.states.add(stored.state);
    if (loaded && (await loaded.excerpt)) log.saved = loaded.stamp;
    this.#followed.set(id, log);
    return stored;
  }

  async appending(id: string, append: () => Promise<number | undefined>): Promise<number | undefined> {
    const log = this.#followed.get(id);
    const isUntouched = log && log.stamp === this.#stampOf(id);
    const size = await append();
    if (log) log.stamp = isUntouched ? this.#stampOf(id) : undefined;
    return size;
  }

  forget(id: string): void {
    this.#followed.delete(id);
    this.#loaded.delete(id);
  }

  async #isInDemand(id: string): Promise<boolean> {
    const loaded = this.#loaded.get(id);
    return !!loaded && performance.now() - loaded.askedAt < PAUSE_MS && (await loaded.excerpt) !== undefined;
  }

  #stampOf(id: string): string | undefined {
    return stampOf(this.layout.log(id));
  }

  async #load(id: string, stamp: string): Promise<Excerpt | undefined> {
    const file = await readFile(this.layout.excerpt(id));
    const bytes = file.subarray(SEAL_BYTES);
    if (!sealOf(stamp, bytes).equals(file.subarray(0, SEAL_BYTES))) return undefined;
    return (await import("node:v8")).deserialize(bytes);
  }
}
