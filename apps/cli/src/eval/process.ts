import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { messageOf, type TrialOutput } from "@coppice/protocol";
import { exitBy, NOT_RUNNABLE } from "../record/foreground.ts";
import type { Variables } from "../record/launch.ts";

const LONGEST_ANSWER = 2 ** 20;
const LONGEST_PROBLEM = 1000;
/** As the `timeout` command gives it. */
const TIMED_OUT = 124;
/** How long a process that has left the group may keep the output open. */
const LINGER_MS = 1000;

interface Limits {
  folder: string;
  seconds: number;
  signal: AbortSignal;
}

function endOf(stream: Readable, length: number): () => string {
  let text = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    text += chunk;
    if (text.length > 2 * length) text = text.slice(-length);
  });
  return () => text.slice(-length).toWellFormed().trim();
}

/** Runs a command with no terminal and no input. Its whole process group ends with it. */
export function runCaptured(
  [program = "", ...args]: string[],
  env: Variables,
  { folder, seconds, signal }: Limits,
): Promise<TrialOutput> {
  return new Promise<TrialOutput>((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn(program, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"], detached: true });
    child.on("error", reject);
    if (!child.pid) return;
    const [group, stdout, stderr] = [
      child.pid,
      endOf(child.stdout, LONGEST_ANSWER),
      endOf(child.stderr, LONGEST_PROBLEM),
    ];
    const kill = (): void => {
      try {
        process.kill(-group, "SIGKILL");
      } catch {
        // The process group is already empty.
      }
    };
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      kill();
    }, seconds * 1000);
    signal.addEventListener("abort", kill);
    process.on("exit", kill);
    child.on("exit", () => {
      kill();
      clearTimeout(timer);
      signal.removeEventListener("abort", kill);
      process.off("exit", kill);
      setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), LINGER_MS).unref();
    });
    child.on("close", (code, by) => {
      const exitCode = isLate ? TIMED_OUT : by ? exitBy(by).code : (code ?? 1);
      const problem = isLate ? `It was stopped at its time limit of ${seconds} s.` : stderr();
      resolve({ answer: stdout(), exitCode, problem: exitCode ? problem : undefined });
    });
  }).catch((error: unknown) => ({ answer: "", exitCode: NOT_RUNNABLE, problem: messageOf(error) }));
}
