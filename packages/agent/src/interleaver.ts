import type { EventBody } from "@coppice/protocol";
import type { Step } from "./run.ts";

/** Runs steps side by side and merges their events. A step resumes only after its last event has been taken. */
export class Interleaver {
  readonly #ready: { event: EventBody; resume(): void }[] = [];
  #running = 0;
  #wake?: () => void;

  start<Outcome>(step: Step<Outcome>): Promise<Outcome> {
    const outcome = this.#drive(step);
    // Whoever started the step meets its failure later, when it asks for the outcome.
    outcome.catch(() => undefined);
    return outcome;
  }

  /** Ends when every step has. */
  async *events(): Step {
    while (this.#running) {
      const next = this.#ready.shift();
      if (next) {
        yield next.event;
        next.resume();
      } else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  async #drive<Outcome>(step: Step<Outcome>): Promise<Outcome> {
    this.#running++;
    try {
      for (;;) {
        const next = await step.next();
        if (next.done) return next.value;
        await new Promise<void>((resume) => {
          this.#ready.push({ event: next.value, resume });
          this.#wake?.();
        });
      }
    } finally {
      this.#running--;
      this.#wake?.();
    }
  }
}
