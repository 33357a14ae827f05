// The one long-lived process of a sandbox. It starts each command, and caps its output before the server sees any.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { relay } from "../network/relay.ts";
import { BackgroundFiles } from "./background-files.ts";
import { closeInheritedDescriptors, takePipe } from "./descriptors.ts";
import type { Report, Request } from "./messages.ts";
import { KeptOutput, LatestOutput, LiveOutput } from "./output.ts";
import { killTree, sendSignal, TAG_VARIABLE } from "./process-tree.ts";
import { Watchdog } from "./watchdog.ts";

/** How long to read on after the shell has gone, when a background job keeps the pipe open. */
const DRAIN_MS = 50;
const LOOK_MS = 100;
const PORTS_DESCRIPTOR = 4;
const KILLED = 128 + constants.signals.SIGKILL;

let ownTag: string | undefined;
/** The shells whose process groups still have members. */
const leaders = new Set<number>();
/** By the id of each command that runs. */
const stops = new Map<number, () => void>();
let watchdog: Watchdog | undefined;

function report(message: Report): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function run(request: Extract<Request, { type: "run" }>): Promise<Report> {
  const { id, tag, text, cwd, env, limits, ports, folder } = request;
  [ownTag] = tag.split("/");
  let isStopped = false;
  let kill: (() => void) | undefined;
  const stop = (): void => {
    isStopped = true;
    kill?.();
  };
  stops.set(id, stop);
  if (limits) watchdog ??= new Watchdog(limits);
  await Promise.all([watchdog?.begin(), ports && relay(ports)]);
  if (isStopped) return { type: "end", id, exitCode: KILLED, output: "", limitsMet: [], isStopped };

  const files = folder ? new BackgroundFiles(folder) : undefined;
  const { reader, writer } = takePipe();
  const pipe = new Socket({ fd: reader, writable: false }).setEncoding("utf8");
  const pipeClosed = new Promise((resolve) => pipe.on("close", resolve).on("error", resolve));
  const kept = new KeptOutput();
  const live = new (files ? LatestOutput : LiveOutput)((delta) => report({ type: "output", id, delta }));
  pipe.on("data", (chunk: string) => {
    kept.add(chunk);
    files?.add(chunk);
    live.add(chunk);
  });

  const shell = spawn("bash", ["-c", text], {
    cwd,
    env: { ...env, [TAG_VARIABLE]: tag },
    stdio: ["ignore", writer, writer],
    detached: true,
  });
  closeSync(writer);
  const { pid } = shell;
  if (pid) leaders.add(pid);
  if (pid) report({ type: "started", id, pid });
  kill = () => killTree(tag, pid ? [pid] : []);
  const looking = files && pid && setInterval(() => files.isStopAsked && stop(), LOOK_MS);
  const [code, signal] = (await once(shell, "exit")) as [number, null] | [null, NodeJS.Signals];
  // A background command that ends in `&` goes on as long as its jobs do.
  while (files && pid && !isStopped && sendSignal(-pid, 0)) await sleep(LOOK_MS);
  clearInterval(looking);

  // The turn of the event loop after the timer reads what is left, however busy the machine is.
  await Promise.race([pipeClosed, new Promise((resolve) => setTimeout(() => setImmediate(resolve), DRAIN_MS))]);
  // What background jobs print later is read and dropped, so that they neither block nor die of a closed pipe.
  pipe.removeAllListeners("data").resume();
  live.end();
  const exitCode = signal ? 128 + constants.signals[signal] : code;
  files?.end(isStopped ? "Stopped." : `Ended with exit code ${exitCode}.`);
  // A limit that ended a background command is still told to the next command, whose result the model reads.
  const limitsMet = files ? exitCode === KILLED && !isStopped && watchdog?.met : await watchdog?.end();
  return { type: "end", id, exitCode, output: kept.toString(), limitsMet: limitsMet || [], isStopped };
}

async function handle(request: Request): Promise<void> {
  if (request.type === "openPorts") return (await import("./port-channel.ts")).servePorts(PORTS_DESCRIPTOR);
  const { id } = request;
  if (request.type === "stop") return stops.get(id)?.();
  const outcome = await run(request).catch((error: Error): Report => ({ type: "failure", id, message: error.message }));
  stops.delete(id);
  report(outcome);
}

function quit(): never {
  killTree(ownTag, [...leaders]);
  process.exit();
}

closeInheritedDescriptors();
try {
  // Commands inherit this score, so a machine that runs out of memory kills them before the user's own programs.
  writeFileSync("/proc/self/oom_score_adj", "1000");
} catch {
  // Only Linux has this file.
}
// Under its own name it survives `pkill node`. SIGUSR1 would open Node's debugger.
process.title = "coppice-sandbox";
process.on("SIGUSR1", () => undefined).on("SIGTERM", quit);
process.stdout.on("error", quit);
createInterface({ input: process.stdin })
  .on("line", (line) => void handle(JSON.parse(line)))
  .on("close", quit);

// An empty group's id may be reused by an unrelated process, which `quit` must not kill.
setInterval(() => {
  for (const leader of leaders) if (!sendSignal(-leader, 0)) leaders.delete(leader);
}, 1000);
