import { existsSync } from "node:fs";
import { readdir, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hasCode, writing } from "@coppice/protocol";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import { LocalMachine, type LocalMachineOptions, type LocalWorkspace } from "../local/local-machine.ts";
import { removeTree } from "../local/sandbox/local-sandbox.ts";
import type { CopyContents, WorkspaceOwner } from "../machine.ts";
import type { UseLog } from "./file-log.ts";
import { markIn, WorkspaceFollower } from "./workspace-follower.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/**
 * How long an unused copy is kept. Longer if this server last worked in it, since it may hold what no checkpoint has.
 */
const IDLE_MS = { own: 14 * DAY_MS, other: DAY_MS };

export interface Following {
  useLog: UseLog;
  /** Throws unless the folder at the session's path on this server really is the session's folder. */
  checkFolder(owner: WorkspaceOwner): Promise<void>;
}

/** The local machine of one server among several. A managed workspace is brought up to date whenever it is opened. */
export class FollowingMachine extends LocalMachine {
  /** By the session whose workspace it is. */
  readonly #followers = new Map<string, WorkspaceFollower>();

  constructor(
    checkpoints: FileCheckpointStore,
    options: LocalMachineOptions,
    private readonly following: Following,
  ) {
    super(checkpoints, options);
  }

  override async open(owner: WorkspaceOwner): Promise<LocalWorkspace> {
    if (owner.workspace !== undefined) {
      await this.following.checkFolder(owner);
      return super.open(owner);
    }
    const { id, workspaceOf = id } = owner;
    return this.following.useLog(
      workspaceOf,
      async (log) => {
        const follower = this.#followerOf(workspaceOf);
        await follower.catchUp(log);
        return Object.assign(await super.open(owner), { follower });
      },
      workspaceOf !== id,
    );
  }

  /** Also fetches a workspace that another server made, since the secrets to mask are found in its files. */
  override async find(owner?: WorkspaceOwner): Promise<LocalWorkspace | undefined> {
    if (!owner?.id) return super.find(owner);
    const exists = async (): Promise<boolean> =>
      owner.workspace !== undefined ||
      existsSync(this.folderOf(owner)) ||
      this.following.useLog(owner.workspaceOf ?? owner.id, async ({ seen, uploads }) => !!seen || uploads.length > 0);
    return exists()
      .then((does) => (does ? this.open(owner) : undefined))
      .catch((error: unknown) => {
        if (hasCode(error, "unavailable")) throw error;
        return undefined;
      });
  }

  override async copy(owner: WorkspaceOwner, contents: CopyContents): ReturnType<LocalMachine["copy"]> {
    const { original = owner } = contents;
    // Check the original first, since the copy would show its dependencies and its repository.
    if (original.workspace !== undefined && existsSync(original.workspace)) await this.following.checkFolder(original);
    return super.copy(owner, contents);
  }

  override forgetIdle(isOpen: (sessionId: string) => boolean): void {
    super.forgetIdle(isOpen);
    for (const [id, { inTurn }] of this.#followers) if (!isOpen(id) && !inTurn.activeCount) this.#followers.delete(id);
  }

  override discard({ id }: WorkspaceOwner): Promise<void> {
    const folder = dirname(this.folderOf({ id }));
    const remove = async (): Promise<void> => {
      await super.discard({ id });
      await writing(folder, () => removeTree(folder));
    };
    return this.#followerOf(id).inTurn(remove);
  }

  /** Removes what is here of sessions that were deleted, or that nobody has opened here for long. */
  async removeUnused(exists: (sessionId: string) => Promise<boolean>): Promise<void> {
    const { sessionsFolder } = this.options;
    for (const id of await readdir(sessionsFolder).catch(() => [])) {
      if (id.startsWith(".")) continue;
      const folder = join(sessionsFolder, id);
      const [isThere, stats] = [await exists(id), await stat(folder).catch(() => undefined)];
      const isIdle = Date.now() - (stats?.mtimeMs ?? Infinity) > IDLE_MS[markIn(folder)?.isOwn ? "own" : "other"];
      if (isThere && this.#followers.has(id)) await this.#touch(id);
      else if (!isThere || isIdle) await this.discard({ id }).catch(() => undefined);
    }
  }

  async #touch(id: string): Promise<void> {
    await utimes(dirname(this.folderOf({ id })), new Date(), new Date()).catch(() => undefined);
  }

  #followerOf(id: string): WorkspaceFollower {
    const known = this.#followers.get(id);
    if (known) return known;
    const follower = new WorkspaceFollower({
      root: this.folderOf({ id }),
      store: this.checkpoints,
      open: (state) => super.open({ id }, { state, files: state ? {} : this.options.startingFiles() }),
      endProcesses: () => this.endSandboxes(id),
    });
    this.#followers.set(id, follower);
    void this.#touch(id);
    return follower;
  }
}
