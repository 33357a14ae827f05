import { EventEmitter, once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { unavailable } from "./failures.ts";

/** A query that takes this long may be slow, or may never be answered. */
const SUSPICIOUS_MS = 1000;
const RETRY_MS = 200;

/** Tracks whether the database is reachable. It probes after a failure or a long silence, and then until it answers. */
export class Presence extends EventEmitter<{ away: []; back: [] }> {
  isAway = false;
  /** How to fail each query under way, and when it began. The oldest is first. */
  readonly #underWay = new Map<(error: Error) => void, number>();
  readonly #impatience = new AbortController();
  readonly #timer = setInterval(() => this.#suspectSilence(), SUSPICIOUS_MS / 2).unref();
  #isAsking = false;
  #isClosed = false;
  #answeredCount = 0;

  constructor(private readonly answers: () => Promise<boolean>) {
    super();
    setMaxListeners(0, this, this.#impatience.signal);
  }

  /** Throws `unavailable` as soon as the database is known to be away, however long `work` would hang. */
  watch<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isAway) return Promise.reject(unavailable());
    return new Promise((resolve, reject) => {
      this.#underWay.set(reject, performance.now());
      work()
        .then((result) => {
          this.#answeredCount++;
          resolve(result);
        }, reject)
        .finally(() => this.#underWay.delete(reject));
    });
  }

  async suspect(): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (!this.#isClosed) {
      const before = this.#answeredCount;
      // Under load the probe's new connection may time out while other queries succeed, so those count as answers too.
      if ((await this.answers()) || this.#answeredCount > before) break;
      this.#set(true);
      await sleep(RETRY_MS);
    }
    if (!this.#isClosed) this.#set(false);
    this.#isAsking = false;
  }

  /** Resolves when another try may work, or to false if there is to be none. */
  async untilWorthTrying(): Promise<boolean> {
    await sleep(RETRY_MS / 4);
    if (!this.isAway) return !this.#isClosed;
    return once(this, "back", { signal: this.#impatience.signal }).then(Boolean, () => false);
  }

  /** For a server that is stopping: whatever waits for the database, now or later, fails. */
  stopWaiting(): void {
    this.#impatience.abort();
  }

  close(): void {
    this.#isClosed = true;
    this.stopWaiting();
    clearInterval(this.#timer);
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
