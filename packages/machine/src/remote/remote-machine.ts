import { hash, randomUUID } from "node:crypto";
import { join, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { MachineReport, SandboxStatus } from "@coppice/protocol";
import type * as z from "zod";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { CopyContents, OtherMachine, Workspace, WorkspaceCopy, WorkspaceOwner } from "../machine.ts";
import { FolderLocks } from "../system/folder-locks.ts";
import { startOf, type WorkspaceSource } from "../workspace-start.ts";
import { AbsolutePath, CopyRoot, Nothing, Root } from "./answers.ts";
import { FetchedFiles } from "./fetched-files.ts";
import { type Connection, Link, type LinkOptions, type MachineFacts } from "./link.ts";
import { Mirror } from "./mirror.ts";
import type { WorkspaceRef } from "./program/host.ts";
import { sendState } from "./remote-disk.ts";
import { RemoteFolder } from "./remote-folder.ts";
import { RemoteWorkspace, type WorkspaceMemory } from "./remote-workspace.ts";
import { reportOf } from "./report.ts";

/** How long a reader of a session waits for a link that is being made, and for one that may have fallen silent. */
const [STARTING_MS, SILENT_MS] = [2000, 5000];
const WAS_REMADE =
  "The link to the machine dropped, so this copy of the workspace was made again from its last checkpoint, in another folder. Use relative paths, and check that your last change is there.";
const WAS_LOST =
  "The machine had lost this workspace, so it was made again from the last checkpoint. What checkpoints leave out, such as installed dependencies, is gone.";

export interface RemoteMachineOptions extends LinkOptions, WorkspaceSource {
  /** On the server: a folder for each session, for the files that are brought here. */
  sessionsFolder: string;
}

/** Sends only these fields, since the rest of a session's header is none of the machine's business. */
const ownerOf = ({ id, workspace, workspaceOf, owner }: WorkspaceOwner): WorkspaceOwner => ({
  id,
  workspace,
  workspaceOf,
  owner,
});

/** Until the machine has been reached, a managed workspace is named as the settings have it. */
export function folderThere(
  { id, workspace, workspaceOf = id }: WorkspaceOwner,
  root: string,
  facts?: MachineFacts,
): string {
  return (
    workspace ?? posix.join(facts?.base ?? posix.join(root, "coppice-remote"), "sessions", workspaceOf, "workspace")
  );
}

/** Another machine, on which `program/machine.program.ts` runs at the end of a link. */
export class RemoteMachine implements OtherMachine {
  readonly link: Link;
  readonly #locks = new FolderLocks();
  /** By session and root. */
  readonly #memories = new Map<string, Map<string, WorkspaceMemory>>();
  /** Work that a reader has given up on, and that has yet to end. */
  readonly #overdue = new Set<Promise<unknown>>();

  constructor(
    private readonly store: FileCheckpointStore,
    private readonly options: RemoteMachineOptions,
  ) {
    this.link = new Link(options);
  }

  statusOf(): ReturnType<OtherMachine["statusOf"]> {
    const { state, problem, facts } = this.link;
    return { state, problem, hasSandbox: facts?.sandbox.works };
  }

  async test(): Promise<MachineReport> {
    return reportOf((await this.link.connect()).facts);
  }

  async sandboxStatus(): Promise<SandboxStatus> {
    return (await this.link.connect()).facts.sandbox;
  }

  resolveFolder(folder: string): Promise<string> {
    return this.link.call("resolveFolder", { folder }, AbsolutePath);
  }

  folderOf(owner: WorkspaceOwner): string {
    return folderThere(owner, this.options.root, this.link.facts);
  }

  async open(given: WorkspaceOwner): Promise<Workspace> {
    const owner = ownerOf(given);
    const connection = await this.link.connect();
    return this.#workspace({ owner }, await this.#ensure(owner), connection);
  }

  async find(given?: WorkspaceOwner): Promise<Workspace | undefined> {
    const { link } = this;
    if (!given || link.state === "unreachable" || (link.state !== "ready" && this.options.isCostly)) return undefined;
    const owner = ownerOf(given);
    const look = async (): Promise<Workspace | undefined> => {
      const connection = await link.connect();
      const found = await link.call("openWorkspace", { owner }, Root.nullable());
      return found ? this.#workspace({ owner }, found.root, connection) : undefined;
    };
    return this.#briefly(look);
  }

  async copy(given: WorkspaceOwner, { original: from, ...rest }: CopyContents): Promise<WorkspaceCopy> {
    const { link } = this;
    const owner = ownerOf(given);
    const connection = await link.connect();
    const contents = { ...rest, original: from && ownerOf(from) };
    const make = (state: string | undefined, inPlaceOf?: string): Promise<z.infer<typeof CopyRoot>> =>
      this.#withState(state, () => link.call("copy", { owner, contents: { ...contents, state }, inPlaceOf }, CopyRoot));
    const made = await make(contents.state);
    const { root } = made;
    const memory = this.#memoryOf(owner, root);
    let isRemoved = false;
    // A program whose link has dropped removes its copies by itself.
    const makeAgain = async (): Promise<void> => {
      if (isRemoved) return;
      await make(memory.state ?? contents.state, root);
      memory.notes.push(WAS_REMADE);
    };
    const originalRef = { owner: ownerOf(from ?? given), below: [] };
    const original = made.original ? new RemoteFolder(link, originalRef, made.original) : undefined;
    const copy = this.#workspace({ owner, copy: root }, root, connection, makeAgain, original);
    const remove = async (): Promise<void> => {
      isRemoved = true;
      this.#memories.get(owner.id)?.delete(root);
      const removing = link.state === "ready" && copy.removeThere();
      await Promise.allSettled([removing, memory.mirror.remove(), memory.fetched.remove()]);
    };
    return Object.assign(copy, { remove });
  }

  async removeCopies(owner: WorkspaceOwner): Promise<void> {
    const { link } = this;
    if (link.state === "ready")
      await this.#briefly(() => link.call("removeCopies", { owner: ownerOf(owner) }, Nothing));
  }

  forgetIdle(isOpen: (sessionId: string) => boolean): void {
    const { size } = this.#memories;
    for (const [id, byRoot] of this.#memories) {
      const memories = [...byRoot.values()];
      if (isOpen(id) || memories.some(({ sandbox }) => sandbox?.isDormant === false)) continue;
      this.#memories.delete(id);
      void Promise.allSettled(memories.flatMap(({ mirror, fetched }) => [mirror.remove(), fetched.remove()]));
    }
    if (this.#memories.size < size) this.link.tell("forgetIdle", { open: [...this.#memories.keys()] });
  }

  async discard(owner: WorkspaceOwner): Promise<void> {
    this.#memories.delete(owner.id);
    await this.link.call("discard", { owner: ownerOf(owner) }, Nothing);
    this.link.tell("collect", undefined);
  }

  close(): Promise<void> {
    return this.link.disconnect();
  }

  /**
   * For work that reading a session triggers. Undefined if it fails or is slow, and at once while earlier work is
   * overdue.
   */
  async #briefly<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    if (this.#overdue.size) return undefined;
    const isReady = this.link.state === "ready";
    const working = work().catch(() => undefined);
    const timeout = sleep(isReady ? SILENT_MS : STARTING_MS, undefined, { ref: false });
    const done = await Promise.race([working.then((result) => ({ result })), timeout]);
    if (!done && isReady) {
      this.#overdue.add(working);
      void working.then(() => this.#overdue.delete(working));
    }
    return done?.result;
  }

  /** Gives the workspace's root, and makes a managed one that is not there. */
  async #ensure(owner: WorkspaceOwner): Promise<string> {
    const { link } = this;
    const found = await link.call("openWorkspace", { owner }, Root.nullable());
    if (found) return found.root;
    const start = await startOf(this.store, this.options, owner.workspaceOf ?? owner.id);
    const { root } = await this.#withState(start.state, () => link.call("openWorkspace", { owner, start }, Root));
    if (start.wasLost) this.#memoryOf(owner, root).notes.push(WAS_LOST);
    return root;
  }

  async #withState<Result>(state: string | undefined, use: () => Promise<Result>): Promise<Result> {
    if (!state) return use();
    const holder = randomUUID();
    try {
      await sendState(this.link, this.store, holder, state);
      return await use();
    } finally {
      this.link.tell("release", { holder });
    }
  }

  /** `ensure` is called on each later connection, since the machine may have lost the workspace while it was away. */
  #workspace(
    ref: WorkspaceRef,
    root: string,
    connection: Connection,
    ensure = (): Promise<unknown> => this.#ensure(ref.owner),
    original?: RemoteFolder,
  ): RemoteWorkspace {
    const { store, link } = this;
    let ensured = { connection, done: Promise.resolve<unknown>(undefined) };
    const calls = link.after(async (present) => {
      if (ensured.connection !== present) ensured = { connection: present, done: ensure() };
      await ensured.done.catch((error: unknown) => {
        ensured = { connection, done: Promise.resolve() };
        throw error;
      });
    });
    const rights = { isIsolated: connection.facts.sandbox.works, hasNetwork: this.options.setup().sandbox.network };
    const memory = this.#memoryOf(ref.owner, root);
    return new RemoteWorkspace(calls, ref, root, original, { store, locks: this.#locks, memory, ...rights });
  }

  #memoryOf({ id }: WorkspaceOwner, root: string): WorkspaceMemory {
    const byRoot = this.#memories.get(id) ?? new Map<string, WorkspaceMemory>();
    const folder = join(this.#mirrorsOf(id), hash("sha256", root).slice(0, 16));
    const memory = byRoot.get(root) ?? {
      notes: [],
      mirror: new Mirror(this.store, folder),
      fetched: new FetchedFiles(`${folder}-read`),
    };
    this.#memories.set(id, byRoot.set(root, memory));
    return memory;
  }

  #mirrorsOf(sessionId: string): string {
    return join(this.options.sessionsFolder, sessionId, "mirrors");
  }
}
