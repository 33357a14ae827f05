import { setTimeout as sleep } from "node:timers/promises";
import type { CopyContents, Machine, OtherMachine, Workspace, WorkspaceCopy, WorkspaceOwner } from "@coppice/machine";
import {
  CoppiceError,
  describeProblems,
  LOCAL_MACHINE,
  type MachineInfo,
  MachineName,
  type MachineReport,
  MachineSettings,
  type MachineStatus,
  type SandboxStatus,
} from "@coppice/protocol";
import type { RunQueue } from "@coppice/runs";
import type { Store } from "@coppice/store";
import pLimit from "p-limit";
import { Leftovers } from "./leftovers.ts";

const ADDED = "machines";
const FIRST_LOOK_MS = 2000;
/** A time limit is needed because a link that seems ready may have stopped answering. */
const LONGEST_DISCARD_MS = 5000;

interface MachinesOptions {
  local: Machine;
  /** From `coppice.json`. */
  configured: Record<string, MachineSettings>;
  defaultMachine?: string;
  /** On the default machine. */
  defaultFolder?: string;
  make(name: string, settings: MachineSettings, onChange: () => void): Promise<OtherMachine>;
}

/** Those of `coppice.json`, and those that were added through the API. */
export async function readMachines(
  documents: Pick<Store["documents"], "get" | "ids">,
  configured: Record<string, MachineSettings>,
): Promise<Map<string, MachineSettings>> {
  const machines = new Map(Object.entries(configured));
  for (const name of await documents.ids(ADDED)) {
    const { data } = MachineSettings.safeParse(await documents.get(ADDED, name));
    if (data && !machines.has(name)) machines.set(name, data);
  }
  return machines;
}

/** All machines as one: each call goes to the machine that its session names, and never to another in its place. */
export class Machines implements Machine {
  readonly defaultMachine?: string;
  readonly defaultFolder?: string;
  readonly leftovers: Leftovers;
  readonly #others = new Map<string, { settings: MachineSettings; machine: OtherMachine }>();
  readonly #inTurn = pLimit(1);

  private constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly options: MachinesOptions,
  ) {
    this.defaultMachine = options.defaultMachine;
    this.defaultFolder = options.defaultFolder;
    this.leftovers = new Leftovers(store, (machine) => this.#of({ machine }));
  }

  static async open(store: Store, queue: RunQueue, options: MachinesOptions): Promise<Machines> {
    const machines = new Machines(store, queue, options);
    await machines.#reload();
    machines.nameFor(undefined);
    // Another server may have added one.
    queue.subscribe(
      ({ type }) => (type === "machines_changed" || type === "ready") && machines.#reload().catch(() => undefined),
    );
    return machines;
  }

  nameFor(wanted: string | undefined): string | undefined {
    const name = wanted === LOCAL_MACHINE ? undefined : (wanted ?? this.defaultMachine);
    if (name === undefined || this.#others.has(name)) return name;
    const names = [LOCAL_MACHINE, ...this.#others.keys()].join(", ");
    const where = wanted === undefined ? "COPPICE_MACHINE" : "machine";
    throw new CoppiceError(
      "invalid_request",
      `${where}: there is no machine "${name.slice(0, 100)}". Choose from ${names}.`,
    );
  }

  /** Undefined for a session that works on the server itself. */
  statusOf(owner: WorkspaceOwner): MachineStatus | undefined {
    const { machine: name } = owner;
    if (name === undefined) return undefined;
    return {
      name,
      ...(this.#others.get(name)?.machine.statusOf(owner) ?? { state: "unreachable", problem: isGone(name) }),
    };
  }

  list(withSettings: boolean): MachineInfo[] {
    return [...this.#others].map(([name, { settings, machine }]) => ({
      ...{ name, type: settings.type, ...machine.statusOf() },
      isDefault: name === this.defaultMachine,
      isAdded: !Object.hasOwn(this.options.configured, name),
      settings: withSettings ? settings : undefined,
    }));
  }

  async test(settings: MachineSettings): Promise<MachineReport> {
    const machine = await this.options.make("host" in settings ? settings.host : "Daytona", settings, () => undefined);
    return machine.test().finally(() => machine.close());
  }

  async add(name: string, settings: MachineSettings): Promise<void> {
    this.#refuseIfFixed(name);
    await this.store.documents.put(ADDED, name, settings);
    await this.#announce();
  }

  async remove(name: string): Promise<void> {
    this.#refuseIfFixed(name);
    if (!this.#others.has(name)) throw new CoppiceError("not_found", `There is no machine "${name}".`);
    if (name === this.defaultMachine)
      throw new CoppiceError("invalid_request", `COPPICE_MACHINE names "${name}". Change that first.`);
    await this.store.documents.delete(ADDED, name);
    await this.#announce();
  }

  async sandboxStatus(owner?: WorkspaceOwner): Promise<SandboxStatus> {
    return this.#of(owner).sandboxStatus(owner);
  }

  /** The sandbox of new sessions, as far as it is known. It neither waits long for a machine nor starts a paid one. */
  async defaultSandbox(): Promise<SandboxStatus> {
    if (this.defaultMachine === undefined) return this.sandboxStatus();
    const { settings, machine } = this.#others.get(this.defaultMachine) ?? {};
    const mayAsk = settings?.type === "ssh" && machine?.statusOf().state !== "unreachable";
    const asked = mayAsk ? machine?.sandboxStatus().catch(() => undefined) : undefined;
    const told = asked && (await Promise.race([asked, sleep(FIRST_LOOK_MS, undefined, { ref: false })]));
    const works = machine?.statusOf().hasSandbox;
    const problem = works === undefined ? `The machine "${this.defaultMachine}" has not been reached yet.` : undefined;
    return told ?? { works: works ?? false, problem };
  }

  async resolveFolder(folder: string, machine?: string): Promise<string> {
    return this.#of({ machine }).resolveFolder(folder);
  }

  folderOf(owner: WorkspaceOwner): string {
    return this.#ifAny(owner)?.folderOf(owner) ?? owner.workspace ?? "";
  }

  async open(owner: WorkspaceOwner): Promise<Workspace> {
    return this.#of(owner).open(owner);
  }

  async find(given?: WorkspaceOwner): Promise<Workspace | undefined> {
    const { defaultFolder: workspace, defaultMachine: machine } = this;
    const owner = given ?? (workspace === undefined ? undefined : { id: "", workspace, machine });
    return owner && this.#ifAny(owner)?.find(owner);
  }

  async copy(owner: WorkspaceOwner, contents: CopyContents): Promise<WorkspaceCopy> {
    // Files that checkpoints leave out can be shared with the copy only if the original is on the same machine.
    const isAtHand = !contents.original || contents.original.machine === owner.machine;
    return this.#of(owner).copy(owner, isAtHand ? contents : { state: contents.state, leftOut: [] });
  }

  async removeCopies(owner: WorkspaceOwner): Promise<void> {
    await this.#ifAny(owner)?.removeCopies(owner);
  }

  forgetIdle(isOpen: (sessionId: string) => boolean): void {
    for (const machine of this.#all) machine.forgetIdle(isOpen);
  }

  /** An unreachable machine does not hold up a deletion: the removal is recorded first, and done when possible. */
  async discard(owner: WorkspaceOwner): Promise<void> {
    const { id, machine } = owner;
    await this.options.local.discard(owner);
    if (machine === undefined) return;
    await this.leftovers.note(id, machine);
    const isReady = this.statusOf(owner)?.state === "ready";
    const removing = this.leftovers.remove(id, machine);
    if (isReady) await Promise.race([removing, sleep(LONGEST_DISCARD_MS, undefined, { ref: false })]);
  }

  async close(): Promise<void> {
    await this.#inTurn(() => Promise.all(this.#all.map((machine) => machine.close())));
  }

  get #all(): Machine[] {
    return [this.options.local, ...[...this.#others.values()].map(({ machine }) => machine)];
  }

  #ifAny({ machine }: Pick<WorkspaceOwner, "machine"> = {}): Machine | undefined {
    return machine === undefined ? this.options.local : this.#others.get(machine)?.machine;
  }

  #of(owner?: Pick<WorkspaceOwner, "machine">): Machine {
    const machine = this.#ifAny(owner);
    if (machine) return machine;
    throw new CoppiceError("machine_unreachable", isGone(owner?.machine));
  }

  #refuseIfFixed(name: string): void {
    const { error } = MachineName.safeParse(name);
    if (error) throw new CoppiceError("invalid_request", `The name ${describeProblems(error)}.`);
    if (name === LOCAL_MACHINE)
      throw new CoppiceError("invalid_request", `"${name}" is the name of the server's own machine.`);
    if (Object.hasOwn(this.options.configured, name))
      throw new CoppiceError("invalid_request", `The machine "${name}" is set in coppice.json. Change it there.`);
  }

  async #announce(): Promise<void> {
    await this.#reload();
    this.queue.publish({ type: "machines_changed" });
  }

  #reload(): Promise<void> {
    return this.#inTurn(async () => {
      const wanted = await readMachines(this.store.documents, this.options.configured);
      for (const [name, { settings, machine }] of this.#others) {
        if (JSON.stringify(settings) === JSON.stringify(wanted.get(name))) continue;
        this.#others.delete(name);
        await machine.close();
      }
      for (const [name, settings] of wanted) {
        if (this.#others.has(name)) continue;
        const machine: OtherMachine = await this.options.make(name, settings, () => {
          this.queue.publish({ type: "machines_changed" });
          if (machine.statusOf().state === "ready") void this.leftovers.removeAll(name);
        });
        this.#others.set(name, { settings, machine });
      }
    });
  }
}

function isGone(name: string | undefined): string {
  return `The machine "${name}" is no longer set up. Add one of that name, and it gets the session's files.`;
}
