import { hash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Batcher, type Database } from "@coppice/store/postgres";
import { Turns } from "../turns.ts";
import type { Link } from "./link.ts";

const LONGEST_PAUSE_MS = 250;

const TRY = `
  select n::integer - 1 as index from unnest($1::bigint[]) with ordinality as wanted (key, n)
  where pg_try_advisory_lock(key)`;

interface Lock {
  key: string;
  /** Aborts when the connection that holds the lock breaks. */
  broken: AbortSignal;
}

/** Advisory locks on this server's link, so they end with the server. It polls, since waiting would block the link. */
export class Locks {
  readonly #turns = new Turns();
  readonly #tries = new Batcher<string, Lock>((keys) =>
    this.database.patiently(async () => {
      const { broken } = this.link;
      const rows = await this.link.once<{ index: number }>(TRY, [keys]);
      return new Map(rows.map(({ index }) => [index, { key: keys[index] ?? "", broken }]));
    }),
  );
  readonly #unlocks = new Batcher<Lock, never>(async (locks) => {
    const keys = locks.flatMap(({ key, broken }) => (broken.aborted ? [] : key));
    await this.link.once("select pg_advisory_unlock(key) from unnest($1::bigint[]) as key", [keys]);
    return new Map<number, never>();
  });

  constructor(
    private readonly database: Database,
    private readonly link: Link,
  ) {}

  hold<Result>(name: string, work: (lost: AbortSignal) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const key = String(hash("sha256", name, "buffer").readBigInt64BE());
    const locked = async (): Promise<Result> => {
      const lock = await this.#take(key, signal);
      setMaxListeners(0, lock.broken);
      try {
        return await work(lock.broken);
      } finally {
        // Not awaited: PostgreSQL counts how often a connection took a lock, so the next turn may take it first.
        this.#unlocks.add(lock).catch(() => undefined);
      }
    };
    return this.#turns.take(name, locked, signal);
  }

  async #take(key: string, signal?: AbortSignal): Promise<Lock> {
    for (let pause = 1; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      signal?.throwIfAborted();
      const lock = await this.#tries.add(key);
      if (lock) return lock;
      await sleep(pause, undefined, { signal });
    }
  }
}
