import type { Snapshots, StepSnapshot, Workspace } from "@coppice/machine";
import type { OpenSession, PreparedRun } from "@coppice/runs";
import { recordLaterState } from "@coppice/runs";
import type { CheckpointRecord } from "@coppice/session";

/**
 * The checkpoints of a recorded agent's folder. Whatever changes between two of its requests counts as its tools' work.
 * An agent and its sub-agents work in the same folder, so their runs share one.
 */
export class FolderWatch {
  #last: StepSnapshot;
  /** Whether `#last` has changes that are not yet in any entry's checkpoint. */
  #isUnwritten = false;
  #endStep: () => Promise<StepSnapshot>;
  readonly #endUse: () => void;

  private constructor(
    private readonly session: OpenSession,
    private readonly snapshots: Snapshots,
    first: StepSnapshot,
  ) {
    this.#last = first;
    this.#endStep = snapshots.beginStep(first, { text: "" });
    this.#endUse = snapshots.workspace.lock.markInUse(
      `A recorded agent is working in this folder, so its files cannot be restored now. Wait for it, or stop its run in the session ${session.id}.`,
    );
  }

  static open(session: OpenSession, workspace: Workspace): Promise<FolderWatch> {
    const snapshots = workspace.snapshots();
    return workspace.lock
      .inTurn(async () => {
        const first = await snapshots.take();
        await recordLaterState(session, first);
        return new FolderWatch(session, snapshots, { ...first, changed: 0 });
      })
      .catch((error: unknown) => {
        snapshots.close();
        throw error;
      });
  }

  /** Called at each request of the agent. */
  async look(): Promise<void> {
    const step = await this.#endStep();
    const earlier = this.#isUnwritten ? this.#last : undefined;
    this.#last = earlier ? { ...step, from: earlier.from, changed: earlier.changed + step.changed } : step;
    this.#isUnwritten = this.#last.state !== this.#last.from;
    this.#endStep = this.snapshots.beginStep(step, { text: "" });
  }

  /** A run's entry gets a checkpoint if the files are no longer as they were at the entry before it. */
  forRun(): NonNullable<PreparedRun["checkpoints"]> {
    let written: string | undefined;
    return {
      takeIfUploaded: async () => undefined,
      takeFor: ({ id: entryId, timestamp }): CheckpointRecord[] => {
        const { state, problem, takenAt, from, changed } = this.#last;
        if (written === (state ?? problem)) return [];
        const step = this.#isUnwritten ? { from, changed } : {};
        [written, this.#isUnwritten] = [state ?? problem, false];
        return [{ type: "checkpoint", timestamp, entryId, state, problem, takenAt, ...step }];
      },
    };
  }

  /** Never rejects. */
  async close(): Promise<void> {
    await recordLaterState(this.session, await this.#endStep()).catch(() => undefined);
    this.snapshots.close();
    this.#endUse();
  }
}
