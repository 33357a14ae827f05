import { EventEmitter } from "node:events";
import { PART_MARK } from "@coppice/protocol";
import type { Database } from "@coppice/store/postgres";
import { Logger, runMigrations, runTaskList, type WorkerEvents, type WorkerPool } from "graphile-worker";
import { isOpen, siteFor } from "./sites.ts";

/** Each idle worker polls by itself, and there may be hundreds. NOTIFY and `offer` wake them instead. */
const POLL_MS = 60_000;
const SILENT = new Logger(() => () => undefined);
/** A ticket for one site has that site's name after this. */
const TASK = "coppice_run";

/**
 * SQL that adds the ticket for a job. Trials get the lowest priority, since someone may be waiting for the other jobs.
 */
export const addTicket = (jobId: string, site: string, priority = "0"): string =>
  `graphile_worker.add_job(concat('${TASK}', ${site}), to_json(${jobId}), priority => ${priority} + 2 * (strpos(${jobId}, '${PART_MARK}') > 0)::integer)`;

/**
 * SQL that adds missing tickets. A run that was taken from its server needs one, and goes first. So does a run whose
 * site has closed, and a run that waits without a ticket while workers are free, since a server may die between taking
 * a ticket and claiming its job.
 */
const OFFER = `
  with waiting as (
    select from graphile_worker.jobs
    where task_identifier = any($3::text[]) and locked_at is null and run_at < now() - interval '1 s' limit $1
  ), due as (
    (select run_id from coppice.active_runs
      where owner is null and (offered_at is null or (site <> '' and not ${isOpen("site")})))
    union all (
      select run_id from coppice.active_runs where owner is null and offered_at < now() - interval '1 s'
      and coalesce(site, '') = any(array_append($2::text[], '')) and not exists (select from waiting)
      order by offered_at limit $1
    )
  ), free as (
    select run_id from coppice.active_runs where run_id in (select run_id from due) and owner is null for update skip locked
  ), offered as (
    update coppice.active_runs set offered_at = now(),
      site = case when site = '' then '' else ${siteFor("active_runs.session_id", "take = 0")} end
    where run_id in (select run_id from free) returning job_id, take, site
  )
  select (count(${addTicket("job_id", "site", "-sign(take)::integer")}) + (select count(*) from waiting))::integer as count
  from (select job_id, site, max(take) as take from offered group by job_id, site) as jobs`;

type Pool = Database["pool"];

/**
 * Graphile releases its listening connection twice if it fails during shutdown, and pg then throws and ends the
 * process.
 */
export function forgivingReleases(pool: Pool): Pool {
  const connect = (use?: Parameters<Pool["connect"]>[0]): unknown => {
    if (!use) return pool.connect();
    return pool.connect((error, client, release) => {
      let isReleased = false;
      use(error, client, () => {
        if (!isReleased) release();
        isReleased = true;
      });
    });
  };
  // The pool's own methods call `connect` too, and must get the real one.
  const others = (value: unknown): unknown => (typeof value === "function" ? value.bind(pool) : value);
  return new Proxy(pool, { get: (_, name) => (name === "connect" ? connect : others(Reflect.get(pool, name))) });
}

/**
 * Graphile Worker decides which server starts which job, and when. Its jobs are only tickets: who has a run is in
 * `active_runs`. So a ticket too many is harmless, and so is a woken server that completes one.
 */
export class Tickets {
  #pool?: WorkerPool;
  readonly #tasks: string[];
  #inUse = 0;
  #isStopped = false;
  /** Graphile looks its tasks up once for each pool. If that fails, the pool never takes a ticket. */
  #isPoolUseless = false;

  constructor(
    private readonly database: Database,
    private readonly workers: number,
    readonly sites: string[],
  ) {
    this.#tasks = ["", ...sites].map((site) => TASK + site);
  }

  get use(): { count: number; inUse: number } {
    return { count: this.workers, inUse: this.#inUse };
  }

  migrate(): Promise<void> {
    return runMigrations({ pgPool: this.database.pool, logger: SILENT, concurrency: 1 });
  }

  /** A ticket takes up one worker until `use` resolves. */
  take(use: (jobId: string) => Promise<void>): void {
    if (!this.workers || this.#isStopped) return;
    const task = async (payload: unknown): Promise<void> => {
      this.#inUse++;
      await use(String(payload)).finally(() => this.#inUse--);
    };
    const events: WorkerEvents = new EventEmitter();
    // A pool gives up after a long time without the database.
    events.once("pool:gracefulShutdown", () => this.take(use));
    // A worker that is stopped while the database is away fails, and Graphile would print a stack trace for each.
    events.on("worker:create", ({ worker }) => {
      worker.promise = worker.promise.catch(() => undefined);
    });
    const onFirstFailure = (): void => {
      this.#isPoolUseless = true;
    };
    const onSuccess = (): void => {
      events.off("worker:getJob:error", onFirstFailure);
      this.#isPoolUseless = false;
    };
    events
      .once("worker:getJob:error", onFirstFailure)
      .once("worker:getJob:empty", onSuccess)
      .once("job:start", onSuccess);
    // Graphile catches a failure to complete a job only when batching is on, which a delay of 0 does.
    const worker = { completeJobBatchDelay: 0, failJobBatchDelay: 0, pollInterval: POLL_MS, events, logger: SILENT };
    const options = { concurrency: this.workers, noHandleSignals: true, preset: { worker } };
    this.#pool = runTaskList(
      options,
      Object.fromEntries(this.#tasks.map((name) => [name, task])),
      forgivingReleases(this.database.pool),
    );
  }

  async offer(): Promise<void> {
    const room = this.#isStopped || !this.#pool ? 0 : Math.max(0, this.workers - this.#inUse);
    const [offered] = await this.database.prepared<{ count: number }>(OFFER, [room, this.sites, this.#tasks]);
    if (this.#isPoolUseless && !this.#isStopped) {
      this.#isPoolUseless = false;
      return void Promise.allSettled([this.#pool?.gracefulShutdown()]);
    }
    // After an outage, Graphile's own LISTEN may take a minute to come back.
    if (offered?.count && room && !this.#isStopped) this.#pool?.nudge(offered.count);
  }

  /** Resolves once all tickets are done with. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.allSettled([this.#pool?.gracefulShutdown()]);
  }
}
