import { ObjectStore } from "../src/checkpoints/objects.ts";
import { Operations } from "../src/checkpoints/operations.ts";
import { scratch } from "./scratch.ts";

/** A folder and a store, worked on in this thread. */
export function checkpointed(files: Record<string, string> = {}) {
  const [root, store] = [scratch(files), new ObjectStore(scratch())];
  const operations = new Operations(store.root);
  const bounds = { root, hidden: [] as string[] };
  function take() {
    const { state, problem } = operations.snapshot(bounds);
    if (!state) throw new Error(problem);
    return state;
  }
  function restore(to: string, { paths, from = take() }: { paths?: string[]; from?: string } = {}) {
    return { before: from, ...operations.restore({ ...bounds, from, to, paths }) };
  }
  return { root, store, operations, bounds, take, restore };
}
