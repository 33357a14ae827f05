import { setTimeout as sleep } from "node:timers/promises";
import { CoppiceError, hasCode, messageOf } from "@coppice/protocol";
import { type Database, hashOf, isUnavailable } from "@coppice/store/postgres";
import type { ActiveRun, Job, Lease, LockedWork, News, RunMessage, RunQueue } from "../queue.ts";
import { sessionBusy } from "../queue.ts";
import { Bus } from "./bus.ts";
import type { Claim } from "./held-run.ts";
import { Leases } from "./leases.ts";
import { Locks } from "./locks.ts";
import { Mailbox } from "./mailbox.ts";
import { PostgresLines } from "./postgres-lines.ts";
import { type Sites, siteFor } from "./sites.ts";
import { addTicket, Tickets } from "./tickets.ts";
import { Watchers } from "./watchers.ts";

const SWEEP_MS = 500;
const SWEEPS_TO_TIDY = 120;

/**
 * The unique index on each job's first run decides between two that are added at once. The key of `request_ids` refuses
 * a request that another server has taken, which a lock cannot: its holder may have been frozen. The site of a job that
 * needs no files is empty, and stays so.
 */
const ADD = `
  with first as (
    insert into coppice.active_runs (run_id, session_id, job_id, position, job, offered_at, site)
    select ($2::text[])[1], $1, ($2::text[])[1], 1, ($3::text[])[1], now(),
      case when not $8 then '' when $4 then ${siteFor("$1")} end
    where not exists (select from coppice.active_runs where session_id = $1)
    on conflict do nothing returning job_id, site
  ), others as (
    insert into coppice.active_runs (run_id, session_id, job_id, position, job, offered_at, site)
    select run_id, $1, job_id, n, job, now(), site
    from first, unnest($2::text[], $3::text[]) with ordinality as given (run_id, job, n) where n > 1
  ), request as (
    insert into coppice.request_ids select $5, $6, $1, $7 from first where $7::text is not null
  )
  select case when $4 then (${addTicket("job_id", "site")}).id end from first`;

const ACTIVE = `select run_id as "runId", session_id as "sessionId", status from coppice.active_runs`;

/** Each row has the job with its own run alone. */
function jobIn(rows: Pick<Claim, "job">[]): Job | undefined {
  const jobs: Job[] = rows.map(({ job }) => JSON.parse(job ?? ""));
  return jobs[0] && { ...jobs[0], runs: jobs.flatMap(({ runs }) => runs) };
}

/**
 * The queue of several servers. Each takes up to `workers` jobs at once, and goes on with those of one that has died.
 * With `own`, it takes just the jobs that it adds itself.
 */
export class PostgresQueue implements RunQueue {
  readonly isShared = true;
  readonly lines: PostgresLines;
  readonly #takesOwn: boolean;
  readonly #bus: Bus;
  readonly #leases: Leases;
  readonly #locks: Locks;
  readonly #mailbox: Mailbox;
  readonly #tickets: Tickets;
  readonly #watchers: Watchers;
  #start?: (job: Job, leases: Lease[]) => Promise<void>;
  #stopped?: Promise<void>;
  #closed?: Promise<void>;
  #lastProblem?: string;

  private constructor(
    private readonly database: Database,
    workers: number | "own",
    sites?: Sites,
  ) {
    const bus = new Bus(database);
    const mailbox = new Mailbox(database, bus);
    const leases = new Leases(database, bus, mailbox, sites);
    [this.#bus, this.#mailbox, this.#leases] = [bus, mailbox, leases];
    this.#takesOwn = workers === "own";
    this.lines = new PostgresLines(database);
    this.#locks = new Locks(database, leases.link);
    this.#tickets = new Tickets(database, workers === "own" ? 0 : workers, sites ? [sites.home, sites.host] : []);
    this.#watchers = new Watchers(database, bus, (runId) => leases.held.has(runId));
    bus.on("mail", (runId) => {
      const run = leases.held.get(runId);
      if (run) void mailbox.deliver(run);
    });
    bus.on("reconnected", () => {
      for (const run of leases.held.values()) void mailbox.deliver(run);
      bus.emit("news", { type: "ready" });
    });
  }

  static async open(database: Database, workers: number | "own", sites?: Sites): Promise<PostgresQueue> {
    const queue = new PostgresQueue(database, workers, sites);
    try {
      await queue.#bus.open();
      await queue.#leases.link.open();
      await queue.exclusively("queue's schema", () => queue.#tickets.migrate());
    } catch (error) {
      await queue.close();
      throw new CoppiceError("storage_failed", `Cannot set up the queue of runs: ${messageOf(error)}`, {
        cause: error,
      });
    }
    void queue.#sweepUntilClosed();
    return queue;
  }

  get workers(): RunQueue["workers"] {
    return this.#tickets.use;
  }

  async add(job: Job, owner?: string): Promise<void> {
    const { sessionId, runs } = job;
    const runIds = runs.map(({ runId }) => runId);
    const isOwn = this.#takesOwn;
    const asked = runs.find(({ requestId }) => requestId !== undefined);
    const request = [hashOf(owner), hashOf(asked?.requestId), asked?.runId];
    const values = [sessionId, runIds, runs.map((run) => JSON.stringify({ ...job, runs: [run] })), !isOwn, ...request];
    const needsFiles = job.kind.type !== "summary";
    while (!(await this.database.patiently(() => this.database.prepared(ADD, [...values, needsFiles]))).length) {
      const [busyWith] = await this.active(sessionId);
      // The session is busy with this very job: an earlier try succeeded, but its answer was lost.
      if (busyWith && runIds.includes(busyWith.runId)) break;
      if (busyWith) throw sessionBusy(busyWith.runId);
    }
    if (isOwn) this.#run(await this.#leases.claim(runIds[0] ?? "")).catch((error) => this.#report(error));
  }

  async jobOf(sessionId: string): Promise<Job | undefined> {
    const statement = "select job from coppice.active_runs where session_id = $1 and job is not null order by position";
    return jobIn(await this.database.patient(statement, [sessionId]));
  }

  work(start: (job: Job, leases: Lease[]) => Promise<void>): void {
    this.#start = start;
    if (this.#tickets.use.count && !this.#stopped) this.#leases.takeFor(this.#tickets.sites);
    this.#tickets.take(async (jobId) => this.#run(await this.#leases.claim(jobId)));
  }

  lease(runId: string): Promise<Lease> {
    return this.#leases.leaseOn(runId);
  }

  async active(sessionId?: string): Promise<ActiveRun[]> {
    const { database } = this;
    if (sessionId === undefined) return database.patient(ACTIVE);
    if (sessionId.includes("\0")) return [];
    const statement = `${ACTIVE} where session_id = $1 order by position, run_id`;
    return database.patiently(() => database.prepared(statement, [sessionId]));
  }

  async send(runId: string, message: RunMessage): Promise<boolean> {
    if (message.type !== "cancel") return this.#mailbox.send(runId, message);
    // Cancel locally first, which works while the database is down. It is stored too, in case this server dies.
    const wasTaken = await this.#leases.held
      .get(runId)
      ?.receive?.(message)
      .catch(() => false);
    const isActive = await this.#mailbox.send(runId, message);
    if (isActive && !wasTaken) await this.#endCancelled();
    return isActive || wasTaken === true;
  }

  watch(runId: string, listener: (isOver: boolean) => void): () => void {
    return this.#watchers.add(runId, listener);
  }

  publish(news: News): void {
    this.#bus.tell("news", news);
  }

  subscribe(listener: (news: News) => void): () => void {
    this.#bus.on("news", listener);
    return () => this.#bus.off("news", listener);
  }

  get reconnectedAt(): number | undefined {
    return this.#leases.reconnectedAt;
  }

  exclusively<Result>(name: string, work: LockedWork<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#locks.hold(name, work, signal);
  }

  stopTaking(): void {
    if (this.#stopped) return;
    if (!this.#takesOwn) this.#leases.takeFor([]);
    this.#stopped = this.#tickets.stop();
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    this.stopTaking();
    await this.lines.close();
    await this.#leases.close();
    await this.#tickets.offer().catch(() => undefined);
    // While the database is away, Graphile goes on trying for minutes.
    await Promise.race([this.#stopped, sleep(2 * SWEEP_MS, undefined, { ref: false })]);
    await this.#bus.close();
  }

  /** Resolves once the job takes up no worker. One that waits for a user does not, or a few of those would stop all others. */
  async #run(claims: Claim[]): Promise<void> {
    const runs = claims.map((claim) => this.#leases.hold(claim));
    const job = jobIn(claims);
    if (!job) return;
    if (this.#stopped || !this.#start) for (const run of runs) run.giveBack("stopping");
    else await this.#start(job, runs);
    await Promise.all(runs.map(({ rested }) => rested));
  }

  async #endCancelled(): Promise<void> {
    if (this.#stopped || !this.#start) return;
    for (const claims of await this.#leases.claimCancelled()) this.#run(claims).catch((error) => this.#report(error));
  }

  async #sweepUntilClosed(): Promise<void> {
    for (let count = 1; !this.#closed; count++) {
      try {
        if (!this.database.presence.isAway) this.#watchers.checkAll();
        await this.#leases.reap();
        await this.#tickets.offer();
        await this.#endCancelled();
        if (count % SWEEPS_TO_TIDY === 0) await this.#mailbox.tidy();
      } catch (error) {
        this.#report(error);
      }
      await sleep(SWEEP_MS, undefined, { ref: false });
    }
  }

  #report(error: unknown): void {
    if (isUnavailable(error) || this.#closed) return;
    const problem = messageOf(error);
    if (problem !== this.#lastProblem) console.error(`The queue of runs: ${problem}`);
    this.#lastProblem = problem;
    // The database is now too new for this server to write to, so newer servers must take its runs.
    if (!hasCode(error, "unsupported_version")) return;
    this.stopTaking();
    void this.#leases.close(error);
  }
}
