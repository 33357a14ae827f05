import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { addTo, hasCode, PART_MARK, sessionIdOfRun } from "@coppice/protocol";
import { Batcher, type Database, type Query, unavailable } from "@coppice/store/postgres";
import type { Bus } from "./bus.ts";
import { type Change, type Claim, HeldRun, type Keeper } from "./held-run.ts";
import { Link } from "./link.ts";
import { COME_BACK_SECONDS, closeSites, openSites, type Sites, siteFor } from "./sites.ts";

const RETRY_MS = 1000;

const CLAIMED = `run_id as "runId", owner, take, losses, is_cancelled as "isCancelled", has_started as "hasStarted", job`;

const claiming = (which: string): string => `
  with claimed as (
    update coppice.active_runs
    set owner = $1, take = take + 1, status = case when has_started then 'running' else 'starting' end
    where owner is null and ${which} returning *
  )
  select ${CLAIMED}, job_id as "jobId" from claimed order by position`;

/** A ticket for any server may date from before the job's site came back. `$3` is null for a server's own job. */
const OF_TICKETS = `job_id = any($2::text[]) and (
  $3::text[] is null or coalesce(site, ${siteFor("active_runs.session_id", "take = 0")}, '') = any(array_append($3, '')))`;

const LEASE = `
  insert into coppice.active_runs (run_id, session_id, owner, status) values ($2, $3, $1, 'starting')
  on conflict (run_id) do update set owner = $1 returning ${CLAIMED}`;

const CHANGE = `
  with change as (
    select *, how in ('stopping', 'failure') as leaves from unnest($2::text[], $3::integer[], $4::text[]) as given (id, take, how)
  ), ended as (
    delete from coppice.active_runs as run using change
    where run_id = id and run.take = change.take and owner = $1 and how = 'over' returning run_id
  ), changed as (
    update coppice.active_runs as run set
      status = case when leaves then 'queued' else how end, owner = case when not leaves then owner end,
      has_started = has_started or not leaves, losses = losses + (how = 'failure')::integer, offered_at = null
    from change where run_id = id and run.take = change.take and owner = $1 and how <> 'over'
  ), worked as (
    insert into coppice.session_sites
    select session_id, $5, bool_or(has_repository), now()
    from unnest($2::text[], $3::integer[], $6::boolean[]) as given (id, take, has_repository)
    join coppice.active_runs as run on run_id = id and run.take = given.take and owner = $1
    where has_repository is not null and job is not null and run.site is distinct from ''
    and (has_started or (id, 'running') in (select id, how from change))
    group by session_id
    on conflict (session_id, site) do update set has_repository = excluded.has_repository, worked_at = now()
  )
  select run_id as "runId" from ended`;

/** SQL that requeues the runs of the servers that `dead` selects, and deletes those runs that were never queued. */
const freeing = (dead: string, which: string, lossCount: number): string => `
  with dead as materialized (${dead}), ended as (
    delete from coppice.active_runs where owner in (select * from dead) and ${which} and job is null returning run_id
  ), queued as (
    update coppice.active_runs set owner = null, status = 'queued', losses = losses + ${lossCount}, offered_at = null
    where owner in (select * from dead) and ${which} and job is not null returning run_id
  )
  select run_id as "runId", true as "isOver" from ended union all select run_id, false from queued`;

/** A server whose lock can be taken is dead, frozen or cut off. It cannot come back until this has committed. */
const REAP = freeing(
  `select owner from (select distinct owner from coppice.active_runs where owner <> $1 offset 0) as owners
  where pg_postmaster_start_time() < now() - interval '${COME_BACK_SECONDS} s' and pg_try_advisory_xact_lock(owner)`,
  "true",
  1,
);

/** Frees runs that this server claimed without knowing it, because the connection broke before the answer came. */
const FREE_UNKNOWN = freeing("select $1::bigint", "run_id <> all($2::text[])", 0);

const MINE = `select run_id as "runId", take, status from coppice.active_runs where owner = $1`;

const RESTORE = "update coppice.active_runs set status = $3, has_started = true where run_id = $2 and owner = $1";

type Freed = { runId: string; isOver: boolean };

/**
 * The runs that this server has. It holds an advisory lock on its own id, and changes their rows only through the
 * connection that has the lock.
 */
export class Leases implements Keeper {
  readonly link: Link;
  readonly held = new Map<string, HeldRun>();
  readonly #id = String(randomBytes(8).readBigInt64BE());
  readonly #changing = new Set<Promise<unknown>>();
  readonly #claims = new Batcher<string, Claim[]>(async (jobIds) => {
    const claims = await this.#claim(OF_TICKETS, jobIds, this.#openSites);
    return new Map([...claims].map(([jobId, ofJob]) => [jobIds.indexOf(jobId), ofJob]));
  });
  readonly #changes = new Batcher<[HeldRun, Change], never>((changes) => this.#store(new Map(changes)));
  #openSites?: string[];
  #hasReconnected = false;
  #isClosed = false;

  constructor(
    database: Database,
    readonly bus: Bus,
    readonly mailbox: Keeper["mailbox"],
    private readonly sites?: Sites,
  ) {
    this.link = new Link(database, (query) => this.#takeLock(query));
  }

  /** Says for which sites this server takes jobs from now on. */
  takeFor(sites: string[]): void {
    const before = this.#openSites ?? [];
    this.#openSites = sites;
    // Without a connection there are no locks, and the next one takes those that are wanted.
    void Promise.allSettled([closeSites(this.link.once, before), openSites(this.link.once, sites)]);
  }

  /** The runs of a job that no server has. */
  async claim(jobId: string): Promise<Claim[]> {
    return (await this.#claims.add(jobId)) ?? [];
  }

  /** Claims cancelled runs, grouped by job. Any server may end them, even a server with no workers. */
  async claimCancelled(): Promise<Claim[][]> {
    return [...(await this.#claim("is_cancelled")).values()];
  }

  async leaseOn(runId: string): Promise<HeldRun> {
    const [claim] = await this.link.query<Claim>(LEASE, [this.#id, runId, sessionIdOfRun(runId)]);
    if (!claim) throw unavailable();
    return this.hold(claim);
  }

  hold(claim: Claim): HeldRun {
    const run = new HeldRun(claim, this);
    this.held.get(run.runId)?.lose();
    this.held.set(run.runId, run);
    return run;
  }

  async change(run: HeldRun, to: Change): Promise<void> {
    // Its messages are settled first, since a sender that finds the run gone concludes that its message was not taken.
    const settled = to === "over" ? this.mailbox.settled(run.runId) : Promise.resolve();
    const stored = settled.then(() => this.#changes.add([run, to]));
    this.#changing.add(stored);
    await stored;
    this.#changing.delete(stored);
  }

  whenSure(): Promise<void> | undefined {
    if (this.link.isAlive) return undefined;
    return this.link.query("select").then(() => this.whenSure());
  }

  get reconnectedAt(): number | undefined {
    return this.#hasReconnected ? this.link.connectedAt : undefined;
  }

  async reap(): Promise<void> {
    if (this.#hasReconnected && performance.now() - this.link.connectedAt < COME_BACK_SECONDS * 1000) return;
    this.#announce(await this.link.once<Freed>(REAP, [this.#id]));
  }

  /** What is still held is freed by the other servers, once the lock is gone. */
  async close(reason?: Error): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#changing);
    for (const run of this.held.values()) this.#lose(run);
    await this.link.close(reason);
  }

  async #claim(which: string, ...values: unknown[]): Promise<Map<string, Claim[]>> {
    const byJob = new Map<string, Claim[]>();
    for (const claim of await this.link.query<Claim & { jobId: string }>(claiming(which), [this.#id, ...values]))
      addTo(byJob, claim.jobId, claim);
    return byJob;
  }

  /** Never rejects. A row that stayed as it was would keep its session busy, so this tries until the server stops. */
  async #store(changes: Map<HeldRun, Change>): Promise<Map<number, never>> {
    const runs = [...changes.keys()];
    const values = [
      ...[this.#id, runs.map(({ runId }) => runId), runs.map(({ take }) => take), [...changes.values()]],
      ...[this.sites?.home, runs.map((run) => this.#workspaceOf(run)?.hasRepository)],
    ];
    let ended: Pick<Freed, "runId">[] | undefined;
    while (!ended) {
      ended = await this.link.query<Freed>(CHANGE, values).catch(async (error: unknown) => {
        const isPassing = hasCode(error, "storage_failed") && !this.#isClosed;
        return isPassing ? sleep(RETRY_MS, undefined) : [];
      });
    }
    for (const [run, how] of changes)
      if (how !== "running" && how !== "waiting" && this.held.get(run.runId) === run) this.held.delete(run.runId);
    for (const { runId } of ended) this.bus.tell("over", runId);
    return new Map<number, never>();
  }

  /**
   * Undefined where the workspace must not tie the session to this server: trials run anywhere, and any server may end
   * a cancelled run, even with an outdated copy.
   */
  #workspaceOf({ runId, isCancelled }: HeldRun): ReturnType<Sites["workspaceOf"]> {
    return isCancelled || runId.includes(PART_MARK) ? undefined : this.sites?.workspaceOf(sessionIdOfRun(runId));
  }

  /**
   * After a reconnection, this server keeps the runs that no other has taken, with their commands and replies under
   * way.
   */
  async #takeLock(query: Query): Promise<void> {
    const [lock] = await query<{ isMine: boolean }>(`select pg_try_advisory_lock($1) as "isMine"`, [this.#id]);
    if (!lock?.isMine) throw unavailable();
    if (!this.link.connectedAt) return;
    await openSites(query, this.#openSites ?? []);
    this.#hasReconnected = true;
    const rows = await query<Pick<Claim, "runId" | "take"> & { status: string }>(MINE, [this.#id]);
    const mine = new Map(rows.map((row) => [row.runId, row]));
    for (const run of this.held.values()) {
      const row = mine.get(run.runId);
      if (row?.take !== run.take) this.#lose(run);
      // A crash of the database takes back the last changes, and a run that seems unstarted gets no answers.
      else if (run.status && run.status !== row.status) await query(RESTORE, [this.#id, run.runId, run.status]);
    }
    if (mine.size > this.held.size) this.#announce(await query<Freed>(FREE_UNKNOWN, [this.#id, [...this.held.keys()]]));
  }

  #lose(run: HeldRun): void {
    this.held.delete(run.runId);
    run.lose();
  }

  #announce(freed: Freed[]): void {
    for (const { runId, isOver } of freed) {
      if (isOver) this.bus.tell("over", runId);
      this.bus.tell("news", { type: "session_changed", sessionId: sessionIdOfRun(runId) });
    }
  }
}
