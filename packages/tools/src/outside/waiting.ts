import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 5000;

/** Resolves when a source of tools has started, or has had its time. Runs then go on without it. */
export async function withPatience(starting: Promise<unknown>): Promise<void> {
  await Promise.race([starting.catch(() => undefined), setTimeout(PATIENCE_MS, undefined, { ref: false })]);
}
