import { EventEmitter } from "node:events";
import { sessionIdOfRun } from "@coppice/protocol";
import type { ActiveRun, Job, Lease, LockedWork, News, RunMessage, RunQueue } from "./queue.ts";
import { sessionBusy } from "./queue.ts";
import { Turns } from "./turns.ts";

interface Slot extends ActiveRun {
  receive?(message: RunMessage): Promise<boolean>;
  watchers: Set<(isOver: boolean) => void>;
}

/** The queue of a single server. A job starts at once, and leases lapse when the process ends. */
export class LocalQueue implements RunQueue {
  readonly isShared = false;
  readonly #turns = new Turns();
  /** By session, then by run. */
  readonly #slots = new Map<string, Map<string, Slot>>();
  readonly #news = new EventEmitter<{ news: [News] }>().setMaxListeners(0);
  #start?: (job: Job, leases: Lease[]) => Promise<void>;

  /** This queue is lost with the process, so `add` waits until the worker has written the runs to the log. */
  async add(job: Job): Promise<void> {
    const { sessionId, runs } = job;
    const [busyWith] = this.#slots.get(sessionId)?.keys() ?? [];
    if (busyWith) throw sessionBusy(busyWith);
    if (!this.#start) throw new Error("The queue has no worker.");
    await this.#start(
      job,
      runs.map(({ runId }) => this.#leaseOn(runId)),
    );
  }

  work(start: (job: Job, leases: Lease[]) => Promise<void>): void {
    this.#start = start;
  }

  async lease(runId: string): Promise<Lease> {
    return this.#leaseOn(runId);
  }

  async active(sessionId?: string): Promise<ActiveRun[]> {
    const sessions = sessionId === undefined ? [...this.#slots.values()] : [this.#slots.get(sessionId)];
    const slots = sessions.flatMap((byRun) => [...(byRun?.values() ?? [])]);
    return slots.map(({ runId, sessionId, status }) => ({ runId, sessionId, status }));
  }

  async send(runId: string, message: RunMessage): Promise<boolean> {
    return this.#slotOf(runId)?.receive?.(message) ?? false;
  }

  watch(runId: string, listener: (isOver: boolean) => void): () => void {
    const slot = this.#slotOf(runId);
    if (slot) slot.watchers.add(listener);
    else listener(true);
    return () => slot?.watchers.delete(listener);
  }

  publish(news: News): void {
    this.#news.emit("news", news);
  }

  subscribe(listener: (news: News) => void): () => void {
    this.#news.on("news", listener);
    return () => this.#news.off("news", listener);
  }

  exclusively<Result>(name: string, work: LockedWork<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#turns.take(name, () => work(new AbortController().signal), signal);
  }

  stopTaking(): void {}

  #slotOf(runId: string): Slot | undefined {
    return this.#slots.get(sessionIdOfRun(runId))?.get(runId);
  }

  #leaseOn(runId: string): Lease {
    const sessionId = sessionIdOfRun(runId);
    const slot: Slot = { runId, sessionId, status: "starting", watchers: new Set() };
    const { watchers } = slot;
    this.#slots.set(sessionId, (this.#slots.get(sessionId) ?? new Map()).set(runId, slot));
    return {
      start: async (receive) => {
        Object.assign(slot, { receive, status: "running" });
        this.publish({ type: "run_started", runId, sessionId });
        this.publish({ type: "session_changed", sessionId });
      },
      setStatus: (status) => {
        if (slot.status === status) return;
        slot.status = status;
        this.publish({ type: "session_changed", sessionId });
      },
      progress: () => {
        for (const watcher of watchers) watcher(false);
      },
      release: () => {
        const byRun = this.#slots.get(sessionId);
        if (!byRun?.delete(runId)) return;
        if (!byRun.size) this.#slots.delete(sessionId);
        this.publish({ type: "session_changed", sessionId });
        for (const watcher of watchers) watcher(true);
      },
    };
  }
}
