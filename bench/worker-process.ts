import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { PEER_ENV, peerProgram } from "./peer-program.ts";
import { cpuMs, peakMib, resetPeak, residentMib } from "./process-usage.ts";

export interface Cost {
  ms: number;
  cpuMs: number;
  /** The rise of the peak resident size. */
  mib: number;
}

export async function costOf(pid: number | undefined, work: () => Promise<unknown>): Promise<Cost> {
  resetPeak(pid);
  const [mib, cpu, began] = [residentMib(pid), cpuMs(pid), performance.now()];
  await work();
  return { ms: performance.now() - began, cpuMs: cpuMs(pid) - cpu, mib: peakMib(pid) - mib };
}

/**
 * What each of `times` rounds of a program's work costs, its start apart. The program prints a line when it is ready,
 * and answers each line of input with how many things it found.
 */
export async function costsOfProgram([file = "", ...args]: string[], expected: number, times = 1): Promise<Cost[]> {
  const child = spawn(process.execPath, [peerProgram(file), ...args], {
    env: PEER_ENV,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const round = async (): Promise<void> => {
    child.stdin.write("\n");
    const { value } = await lines.next();
    if (Number(value) !== expected) throw new Error(`${file} found ${value}, not ${expected}.`);
  };
  try {
    await lines.next();
    const costs: Cost[] = [];
    while (costs.length < times) costs.push(await costOf(child.pid, round));
    return costs;
  } finally {
    if (child.kill()) await once(child, "exit");
  }
}
