import { unlessAborted } from "@coppice/protocol";

/** Lets one piece of work at a time go on under each name, within this process. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  async take<Result>(name: string, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const before = this.#last.get(name) ?? Promise.resolve();
    const done = unlessAborted(before, signal).then(work);
    const last: Promise<unknown> = Promise.allSettled([before, done]).then(
      () => this.#last.get(name) === last && this.#last.delete(name),
    );
    this.#last.set(name, last);
    return done;
  }
}
