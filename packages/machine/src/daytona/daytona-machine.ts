import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CoppiceError, type MachineReport, type MachineState, type SandboxStatus } from "@coppice/protocol";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { CopyContents, OtherMachine, Workspace, WorkspaceCopy, WorkspaceOwner } from "../machine.ts";
import { Root } from "../remote/answers.ts";
import type { MachineFacts } from "../remote/link.ts";
import { folderThere } from "../remote/remote-machine.ts";
import { reportOf } from "../remote/report.ts";
import { Account, type AccountOptions, type SandboxIdentity } from "./account.ts";
import { SessionSandbox, type SessionSandboxOptions } from "./session-sandbox.ts";

/** Time for Daytona to hear that the sandboxes are to stop. */
const LONGEST_CLOSE_MS = 3000;
/** In order of priority: the machine's state is the first of these that any of its sandboxes has. */
const STATES: MachineState[] = ["ready", "starting", "unreachable"];

export interface DaytonaMachineOptions extends AccountOptions, Omit<SessionSandboxOptions, "identity" | "isWanted"> {
  /** The same on all servers of this Coppice, and on no other. */
  installationId(): Promise<string>;
  hasSession(id: string): Promise<boolean>;
}

/** Sub-agents work in their parent's sandbox. */
const sessionOf = ({ id, workspaceOf = id }: WorkspaceOwner): string => workspaceOf;

/** A sandbox in Daytona for each session. Its forks and replays are copies in that sandbox. */
export class DaytonaMachine implements OtherMachine {
  readonly #account: Account;
  /** By session. */
  readonly #sandboxes = new Map<string, SessionSandbox>();
  /** Facts from the last sandbox that was reached. They hold for all, since all come from one snapshot. */
  #facts?: MachineFacts;

  constructor(
    private readonly store: FileCheckpointStore,
    private readonly options: DaytonaMachineOptions,
  ) {
    this.#account = new Account(options);
  }

  statusOf(owner?: WorkspaceOwner): ReturnType<OtherMachine["statusOf"]> {
    const sandboxes = owner ? [this.#ifAny(owner)] : [...this.#sandboxes.values()];
    const all = sandboxes.map((sandbox) => sandbox?.machine.statusOf());
    const status = STATES.map((state) => all.find((each) => each?.state === state)).find(Boolean);
    return { state: "idle", ...status, hasSandbox: status?.hasSandbox ?? this.#facts?.sandbox.works };
  }

  async test(): Promise<MachineReport> {
    return reportOf(await this.#tryOut());
  }

  async sandboxStatus(owner?: WorkspaceOwner): Promise<SandboxStatus> {
    if (owner?.id) return this.#of(sessionOf(owner)).machine.sandboxStatus();
    return (this.#facts ?? (await this.#tryOut())).sandbox;
  }

  async resolveFolder(): Promise<string> {
    throw new CoppiceError(
      "invalid_request",
      `The machine "${this.options.name}" makes a new sandbox for each session, so it has no folder of yours. Leave the workspace out, and upload or clone the files.`,
    );
  }

  folderOf(owner: WorkspaceOwner): string {
    return folderThere(owner, this.options.root, this.#facts);
  }

  open(owner: WorkspaceOwner): Promise<Workspace> {
    return this.#of(sessionOf(owner)).machine.open(owner);
  }

  async find(owner?: WorkspaceOwner): Promise<Workspace | undefined> {
    return owner && this.#ifAny(owner)?.machine.find(owner);
  }

  async copy(owner: WorkspaceOwner, contents: CopyContents): Promise<WorkspaceCopy> {
    const sandbox = this.#of(sessionOf(owner));
    // What checkpoints leave out of another session's workspace stays in that session's sandbox.
    const isAtHand = sessionOf(contents.original ?? owner) === sessionOf(owner);
    // The sandbox is kept running, since stopping it would lose the copy.
    const release = sandbox.hold();
    try {
      const copy = await sandbox.machine.copy(owner, isAtHand ? contents : { state: contents.state, leftOut: [] });
      const { remove } = copy;
      copy.remove = () =>
        remove()
          .then(release)
          .then(() => giveBackIfEmpty(sandbox, sessionOf(owner)));
      return copy;
    } catch (error) {
      release();
      throw error;
    }
  }

  async removeCopies(owner: WorkspaceOwner): Promise<void> {
    await this.#ifAny(owner)?.machine.removeCopies(owner);
  }

  forgetIdle(isOpen: (sessionId: string) => boolean): void {
    for (const [id, sandbox] of this.#sandboxes) {
      sandbox.machine.forgetIdle(isOpen);
      if (!isOpen(id) && sandbox.isAtRest) this.#sandboxes.delete(id);
    }
  }

  async discard({ id }: WorkspaceOwner): Promise<void> {
    await this.#of(id)
      .delete()
      .finally(() => this.#sandboxes.delete(id));
  }

  async close(): Promise<void> {
    const stopping = Promise.all([...this.#sandboxes.values()].map((sandbox) => sandbox.stop()));
    await Promise.race([stopping, sleep(LONGEST_CLOSE_MS, undefined, { ref: false })]);
  }

  #ifAny(owner: WorkspaceOwner): SessionSandbox | undefined {
    return this.#sandboxes.get(sessionOf(owner));
  }

  #of(sessionId: string): SessionSandbox {
    const { installationId, hasSession } = this.options;
    const identity = async (): Promise<SandboxIdentity> => {
      const installation = await installationId();
      const labels = { "coppice.installation": installation, "coppice.session": sessionId };
      return { name: `coppice-${installation}-${sessionId}`, labels };
    };
    const sandbox = this.#sandboxes.get(sessionId) ?? this.#make({ identity, isWanted: () => hasSession(sessionId) });
    this.#sandboxes.set(sessionId, sandbox);
    return sandbox;
  }

  #make(own: Pick<SessionSandboxOptions, "identity" | "isWanted">): SessionSandbox {
    const onChange = (): void => {
      const { state, facts } = sandbox.machine.link;
      if (state === "ready") this.#facts = facts;
      this.options.onChange();
    };
    const sandbox = new SessionSandbox(this.store, this.#account, { ...this.options, ...own, onChange });
    return sandbox;
  }

  /** Tests the account in a temporary sandbox. If Coppice crashes meanwhile, Daytona stops and so deletes it. */
  async #tryOut(): Promise<MachineFacts> {
    const id = randomBytes(6).toString("hex");
    const identity = { name: `coppice-test-${id}`, labels: { "coppice.test": id }, ephemeral: true };
    const sandbox = this.#make({ identity: async () => identity, isWanted: async () => true });
    try {
      return (await sandbox.machine.link.connect()).facts;
    } finally {
      await sandbox.delete().catch(() => undefined);
    }
  }
}

/**
 * Deletes a sandbox that held only a copy, as a trial's does, since hundreds of idle sandboxes would use up the
 * account's quota. Never rejects.
 */
async function giveBackIfEmpty(sandbox: SessionSandbox, id: string): Promise<void> {
  const { link } = sandbox.machine;
  if (link.state !== "ready") return;
  const workspace = await link.call("openWorkspace", { owner: { id } }, Root.nullable()).catch(() => "unknown");
  if (workspace === null && !sandbox.isHeld) await sandbox.giveBack();
}
