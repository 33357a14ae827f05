import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { systemCodeOf } from "@coppice/protocol";

/** Waits for its input to close, which also happens when the server is killed, and then ends a process group. */
const KILL_WITH_SERVER = 'read _; kill -TERM "-$0" && sleep 1 && kill -KILL "-$0"';

export interface ChildProgram {
  child: ChildProcess;
  /** Resolves with how it ended, as in "exited with code 1". */
  ended: Promise<string>;
  stop(): void;
}

/** Starts a program that, with all that it starts in turn, cannot outlive the server. */
export function startProgram(command: string, args: string[], options: SpawnOptions): ChildProgram {
  const child = spawn(command, args, { ...options, detached: true });
  const killer = child.pid
    ? spawn("/bin/sh", ["-c", KILL_WITH_SERVER, String(child.pid)], {
        stdio: ["pipe", "ignore", "ignore"],
        detached: true,
      })
    : undefined;
  killer?.on("error", () => undefined).unref();
  const stop = (): void => {
    killer?.stdin.destroy();
    child.kill();
  };
  // A write to a program that has gone fails, and `ended` tells of that.
  child.stdin?.on("error", () => undefined);
  child.once("exit", stop);
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => {
      const isMissing = systemCodeOf(error) === "ENOENT";
      resolve(
        `could not be started: ${isMissing ? `"${command}" was not found. Install it, or give its full path` : error.message}`,
      );
    });
    child.on("close", (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
  });
  return { child, ended, stop };
}

const KEPT_CHARACTERS = 8000;

/** The end of what a program has printed. */
export class LogTail {
  #text = "";

  constructor(private readonly onChange: () => void) {}

  get text(): string {
    // A full log starts in the middle of a word. Drop that word, since half a secret would not be recognized.
    const whole = this.#text.length < KEPT_CHARACTERS ? this.#text : this.#text.replace(/^\S*\s?/, "");
    return stripVTControlCharacters(whole).trimEnd();
  }

  follow(stream: Readable | null): void {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      this.#text = (this.#text + text).slice(-KEPT_CHARACTERS);
      this.onChange();
    });
  }
}
