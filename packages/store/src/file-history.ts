import type { SessionEntry } from "@coppice/protocol";
import type { CheckpointRecord, FileRecord, RestoreRecord, UploadRecord } from "./file-records.ts";

export interface Checkpoint extends CheckpointRecord {
  /** How many uploads there had been. Those after them are newer than this state. */
  uploadCount: number;
}

export interface Restore extends RestoreRecord {
  stoodAt: string | null | undefined;
  uploadCount: number;
  /** Absent until it has ended. */
  changed?: number;
}

/** What a session's log says of its files. */
export class FileHistory {
  /** Oldest first. A path comes again if it was uploaded again. */
  readonly uploads: UploadRecord[] = [];
  readonly restores = new Map<string, Restore>();
  /** The tools' changes, oldest first, as the states before and after. */
  readonly steps: [from: string, to: string][] = [];
  /** The entry whose files are on disk. Undefined from a restore's start to its end, and after one cut short. */
  standsAt: string | null | undefined = null;
  last?: Checkpoint;
  readonly #own = new Map<string | null, Checkpoint>();
  readonly #later = new Map<string | null, Checkpoint>();

  constructor(private readonly entries: ReadonlyMap<string, SessionEntry>) {}

  /** The last restore, if it has not ended. */
  get unendedRestore(): Restore | undefined {
    if (this.standsAt !== undefined) return undefined;
    const last = [...this.restores.values()].findLast(({ byUpload }) => !byUpload);
    return last?.changed === undefined ? last : undefined;
  }

  ownOf(entryId: string): Checkpoint | undefined {
    return this.#own.get(entryId);
  }

  isOwnState(state: string): boolean {
    return [...this.#own.values()].some((checkpoint) => checkpoint.state === state);
  }

  /** An entry's own checkpoint, else its nearest ancestor's. For `null`, the state before the first message. */
  at(entryId: string | null): Checkpoint | undefined {
    if (entryId === null) return this.#own.get(null);
    if (!this.#own.size) return undefined;
    for (let id: string | null = entryId; id !== null; id = this.entries.get(id)?.parentId ?? null) {
      const checkpoint = this.#own.get(id);
      if (checkpoint) return checkpoint;
    }
    return undefined;
  }

  /** The entry whose files count for this one. A branch summary touches none, so it has its parent's. */
  anchorOf(entryId: string | null): string | null {
    const entry = entryId === null ? undefined : this.entries.get(entryId);
    return entry?.type === "branch_summary" ? this.anchorOf(entry.parentId) : entryId;
  }

  /** What the workspace held when it last stood at the entry. */
  latestAt(entryId: string | null): Checkpoint | undefined {
    return this.#later.get(this.anchorOf(entryId)) ?? this.at(entryId);
  }

  apply(record: FileRecord): void {
    const uploadCount = this.uploads.length;
    if (record.type === "upload") {
      this.uploads.push(record);
    } else if (record.type === "checkpoint") {
      const { entryId, later, from, state, changed } = record;
      this.last = { ...record, uploadCount: record.uploadCount ?? uploadCount };
      (later ? this.#later : this.#own).set(entryId, this.last);
      if (entryId === null && !this.#own.has(null)) this.#own.set(null, this.last);
      if (from && state && changed) this.steps.push([from, state]);
    } else if (record.type === "restore" && record.byUpload) {
      this.restores.set(record.id, { ...record, stoodAt: this.standsAt, uploadCount, changed: 1 });
    } else if (record.type === "restore") {
      this.restores.set(record.id, { ...record, stoodAt: this.standsAt, uploadCount });
      this.standsAt = undefined;
    } else {
      const restore = this.restores.get(record.id);
      if (restore) restore.changed = record.changed;
      this.standsAt = restore?.standsAt;
    }
  }
}
