import { hash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { CoppiceError } from "@coppice/protocol";
import type { Hold } from "@coppice/store";
import { Batcher, type Database } from "@coppice/store/postgres";
import type { LockedWork } from "../queue.ts";
import { Turns } from "../turns.ts";
import type { Link } from "./link.ts";

const LONGEST_PAUSE_MS = 250;

/** SQL: a second lock, which the holder's writes share. So one that is under way ends before the lock changes hands. */
const gateOf = (key: string): string => `${key} # 1`;

/** SQL: names a connection. After a restart of the database, another may have the same `pid`. */
const nameOf = (pid: string): string => `concat(${pid}, ' ', extract(epoch from pg_postmaster_start_time()))`;

const TRY = `
  select n::integer - 1 as index, ${nameOf("pg_backend_pid()")} as holder
  from unnest($1::bigint[]) with ordinality as wanted (key, n)
  where case when pg_try_advisory_xact_lock(${gateOf("key")}) then pg_try_advisory_lock(key) end`;

const ENTER = `select pg_advisory_xact_lock_shared(${gateOf("$1::bigint")})`;

const IS_HELD = `
  select from pg_locks where locktype = 'advisory' and (classid::bigint << 32 | objid::bigint) = $1 and ${nameOf("pid")} = $2`;

interface Lock {
  key: string;
  /** The connection that holds the lock. */
  holder: string;
  /** Aborts when that connection breaks. */
  broken: AbortSignal;
}

/** One turn at a lock. */
class Turn implements Hold {
  readonly lost = new AbortController();
  /** What `confirm` has thrown. */
  refusal?: CoppiceError;

  constructor(
    private readonly database: Database,
    private readonly lock: Lock,
  ) {
    setMaxListeners(0, this.lost.signal);
  }

  async confirm(query: Parameters<Hold["confirm"]>[0] = this.database.patient): Promise<void> {
    const { key, holder } = this.lock;
    await query(ENTER, [key]);
    if ((await query(IS_HELD, [key, holder])).length) return;
    // A server that has just woken may learn it here first.
    this.lost.abort();
    // Not `unavailable`, for which the store would try the write again.
    this.refusal ??= new CoppiceError("storage_failed", "This server lost its lock, so it did not write.");
    throw this.refusal;
  }
}

/** Advisory locks on this server's link, so they end with the server. It polls, since waiting would block the link. */
export class Locks {
  readonly #turns = new Turns();
  readonly #tries = new Batcher<string, Lock>((keys) =>
    this.database.patiently(async () => {
      const { broken } = this.link;
      const rows = await this.link.once<{ index: number; holder: string }>(TRY, [keys]);
      return new Map(rows.map(({ index, holder }) => [index, { holder, key: keys[index] ?? "", broken }]));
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

  hold<Result>(name: string, work: LockedWork<Result>, signal?: AbortSignal): Promise<Result> {
    const key = String(hash("sha256", name, "buffer").readBigInt64BE());
    const locked = async (): Promise<Result> => {
      const lock = await this.#take(key, signal);
      const turn = new Turn(this.database, lock);
      const lose = (): void => turn.lost.abort();
      setMaxListeners(0, lock.broken);
      lock.broken.addEventListener("abort", lose);
      if (lock.broken.aborted) lose();
      try {
        return await work(turn.lost.signal, turn);
      } catch (error) {
        if (!turn.refusal || error !== turn.refusal) throw error;
      } finally {
        lock.broken.removeEventListener("abort", lose);
        // Not awaited: PostgreSQL counts how often a connection took a lock, so the next turn may take it first.
        this.#unlocks.add(lock).catch(() => undefined);
      }
      return locked();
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
