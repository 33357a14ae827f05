import { mkdir, realpath } from "node:fs/promises";
import { CoppiceError } from "@coppice/protocol";
import pLimit from "p-limit";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { ServerFolder } from "../folder.ts";
import { removeTree } from "../local/sandbox/local-sandbox.ts";
import type { Snapshots, Workspace } from "../machine.ts";

/** A copy of a remote workspace on the server's disk, for the user's own tools. It is made from a checkpoint. */
export class Mirror {
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly store: FileCheckpointStore,
    private readonly folder: string,
  ) {}

  /** What `use` changes is written back to the machine, except for files that have changed there too. */
  lend<Result>(workspace: Workspace, use: (folder: ServerFolder) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      const snapshots = workspace.snapshots();
      try {
        const { state, problem } = await snapshots.take();
        if (!state)
          throw new CoppiceError("no_checkpoint", `The files could not be brought from the machine. ${problem}`);
        await mkdir(this.folder, { recursive: true, mode: 0o700 });
        const root = await realpath(this.folder);
        const wanted = await this.store.run("madeHarmless", { state }, (it) => snapshots.hold(it));
        await this.store.run("restore", { root, from: await this.#stateOf(root, snapshots), to: wanted });
        const before = await this.#stateOf(root, snapshots);
        try {
          return await use({ root, hidden: [] });
        } finally {
          await this.#takeBack(snapshots, state, before, await this.#stateOf(root, snapshots));
        }
      } finally {
        snapshots.close();
      }
    });
  }

  remove(): Promise<void> {
    return this.#inTurn(() => removeTree(this.folder));
  }

  async #stateOf(root: string, snapshots: Snapshots): Promise<string> {
    const input = { root, hidden: [], exempt: { changedAfter: 0 } };
    const { state, problem } = await this.store.run("snapshot", input, (it) => it.state && snapshots.hold(it.state));
    if (state) return state;
    throw new CoppiceError("no_checkpoint", `The server's copy of the workspace cannot be read. ${problem}`);
  }

  async #takeBack(snapshots: Snapshots, state: string, from: string, to: string): Promise<void> {
    if (from === to) return;
    const target = await this.store.run("withChanges", { state, from, to }, (it) => snapshots.hold(it));
    const [skipped] = (await snapshots.restore(state, target)).skipped;
    if (skipped)
      throw new CoppiceError("files_changed", `${skipped.path} was not written on the machine: ${skipped.reason}`);
  }
}
