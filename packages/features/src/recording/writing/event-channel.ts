import type { UnnumberedEvent } from "@coppice/protocol";

/** Hands events that arrive from outside to a run's writer, which asks for them one at a time. */
export class EventChannel {
  isClosed = false;
  readonly #batches: { events: UnnumberedEvent[]; done(): void }[] = [];
  #wake?: () => void;

  /** Resolves once they are stored, or never will be. */
  send(events: UnnumberedEvent[]): Promise<void> {
    if (this.isClosed || !events.length) return Promise.resolve();
    return new Promise((done) => {
      this.#batches.push({ events, done });
      this.#wake?.();
    });
  }

  async *receive(): AsyncGenerator<UnnumberedEvent, void, undefined> {
    try {
      for (;;) {
        const [batch] = this.#batches;
        if (batch) {
          yield* batch.events;
          this.#batches.shift()?.done();
        } else {
          await new Promise<void>((resolve) => {
            this.#wake = resolve;
          });
        }
      }
    } finally {
      this.close();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const { done } of this.#batches.splice(0)) done();
  }
}
