import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { type SandboxStatus, writing } from "@coppice/protocol";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { Scan } from "../checkpoints/scan/walk.ts";
import type {
  CopyContents,
  FolderLock,
  Machine,
  Snapshots,
  Workspace,
  WorkspaceCopy,
  WorkspaceOwner,
} from "../machine.ts";
import type { Sandbox } from "../sandbox.ts";
import { fillCopy, withOriginal } from "./copies.ts";
import { FolderLocks } from "./folder-locks.ts";
import { type FolderOptions, LocalFolder, resolveFolder, type SharedPaths } from "./local-folder.ts";
import { type CopyScan, LocalSnapshots } from "./local-snapshots.ts";
import type { Mount, SandboxOptions } from "./sandbox/isolation.ts";
import { findSandboxProvider, removeTree } from "./sandbox/local-sandbox.ts";

interface LocalMachineOptions {
  /** Holds a folder for each session, with its managed workspace, its copies and its sandbox's own files. */
  sessionsFolder: string;
  /** Coppice's own files, which no tool may see, even where they lie inside a workspace. */
  hidden: string[];
  defaultFolder?: string;
  /** What a managed workspace starts with, by path. */
  startingFiles(): Record<string, string>;
  /** What every sandbox is given. */
  sandbox: Omit<SandboxOptions, "workspace" | "home" | "tmp" | "hidden">;
}

type SessionFolder = "workspace" | "forks" | "sandbox";

/** What a copy has beyond a workspace. */
interface CopyParts {
  shared?: SharedPaths;
  mounts: Mount[];
  scan: CopyScan;
}

class LocalWorkspace extends LocalFolder implements Workspace {
  readonly lock: FolderLock;

  constructor(
    private readonly machine: LocalMachine,
    private readonly sessionId: string,
    { root, hidden, isManaged }: FolderOptions,
    private readonly copy?: CopyParts,
  ) {
    super(root, hidden, isManaged, copy?.shared);
    this.lock = machine.locks.of(root, isManaged);
  }

  async list(maxEntries: number): Promise<Scan> {
    return this.machine.checkpoints.run("scan", { ...(await this.bounds()), maxEntries });
  }

  sandbox(): Promise<Sandbox> {
    return this.machine.sandboxOf(this.sessionId, this, this.copy?.mounts);
  }

  snapshots(): Snapshots {
    return new LocalSnapshots(this, this.machine.checkpoints, this.sessionId, this.copy?.scan);
  }
}

/** The machine that the server runs on. */
export class LocalMachine implements Machine {
  readonly locks = new FolderLocks();
  readonly defaultFolder?: string;
  /** Tried at start-up, and waited for only by what needs the answer. */
  readonly #provider = findSandboxProvider();
  /** By session and root. A session's sandboxes share one home folder. */
  readonly #sandboxes = new Map<string, Map<string, Sandbox>>();

  constructor(
    readonly checkpoints: FileCheckpointStore,
    private readonly options: LocalMachineOptions,
  ) {
    this.defaultFolder = options.defaultFolder;
  }

  async sandboxStatus(): Promise<SandboxStatus> {
    return (await this.#provider).status;
  }

  resolveFolder(folder: string): Promise<string> {
    return resolveFolder(folder, this.options.hidden);
  }

  folderOf({ id, workspace, workspaceOf = id }: WorkspaceOwner): string {
    return workspace ?? this.#pathOf(workspaceOf, "workspace");
  }

  async open(owner: WorkspaceOwner): Promise<Workspace> {
    const root = this.folderOf(owner);
    if (owner.workspace === undefined && !existsSync(root)) await writing(root, () => this.#makeManaged(root));
    return this.#open(owner);
  }

  async find(owner?: WorkspaceOwner): Promise<Workspace | undefined> {
    if (!owner && this.defaultFolder === undefined) return undefined;
    return this.#open(owner ?? { id: "", workspace: this.defaultFolder }).catch(() => undefined);
  }

  async copy(owner: WorkspaceOwner, contents: CopyContents): Promise<WorkspaceCopy> {
    const { hidden } = this.options;
    const folder = join(this.#pathOf(owner.id, "forks"), randomBytes(6).toString("hex"));
    await writing(folder, () => mkdir(folder, { recursive: true }));
    const root = await resolveFolder(folder, []);
    const remove = async (): Promise<void> => {
      const byRoot = this.#sandboxes.get(owner.id);
      await Promise.allSettled([byRoot?.get(root)?.end()]);
      byRoot?.delete(root);
      // What cannot be removed now goes when the session is next opened, or deleted.
      await removeTree(root).catch(() => undefined);
    };
    try {
      // A session may have checkpoints and no workspace, as when its folder has been deleted.
      const from = contents.original ?? owner;
      const original = existsSync(this.folderOf(from)) ? await this.#open(from).catch(() => undefined) : undefined;
      const { canMount } = await this.#provider;
      const mounts = await fillCopy(this.checkpoints, root, original, contents, canMount);
      const paths = mounts.flatMap(({ at }) => at ?? []);
      const parts = {
        shared: original && { original, paths },
        mounts: original ? withOriginal(original, root, mounts) : [],
        scan: {
          ownFolder: (await original?.bounds())?.ownFolder,
          sharedPaths: paths.map((at) => relative(root, at)),
          // The copy will be removed, so what is written in it is stored however large it is.
          exempt: { changedAfter: Date.now() },
        },
      };
      return Object.assign(new LocalWorkspace(this, owner.id, { root, hidden, isManaged: true }, parts), { remove });
    } catch (error) {
      await remove();
      throw error;
    }
  }

  removeCopies(sessionId: string): Promise<void> {
    return this.#remove(sessionId, "forks");
  }

  async sandboxOf(sessionId: string, workspace: LocalFolder, mounts: Mount[] = []): Promise<Sandbox> {
    const provider = await this.#provider;
    const { hidden, sandbox: given } = this.options;
    const byRoot = this.#sandboxes.get(sessionId) ?? new Map<string, Sandbox>();
    const sandbox =
      byRoot.get(workspace.root) ??
      provider.create({
        ...given,
        workspace,
        hidden,
        home: join(this.#pathOf(sessionId, "sandbox"), "home"),
        tmp: join(this.#pathOf(sessionId, "sandbox"), `tmp-${basename(workspace.root)}`),
        mounts: [...given.mounts, ...mounts],
        // With no sandbox, git would climb out of a folder of Coppice's into a repository that the home lies in.
        env: workspace.isManaged ? { ...given.env, GIT_CEILING_DIRECTORIES: dirname(workspace.root) } : given.env,
      });
    this.#sandboxes.set(sessionId, byRoot.set(workspace.root, sandbox));
    return sandbox;
  }

  forgetIdle(isOpen: (sessionId: string) => boolean): void {
    for (const [sessionId, byRoot] of this.#sandboxes) {
      if (!isOpen(sessionId) && [...byRoot.values()].every(({ isDormant }) => isDormant))
        this.#sandboxes.delete(sessionId);
    }
  }

  async discard(sessionId: string): Promise<void> {
    await this.#endSandboxes(sessionId);
    for (const name of ["sandbox", "workspace", "forks"] as const) await this.#remove(sessionId, name);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sandboxes.keys()].map((sessionId) => this.#endSandboxes(sessionId)));
  }

  async #open(owner: WorkspaceOwner): Promise<LocalWorkspace> {
    const { hidden } = this.options;
    const isManaged = owner.workspace === undefined;
    const root = await resolveFolder(this.folderOf(owner), isManaged ? [] : hidden);
    return new LocalWorkspace(this, owner.id, { root, hidden, isManaged });
  }

  async #makeManaged(root: string): Promise<void> {
    await mkdir(root, { recursive: true });
    for (const [path, content] of Object.entries(this.options.startingFiles())) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), content);
    }
  }

  async #endSandboxes(sessionId: string): Promise<void> {
    const sandboxes = [...(this.#sandboxes.get(sessionId)?.values() ?? [])];
    this.#sandboxes.delete(sessionId);
    await Promise.allSettled(sandboxes.map((sandbox) => sandbox.end()));
  }

  #pathOf(sessionId: string, name: SessionFolder): string {
    return join(this.options.sessionsFolder, sessionId, name);
  }

  #remove(sessionId: string, name: SessionFolder): Promise<void> {
    const folder = this.#pathOf(sessionId, name);
    return writing(folder, () => removeTree(folder));
  }
}
