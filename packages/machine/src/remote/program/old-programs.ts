import { readdir, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";

const DAY_MS = 24 * 60 * 60_000;
const KEPT_MS = 14 * DAY_MS;

async function removeUnused(own: string): Promise<void> {
  await utimes(own, new Date(), new Date());
  for (const name of await readdir(dirname(own))) {
    const folder = join(dirname(own), name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEPT_MS) await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Removes the programs of other releases. Each server marks its own daily, so those in use are spared. Never rejects.
 */
export function removeOldPrograms(own: string): Promise<void> {
  const remove = (): Promise<void> => removeUnused(own).catch(() => undefined);
  setInterval(remove, DAY_MS).unref();
  return remove();
}
