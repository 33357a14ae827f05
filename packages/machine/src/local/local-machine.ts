import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { type SandboxStatus, type SharedWithUsers, writing } from "@coppice/protocol";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { Scan } from "../checkpoints/scan/walk.ts";
import type { Disk, Hold } from "../disk.ts";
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
import { WorkspaceSnapshots } from "../snapshots.ts";
import { FolderLocks } from "../system/folder-locks.ts";
import { startOf, type WorkspaceSource, type WorkspaceStart } from "../workspace-start.ts";
import { fillCopy, withOriginal } from "./copies.ts";
import { type CopyScan, localDisk } from "./local-disk.ts";
import { type FolderOptions, LocalFolder, resolveFolder, type SharedPaths } from "./local-folder.ts";
import { type Mount, type SandboxSettings, settingsForUsers } from "./sandbox/isolation.ts";
import { findSandboxProvider, removeTree } from "./sandbox/local-sandbox.ts";

export interface LocalMachineOptions extends WorkspaceSource {
  /** Holds a folder for each session, with its managed workspace, its copies and its sandbox's own files. */
  sessionsFolder: string;
  /** Coppice's own files, which no tool may see, even where they lie inside a workspace. */
  hidden: string[];
  /**
   * The temporary folder's name, for a process that may overlap with its predecessor, which removes its own on exit.
   */
  tmpName?: string;
  /** What every sandbox is given. */
  sandbox: SandboxSettings;
  /** Default: nothing. */
  sharedWithUsers?: Pick<SharedWithUsers, "hosts" | "sandbox">;
}

type SessionFolder = "workspace" | "forks" | "sandbox" | "mirrors";

/** What a copy has beyond a workspace. */
interface CopyParts {
  shared?: SharedPaths;
  mounts: Mount[];
  scan: CopyScan;
}

export class LocalWorkspace extends LocalFolder implements Workspace {
  readonly lock: FolderLock;

  constructor(
    private readonly host: LocalMachine,
    private readonly session: WorkspaceOwner,
    { root, hidden, isManaged }: FolderOptions,
    private readonly copy?: CopyParts,
  ) {
    super(root, hidden, isManaged, copy?.shared);
    this.lock = host.locks.of(root, isManaged);
  }

  async list(maxEntries: number): Promise<Scan> {
    return this.host.checkpoints.run("scan", { ...(await this.bounds()), maxEntries });
  }

  sandbox(): Promise<Sandbox> {
    return this.host.sandboxOf(this.session, this, this.copy?.mounts);
  }

  snapshots(): Snapshots {
    return new WorkspaceSnapshots(this, this.host.checkpoints, this.session.id, (hold) => this.disk(hold));
  }

  disk(hold: Hold): Disk {
    return localDisk(this.host.checkpoints, this, hold, this.copy?.scan);
  }
}

/** The machine that the server runs on. */
export class LocalMachine implements Machine {
  readonly locks = new FolderLocks();
  /** Tried at start-up, and waited for only by what needs the answer. */
  readonly #provider = findSandboxProvider();
  /** By session and root. A session's sandboxes share one home folder. */
  readonly #sandboxes = new Map<string, Map<string, Sandbox>>();
  /** The managed workspaces that are being made, by root. */
  readonly #making = new Map<string, Promise<void>>();

  constructor(
    readonly checkpoints: FileCheckpointStore,
    protected readonly options: LocalMachineOptions,
  ) {}

  async sandboxStatus(): Promise<SandboxStatus> {
    return (await this.#provider).status;
  }

  resolveFolder(folder: string): Promise<string> {
    return resolveFolder(folder, this.options.hidden);
  }

  folderOf({ id, workspace, workspaceOf = id }: WorkspaceOwner): string {
    return workspace ?? this.#pathOf(workspaceOf, "workspace");
  }

  /** `start` fills a managed workspace that does not exist yet. */
  async open(owner: WorkspaceOwner, start?: WorkspaceStart): Promise<LocalWorkspace> {
    const root = this.folderOf(owner);
    if (owner.workspace === undefined && !existsSync(root) && !this.#making.has(root)) {
      const making = this.#makeManaged(owner, start).finally(() => this.#making.delete(root));
      this.#making.set(root, making);
    }
    await this.#making.get(root);
    return this.#open(owner);
  }

  async find(owner?: WorkspaceOwner): Promise<LocalWorkspace | undefined> {
    return owner && this.#open(owner).catch(() => undefined);
  }

  async copy(owner: WorkspaceOwner, contents: CopyContents): Promise<LocalWorkspace & WorkspaceCopy> {
    const { hidden } = this.options;
    const folder = join(this.#pathOf(owner.id, "forks"), randomBytes(6).toString("hex"));
    // Synchronous, since async calls would make six trips to the thread pool for each of perhaps a thousand trials.
    const root = await writing(folder, () => {
      mkdirSync(folder, { recursive: true });
      return realpathSync.native(folder);
    });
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
      return Object.assign(new LocalWorkspace(this, owner, { root, hidden, isManaged: true }, parts), { remove });
    } catch (error) {
      await remove();
      throw error;
    }
  }

  removeCopies({ id }: WorkspaceOwner): Promise<void> {
    return this.#remove(id, "forks");
  }

  async sandboxOf(
    { id: sessionId, owner }: WorkspaceOwner,
    workspace: LocalFolder,
    mounts: Mount[] = [],
  ): Promise<Sandbox> {
    const provider = await this.#provider;
    const { hidden, sandbox: usual, sharedWithUsers } = this.options;
    const given = owner === undefined ? usual : settingsForUsers(usual, sharedWithUsers);
    const byRoot = this.#sandboxes.get(sessionId) ?? new Map<string, Sandbox>();
    const sandbox =
      byRoot.get(workspace.root) ??
      provider.create({
        ...given,
        workspace,
        hidden,
        home: join(this.#pathOf(sessionId, "sandbox"), "home"),
        tmp: join(this.#pathOf(sessionId, "sandbox"), `${this.options.tmpName ?? "tmp"}-${basename(workspace.root)}`),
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

  async discard({ id: sessionId }: WorkspaceOwner): Promise<void> {
    await this.endSandboxes(sessionId);
    for (const name of ["sandbox", "workspace", "forks", "mirrors"] as const) await this.#remove(sessionId, name);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sandboxes.keys()].map((sessionId) => this.endSandboxes(sessionId)));
  }

  async #open(owner: WorkspaceOwner): Promise<LocalWorkspace> {
    const { hidden } = this.options;
    const isManaged = owner.workspace === undefined;
    const root = await resolveFolder(this.folderOf(owner), isManaged ? [] : hidden);
    return new LocalWorkspace(this, owner, { root, hidden, isManaged });
  }

  async #makeManaged(owner: WorkspaceOwner, start?: WorkspaceStart): Promise<void> {
    const { state, files } = start ?? (await startOf(this.checkpoints, this.options, owner.workspaceOf ?? owner.id));
    const root = this.folderOf(owner);
    // Fill a draft folder first, so that a half-written workspace is never mistaken for a complete one.
    const draft = state ? `${root}.new` : root;
    await writing(root, async () => {
      if (state) await removeTree(draft);
      await mkdir(draft, { recursive: true });
      if (state) await this.checkpoints.run("fill", { root: draft, state });
      for (const [path, content] of Object.entries(files)) {
        await mkdir(dirname(join(draft, path)), { recursive: true });
        if (!existsSync(join(draft, path))) await writeFile(join(draft, path), content);
      }
      if (state) await rename(draft, root);
    });
  }

  protected async endSandboxes(sessionId: string): Promise<void> {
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
