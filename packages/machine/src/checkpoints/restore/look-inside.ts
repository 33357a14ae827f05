import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ServerFolder } from "../../folder.ts";
import { mayBeWithin, relativePath, withFolders } from "../../system/paths.ts";
import type { ObjectStore } from "../objects.ts";
import { isLarge, MAX_FILE_BYTES, MAX_TOTAL_BYTES } from "../size-limits.ts";
import { State } from "../states.ts";
import { changesOf } from "../writes.ts";
import { largeFilesOf } from "./goal.ts";
import type { RestoreInput } from "./plan.ts";

export interface LookInsideInput extends Pick<RestoreInput, "goal" | "paths"> {
  /** The state that the workspace has now. Without one, all of it counts as left out. */
  from?: string;
  /** Files that are stored whatever their size. */
  exempt?: string[];
}

/** The paths to add to a state. Those in `large` are stored whatever their size. */
export type Inside = { from?: string; paths: string[]; large: string[] };

/**
 * A folder that grows too large is left out of later states, yet its files must still be restorable. So a restore looks
 * at the paths in such folders that it names, or that the session wrote. The rest stays left out.
 */
export function pathsToLookAt(
  store: ObjectStore,
  { root, from, goal, paths = [], exempt = [] }: LookInsideInput & { root: string },
): Inside {
  const written = (goal.own ?? []).flatMap((write) => changesOf(store, write, { countsLost: true }));
  // A large file that a fork wrote has a copy, so the one on disk gets a copy too, and can be replaced.
  const large = [...largeFilesOf(store, goal), ...written.flatMap(({ path, after }) => (isLarge(after) ? path : []))];
  const named = paths.map((path) => relativePath(root, resolve(root, path)));
  const all = new Set([...named, ...large, ...written.map(({ path }) => path)]);
  return { from, paths: [...all], large: [...exempt, ...large] };
}

export function lookInside(store: ObjectStore, { root, hidden, from, paths, large }: ServerFolder & Inside): string {
  const state = new State(store, from);
  const limitOf = (path: string): number => (large.includes(path) ? MAX_TOTAL_BYTES : MAX_FILE_BYTES);
  const pathsIn = (folder: string): string[] =>
    readdirSync(join(root, folder))
      .filter((name) => !/^\.git$/i.test(name))
      .map((name) => (folder ? `${folder}/${name}` : name))
      .filter((path) => !hidden.some((own) => mayBeWithin(own, join(root, path))));
  const lookAt = (path: string): void => {
    const node = state.nodeAt(path);
    if (node?.kind !== "left_out" || (node.cause !== "ignored" && node.cause !== "too_large")) return;
    try {
      const stats = lstatSync(join(root, path));
      const marks = { mode: stats.mode & 0o7777, ignored: node.ignored };
      if (stats.isFile() && stats.size <= limitOf(path))
        state.set(path, { kind: "file", ...marks, ...store.putFile(join(root, path)) });
      else if (stats.isDirectory()) {
        const inner = pathsIn(path);
        state.set(path, { kind: "folder", ...marks, hash: "" });
        for (const each of inner) state.set(each, node);
      }
    } catch {
      // The path stays left out, so the restore does not touch it.
    }
  };

  if (!from) for (const path of pathsIn("")) state.set(path, { kind: "left_out", cause: "too_large" });
  for (const path of paths) for (const outer of withFolders(path).reverse()) lookAt(outer);
  return state.save();
}
