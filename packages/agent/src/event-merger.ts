import type { EventBody } from "@coppice/protocol";
import type { Step } from "./run.ts";

/** Runs steps side by side and merges their events. A step resumes only after its last event has been taken. */
export class EventMerger {
  #ready: { event: EventBody; resume?(): void }[] = [];
  #running = 0;
  #wake?: () => void;

  start<Outcome>(step: Step<Outcome>): Promise<Outcome> {
    const outcome = this.#drive(step);
    // Not an unhandled rejection: the caller sees the failure later, when it awaits the outcome.
    outcome.catch(() => undefined);
    return outcome;
  }

  /** Adds an event without waiting for it to be taken. It is for deltas, on which no later step depends. */
  add(event: EventBody, resume?: () => void): void {
    this.#ready.push({ event, resume });
    this.#wake?.();
  }

  /** The events of `main` and of the steps that it starts. `onEnd` is called also if the reader leaves early. */
  async *run<Event>(
    main: Step,
    prepare: (event: EventBody) => Event,
    onEnd: () => void,
  ): AsyncGenerator<Event, void, undefined> {
    const done = this.start(main);
    try {
      while (this.#running || this.#ready.length) {
        if (!this.#ready.length) {
          await new Promise<void>((resolve) => {
            this.#wake = resolve;
          });
          this.#wake = undefined;
        }
        const ready = this.#ready;
        this.#ready = [];
        for (const { event, resume } of ready) {
          yield prepare(event);
          resume?.();
        }
      }
      await done;
    } finally {
      onEnd();
    }
  }

  async #drive<Outcome>(step: Step<Outcome>): Promise<Outcome> {
    this.#running++;
    try {
      for (;;) {
        const next = await step.next();
        if (next.done) return next.value;
        await new Promise<void>((resume) => this.add(next.value, resume));
      }
    } finally {
      this.#running--;
      this.#wake?.();
    }
  }
}
