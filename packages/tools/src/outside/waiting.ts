import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 5000;

/** Resolves when a source of tools has started, or has had its time. Runs then go on without it. */
export async function withPatience(starting: Promise<unknown>): Promise<void> {
  await Promise.race([starting.catch(() => undefined), setTimeout(PATIENCE_MS, undefined, { ref: false })]);
}

/** Stops waiting when the signal aborts. The work itself goes on. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}
