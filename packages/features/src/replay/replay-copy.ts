import type { CheckpointStore, Machine, Snapshots, WorkspaceCopy } from "@coppice/machine";
import type { SessionEntry } from "@coppice/protocol";
import { stateOf } from "@coppice/runs";
import type { SessionState } from "@coppice/session";

/** The copy that a replay works in. It is given every recorded change that no replayed call makes. */
export class ReplayCopy {
  readonly #snapshots: Snapshots;
  #uploadCount = 0;

  private constructor(
    private readonly session: SessionState,
    readonly workspace: WorkspaceCopy,
    /** The recorded state that has been reached. */
    private state: string | undefined,
  ) {
    this.#snapshots = workspace.snapshots();
  }

  /** With the files that the session had at the entry `first`. */
  static async open(
    machine: Machine,
    store: CheckpointStore,
    session: SessionState,
    first?: SessionEntry,
  ): Promise<ReplayCopy> {
    const recorded = first && session.files.ownOf(first.id)?.state;
    const state = recorded && (await store.has(recorded)) ? recorded : undefined;
    // What checkpoints leave out comes from the workspace, if it was there at the start.
    const leftOut = state ? await store.run("leftOut", { state }) : [];
    return new ReplayCopy(session, await machine.copy(session.header, { state, leftOut }), state);
  }

  /** For an entry that is not replayed: applies all recorded changes up to it. */
  async pass(entryId: string): Promise<void> {
    const checkpoint = this.session.files.ownOf(entryId);
    if (!checkpoint) return;
    await this.#bring(checkpoint.state);
    this.#uploadCount = checkpoint.uploadCount;
  }

  /** Applies the recorded changes around a call, except the call's own, which the replayed call must make itself. */
  async around<Result>(entryId: string, call: () => Promise<Result>): Promise<Result> {
    const checkpoint = this.session.files.ownOf(entryId);
    await this.#bring(checkpoint?.from);
    const result = await call();
    if (checkpoint?.from) {
      const uploads = this.session.files.uploads.slice(this.#uploadCount, checkpoint.uploadCount);
      await this.#bring(checkpoint.state, new Set(uploads.map(({ path }) => path)));
    }
    await this.pass(entryId);
    return result;
  }

  async close(): Promise<void> {
    this.#snapshots.close();
    await this.workspace.remove();
  }

  /** Only the paths that differ between the recorded states are touched, so the replayed calls' own work stays. */
  async #bring(to: string | undefined, only?: Set<string>): Promise<void> {
    const { store } = this.#snapshots;
    if (!to || to === this.state || !(await store.has(to))) return;
    const from = this.state;
    this.state = to;
    if (only?.size === 0) return;
    const changed = await store.run("changedPaths", { from, to });
    const paths = changed.filter((path) => only?.has(path) ?? true);
    if (!paths.length) return;
    const present = stateOf(await this.#snapshots.take(), "The replay's copy");
    const target = await this.#snapshots.plan(present, { state: to, isExact: true }, paths);
    await this.#snapshots.restore(present, target);
  }
}
