// What another process uses, as Linux counts it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

type Pid = number | undefined;

function statusMib(pid: Pid, field: "VmRSS" | "VmHWM"): number {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;
}

export function residentMib(pid: Pid): number {
  return statusMib(pid, "VmRSS");
}

export function peakMib(pid: Pid): number {
  return statusMib(pid, "VmHWM");
}

export function resetPeak(pid: Pid): void {
  writeFileSync(`/proc/${pid}/clear_refs`, "5");
}

/** The CPU time of all its living threads, the collector's and compiler's too. `stat` would count in steps of 10 ms. */
export function cpuMs(pid: Pid): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10),
  );
  return nanoseconds.reduce((sum, time) => sum + time, 0) / 1e6;
}

/** With its children, those that have ended too. */
export function familyCpuMs(pid: Pid): number {
  const ticksOf = (id: string): number => {
    const fields = readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
    return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
  };
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  let ticks = ticksOf(String(pid));
  for (const child of children) {
    try {
      ticks += ticksOf(child);
    } catch {
      // It has just ended.
    }
  }
  return ticks * 10;
}
