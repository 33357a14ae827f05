import pLimit from "p-limit";

/** Long enough for a quick reply to pass untouched, and for deltas to gather. Too short to be seen. */
const DELAY_MS = 30;

/**
 * What is still to be recorded in one session. It is done in the order in which it came over the wire, so a request
 * always finds the reply before it on the tree. It waits a little, since the agent's bytes come first.
 */
export class Backlog {
  readonly #inOrder = pLimit(1);
  #release?: () => void;

  /** For work that nobody is waiting for. */
  later<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    if (!this.#release) {
      const released = new Promise<void>((resolve) => {
        const timer = setTimeout(() => this.#hurry(), DELAY_MS);
        this.#release = (): void => {
          clearTimeout(timer);
          resolve();
        };
      });
      void this.#inOrder(() => released);
    }
    return this.#inOrder(work);
  }

  /** Does the work without the delay, as soon as the work before it is done. */
  now<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    this.#hurry();
    return this.#inOrder(work);
  }

  #hurry(): void {
    this.#release?.();
    this.#release = undefined;
  }
}
