import { type ChildProcess, spawn } from "node:child_process";
import { constants } from "node:os";
import { messageOf, systemCodeOf } from "@coppice/protocol";
import { printError } from "../terminal.ts";
import type { Variables } from "./launch.ts";

export interface Exit {
  /** As a shell gives it. */
  code: number;
  signal?: NodeJS.Signals;
  neverStarted?: boolean;
}

const SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"];
const TYPED: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
export const NOT_RUNNABLE = 126;
const [NOT_FOUND, SIGNALLED] = [127, 128];

export function exitBy(signal: NodeJS.Signals): Exit {
  return { code: SIGNALLED + constants.signals[signal], signal };
}

/** Leaves the terminal and the signals to a command, and outlives it to clean up. */
export class Foreground {
  #child?: ChildProcess;
  #early?: NodeJS.Signals;

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.#early ??= signal;
    // A terminal has sent these to the command too, and many agents take a second Ctrl-C for "quit".
    const hasTerminal = process.stdin.isTTY || process.stdout.isTTY || process.stderr.isTTY;
    if (!(hasTerminal && TYPED.includes(signal))) this.#child?.kill(signal);
  };

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.#onSignal);
  }

  run([program = "", ...args]: string[], env: Variables): Promise<Exit> {
    return new Promise((resolve) => {
      if (this.#early) return resolve({ ...exitBy(this.#early), neverStarted: true });
      this.#child = spawn(program, args, { env, stdio: "inherit" })
        .on("exit", (code, signal) => resolve(signal ? exitBy(signal) : { code: code ?? 1 }))
        .on("error", (error) => {
          const isMissing = systemCodeOf(error) === "ENOENT";
          printError(isMissing ? `There is no command "${program}".` : `Cannot run "${program}": ${messageOf(error)}`);
          resolve({ code: isMissing ? NOT_FOUND : NOT_RUNNABLE, neverStarted: true });
        });
    });
  }

  release(): void {
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
  }
}

export function exitAs({ code, signal }: Exit): void {
  process.exitCode = code;
  // Node would open its debugger on this one.
  if (signal && signal !== "SIGUSR1") process.kill(process.pid, signal);
}
