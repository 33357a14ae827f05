import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { unavailable } from "./failures.ts";

/** A query that takes this long may be slow, or may never be answered. */
const SUSPICIOUS_MS = 1000;
const RETRY_MS = 200;

/** Whether the database is there. It is asked after a failure or a long silence, and then until it answers. */
export class Presence extends EventEmitter<{ away: []; back: [] }> {
  isAway = false;
  /** How to fail each query under way, and when it began. The oldest is first. */
  readonly #underWay = new Map<(error: Error) => void, number>();
  readonly #stopped = new AbortController();
  readonly #timer = setInterval(() => this.#suspectSilence(), SUSPICIOUS_MS / 2).unref();
  #isAsking = false;

  constructor(private readonly answers: () => Promise<boolean>) {
    super();
    this.setMaxListeners(0);
  }

  /** Throws `unavailable` as soon as the database is known to be away, however long `work` would hang. */
  watch<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isAway) return Promise.reject(unavailable());
    return new Promise((resolve, reject) => {
      this.#underWay.set(reject, performance.now());
      work()
        .then(resolve, reject)
        .finally(() => this.#underWay.delete(reject));
    });
  }

  async suspect(): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (!this.#stopped.signal.aborted && !(await this.answers())) {
      this.#set(true);
      await sleep(RETRY_MS);
    }
    this.#set(false);
    this.#isAsking = false;
  }

  /** Resolves when another try may work. False once waiting has been stopped. */
  async untilWorthTrying(): Promise<boolean> {
    await sleep(RETRY_MS / 4);
    if (this.isAway && !this.#stopped.signal.aborted) await once(this, "back");
    return !this.#stopped.signal.aborted;
  }

  stop(): void {
    this.#stopped.abort();
    clearInterval(this.#timer);
    this.#set(false);
  }

  #suspectSilence(): void {
    const [oldest = Number.POSITIVE_INFINITY] = this.#underWay.values();
    if (performance.now() - oldest > SUSPICIOUS_MS) void this.suspect();
  }

  #set(isAway: boolean): void {
    if (this.isAway === isAway) return;
    this.isAway = isAway;
    if (isAway) for (const fail of this.#underWay.keys()) fail(unavailable());
    this.emit(isAway ? "away" : "back");
  }
}
