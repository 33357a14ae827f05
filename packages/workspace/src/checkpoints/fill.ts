import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ObjectStore } from "./objects.ts";
import { planRestore } from "./restore.ts";

/** Writes a state into a new, empty folder. Nothing there can be lost, so it does without a restore's costly care. */
export function fill(store: ObjectStore, root: string, state: string): void {
  const { done } = planRestore(store, { root, hidden: [], to: state });
  for (const { path, after } of done) {
    const to = join(root, path);
    if (after?.kind === "folder") mkdirSync(to);
    else if (after?.kind === "link") symlinkSync(after.target, to);
    else if (after) writeFileSync(to, store.read(after.hash), { flag: "wx" });
  }
  // Inner ones first, since a folder's mode may bar the way to them.
  for (const { path, after } of done.toReversed()) {
    if (after && after.kind !== "link") chmodSync(join(root, path), after.mode);
  }
}
