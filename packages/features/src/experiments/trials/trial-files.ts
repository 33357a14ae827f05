import type { CheckpointStore, Machine, WorkspaceCopy } from "@coppice/machine";
import type { ExperimentPlan, SessionHeader, StoredCase } from "@coppice/session";

/** Makes the copies that trials work and are graded in. */
export class TrialFiles {
  constructor(
    private readonly machine: Machine,
    private readonly states: CheckpointStore,
  ) {}

  /** The files that a case starts with. */
  async atStart(
    trial: SessionHeader,
    plan: ExperimentPlan,
    each: StoredCase,
    files = each.files ?? {},
  ): Promise<WorkspaceCopy> {
    const copy = await this.at(trial, plan, each, each.state);
    try {
      const signal = new AbortController().signal;
      for (const [path, text] of Object.entries(files))
        await (await copy.resolveExactly(path, "write")).write(Buffer.from(text), signal);
      return copy;
    } catch (error) {
      await copy.remove();
      throw error;
    }
  }

  /** What checkpoints leave out, such as dependencies, is shared with the folder that the case came from. */
  async at(
    trial: SessionHeader,
    plan: ExperimentPlan,
    { from, state: first }: StoredCase,
    state: string | undefined,
  ): Promise<WorkspaceCopy> {
    const source = from && plan.sources[from.source];
    const original = source
      ? { id: source.sessionId, workspace: source.workspace, machine: source.machine }
      : { id: trial.id, workspace: plan.workspace };
    const leftOut = first ? await this.states.run("leftOut", { state: first }) : [];
    return this.machine.copy(trial, { state, leftOut, original });
  }
}
