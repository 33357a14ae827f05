import { setImmediate } from "node:timers/promises";

const SLICE_LENGTH = 500;

/** Yields a long list in slices, and lets other work run between them. */
export async function* inSlices<Item>(items: readonly Item[], length = SLICE_LENGTH): AsyncGenerator<Item[]> {
  for (let start = 0; start < items.length; start += length) {
    if (start) await setImmediate();
    yield items.slice(start, start + length);
  }
}
