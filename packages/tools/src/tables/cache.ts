import { createHash } from "node:crypto";
import {
  chmod,
  copyFile,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  rename,
  rm,
  stat,
  utimes,
  writeFile,
} from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";

const LIMITS = { bytes: 2 ** 30, entries: 1000 };
const SOURCE_FILE = "source.json";
const Source = z.object({ path: z.string(), version: z.string() });
/** Longer than any job, so an entry this old that has no source was left by one that was killed. */
const ABANDONED_MS = 10 * 60_000;
/** A file's times move in steps, so one that has just changed could change again unseen. */
const SETTLED_MS = 50;

/** Includes the time of the inode's last change, which no program can set back. */
async function versionOf(path: string): Promise<string> {
  const { dev, ino, size, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
  return [dev, ino, size, mtimeNs, ctimeNs].join();
}

async function keep(cache: string, made: string, entry: string, source: z.infer<typeof Source>): Promise<void> {
  await mkdir(cache, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(join(cache, "draft-"));
  try {
    for (const name of await readdir(made)) {
      await copyFile(join(made, name), join(draft, name));
      await chmod(join(draft, name), 0o600);
    }
    await writeFile(join(draft, SOURCE_FILE), JSON.stringify(source), { mode: 0o600 });
    await rm(entry, { recursive: true, force: true });
    await rename(draft, entry);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

interface Derived<Result> {
  path: string;
  /** Whatever else the result depends on. */
  variant: unknown;
  /** Writes files into an empty folder. */
  make(folder: string): Promise<void>;
  /** Throws if the folder's files are missing or damaged. */
  load(folder: string): Promise<Result>;
}

/** What was made from this version of a file, by this build. It is made now if the cache lacks it. */
export async function cached<Result>(
  { cache, scratch }: { cache: string; scratch: string },
  { path, variant, make, load }: Derived<Result>,
): Promise<Result> {
  const [version, build] = await Promise.all([versionOf(path), versionOf(fileURLToPath(import.meta.url))]);
  const entry = join(
    cache,
    createHash("sha256")
      .update(JSON.stringify([path, version, variant, build]))
      .digest("hex"),
  );
  const now = new Date();
  try {
    await utimes(entry, now, now);
    return await load(entry);
  } catch {
    const isSettled = Math.abs(now.getTime() - (await stat(path)).ctimeMs) > SETTLED_MS;
    const made = await mkdtemp(join(scratch, "table-"));
    await make(made);
    // A failure to cache the result, from a full disk or another job that was first, must not fail this query.
    if (isSettled) await keep(cache, made, entry, { path, version }).catch(() => undefined);
    return load(made);
  }
}

async function entryAt(folder: string): Promise<{ folder: string; usedAt: number; bytes: number; isStale: boolean }> {
  const { mtimeMs: usedAt } = await stat(folder);
  const sizes = await Promise.all((await readdir(folder)).map(async (name) => (await stat(join(folder, name))).size));
  const isStale = await readFile(join(folder, SOURCE_FILE), "utf8")
    .then((text) => Source.parse(JSON.parse(text)))
    .then(
      async ({ path, version }) => version !== (await versionOf(path).catch(() => undefined)),
      () => Date.now() - usedAt > ABANDONED_MS,
    );
  return { folder, usedAt, bytes: sizes.reduce((sum, size) => sum + size, 0), isStale };
}

/** Removes what was made from files that have changed or gone, and then the longest unused until the rest fits. */
export async function pruneTableCache(cache: string, limits = LIMITS): Promise<void> {
  const names = await readdir(cache).catch(() => []);
  // Another job may be removing the same entries.
  const found = await Promise.all(names.map((name) => entryAt(join(cache, name)).catch(() => [])));
  let { bytes: room, entries: places } = limits;
  for (const { folder, bytes, isStale } of found.flat().sort((a, b) => b.usedAt - a.usedAt)) {
    if (isStale || bytes > room || places === 0)
      await rm(folder, { recursive: true, force: true }).catch(() => undefined);
    else [room, places] = [room - bytes, places - 1];
  }
}
