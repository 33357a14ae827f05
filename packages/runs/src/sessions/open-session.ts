import type { RunSummary, SessionEntry } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import type { LogRecord, RunState, SessionState } from "@coppice/session";
import { summarizeRun } from "@coppice/session";
import type { Hold, Store, StoredSession } from "@coppice/store";
import pLimit from "p-limit";
import type { ActiveRun, RunQueue } from "../queue/queue.ts";
import { sessionBusy } from "../queue/queue.ts";

export function noSuchRun(runId: string): CoppiceError {
  return new CoppiceError("not_found", `There is no run "${runId.slice(0, 100)}". Its session may have been deleted.`);
}

const RETRY_MS = 1000;

/** A session in memory, kept in step with its log, which other servers may append to as well. */
export class OpenSession {
  readonly state: SessionState;
  readonly #inOrder = pLimit(1);
  #version: number;
  /** In the state but not yet in the log, since the disk was full. They go first in the next write. */
  #unsaved: LogRecord[] = [];
  #retry?: NodeJS.Timeout;
  isDeleted = false;
  /** The log alone cannot tell a restore under way from one that was cut short. */
  isRestoring = false;
  /** Whether this server is inside `exclusively` for this session. */
  isHeld = false;
  #holdLost?: AbortSignal;
  /** Whether the state has records that the log will never have. */
  #hasAssumed = false;

  constructor(
    { state, version }: StoredSession,
    private readonly store: Store,
    private readonly queue: RunQueue,
  ) {
    this.state = state;
    this.#version = version;
  }

  get id(): string {
    return this.state.id;
  }

  /** Whether other servers have it too. */
  get isShared(): boolean {
    return this.queue.isShared;
  }

  /** If true, memory holds the only complete copy of the session. */
  get hasUnsaved(): boolean {
    return this.#unsaved.length > 0 && !this.isDeleted;
  }

  /** Takes in what others have appended. With one server, a write that is under way does so by itself. */
  async catchUp(): Promise<void> {
    if (this.queue.isShared || !this.#inOrder.activeCount) await this.#inOrder(() => this.#readNew());
  }

  /** For longer work that must not overlap on any server, such as a restore and the start of a run. */
  exclusively<Result>(work: (hold?: Hold) => Promise<Result>): Promise<Result> {
    return this.queue.exclusively(`session ${this.id}`, async (lost, hold) => {
      if (this.queue.isShared && !this.isDeleted) await this.catchUp();
      [this.isHeld, this.#holdLost] = [true, lost];
      return work(hold).finally(() => {
        [this.isHeld, this.#holdLost] = [false, undefined];
      });
    });
  }

  /** Disk first: the state changes only once the records are synced. */
  append(...records: LogRecord[]): Promise<void> {
    return this.update(() => records);
  }

  /**
   * Appends records that were worked out inside `exclusively`. Fails if this server lost the lock meanwhile, as by
   * freezing.
   */
  appendAsHolder(...records: LogRecord[]): Promise<void> {
    return this.update(() => {
      if (!this.#holdLost?.aborted) return records;
      throw new CoppiceError("unavailable", "This server lost its hold on the session. Try again.");
    });
  }

  /** Appends what `decide` makes of the state. If someone else has appended meanwhile, it is asked again. */
  update(decide: () => LogRecord[]): Promise<void> {
    return this.#inOrder(() => this.#write(decide));
  }

  /**
   * Like `update`, but the records count even while the disk is full, and are written later. Never rejects,
   * except among several servers, which could not see such records.
   */
  updateOrRetryLater(decide: () => LogRecord[] = () => []): Promise<void> {
    if (this.queue.isShared) return this.update(decide);
    return this.#inOrder(async () => {
      await this.#write(decide).catch(() => {
        const records = decide();
        this.#unsaved.push(...records);
        for (const record of records) this.state.apply(record);
      });
      clearTimeout(this.#retry);
      if (this.hasUnsaved) this.#retry = setTimeout(() => this.updateOrRetryLater(), RETRY_MS).unref();
    });
  }

  /** For a record that can be worked out again at every opening, and so is not written. */
  assume(record: LogRecord): void {
    this.#hasAssumed = true;
    this.state.apply(record);
  }

  /** Lets the store keep the first screen for the next opening. Never rejects. */
  saveExcerpt(): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#hasAssumed || this.hasUnsaved || this.isDeleted) return;
      await this.store.saveExcerpt?.({ state: this.state, version: this.#version });
    });
  }

  delete(hold?: Hold): Promise<void> {
    return this.#inOrder(async () => {
      await this.store.delete(this.id, hold);
      this.isDeleted = true;
      this.queue.publish({ type: "session_deleted", sessionId: this.id, owner: this.state.header.owner });
    });
  }

  /** Tells open pages to read the session again. */
  announceChange(): void {
    this.queue.publish({ type: "session_changed", sessionId: this.id });
  }

  async activeRuns(): Promise<ActiveRun[]> {
    const active = await this.queue.active(this.id);
    if (!this.queue.isShared) return active;
    // Another server may have queued, started or ended a run since the log was read.
    const { unfinished, runs } = this.state;
    const isKnown = ({ runId, status }: ActiveRun): boolean =>
      unfinished.has(runId) && (status === "queued" || !runs.get(runId)?.start.queued);
    if (active.length !== unfinished.size || !active.every(isKnown)) await this.catchUp();
    return active;
  }

  /** Sums up runs with their status as it is now, which for one that is under way only the queue knows. */
  async summarizer(): Promise<(run: RunState) => RunSummary> {
    const active = new Map((await this.activeRuns()).map(({ runId, status }) => [runId, status]));
    return (run) => {
      const status = active.get(run.start.id);
      if (status === "queued" && run.end) return summarizeRun(this.id, run);
      return summarizeRun(this.id, run, status === "starting" ? "running" : status);
    };
  }

  refuseIfDeleted(): void {
    if (this.isDeleted) throw new CoppiceError("not_found", `The session ${this.id} has been deleted.`);
  }

  refuseIfSubagent(): void {
    const { subagent } = this.state.header;
    if (!subagent) return;
    const message = `A sub-agent's session can only be read. Work in the session that started it, ${subagent.sessionId}.`;
    throw new CoppiceError("invalid_request", message);
  }

  async refuseIfBusy(): Promise<void> {
    this.refuseIfSubagent();
    const [run] = await this.activeRuns();
    if (run) throw sessionBusy(run.runId);
  }

  /** Does work that needs the session to itself, with no run going on. */
  whenFree<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.exclusively(async () => {
      this.refuseIfDeleted();
      await this.refuseIfBusy();
      return work();
    });
  }

  /** The entry that a request names, checked, or else the leaf. */
  parentFor(entryId: string | null | undefined): string | null {
    if (entryId === undefined) return this.state.leafId;
    return entryId === null ? null : this.entry(entryId).id;
  }

  entry(entryId: string): SessionEntry {
    const entry = this.state.entriesById.get(entryId);
    if (!entry) throw new CoppiceError("not_found", `The session ${this.id} has no entry "${entryId.slice(0, 100)}".`);
    return entry;
  }

  run(runId: string): RunState {
    const run = this.state.runs.get(runId);
    if (!run) throw noSuchRun(runId);
    return run;
  }

  async #write(decide: () => LogRecord[]): Promise<void> {
    this.refuseIfDeleted();
    for (;;) {
      const records = decide();
      if (!records.length && !this.#unsaved.length) return;
      const version = await this.store.append(this.id, this.#version, [...this.#unsaved, ...records]);
      if (version !== undefined) {
        this.#version = version;
        this.#unsaved = [];
        for (const record of records) this.state.apply(record);
        return;
      }
      await this.#readNew();
    }
  }

  async #readNew(): Promise<void> {
    const { records, version } = await this.store.readAfter(this.id, this.#version);
    this.#version = version;
    for (const record of records) this.state.apply(record);
  }
}
