import type {
  Follower,
  ScanEntry,
  Snapshots,
  StepSnapshot,
  TimedSnapshot,
  Uncopied,
  WritingCall,
} from "@coppice/machine";
import type { SessionEntry } from "@coppice/protocol";
import type { CheckpointRecord } from "@coppice/session";
import type { OpenSession } from "../sessions/open-session.ts";
import { recordLaterState } from "./goals.ts";

/** How the workspace stood when a fork's copy was made of it. Nothing newer reaches the copy. */
export type CopyOrigin = Required<Pick<CheckpointRecord, "takenAt" | "uploadCount" | "base">>;

/** The checkpoints of one run: one at its start, and one after each tool with effects. Each goes with the next entry. */
export class RunCheckpoints {
  #last: TimedSnapshot;
  #uploadCount: number;
  #unwritten?: Omit<CheckpointRecord, "type" | "timestamp" | "entryId">;
  /** Recorded only for a sub-agent's run. */
  #steps?: StepSnapshot[];
  /** The steps of the sub-agent that the current tool call started. */
  #delegated?: StepSnapshot[];

  constructor(
    private readonly snapshots: Snapshots,
    first: TimedSnapshot,
    private readonly session: OpenSession,
    /** For a run in a copy. */
    private readonly origin?: CopyOrigin,
  ) {
    this.#last = first;
    this.#uploadCount = this.#countUploads();
    this.#note(first);
  }

  /** The files that may be artifacts, as last seen. */
  get reported(): ScanEntry[] {
    return this.#last.reported;
  }

  /** The files that the last snapshot saw but did not copy. */
  get uncopied(): Uncopied[] {
    return this.#last.uncopied;
  }

  get follower(): Follower | undefined {
    return this.snapshots.workspace.follower;
  }

  get state(): string | undefined {
    return this.#last.state;
  }

  /**
   * Checkpoints for a sub-agent. Its steps are tracked singly, so the user's edits during a long call are not taken for
   * its work.
   */
  forSubagent(snapshots: Snapshots, first: TimedSnapshot, session: OpenSession): RunCheckpoints {
    const inner = new RunCheckpoints(snapshots, first, session);
    this.#delegated = [];
    inner.#steps = this.#delegated;
    return inner;
  }

  /** The user's own folder gets a snapshot before the tool too, so that their edits are not taken for the tool's. */
  async around<Result>(call: WritingCall, useTool: () => Promise<Result>): Promise<Result> {
    if (this.follower) await this.takeIfUploaded();
    const [earlier, earlierCount] = [this.#last, this.#uploadCount];
    if (!this.snapshots.workspace.isManaged) {
      this.#last = await this.snapshots.take();
      // The tool may overwrite the user's edits, so their snapshot must be in the log before it runs.
      if (this.#last.state !== earlier.state) await recordLaterState(this.session, this.#last);
    }
    const end = this.snapshots.beginStep(this.#last, call);
    return useTool().finally(async () => {
      // Uploads are counted first: one that comes during the scan may be missing from it.
      this.#uploadCount = this.#countUploads();
      const step = await end(this.#delegated);
      this.#delegated = undefined;
      this.#steps?.push(step);
      this.#last = step;
      const { state, from, problem } = step;
      if (
        state !== from ||
        state !== earlier.state ||
        problem !== earlier.problem ||
        this.#uploadCount !== earlierCount
      )
        this.#note(step);
    });
  }

  /**
   * Called before an entry is written, so that new uploads count among its files and not as the next tool's changes.
   */
  async takeIfUploaded(): Promise<void> {
    if (this.follower) await this.follower.bringUploads();
    if (this.#countUploads() === this.#uploadCount || this.#unwritten?.from) return;
    this.#uploadCount = this.#countUploads();
    this.#last = await this.snapshots.take();
    this.#note(this.#last);
  }

  /** To be written just before the entry, in the same write, so that the entry is never without it. */
  takeFor({ id, timestamp }: SessionEntry): CheckpointRecord[] {
    const taken = this.#unwritten;
    this.#unwritten = undefined;
    return taken ? [{ type: "checkpoint", timestamp, entryId: id, ...taken }] : [];
  }

  #note({ state, problem, takenAt, from, changed }: TimedSnapshot & Partial<StepSnapshot>): void {
    this.#unwritten = { state, problem, from, changed, takenAt, uploadCount: this.#uploadCount, ...this.origin };
  }

  /** How many of the session's uploads have reached this workspace. */
  #countUploads(): number {
    return this.origin?.uploadCount ?? this.follower?.uploadCount ?? this.session.state.files.uploads.length;
  }
}
