import type { RunKind, RunRecord } from "@coppice/session";
import { fieldsOfKind, now } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Job, Lease, RunOrder } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { Inbox } from "./inbox.ts";
import { LiveJournal } from "./live-journal.ts";
import type { PreparedRun } from "./run-writer.ts";
import { RunWriter } from "./run-writer.ts";

/** Knows how one kind of run is made. */
export interface Preparer<Type extends RunKind["type"] = RunKind["type"]> {
  /** Gets a job's runs ready, in their order, or throws and leaves nothing open. It has the session to itself. */
  prepare(job: Job & { kind: { type: Type } }, session: OpenSession): Promise<PreparedRun[]>;
}

/** A recorded run is never queued: it is driven by the server that has the agent's connection. */
type Preparers = { [Type in Exclude<RunKind["type"], "recorded">]: Preparer<Type> };

/** Executes the queue's jobs in this process. */
export class Worker {
  readonly #running = new Map<string, { writer: RunWriter; ended: Promise<void> }>();

  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly preparers: Preparers,
  ) {}

  /** For `RunQueue.work`. */
  start(job: Job, leases: Lease[]): Promise<void> {
    const preparers: Partial<Record<RunKind["type"], Preparer>> = this.preparers;
    return this.startWith(preparers[job.kind.type], job, leases);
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
            await this.#startRun(session, job, order, run, lease);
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

  /** Of a run in this process, whose latest events are still in memory. */
  journalOf(runId: string): LiveJournal | undefined {
    return this.#running.get(runId)?.writer.journal;
  }

  /** Ends its runs as interrupted. The newest go first, since a run that ends cancels its sub-agents. */
  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].reverse().map((runId) => this.#stop(runId, "interrupted")));
  }

  async #stop(runId: string, status: "cancelled" | "interrupted"): Promise<void> {
    const run = this.#running.get(runId);
    run?.writer.inbox.stop(status);
    await run?.ended;
  }

  /** Resolves once the run is in the log. It goes on by itself from there. */
  async #startRun(session: OpenSession, job: Job, order: RunOrder, run: PreparedRun, lease: Lease): Promise<void> {
    const { runId: id, prompt, settings, requestId } = order;
    const { model, sentTo } = run;
    const place = { id, parentId: job.parentId, timestamp: run.startedAt ?? now() };
    const record: RunRecord = { type: "run", ...place, ...fieldsOfKind(job.kind), model, sentTo, settings, requestId };
    const journal = new LiveJournal(await this.store.writeJournal(session.id, id), () => lease.progress());
    let writer: RunWriter;
    try {
      writer = new RunWriter(session, record, run, journal, new Inbox(id, session, journal, lease));
      await writer.writeStart(prompt !== undefined);
    } catch (error) {
      await journal.close();
      throw error;
    }
    const ended = this.sessions.hold(session, async () => {
      await writer.writeToEnd(this.store);
      await run.close();
      this.#running.delete(id);
      lease.release();
    });
    this.#running.set(id, { writer, ended });
    lease.start((message) => writer.inbox.receive(message));
  }
}
