import { CoppiceError, type SessionEntry } from "@coppice/protocol";
import type { LogRecord, RunState, SessionState, SessionStore } from "@coppice/store";
import pLimit from "p-limit";
import type { Activity } from "../activity.ts";

export function noSuchRun(runId: string): CoppiceError {
  return new CoppiceError("not_found", `There is no run "${runId.slice(0, 100)}". Its session may have been deleted.`);
}

const RETRY_MS = 1000;

/** A session in memory, kept in step with its log. */
export class OpenSession {
  /** For a change that checks and then writes, so that nothing comes in between. */
  readonly exclusively = pLimit(1);
  readonly #inOrder = pLimit(1);
  /** In the state but not yet in the log. They go first in the next write. */
  #owed: LogRecord[] = [];
  #retry?: NodeJS.Timeout;
  isDeleted = false;
  /** The log alone cannot tell a restore under way from one that was cut short. */
  isRestoring = false;

  constructor(
    readonly state: SessionState,
    private readonly store: SessionStore,
  ) {}

  get id(): string {
    return this.state.id;
  }

  /** While it does, this is the only whole copy of the session. */
  get owes(): boolean {
    return this.#owed.length > 0 && !this.isDeleted;
  }

  /** Disk first: the state changes only once the records are synced. */
  append(...records: LogRecord[]): Promise<void> {
    return this.#inOrder(async () => {
      await this.#write(records);
      for (const record of records) this.state.apply(record);
    });
  }

  /** For records that must count even while the disk is full. They are written as soon as they can be. Never rejects. */
  appendOrOwe(...records: LogRecord[]): Promise<void> {
    return this.#inOrder(async () => {
      await this.#write(records).catch(() => this.#owed.push(...records));
      for (const record of records) this.state.apply(record);
      clearTimeout(this.#retry);
      if (this.owes) this.#retry = setTimeout(() => this.writeOwed(), RETRY_MS).unref();
    });
  }

  /** Never rejects. */
  async writeOwed(): Promise<void> {
    if (this.owes) await this.appendOrOwe();
  }

  delete(): Promise<void> {
    return this.#inOrder(async () => {
      await this.store.delete(this.id);
      this.isDeleted = true;
    });
  }

  refuseIfDeleted(): void {
    if (this.isDeleted) throw new CoppiceError("not_found", `The session ${this.id} has been deleted.`);
  }

  /** Does work that needs the session to itself, with no run going on. */
  whenFree<Result>(activity: Activity, work: () => Promise<Result>): Promise<Result> {
    return this.exclusively(() => {
      this.refuseIfDeleted();
      activity.refuseIfBusy(this.id);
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

  async #write(records: LogRecord[]): Promise<void> {
    this.refuseIfDeleted();
    await this.store.append(this.id, [...this.#owed, ...records]);
    this.#owed = [];
  }
}
