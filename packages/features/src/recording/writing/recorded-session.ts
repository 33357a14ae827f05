import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Machine } from "@coppice/machine";
import type { Recorded, SessionEntry } from "@coppice/protocol";
import { makeRunId, messageIn } from "@coppice/protocol";
import type { Job, OpenSession, PreparedRun, RunQueue, Runs, Worker } from "@coppice/runs";
import { whenOver } from "@coppice/runs";
import { newId } from "@coppice/session";
import { Backlog } from "./backlog.ts";
import { FolderWatch } from "./folder-watch.ts";
import { createMaskCache } from "./masker.ts";
import { RecordedRun } from "./recorded-run.ts";

export interface RunStarter {
  queue: RunQueue;
  worker: Pick<Worker, "startWith">;
  runs: Pick<Runs, "admit">;
  machine: Machine;
}

export interface NewRun {
  recorded: Recorded;
  owner: string;
  model: string;
  parentId: string | null;
  /** The first of them is stored with the run, if it is the user's. */
  entries: readonly SessionEntry[];
  time: number;
  hasCheckpoints: boolean;
}

const LONGEST_RELEASE_MS = 5000;
/** `coppice record` reports when its agent exits. An agent that was pointed here by hand can only time out. */
const IDLE_MINUTES = { watched: 15, byHand: 3 };

const recordedSessions = new WeakMap<OpenSession, RecordedSession>();

/** What a server holds of a session while agents are recorded in it: their open runs, and the work still to be done. */
export class RecordedSession {
  readonly backlog = new Backlog();
  readonly maskCache = createMaskCache();
  /** Oldest first. */
  readonly runs = new Set<RecordedRun>();
  #watch?: FolderWatch;
  #watchers = 0;

  private constructor(
    readonly session: OpenSession,
    private readonly starter: RunStarter,
  ) {}

  static of(session: OpenSession, starter: RunStarter): RecordedSession {
    const recorded = recordedSessions.get(session) ?? new RecordedSession(session, starter);
    recordedSessions.set(session, recorded);
    return recorded;
  }

  runsOf(owner: string): RecordedRun[] {
    return [...this.runs].filter((run) => run.owner === owner && !run.isOver);
  }

  endRunsOf(owner: string, exitCode: number): Promise<void> {
    const error = exitCode ? { code: "agent_exited", message: `The agent exited with code ${exitCode}.` } : undefined;
    return this.backlog.now(async () => {
      for (const run of this.runsOf(owner)) {
        if (run.isIdle) await run.abandon(error ? "failed" : "completed", error);
        else run.stop();
      }
    });
  }

  /** Takes a checkpoint for the next entry, if the folder is being watched. A new watch begins with one. */
  async lookAtFolder(): Promise<void> {
    await this.#watch?.look();
  }

  async start({ recorded, owner, model, parentId, entries, time, hasCheckpoints }: NewRun): Promise<RecordedRun> {
    const { session, starter } = this;
    const { id: sessionId } = session;
    const idleMinutes = IDLE_MINUTES[recorded.command || session.state.header.partOf ? "watched" : "byHand"];
    const run = new RecordedRun(makeRunId(sessionId, newId()), recorded, owner, parentId, this.backlog, idleMinutes);
    const watch = await (hasCheckpoints ? this.#openWatch() : undefined)?.catch((error: unknown) => {
      // The agent's folder may be on another server's machine.
      if (starter.queue.isShared) return undefined;
      throw error;
    });
    const closing = new AbortController();
    const prepared: PreparedRun = {
      model,
      startedAt: new Date(time).toISOString(),
      checkpoints: watch?.forRun(),
      events(inbox) {
        inbox.close();
        inbox.signal.addEventListener("abort", () => run.stop());
        run.inbox = inbox;
        return run.channel.receive();
      },
      close: async () => {
        if (closing.signal.aborted) return;
        closing.abort();
        run.channel.close();
        this.runs.delete(run);
        if (watch) await this.#closeWatch();
      },
    };
    void run.write(time, { type: "run_start", sessionId, model });
    const added = run.add(time, entries);
    const first = messageIn(entries[0]);
    const order = { runId: run.id, settings: {}, prompt: first?.role === "user" ? first : undefined };
    const job: Job = { sessionId, parentId, kind: { type: "recorded", recorded }, runs: [order] };
    this.runs.add(run);
    try {
      await starter.runs.admit(async () =>
        starter.worker.startWith({ prepare: async () => [prepared] }, job, [await starter.queue.lease(run.id)]),
      );
    } catch (error) {
      await prepared.close();
      throw error;
    }
    // The backlog waits for this, so it has a time limit: a lost notice of the run's end must not stall the recording.
    const late = once(closing.signal, "abort").then(() => sleep(LONGEST_RELEASE_MS, undefined, { ref: false }));
    run.ended = closing.signal.aborted ? Promise.resolve() : Promise.race([whenOver(starter.queue, run.id), late]);
    await added;
    return run;
  }

  async #openWatch(): Promise<FolderWatch> {
    const { session, starter } = this;
    this.#watch ??= await FolderWatch.open(session, await starter.machine.open(session.state.header));
    this.#watchers++;
    return this.#watch;
  }

  async #closeWatch(): Promise<void> {
    if (--this.#watchers) return;
    const watch = this.#watch;
    this.#watch = undefined;
    await watch?.close();
  }
}
