import { randomUUID } from "node:crypto";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@coppice/protocol";
import type { BackgroundCommand, BackgroundRequest, CommandResult } from "../../sandbox.ts";
import { filesIn } from "./supervisor/background-files.ts";
import { tailOf } from "./supervisor/output.ts";
import type { Supervisor } from "./supervisor/supervisor.ts";

const KEPT_BYTES = 32_000;
const LOOK_MS = 50;
/** How long to wait after the first output, so that a program which fails at once fails its tool call. */
const AFTER_OUTPUT_MS = 300;
const WAIT_FOR_OUTPUT_MS = 1500;
const WAIT_FOR_PORT_MS = 5000;

export class LocalBackgroundCommand implements BackgroundCommand {
  readonly id = randomUUID();
  readonly startedAt = new Date();
  readonly text: string;
  readonly port?: number;
  readonly files: BackgroundCommand["files"];
  readonly ended: Promise<void>;
  output = "";
  result?: CommandResult;
  readonly #stop = new AbortController();
  #usedAt = performance.now();
  readonly #connections = new Set<Duplex>();

  constructor(
    { text, port, timeoutSeconds }: BackgroundRequest,
    private readonly supervisor: Supervisor,
    folder: string,
  ) {
    [this.text, this.port, this.files] = [text, port, filesIn(folder)];
    const onOutput = (delta: string): void => {
      this.output = tailOf(this.output + delta, KEPT_BYTES);
      this.markInUse();
    };
    this.ended = supervisor
      .run({ text, timeoutSeconds, folder, onOutput, signal: this.#stop.signal })
      .catch((error: unknown): CommandResult => ({ status: "lost", output: "", notes: [messageOf(error)] }))
      .then((result) => {
        this.result = result;
        for (const connection of this.#connections) connection.destroy();
        this.markInUse();
      });
  }

  /**
   * A job counts as in use until it ends. A server counts as in use only while it prints, is visited or is checked on.
   */
  get unusedForMs(): number {
    const isBusy = !this.result && (!this.port || this.#connections.size > 0);
    return isBusy ? 0 : performance.now() - this.#usedAt;
  }

  markInUse(): void {
    this.#usedAt = performance.now();
  }

  stop(): Promise<void> {
    this.#stop.abort();
    return this.ended;
  }

  async connect(): Promise<Duplex> {
    if (this.result || !this.port) throw new Error("The command has ended.");
    const connection = await this.supervisor.connect(this.port);
    this.#connections.add(connection);
    connection.once("close", () => {
      this.#connections.delete(connection);
      this.markInUse();
    });
    return connection;
  }

  /** Waits until there is something to tell the caller. If the signal aborts first, the command is stopped. */
  async settle(signal: AbortSignal): Promise<void> {
    const until = performance.now() + (this.port ? WAIT_FOR_PORT_MS : WAIT_FOR_OUTPUT_MS);
    const answers = (): Promise<boolean> =>
      this.connect().then(
        (connection) => Boolean(connection.destroy()),
        () => false,
      );
    while (!this.result && !signal.aborted && performance.now() < until) {
      if (this.port ? await answers() : this.output) {
        await Promise.race([this.ended, sleep(AFTER_OUTPUT_MS)]);
        break;
      }
      await sleep(LOOK_MS);
    }
    if (signal.aborted) await this.stop();
  }
}
