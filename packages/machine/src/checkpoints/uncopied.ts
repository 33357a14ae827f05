import { folderOf, withFolders } from "../system/paths.ts";
import type { Scan, Skipped } from "./scan/walk.ts";

/** Each becomes a mount, and each mount slows a sandbox's start. */
const MOST_PLACES = 500;

/** A place in a workspace that no checkpoint can bring back. */
export interface Uncopied {
  /** From the root, which is "". It may be in the form that `bytesOfPath` takes. */
  path: string;
  /** Completes a sentence that starts with the path, such as "is too large". */
  why: string;
  isGit?: boolean;
}

const WHY: Partial<Record<Skipped["cause"], string>> = {
  too_large: "is too large for a checkpoint",
  name: "has a name that a checkpoint cannot hold",
  unreadable: "cannot be read for a checkpoint",
};

/** If there are too many places, those in the fullest folder are replaced by the folder itself. */
function gathered(places: Uncopied[]): Uncopied[] {
  let rest = places;
  while (rest.length > MOST_PLACES) {
    const counts = new Map<string, number>();
    for (const { path } of rest)
      for (const folder of withFolders(folderOf(path))) counts.set(folder, (counts.get(folder) ?? 0) + 1);
    const excess = rest.length - MOST_PLACES;
    // The innermost folder that is enough, or else the fullest below the root.
    const ranked = [...counts].sort(([a, many], [b, more]) => more - many || b.length - a.length);
    const below = ranked.filter(([folder, count]) => folder && count > 1);
    const [path = ""] = below.findLast(([, count]) => count > excess) ?? below[0] ?? [];
    rest = rest.filter((place) => !withFolders(place.path).includes(path));
    rest.push({ path, why: "holds much that checkpoints cannot keep" });
  }
  return rest;
}

/** With a `problem`, no state was stored. */
export function uncopiedOf({ skipped, repositories }: Scan, problem?: string): Uncopied[] {
  const git = repositories.map((path) => ({ path, why: "is a repository's history", isGit: true }));
  if (problem) return gathered([{ path: "", why: "has no checkpoint" }, ...git]);
  const others = skipped.flatMap(({ path, exactPath = path, cause }) => {
    const why = WHY[cause];
    return why ? { path: exactPath, why } : [];
  });
  return gathered([...others, ...git]);
}

/** The place that this path is, or lies in. */
export function uncopiedAt(places: readonly Uncopied[], path: string): Uncopied | undefined {
  const outer = withFolders(path);
  return places.find((place) => outer.includes(place.path));
}
