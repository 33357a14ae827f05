import { execFile } from "node:child_process";
import { lstatSync, rmdirSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { CoppiceError, messageOf, NO_SANDBOX_FOR_USERS, type SandboxStatus } from "@coppice/protocol";
import pLimit from "p-limit";
import {
  type BackgroundRequest,
  type Command,
  type CommandResult,
  type Sandbox,
  type StartedCommand,
  type WebRequest,
  withCommand,
} from "../../sandbox.ts";
import { attempt } from "../../system/errors.ts";
import type { LocalBackgroundCommand } from "./background.ts";
import { Bubblewrap } from "./bubblewrap/bubblewrap.ts";
import { probeBubblewrap } from "./bubblewrap/system.ts";
import { type Isolation, noIsolation, type Rights, type SandboxOptions } from "./isolation.ts";
import { canForward, gatesFolder } from "./network/sandbox-network.ts";
import type { Confine } from "./seatbelt/profile.ts";
import { Supervisor } from "./supervisor/supervisor.ts";
import { findToolchains, type Toolchains } from "./view/toolchains.ts";

const REPLACED = "The sandbox had to be started anew, so earlier background processes are gone.";
const IDLED = "The sandbox had been idle and was started anew, so earlier background processes and /tmp are gone.";
const NOT_FOR_USERS = "On macOS only the administrator can run commands. For users, run Coppice on Linux.";

const CLOSED_TO_USERS =
  "The server itself runs no user's commands. Start a new session, which gets the default machine.";

const MOST_RUNNING = 8;

/** A sandbox on the server's own machine: its commands share a supervisor, but one with more rights gets its own. */
class LocalSandbox implements Sandbox {
  readonly isIsolated: boolean;
  readonly hasNetwork: boolean;
  background: LocalBackgroundCommand[] = [];
  readonly #inTurn = pLimit(1);
  #shared?: Supervisor;
  #oneOff?: Supervisor;
  /** The separate supervisors of background commands that have more rights. */
  readonly #apart = new Set<Supervisor>();
  /** What the supervisors that outlast a call were started with. */
  #fingerprint?: string;
  #started = 0;
  #hasFolders = false;
  #idleTimer?: NodeJS.Timeout;
  #notes: string[] = [];

  constructor(
    private readonly options: SandboxOptions,
    private readonly isolation: Isolation,
  ) {
    this.isIsolated = isolation.isIsolated;
    this.hasNetwork = options.network;
  }

  get isDormant(): boolean {
    return !this.#hasFolders && !this.#inTurn.activeCount && !this.#inTurn.pendingCount;
  }

  run(command: Command): Promise<CommandResult> {
    return this.#whileBusy(async () => {
      const rights = this.#rightsOf(command);
      const check = await this.isolation.watch(rights);
      const supervisor = await this.#supervisorFor(rights);
      const outcome = await supervisor.run(command);
      if (!supervisor.isAlive && supervisor !== this.#oneOff) this.#shared = undefined;
      return { ...outcome, notes: [...this.#notes.splice(0), ...outcome.notes, ...(await check(outcome.output))] };
    });
  }

  start(request: BackgroundRequest): Promise<StartedCommand> {
    return this.#whileBusy(async () => {
      this.#refuseIfImpossible(request);
      const { LocalBackgroundCommand } = await import("./background.ts");
      const { network, hosts, uncopied } = request;
      const { hasNamespaces } = this.isolation;
      const port = hasNamespaces ? undefined : request.port;
      const rights = { ...this.#rightsOf({ network, hosts, uncopied }), isUnpublished: true, port };
      const check = await this.isolation.watch(rights);
      const supervisor = await this.#supervisorFor(rights);
      const folder = `${hasNamespaces ? "/tmp" : this.options.tmp}/background-${++this.#started}`;
      const command = new LocalBackgroundCommand(request, supervisor, folder);
      if (supervisor === this.#oneOff) {
        this.#oneOff = undefined;
        this.#apart.add(supervisor);
        void command.ended.then(() => supervisor.end()).then(() => this.#apart.delete(supervisor));
      }
      await command.settle(request.signal);
      if (!command.result) this.background = withCommand(this.background, command);
      return { command, notes: [...this.#notes.splice(0), ...(await check(command.output))] };
    });
  }

  async get(request: WebRequest): Promise<IncomingMessage> {
    return (await import("./network/web-request.ts")).get(this.options.outside, request);
  }

  async end(): Promise<void> {
    // End the commands first, since a running one would keep the clean-up waiting.
    await Promise.all([this.#endLasting(), this.#oneOff?.end()]);
    await this.#inTurn(() => this.#clear());
  }

  #whileBusy<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      if (this.options.isUsers && this.options.isClosedToUsers) throw new CoppiceError("forbidden", CLOSED_TO_USERS);
      // On a shared loopback, one user would reach the ports of the others and of the host.
      if (this.options.isUsers && !this.isolation.hasNamespaces)
        throw new CoppiceError("forbidden", this.isIsolated ? NOT_FOR_USERS : NO_SANDBOX_FOR_USERS);
      clearTimeout(this.#idleTimer);
      try {
        await this.#makeFolders();
        return await work();
      } finally {
        await this.#oneOff?.end();
        this.#oneOff = undefined;
        this.#idleOutIn(this.options.idleSeconds * 1000);
      }
    });
  }

  #refuseIfImpossible({ port }: BackgroundRequest): void {
    const running = this.background.filter(({ result }) => !result);
    const rival = port && running.find((each) => each.port === port);
    if (rival) throw new Error(`A background command has port ${port} already. Stop it first: sh ${rival.files.stop}`);
    if (running.length >= MOST_RUNNING)
      throw new Error(`${MOST_RUNNING} background commands are running, and no more can. Stop one first.`);
    if (!this.isolation.hasNamespaces && port === this.options.outside.api().port)
      throw new Error(`Port ${port} is Coppice's own. Use another.`);
  }

  #rightsOf({ network, hosts, git, irreversible, uncopied }: Rights): Rights {
    // Where every command has the network, naming a host only matters if that opens a port for it.
    const named = this.hasNetwork ? hosts?.filter(canForward) : hosts;
    return { network: network && !this.hasNetwork, hosts: named, git, irreversible, uncopied };
  }

  async #supervisorFor({ uncopied, ...rights }: Rights): Promise<Supervisor> {
    // Checked even if this command gets its own supervisor, since background processes must not keep revoked rights.
    const fingerprint = await this.isolation.fingerprint({ uncopied });
    const isStale = this.#fingerprint !== fingerprint && (this.#shared || this.#apart.size > 0);
    if (isStale || this.#shared?.isAlive === false) {
      await (isStale ? this.#endLasting() : this.#shared?.end());
      this.#shared = undefined;
      this.#notes = [REPLACED];
    }
    this.#fingerprint = fingerprint;
    if (
      this.isIsolated &&
      (rights.network || rights.hosts?.length || rights.git || rights.irreversible || rights.port)
    ) {
      this.#oneOff = new Supervisor(await this.isolation.launch({ uncopied, ...rights }));
      return this.#oneOff;
    }
    this.#shared ??= new Supervisor(await this.isolation.launch({ uncopied }));
    return this.#shared;
  }

  async #endLasting(): Promise<void> {
    await Promise.all([this.#shared, ...this.#apart].map((supervisor) => supervisor?.end()));
  }

  async #makeFolders(): Promise<void> {
    if (this.#hasFolders) return;
    const { home, tmp } = this.options;
    // A server that was killed has left its files.
    for (const folder of [tmp, gatesFolder(this.options)]) await removeTree(folder);
    for (const folder of [home, tmp]) await mkdir(folder, { recursive: true, mode: 0o700 });
    this.#hasFolders = true;
  }

  #idleOutIn(ms: number): void {
    this.#idleTimer = setTimeout(() => this.#idleOut(), ms).unref();
  }

  #idleOut(): void {
    const leftMs = this.options.idleSeconds * 1000 - Math.min(...this.background.map((each) => each.unusedForMs));
    if (leftMs > 0) {
      this.#idleOutIn(leftMs);
      return;
    }
    this.#notes = [IDLED];
    // What cannot be removed now is tried again by the next command, which can report it.
    this.#inTurn(() => this.#clear()).catch(() => undefined);
  }

  async #clear(): Promise<void> {
    clearTimeout(this.#idleTimer);
    await this.#endLasting();
    this.#shared = undefined;
    if (!this.#hasFolders) return;
    this.#hasFolders = false;
    for (const folder of [this.options.tmp, gatesFolder(this.options)]) await removeTree(folder);
  }
}

/** Removes a folder that commands have written in. They may have left read-only folders, as Go's module cache does. */
export async function removeTree(folder: string): Promise<void> {
  // Most are empty or not there, and for those `rm` takes several trips to the thread pool.
  const isGone = attempt(() => {
    if (lstatSync(folder, { throwIfNoEntry: false })) rmdirSync(folder);
    return true;
  });
  if (isGone) return;
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    await new Promise((resolve) => execFile("/bin/chmod", ["-R", "u+rwX", folder], resolve));
    await remove();
  });
}

interface SandboxProvider {
  status: SandboxStatus;
  /** Its sandboxes can show a folder at another path. */
  canMount: boolean;
  create(options: SandboxOptions): Sandbox;
}

type Isolate = (options: SandboxOptions, toolchains: () => Promise<Toolchains>) => Isolation;

function providerOf(status: SandboxStatus, isolate: Isolate = noIsolation, canMount = false): SandboxProvider {
  let found: Promise<Toolchains> | undefined;
  const toolchains = (): Promise<Toolchains> => {
    found ??= findToolchains();
    return found;
  };
  return { status, canMount, create: (options) => new LocalSandbox(options, isolate(options, toolchains)) };
}

/** macOS's sandbox, once a probe has shown that it confines. Tests pass another `confine`, since they run on Linux. */
export async function findSeatbeltProvider(confine?: Confine): Promise<SandboxProvider> {
  try {
    const [{ Seatbelt }, { proveConfinement }] = await Promise.all([
      import("./seatbelt/seatbelt.ts"),
      import("./seatbelt/probe.ts"),
    ]);
    const isolate: Isolate = (options, toolchains) => new Seatbelt(toolchains, options, confine);
    const provider = providerOf({ works: true }, isolate);
    await proveConfinement(provider.create);
    return provider;
  } catch (error) {
    const problem = `The macOS sandbox did not pass its test: ${messageOf(error).trim().slice(0, 400)}`;
    const advice =
      "Start Coppice outside any other sandbox. If that does not help, report this, and run it in a Linux virtual machine.";
    return providerOf({ works: false, problem, advice });
  }
}

/** Makes the best sandboxes that this machine can give: unless the status is `works`, they isolate nothing. Never rejects. */
export async function findSandboxProvider(): Promise<SandboxProvider> {
  if (process.platform === "darwin") return findSeatbeltProvider();
  const { status, program } = await probeBubblewrap();
  if (!program) return providerOf(status);
  return providerOf(status, (options, toolchains) => new Bubblewrap(program, toolchains, options), true);
}
