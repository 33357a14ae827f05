import { realpath, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { bytesOfPath, isWithin } from "../../../system/paths.ts";
import type { Mount } from "../isolation.ts";
import { reserve } from "../view/places.ts";

/** One mount or link in the sandbox's file system, as arguments for bwrap. */
export interface Layer {
  at: string;
  args: string[];
  /** It is made read-only once everything in it has been mounted. */
  isSealed?: boolean;
}

function bind({ path, at = path, writable }: Mount): Layer {
  return { at, args: [writable ? "--bind" : "--ro-bind", path, at] };
}

/** Mounts each folder on the way to `path` on itself, so that none can be renamed and another put in its place. */
function pins(folder: string, at: string, path: string): Layer[] {
  const names = relative(folder, path).split("/").slice(0, -1);
  const ways = names.map((_, index) => join(...names.slice(0, index + 1)));
  return ways.map((way) => bind({ path: join(folder, way), at: join(at, way), writable: true }));
}

/** A mount would follow a link, perhaps to what commands must not see. */
async function isRealPath(path: string): Promise<boolean> {
  const bytes = bytesOfPath(path);
  return (await realpath(bytes, "buffer").catch(() => undefined))?.equals(bytes) ?? false;
}

interface View {
  /** Mounted first. */
  below: Layer[];
  mounts: Mount[];
  /** Real paths to hide wherever a mount would show them. */
  hidden: string[];
  /** Folders that other arguments show. */
  alreadyShown: string[];
  /** Places in a writable folder that are made read-only, and kept where they are. */
  guarded: { folder: string; paths: string[] };
}

export async function mountArguments({ below, mounts, hidden, alreadyShown, guarded }: View): Promise<string[]> {
  const [pinned, covers]: [Layer[], Layer[]] = [[], []];
  for (const path of guarded.paths) {
    if (!(await isRealPath(path))) continue;
    pinned.push(...pins(guarded.folder, guarded.folder, path));
    covers.push(bind({ path }));
  }
  for (const { path, at = path, writable } of [...alreadyShown.map((path): Mount => ({ path })), ...mounts]) {
    const folder = await realpath(path).catch(() => path);
    for (const secret of hidden.filter((each) => isWithin(folder, each))) {
      if (writable) await stat(secret).catch(() => reserve(secret));
      const stats = await stat(secret).catch(() => undefined);
      if (!stats) continue;
      const place = join(at, relative(folder, secret));
      if (writable) pinned.push(...pins(folder, at, secret));
      covers.push(
        stats.isDirectory()
          ? { at: place, args: ["--tmpfs", place], isSealed: true }
          : bind({ path: "/dev/null", at: place }),
      );
    }
  }
  // A folder is mounted before what lies in it. Of two layers at one place, the later counts.
  const openPins = pinned.filter(({ at }) => !guarded.paths.some((path) => isWithin(path, at)));
  const byPlace = new Map([...below, ...openPins, ...mounts.map(bind), ...covers].map((layer) => [layer.at, layer]));
  const layers = [...byPlace.values()].sort((a, b) => a.at.length - b.at.length);
  const seals = layers.flatMap(({ at, isSealed }) => (isSealed ? ["--remount-ro", at] : []));
  return [...layers.flatMap(({ args }) => args), ...seals];
}
