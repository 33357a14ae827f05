import { lstat } from "node:fs/promises";
import { posix } from "node:path";
import escapeRegExp from "escape-string-regexp";
import type { LocalFolder } from "../../local/local-folder.ts";

const GLOB = /[*?[]/;
const MOST_FOLDERS = 50_000;

/** The stamp changes with the file. */
export type Match = { path: string; size: number; stamp: string };

/** It may match more than the glob does, but never less. */
function patternOf(part: string): RegExp {
  const pieces = part.normalize().split(/(\*+|\?|\[.*\])/s);
  return new RegExp(`^${pieces.map((piece, index) => (index % 2 ? ".*" : escapeRegExp(piece))).join("")}$`, "s");
}

/** Paths that the glob may stand for. */
async function expand(folder: LocalFolder, glob: string): Promise<string[]> {
  let listed = 0;
  const list = async (path: string): Promise<{ path: string; name: string; isFile: boolean }[]> => {
    if (++listed > MOST_FOLDERS) throw new Error(`${glob} covers too many folders. Use a narrower pattern.`);
    const items = await folder.resolve(path, "read").then(
      (entry) => entry.list(),
      () => [],
    );
    return items.map((item) => ({ ...item, path: posix.join(path, item.name) }));
  };
  const isRealFolder = async (path: string): Promise<boolean> =>
    !!(await lstat(posix.join(folder.root, path)).catch(() => undefined))?.isDirectory();
  const parts = glob.replace(/(^|\/)\*\*$/, "$1**/*").split("/");
  let paths = ["."];
  for (const [index, part] of parts.entries()) {
    const [pattern, isLast] = [patternOf(part), index === parts.length - 1];
    const next = part === "**" ? paths : [];
    for (const path of paths) {
      if (!GLOB.test(part)) next.push(posix.join(path, part));
      for (const item of GLOB.test(part) ? await list(path) : []) {
        const isWanted =
          part === "**" ? !item.isFile && (await isRealFolder(item.path)) : pattern.test(item.name.normalize());
        if (isWanted && (isLast || !item.isFile)) next.push(item.path);
      }
    }
    paths = next;
  }
  return paths;
}

/** The files that tools may read under these paths or globs, each under the name by which it was found. */
export async function match(folder: LocalFolder, names: string[]): Promise<Match[]> {
  const matches = new Map<string, Match>();
  for (const name of names.map(posix.normalize).filter((each) => !/^(\/|\.\.(\/|$))/.test(each))) {
    const add = async (path: string): Promise<boolean> => {
      const stats = await folder
        .resolve(path, "read")
        .then(({ absolute }) => lstat(absolute, { bigint: true }))
        .catch(() => undefined);
      if (stats?.isFile())
        matches.set(path, { path, size: Number(stats.size), stamp: `${stats.ino} ${stats.size} ${stats.ctimeNs}` });
      return !!stats;
    };
    if (!(await add(name)) && GLOB.test(name)) for (const path of await expand(folder, name)) await add(path);
  }
  return [...matches.values()];
}
