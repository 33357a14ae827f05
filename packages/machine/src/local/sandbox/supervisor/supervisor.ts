import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Duplex } from "node:stream";
import type { Command, CommandResult } from "../../../sandbox.ts";
import type { Ports } from "../network/addresses.ts";
import type { SandboxNetwork } from "../network/sandbox-network.ts";
import { type Limits, noteOnLimit, Report, type Request } from "./messages.ts";
import { KeptOutput } from "./output.ts";
import type { PortChannel } from "./port-channel.ts";
import { killFromOutside } from "./process-tree.ts";

/** How to start a supervisor, and what its commands get. */
export interface Launch {
  program: string;
  args: string[];
  /** What it reads from descriptor 3. */
  input?: Buffer;
  cwd: string;
  env: Record<string, string>;
  /** Set only if the supervisor has its own process list and `/tmp` to measure. */
  limits?: Limits;
  /** Its way to the network, which is closed with it. */
  network?: Pick<SandboxNetwork, "takeNotes" | "close"> & Partial<SandboxNetwork>;
  /** The supervisor cannot list processes, and they outlive it, so the server must find and end them. */
  isBlind?: boolean;
}

/** With a `folder` for its files, it is a background command. */
export type Job = Pick<Command, "text" | "env" | "signal" | "onOutput"> & { timeoutSeconds?: number; folder?: string };

interface Listener {
  isBackground: boolean;
  onReport(report: Report): void;
  onClose(): void;
}

type Outcome = Omit<CommandResult, "notes"> & { limitsMet?: (keyof Limits)[] };

/**
 * More than a well-behaved supervisor sends for one command, or in a second for background commands, even if JSON
 * escapes every character.
 */
const MOST_REPORT_BYTES = 8_000_000;
const GRACE_MS = 3000;

/**
 * The server's end of `supervisor.program.ts`, which runs beside the commands and so is trusted no more than they are.
 */
export class Supervisor {
  isAlive = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  readonly #tag = randomUUID();
  #stderr = "";
  #reportBytes = 0;
  #countedSince = 0;
  #hasReported = false;
  #lastId = 0;
  /** By the id of each command that runs. */
  readonly #listeners = new Map<number, Listener>();
  #ports?: Promise<PortChannel>;

  constructor(private readonly launch: Launch) {
    // Detached, so that Ctrl-C reaches only the server, which ends its runs in good order.
    const options = { cwd: "/", env: { PATH: "/usr/bin:/bin" }, detached: true };
    const child = spawn(launch.program, launch.args, { ...options, stdio: Array<"pipe">(5).fill("pipe") });
    const [, , , input, ports] = child.stdio;
    ports?.on("error", () => undefined);
    child.on("exit", () => ports?.destroy());
    if (input instanceof Duplex)
      input
        .on("error", () => undefined)
        .resume()
        .end(launch.input);
    this.#child = child;
    const keepError = (text: unknown): void => {
      this.#stderr = `${this.#stderr}${text}`.slice(0, 1000);
    };
    child.on("error", keepError).stderr.on("data", keepError);
    child.stdin.on("error", () => undefined);
    child.stdout.on("data", (chunk: Buffer) => {
      this.#reportBytes += chunk.length;
      if (this.#reportBytes > MOST_REPORT_BYTES) this.#kill();
    });
    createInterface({ input: child.stdout }).on("line", (line) => this.#read(line));
    this.#closed = new Promise((resolve) => {
      child.on("close", () => {
        this.isAlive = false;
        this.#killCommands();
        for (const { onClose } of this.#listeners.values()) onClose();
        resolve(launch.network?.close().catch(() => undefined));
      });
    });
  }

  /** Needs a live supervisor. Only one command runs at a time, apart from background commands. */
  async run(command: Job): Promise<CommandResult> {
    const { network, limits } = this.launch;
    const ports = await network?.ports?.();
    if (command.signal.aborted) return { status: "cancelled", output: "", notes: [] };
    if (!this.isAlive) throw new Error(`The sandbox failed: ${this.#stderr || "it ended before the command began."}`);
    const { limitsMet = [], ...outcome } = await this.#run(command, ports);
    const notes = limits ? limitsMet.map((limit) => noteOnLimit(limit, limits)) : [];
    const unreached = network?.takeNotes() ?? [];
    return { ...outcome, notes: [...notes, ...unreached], ...(unreached.length > 0 && { isNetworkExplained: true }) };
  }

  #run({ text, env: added, timeoutSeconds, signal, onOutput, folder }: Job, ports?: Ports): Promise<Outcome> {
    const id = ++this.#lastId;
    const tag = `${this.#tag}/${id}/`;
    let shell = 0;
    const seen = new KeptOutput();
    let stoppedAs: Outcome["status"] | undefined;
    let timer = timeoutSeconds ? setTimeout(() => stop("timed_out"), timeoutSeconds * 1000) : undefined;
    const stop = (status: Outcome["status"]): void => {
      stoppedAs ??= status;
      // Kill before sending the stop, while the shell is still there to find its descendants by.
      this.#killCommands(tag, shell);
      this.#send({ type: "stop", id });
      clearTimeout(timer);
      timer = setTimeout(() => this.#kill(), GRACE_MS);
    };
    const cancel = (): void => stop("cancelled");
    signal.addEventListener("abort", cancel);
    this.#reportBytes = 0;
    const { cwd, env, limits } = this.launch;
    this.#send({ type: "run", id, tag, text, cwd, env: { ...env, ...added }, limits, ports, folder });

    return new Promise<Outcome>((resolve, reject) => {
      const onReport = (report: Report): void => {
        if (report.type === "started") shell = report.pid;
        else if (report.type === "output") {
          seen.add(report.delta);
          onOutput?.(report.delta);
        } else if (report.type === "failure") reject(new Error(`The command could not be started: ${report.message}`));
        else {
          const { exitCode, output, limitsMet, isStopped } = report;
          if (isStopped && !stoppedAs) this.#killCommands(tag, shell);
          resolve({
            output,
            limitsMet,
            ...(stoppedAs || isStopped ? { status: stoppedAs ?? "cancelled" } : { status: "exited", exitCode }),
          });
        }
      };
      const onClose = (): void => {
        if (this.#stderr && !this.#hasReported) reject(new Error(`The sandbox failed: ${this.#stderr}`));
        else resolve({ status: stoppedAs ?? "lost", output: seen.toString() });
      };
      this.#listeners.set(id, { isBackground: folder !== undefined, onReport, onClose });
    }).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      this.#listeners.delete(id);
    });
  }

  /** A connection to a port on its loopback. */
  async connect(port: number): Promise<Duplex> {
    this.#ports ??= import("./port-channel.ts").then(({ PortChannel }) => {
      this.#send({ type: "openPorts" });
      return new PortChannel(this.#child.stdio[4] as Duplex);
    });
    return (await this.#ports).connect(port);
  }

  /** Resolves when it has gone, and its commands' processes with it. */
  async end(): Promise<void> {
    if (this.isAlive) this.#killCommands();
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#kill(), GRACE_MS);
    await this.#closed;
    clearTimeout(timer);
  }

  #send(request: Request): void {
    this.#child.stdin.write(`${JSON.stringify(request)}\n`);
  }

  #read(line: string): void {
    try {
      const report = Report.parse(JSON.parse(line));
      const listener = this.#listeners.get(report.id);
      this.#hasReported = true;
      if (listener?.isBackground && performance.now() - this.#countedSince > 1000)
        [this.#reportBytes, this.#countedSince] = [0, performance.now()];
      listener?.onReport(report);
    } catch {
      this.#kill();
    }
  }

  #killCommands(tag: string = this.#tag, shell?: number): void {
    // After the supervisor has exited, its process id may belong to another process.
    const isRunning = this.#child.exitCode === null && this.#child.signalCode === null;
    if (this.launch.isBlind) killFromOutside(isRunning ? this.#child.pid : undefined, tag, shell);
  }

  #kill(): void {
    if (!this.#child.killed) this.#killCommands();
    this.#child.kill("SIGKILL");
    this.#child.stdout.destroy();
  }
}
