import type { EventBody, SessionEntry } from "@coppice/protocol";
import type { CheckpointRecord } from "@coppice/store";
import type { ScanEntry, Snapshot } from "@coppice/workspace";
import type { FileKeeper } from "./file-keeper.ts";

type Taken = Pick<CheckpointRecord, "state" | "problem" | "from" | "changed">;

/** The checkpoints of one run: one at its start, and one after each tool with effects. Each goes with the next entry. */
export class RunCheckpoints {
  #last: Snapshot;
  #unwritten?: Taken;

  constructor(
    private readonly keeper: FileKeeper,
    first: Snapshot,
  ) {
    this.#last = first;
    this.#unwritten = { state: first.state, problem: first.problem };
  }

  /** The files that may be artifacts, as last seen. */
  get reported(): ScanEntry[] {
    return this.#last.reported;
  }

  async takeAfterTool(): Promise<void> {
    const { state: from, problem: earlierProblem } = this.#last;
    this.#last = await this.keeper.snapshot(from);
    const { state, problem, changed } = this.#last;
    if (state !== from || problem !== earlierProblem) this.#unwritten = { state, problem, from, changed };
  }

  /** To be written just before the entry, in the same write, so that the entry is never without it. */
  takeFor({ id, timestamp }: SessionEntry): CheckpointRecord[] {
    const taken = this.#unwritten;
    this.#unwritten = undefined;
    return taken ? [{ type: "checkpoint", timestamp, entryId: id, ...taken }] : [];
  }
}

/** Readers are told only of a checkpoint that there is something to show for. */
export function checkpointEvent({ entryId, changed, problem }: CheckpointRecord): EventBody[] {
  return entryId !== null && (changed || problem)
    ? [{ type: "checkpoint", at: entryId, filesChanged: changed ?? 0, problem }]
    : [];
}
