import type { Browser, Page } from "@playwright/test";
import * as z from "zod";

const Trace = z.object({
  traceEvents: z.array(
    z.object({ name: z.string(), pid: z.number(), tid: z.number(), ts: z.number(), tdur: z.number().optional() }),
  ),
});

export interface Task {
  /** In the trace's microseconds. */
  start: number;
  cpuMs: number;
}

export interface Recording {
  tasks: Task[];
  /** When the page called `performance.mark` with this name. */
  timeOf(mark: string): number;
}

/** Traces the tasks of the page's main thread, in CPU time, which other programs on the machine hardly change. */
export async function recordMainThread(browser: Browser, page: Page, work: () => Promise<void>): Promise<Recording> {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await page.evaluate(`performance.mark("recording")`);
  await work();
  const { traceEvents } = Trace.parse(JSON.parse((await browser.stopTracing()).toString()));

  function eventOf(mark: string): (typeof traceEvents)[number] {
    const event = traceEvents.find(({ name }) => name === mark);
    if (!event) throw new Error(`The trace has no mark "${mark}".`);
    return event;
  }

  const main = eventOf("recording");
  const tasks = traceEvents
    .filter(({ name, pid, tid }) => name === "RunTask" && pid === main.pid && tid === main.tid)
    .map(({ ts, tdur = 0 }) => ({ start: ts, cpuMs: tdur / 1000 }));
  if (!tasks.some((task) => task.cpuMs > 0)) throw new Error("This browser's trace has no CPU times.");
  return { tasks, timeOf: (mark) => eventOf(mark).ts };
}
