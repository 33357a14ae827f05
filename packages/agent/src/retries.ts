import { ModelError } from "./model.ts";
import type { Run, Step } from "./run.ts";

const ATTEMPTS = 4;
const FIRST_DELAY_MS = 500;
/** A provider that asks for a longer wait is not waited for: the user is told, and can retry. */
const LONGEST_DELAY_MS = 120_000;

/** Tries a model call again while its failure is one that passes. */
export async function* withRetries<Outcome>({ host, signal }: Run, call: () => Step<Outcome>): Step<Outcome> {
  for (let attempt = 1; ; attempt++) {
    try {
      return yield* call();
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelError) || error.kind !== "passing" || attempt === ATTEMPTS)
        throw error;
      const delayMs = error.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (attempt - 1);
      if (delayMs > LONGEST_DELAY_MS) {
        throw new ModelError(`${error.message} It asks to wait ${Math.ceil(delayMs / 60_000)} minutes.`, {
          cause: error,
        });
      }
      yield { type: "retry", attempt, delayMs, reason: error.message };
      await host.sleep(delayMs, signal);
    }
  }
}
