import type { PastRestore, SessionEntry } from "@coppice/protocol";
import type { CheckpointRecord, FileRecord, RestoreRecord, UploadRecord } from "./records.ts";

export interface Checkpoint extends CheckpointRecord {
  /** How many uploads there had been when it was taken. */
  uploadCount: number;
  takenAt: number;
}

const MOST_RESTORES_LISTED = 20;

type Pair = [from: string, to: string];

export interface Restore extends RestoreRecord {
  stoodAt: string | null | undefined;
  uploadCount: number;
  takenAt: number;
  /** Absent until it has ended. */
  changed?: number;
}

/** What a session's log says of its files. */
export class FileHistory {
  /** Oldest first. A path comes again if it was uploaded again. */
  readonly uploads: UploadRecord[] = [];
  readonly restores = new Map<string, Restore>();
  /** The tools' changes, oldest first, as the states before and after. */
  readonly steps: Pair[] = [];
  /** Changes made by others between the session's own writes, also as the states before and after. */
  readonly edits: Pair[] = [];
  /** What the session did to the workspace itself: its restores, and the steps that were not in a fork's copy. */
  readonly writes: { at: number; from: string; to: string }[] = [];
  /** The workspace as it was last seen, and how many uploads had reached it. */
  seen?: { state: string; at: number; uploadCount: number };
  /**
   * The entry that the files on disk belong to: the one that a run last wrote, or that was last restored in full.
   * Undefined during a restore, and after one that was cut short.
   */
  standsAt: string | null | undefined = null;
  last?: Checkpoint;
  readonly #own = new Map<string | null, Checkpoint>();
  readonly #later = new Map<string | null, Checkpoint>();

  constructor(private readonly entries: ReadonlyMap<string, SessionEntry>) {}

  /** The last restore, if it has not ended. */
  get unendedRestore(): Restore | undefined {
    if (this.standsAt !== undefined) return undefined;
    const last = [...this.restores.values()].findLast(({ byUpload, byTool }) => !byUpload && !byTool);
    return last?.changed === undefined ? last : undefined;
  }

  /** The restores that changed something, newest first. */
  get pastRestores(): PastRestore[] {
    const latest = [...this.restores.values()].filter(({ changed }) => changed !== 0).slice(-MOST_RESTORES_LISTED);
    return latest.reverse().map(({ id, timestamp, changed, byUpload, byTool, paths }) => {
      return { id, timestamp, changed, replacedByUpload: byUpload && paths?.[0], byTool };
    });
  }

  ownOf(entryId: string): Checkpoint | undefined {
    return this.#own.get(entryId);
  }

  /** Oldest first, with the later states last. */
  get checkpoints(): Checkpoint[] {
    return [...this.#own.values(), ...this.#later.values()];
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

  /**
   * `isAmongForks`: the last run to start was a fork. In older logs, nothing else shows that a state is a fork's copy.
   */
  apply(record: FileRecord, isAmongForks: boolean): void {
    if (record.type === "upload") this.uploads.push(record);
    else if (record.type === "checkpoint") this.#addCheckpoint(record, isAmongForks);
    else if (record.type === "restore") this.#addRestore(record);
    else {
      const restore = this.restores.get(record.id);
      if (restore) restore.changed = record.changed;
      this.standsAt = restore?.standsAt;
    }
  }

  #addCheckpoint(record: CheckpointRecord, isAmongForks: boolean): void {
    const { entryId, later, from, state, base, takenAt = Date.parse(record.timestamp) } = record;
    this.last = { ...record, takenAt, uploadCount: record.uploadCount ?? this.uploads.length };
    (later ? this.#later : this.#own).set(entryId, this.last);
    if (entryId === null && !this.#own.has(null)) this.#own.set(null, this.last);
    if (state && from && from !== state) this.steps.push([from, state]);
    const isOfCopy = !!base || (isAmongForks && !later);
    // The time check skips an edited entry, which repeats the old checkpoint of its original.
    if (state && !isOfCopy && takenAt > (this.seen?.at ?? 0))
      this.#see(takenAt, from ?? state, state, this.last.uploadCount);
  }

  #addRestore(record: RestoreRecord): void {
    const { id, before, target, byUpload, byTool, takenAt = Date.parse(record.timestamp) } = record;
    const restore = { ...record, takenAt, stoodAt: this.standsAt, uploadCount: this.uploads.length };
    this.restores.set(id, byUpload || byTool ? { ...restore, changed: 1 } : restore);
    if (byUpload) return;
    // Half a millisecond later, to sort after a checkpoint of the same snapshot.
    this.#see(takenAt + 0.5, before, target, restore.uploadCount);
    if (byTool) this.edits.push([before, target]);
    else this.standsAt = undefined;
  }

  #see(at: number, from: string, to: string, uploadCount: number): void {
    if (this.seen && this.seen.state !== from) this.edits.push([this.seen.state, from]);
    if (from !== to) this.writes.push({ at, from, to });
    this.seen = { state: to, at, uploadCount };
  }
}
