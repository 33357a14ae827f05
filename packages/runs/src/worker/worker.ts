import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, messageOf } from "@coppice/protocol";
import type { RunKind } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Job, Lease } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Allowance } from "./allowance.ts";
import { Inbox } from "./inbox.ts";
import { LiveJournal } from "./live-journal.ts";
import type { RunLabel, RunSteps } from "./run-steps.ts";
import type { PreparedRun } from "./run-writer.ts";
import { RunWriter, runRecordOf } from "./run-writer.ts";
import type { Held } from "./shared-job.ts";
import type { Takeover } from "./takeover.ts";

/** Knows how one kind of run is made. */
export interface Preparer<Type extends RunKind["type"] = RunKind["type"]> {
  /** Prepares a job's runs in order, or throws and leaves nothing open. The session is locked meanwhile. */
  prepare(job: Job & { kind: { type: Type } }, session: OpenSession): Promise<PreparedRun[]>;
}

/** A recorded run is never queued: it is driven by the server that has the agent's connection. */
type Preparers = { [Type in Exclude<RunKind["type"], "recorded">]: Preparer<Type> };

interface Running {
  writer: RunWriter;
  ended: Promise<void>;
  /** Another server can go on with it. */
  canMove: boolean;
}

/** Executes the queue's jobs in this process. */
export class Worker {
  readonly steps = new EventEmitter<RunSteps>();
  readonly #running = new Map<string, Running>();
  readonly #starting = new Set<Promise<void>>();
  #isHandingOver = false;

  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly preparers: Preparers,
    private readonly allowance?: () => Promise<Allowance>,
  ) {}

  /** The callback for `RunQueue.work`. */
  start(job: Job, leases: Lease[]): Promise<void> {
    const preparers: Partial<Record<RunKind["type"], Preparer>> = this.preparers;
    const preparer = preparers[job.kind.type];
    if (!leases[0]?.shared) return this.startWith(preparer, job, leases);
    const started = this.#startShared(preparer, job, leases).finally(() => this.#starting.delete(started));
    this.#starting.add(started);
    return started;
  }

  /** If one run of a job cannot start, those before it are stopped. */
  async startWith(preparer: Preparer | undefined, job: Job, leases: Lease[]): Promise<void> {
    let prepared: PreparedRun[] = [];
    let started = 0;
    try {
      await this.sessions.use(job.sessionId, (session) =>
        session.exclusively(async () => {
          session.refuseIfDeleted();
          prepared = (await preparer?.prepare(job, session)) ?? [];
          for (const [index, order] of job.runs.entries()) {
            const [run, lease] = [prepared[index], leases[index]];
            if (!run || !lease) throw new Error(`The run ${order.runId} was not prepared.`);
            await this.#startRun(session, job, { order, lease }, run);
            started++;
          }
        }),
      );
    } catch (error) {
      const stopped = job.runs.map(({ runId }) => this.#stop(runId, "cancelled"));
      await Promise.all([...stopped, ...prepared.slice(started).map((run) => run.close())]);
      for (const lease of leases.slice(started)) lease.release();
      throw error;
    }
  }

  /** The journal of a run in this process, whose latest events are still in memory. */
  journalOf(runId: string): LiveJournal | undefined {
    const journal = this.#running.get(runId)?.writer.journal;
    return journal?.isLeft ? undefined : journal;
  }

  /** Leaves the runs of a shared queue to other servers. A call that is under way gets this long to finish first. */
  async handOver(graceMs: number): Promise<void> {
    this.#isHandingOver = true;
    const those = (canMove: boolean): Running[] => [...this.#running.values()].filter((run) => run.canMove === canMove);
    const allLeft = (): Promise<unknown> =>
      Promise.all(this.#starting).then(() => Promise.all(those(true).map(({ ended }) => ended)));
    for (const { writer } of those(true)) writer.handOver();
    await Promise.race([allLeft(), sleep(graceMs, undefined, { ref: false })]);
    if (!those(true).length) return;
    // Stop the sub-agents first, or they would be cancelled by their parent instead of interrupted.
    for (const { writer } of those(false)) writer.inbox.stop("interrupted");
    for (const { writer } of those(true)) writer.inbox.leave();
    await allLeft();
  }

  /** Ends its runs as interrupted. The newest go first, since a run that ends cancels its sub-agents. */
  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].reverse().map((runId) => this.#stop(runId, "interrupted")));
  }

  /** Recorded runs are not metered, since a recorded agent pays with its own key. */
  async #metered(run: PreparedRun, { state }: OpenSession, { kind }: Job): Promise<PreparedRun> {
    const { owner } = state.header;
    const allowance = owner !== undefined && kind.type !== "recorded" && (await this.allowance?.());
    return allowance ? { ...run, events: (inbox) => allowance.meter(owner, run.model, run.events(inbox), inbox) } : run;
  }

  async #stop(runId: string, status: "cancelled" | "interrupted"): Promise<void> {
    const run = this.#running.get(runId);
    run?.writer.inbox.stop(status);
    await run?.ended;
  }

  /** Never rejects. What could not be started is queued again, until it has failed too often. */
  async #startShared(preparer: Preparer | undefined, job: Job, leases: Lease[]): Promise<void> {
    const { MOST_LOSSES, startSharedJob } = await import("./shared-job.ts");
    const all = job.runs.flatMap((order, index): Held[] => (leases[index] ? [{ order, lease: leases[index] }] : []));
    const unused = new Set(all);
    const start = (session: OpenSession): Promise<void> =>
      startSharedJob(this.store, session, job, all, {
        async prepare(part) {
          if (!preparer) throw new Error(`This server cannot start a run of the kind "${job.kind.type}".`);
          return preparer.prepare(part, session);
        },
        start: async (held, run, takeover) => {
          await this.#startRun(session, job, held, run, { takeover, canMove: true }).catch(async (error: unknown) => {
            await run.close();
            throw error;
          });
          unused.delete(held);
        },
        release: (held) => unused.delete(held) && held.lease.release(),
      });
    try {
      // This server may have lost the same run a moment ago, so wait until that earlier attempt has ended.
      await Promise.all(job.runs.map(({ runId }) => this.#running.get(runId)?.ended));
      await this.sessions.use(job.sessionId, (session) => session.exclusively(() => start(session)), {
        catchesUpItself: true,
      });
    } catch (error) {
      const isGone = hasCode(error, "not_found");
      for (const { order, lease } of unused) {
        if (lease.shared?.lost.aborted) continue;
        const label = { runId: order.runId, sessionId: job.sessionId, kind: job.kind.type };
        this.steps.emit("not_started", label, { problem: messageOf(error) });
        if (isGone || (lease.shared?.losses ?? 0) >= MOST_LOSSES) lease.release();
        else lease.shared?.giveBack("failure");
      }
    }
  }

  /** Resolves once the run is in the log. It goes on by itself from there. */
  async #startRun(
    session: OpenSession,
    job: Job,
    { order, lease }: Held,
    prepared: PreparedRun,
    { takeover, canMove = false }: { takeover?: Takeover; canMove?: boolean } = {},
  ): Promise<void> {
    const { runId: id } = order;
    const { shared } = lease;
    const label: RunLabel = {
      runId: id,
      sessionId: session.id,
      kind: job.kind.type,
      userId: session.state.header.owner,
    };
    // A run that was taken at once may not have been noted as queued.
    const [began, queuedAt] = [Date.now(), session.state.runs.get(id)?.start.timestamp];
    const run = await this.#metered(prepared, session, job);
    await shared?.confirm();
    const journal =
      takeover?.journal ?? new LiveJournal(await this.store.writeJournal(session.id, id), () => lease.progress());
    const inbox = new Inbox(id, journal, lease);
    let writer: RunWriter;
    try {
      writer = new RunWriter(session, takeover?.run.start ?? runRecordOf(job, order, run), run, journal, inbox);
      if (takeover) writer.goOnAfter(takeover.events);
      else await writer.writeStart(order.prompt !== undefined);
    } catch (error) {
      await journal.close();
      throw error;
    }
    if (takeover) this.steps.emit("taken_over", label, { losses: shared?.losses ?? 0 });
    else this.steps.emit("started", label, { waitedMs: queuedAt ? Math.max(0, began - Date.parse(queuedAt)) : 0 });
    if (shared?.lost.aborted) inbox.leave();
    shared?.lost.addEventListener("abort", () => inbox.leave());
    if (canMove && this.#isHandingOver && !run.unprepared) writer.handOver();
    const ended = this.sessions.hold(session, async () => {
      // Wait until the run is in `#running`, since listeners that hear of the start look it up there.
      await Promise.resolve();
      await lease.start((message) => inbox.receive(message));
      const hasEnded = await writer.writeToEnd(this.store, shared !== undefined);
      if (!hasEnded) inbox.leave();
      await run.close();
      this.#running.delete(id);
      const why = this.#isHandingOver ? "stopping" : "failure";
      if (hasEnded) lease.release();
      else shared?.giveBack(why);
      const { status = "failed", error } = session.state.runs.get(id)?.end ?? {};
      if (hasEnded || !shared) this.steps.emit("ended", label, { status, error, ms: Date.now() - began });
      else this.steps.emit("left", label, { why });
    });
    this.#running.set(id, { writer, ended, canMove });
  }
}
