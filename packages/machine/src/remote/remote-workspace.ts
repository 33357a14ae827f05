import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { Folder, Reading, ServerFolder } from "../folder.ts";
import type { FolderLock, Snapshots, Workspace } from "../machine.ts";
import type { Sandbox } from "../sandbox.ts";
import { WorkspaceSnapshots } from "../snapshots.ts";
import type { FolderLocks } from "../system/folder-locks.ts";
import { withoutRoot } from "../system/paths.ts";
import { Nothing, Scan } from "./answers.ts";
import type { Calls } from "./calls.ts";
import type { FetchedFiles } from "./fetched-files.ts";
import type { Mirror } from "./mirror.ts";
import type { WorkspaceRef } from "./program/host.ts";
import { RemoteDisk } from "./remote-disk.ts";
import { RemoteFolder } from "./remote-folder.ts";
import { RemoteSandbox } from "./remote-sandbox.ts";

/** What the server keeps of a workspace from one opening to the next. */
export interface WorkspaceMemory {
  /** The last state that came from the machine. */
  state?: string;
  sandbox?: RemoteSandbox;
  /** For the next command's result. */
  notes: string[];
  mirror: Mirror;
  fetched: FetchedFiles;
}

interface Parts extends Pick<Sandbox, "isIsolated" | "hasNetwork"> {
  store: FileCheckpointStore;
  locks: FolderLocks;
  memory: WorkspaceMemory;
}

export class RemoteWorkspace extends RemoteFolder implements Workspace {
  readonly lock: FolderLock;

  constructor(
    link: Calls,
    ref: WorkspaceRef,
    root: string,
    original: Folder | undefined,
    private readonly parts: Parts,
  ) {
    super(link, { ...ref, below: [] }, root, original);
    this.lock = parts.locks.of(root, this.isManaged);
  }

  list(maxEntries: number): ReturnType<Workspace["list"]> {
    return this.link.call("scan", { ...this.ref, maxEntries }, Scan);
  }

  async sandbox(): Promise<Sandbox> {
    const { memory, isIsolated, hasNetwork } = this.parts;
    if (memory.sandbox?.isIsolated !== isIsolated)
      memory.sandbox = new RemoteSandbox(this.link, this.ref, isIsolated, hasNetwork, memory.notes);
    return memory.sandbox;
  }

  snapshots(): Snapshots {
    const { link, ref, root } = this;
    const { store, memory: last } = this.parts;
    return new WorkspaceSnapshots(
      this,
      store,
      ref.owner.id,
      (hold) => new RemoteDisk({ link, store, ref, root, hold, last }),
    );
  }

  giveUpIfSilent(): void {
    this.link.giveUpIfSilent();
  }

  /** For a copy. */
  async removeThere(): Promise<void> {
    await this.link.call("removeCopy", { root: this.root }, Nothing);
  }

  override withServerFolder<Result>(
    use: (folder: ServerFolder) => Promise<Result>,
    reading?: Reading,
  ): Promise<Result> {
    const { mirror, fetched } = this.parts.memory;
    if (!reading) return mirror.lend(this, use);
    const { link, ref, root: rootThere } = this;
    const names = reading.names.map((name) => withoutRoot(name, rootThere));
    return fetched.lend(link, ref, { ...reading, names }, (folder) => use({ ...folder, rootThere }));
  }
}
