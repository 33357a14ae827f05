import type { EventBody, SessionEntry } from "@coppice/protocol";
import type { CheckpointRecord } from "@coppice/store";
import type { ScanEntry, Snapshot } from "@coppice/workspace";
import type { FileKeeper } from "./file-keeper.ts";

type Taken = Pick<CheckpointRecord, "state" | "problem" | "from" | "changed" | "uploadCount">;

/** The checkpoints of one run: one at its start, and one after each tool with effects. Each goes with the next entry. */
export class RunCheckpoints {
  #last: Snapshot;
  #uploadCount: number;
  #unwritten?: Taken;

  /** `countUploads` says how many of the session's uploads have reached this workspace. */
  constructor(
    private readonly keeper: FileKeeper,
    first: Snapshot,
    private readonly countUploads: () => number,
  ) {
    this.#last = first;
    this.#uploadCount = countUploads();
    this.#unwritten = { state: first.state, problem: first.problem, uploadCount: this.#uploadCount };
  }

  /** The files that may be artifacts, as last seen. */
  get reported(): ScanEntry[] {
    return this.#last.reported;
  }

  get state(): string | undefined {
    return this.#last.state;
  }

  /** The user's own folder is looked at first too: what they saved while the model thought is not the tool's doing. */
  async around<Result>(useTool: () => Promise<Result>): Promise<Result> {
    const [earlier, earlierCount] = [this.#last, this.#uploadCount];
    const { state: from } = this.keeper.workspace.isManaged ? earlier : await this.#take();
    return useTool().finally(async () => {
      const { state, problem, changed, uploadCount } = await this.#take(from);
      if (state !== from || state !== earlier.state || problem !== earlier.problem || uploadCount !== earlierCount)
        this.#unwritten = { state, problem, from, changed, uploadCount };
    });
  }

  /** Before an entry: what was uploaded meanwhile is among its files, and is not the next tool's doing. */
  async takeIfUploaded(): Promise<void> {
    if (this.countUploads() === this.#uploadCount || this.#unwritten?.from) return;
    const { state, problem, uploadCount } = await this.#take();
    this.#unwritten = { state, problem, uploadCount };
  }

  /** To be written just before the entry, in the same write, so that the entry is never without it. */
  takeFor({ id, timestamp }: SessionEntry): CheckpointRecord[] {
    const taken = this.#unwritten;
    this.#unwritten = undefined;
    return taken ? [{ type: "checkpoint", timestamp, entryId: id, ...taken }] : [];
  }

  /** Uploads are counted first: one that comes during the scan may be missing from it. */
  async #take(since?: string): Promise<Snapshot & { uploadCount: number }> {
    this.#uploadCount = this.countUploads();
    this.#last = await this.keeper.snapshot(since);
    return { ...this.#last, uploadCount: this.#uploadCount };
  }
}

/** Readers are told only of a checkpoint that there is something to show for. */
export function checkpointEvent({ entryId, changed, problem }: CheckpointRecord): EventBody[] {
  return entryId !== null && (changed || problem)
    ? [{ type: "checkpoint", at: entryId, filesChanged: changed ?? 0, problem }]
    : [];
}
