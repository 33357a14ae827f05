/** Knows when the next call may be made. */
export class Pacer {
  #lastCall = Number.NEGATIVE_INFINITY;
  #heldUntil = 0;

  /** How long until `gapMs` have passed since the last call, and any hold has ended. */
  waitFor(gapMs: number): number {
    return Math.max(this.#lastCall + gapMs, this.#heldUntil) - performance.now();
  }

  mark(): void {
    this.#lastCall = performance.now();
  }

  hold(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, performance.now() + ms);
  }
}
