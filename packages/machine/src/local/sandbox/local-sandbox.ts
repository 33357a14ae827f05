import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import type { SandboxStatus } from "@coppice/protocol";
import pLimit from "p-limit";
import type { Command, CommandResult, Sandbox, WebRequest } from "../../sandbox.ts";
import { Bubblewrap } from "./bubblewrap/bubblewrap.ts";
import { probeBubblewrap } from "./bubblewrap/system.ts";
import { findToolchains, type Toolchains } from "./bubblewrap/toolchains.ts";
import { type Isolation, noIsolation, type Rights, type SandboxOptions } from "./isolation.ts";
import { canForward, gatesFolder } from "./network/sandbox-network.ts";
import { Supervisor } from "./supervisor/supervisor.ts";

const REPLACED = "The sandbox had to be started anew, so earlier background processes are gone.";
const IDLED = "The sandbox had been idle and was started anew, so earlier background processes and /tmp are gone.";

/** A sandbox on the server's own machine: its commands share a supervisor, but one with more rights gets its own. */
class LocalSandbox implements Sandbox {
  readonly isIsolated: boolean;
  readonly hasNetwork: boolean;
  readonly #inTurn = pLimit(1);
  #shared?: { supervisor: Supervisor; fingerprint: string };
  #oneOff?: Supervisor;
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
    return this.#inTurn(async () => {
      clearTimeout(this.#idleTimer);
      try {
        return await this.#run(command);
      } finally {
        await this.#oneOff?.end();
        this.#oneOff = undefined;
        this.#idleTimer = setTimeout(() => this.#idleOut(), this.options.idleSeconds * 1000).unref();
      }
    });
  }

  async get(request: WebRequest): Promise<IncomingMessage> {
    return (await import("./network/web-request.ts")).get(this.options.outside, request);
  }

  async end(): Promise<void> {
    // A command that is running would hold the turn.
    await Promise.all([this.#shared?.supervisor.end(), this.#oneOff?.end()]);
    await this.#inTurn(() => this.#clear());
  }

  async #run(command: Command): Promise<CommandResult> {
    await this.#makeFolders();
    const { git, irreversible, uncopied } = command;
    // Where every command has the network, naming a host only matters if that opens a port for it.
    const hosts = this.hasNetwork ? command.hosts?.filter(canForward) : command.hosts;
    const rights = { network: command.network && !this.hasNetwork, hosts, git, irreversible, uncopied };
    const check = await this.isolation.watch(rights);
    const supervisor = await this.#supervisorFor(rights);
    const outcome = await supervisor.run(command);
    if (!supervisor.isAlive && supervisor !== this.#oneOff) this.#shared = undefined;
    return { ...outcome, notes: [...this.#notes.splice(0), ...outcome.notes, ...(await check())] };
  }

  async #supervisorFor({ uncopied, ...rights }: Rights): Promise<Supervisor> {
    // Also before a command that gets a supervisor to itself: background processes must not keep rights that have gone.
    const fingerprint = await this.isolation.fingerprint({ uncopied });
    if (this.#shared && !(this.#shared.supervisor.isAlive && this.#shared.fingerprint === fingerprint)) {
      await this.#shared.supervisor.end();
      this.#shared = undefined;
      this.#notes = [REPLACED];
    }
    if (this.isIsolated && (rights.network || rights.hosts?.length || rights.git || rights.irreversible)) {
      this.#oneOff = new Supervisor(await this.isolation.launch({ uncopied, ...rights }));
      return this.#oneOff;
    }
    this.#shared ??= { supervisor: new Supervisor(await this.isolation.launch({ uncopied })), fingerprint };
    return this.#shared.supervisor;
  }

  async #makeFolders(): Promise<void> {
    if (this.#hasFolders) return;
    const { home, tmp } = this.options;
    // A server that was killed has left its files.
    for (const folder of [tmp, gatesFolder(this.options)]) await removeTree(folder);
    for (const folder of [home, tmp]) await mkdir(folder, { recursive: true, mode: 0o700 });
    this.#hasFolders = true;
  }

  #idleOut(): void {
    this.#notes = [IDLED];
    // What cannot be removed now is tried again by the next command, which can report it.
    this.#inTurn(() => this.#clear()).catch(() => undefined);
  }

  async #clear(): Promise<void> {
    clearTimeout(this.#idleTimer);
    await this.#shared?.supervisor.end();
    this.#shared = undefined;
    if (!this.#hasFolders) return;
    this.#hasFolders = false;
    for (const folder of [this.options.tmp, gatesFolder(this.options)]) await removeTree(folder);
  }
}

/** Removes a folder that commands have written in. They may have left read-only folders, as Go's module cache does. */
export async function removeTree(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    await new Promise((resolve) => execFile("/bin/chmod", ["-R", "u+rwX", folder], resolve));
    await remove();
  });
}

type SandboxProvider = { status: SandboxStatus; create(options: SandboxOptions): Sandbox };

/** Makes the best sandboxes that this machine can give: unless the status is `works`, they isolate nothing. Never rejects. */
export async function findSandboxProvider(): Promise<SandboxProvider> {
  const { status, program } = await probeBubblewrap();
  let found: Promise<Toolchains> | undefined;
  const toolchains = (): Promise<Toolchains> => {
    found ??= findToolchains();
    return found;
  };
  return {
    status,
    create: (options) =>
      new LocalSandbox(options, program ? new Bubblewrap(program, toolchains, options) : noIsolation(options)),
  };
}
