import { ARTIFACT_NAME, CoppiceError, messageOf } from "@coppice/protocol";
import type { Checkpoint, FileHistory } from "@coppice/store";
import type { FileWorkers, Snapshot, Workspace } from "@coppice/workspace";

/** A checkpoint that has a state. Throws, with the reason, for any other. */
export function stateOf(checkpoint: Pick<Checkpoint, "state" | "problem"> | undefined, whose = "That entry"): string {
  if (checkpoint?.state) return checkpoint.state;
  const reason = checkpoint?.problem ?? "None was taken on its path, as after an import.";
  throw new CoppiceError("no_checkpoint", `${whose} has no checkpoint of its files. ${reason}`);
}

/** Stores states of one workspace, and keeps them from being collected until it is closed. By then they are in a log. */
export class FileKeeper {
  readonly #held: Set<string>;

  constructor(
    private readonly workers: FileWorkers,
    readonly workspace: Workspace,
  ) {
    this.#held = workers.hold();
  }

  /** Never rejects: a checkpoint that fails must not fail the work. */
  async snapshot(since?: string): Promise<Snapshot> {
    const input = { ...(await this.workspace.bounds()), since, report: ARTIFACT_NAME };
    return this.workers
      .run("snapshot", input, ({ state }) => state && this.#held.add(state))
      .catch((error: unknown) => ({ problem: messageOf(error), changed: 0, reported: [] }));
  }

  /** Clears away what a restore that was cut short has left. The caller holds the folder's lock. Never rejects. */
  tidy(): Promise<void> {
    return this.workers.run("tidy", { root: this.workspace.root }).catch(() => undefined);
  }

  /** False in a home that a session's file was copied to by itself. */
  has(state: string): Promise<boolean> {
    return this.workers.run("has", { state }).catch(() => false);
  }

  /** A state with the uploads that are newer than it, each as it was uploaded. */
  async withNewerUploads({ uploads }: FileHistory, state: string, uploadCount: number): Promise<string> {
    const files = uploads.slice(uploadCount).map(({ path, copy }) => ({ path, copy }));
    if (!files.length) return state;
    return this.workers.run("withFiles", { state, files }, (made) => this.#held.add(made));
  }

  /** Undefined if no copy can be kept, which is no reason to refuse an upload. */
  keepFile(path: string): Promise<{ hash: string; size: number; mode: number } | undefined> {
    const input = { root: this.workspace.root, path };
    return this.workers.run("keepFile", input, (copy) => copy && this.#held.add(copy.hash)).catch(() => undefined);
  }

  /** A state of these files alone, synced to disk. Undefined if one is too large to keep. */
  secureFiles(paths: string[]): Promise<string | undefined> {
    return this.workers.run(
      "secureFiles",
      { root: this.workspace.root, paths },
      (state) => state && this.#held.add(state),
    );
  }

  close(): void {
    this.workers.release(this.#held);
  }
}
