import { ARTIFACT_NAME } from "@coppice/protocol";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { WalkOptions } from "../checkpoints/scan/walk.ts";
import type { Exempt } from "../checkpoints/size-limits.ts";
import type { Disk, Hold } from "../disk.ts";
import type { LocalFolder } from "./local-folder.ts";

/** How a copy is scanned differently from a workspace. */
export type CopyScan = Pick<WalkOptions, "ownFolder" | "sharedPaths"> & { exempt?: Exempt };

export function localDisk(store: FileCheckpointStore, folder: LocalFolder, hold: Hold, copy?: CopyScan): Disk {
  const { root } = folder;
  return {
    async snapshot(exempt) {
      const input = { ...(await folder.bounds()), exempt, ...copy, report: ARTIFACT_NAME };
      return store.run("snapshot", input, ({ state }) => state && hold(state));
    },
    lookInside: async (inside) => store.run("lookInside", { ...(await folder.bounds()), ...inside }, hold),
    plan: async (input) => store.run("plan", { ...(await folder.bounds()), ...input }, ({ target }) => hold(target)),
    preview: async (input) =>
      store.run("preview", { ...(await folder.bounds()), ...input }, ({ target }) => hold(target)),
    restore: (from, to) => store.run("restore", { root, from, to }),
    tidy: () => store.run("tidy", { root }),
    secureFile: (path) => store.run("secureFile", { root, path }, hold),
    keepFile: (path, maxBytes) => store.run("keepFile", { root, path, maxBytes }, (kept) => kept && hold(kept.hash)),
  };
}
