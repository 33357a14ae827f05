import { EventEmitter } from "node:events";
import { CoppiceError, type Notice } from "@coppice/protocol";
import type { LiveRun } from "./runs/live-run.ts";

interface Happenings {
  notice: [Exclude<Notice, { type: "ready" }>];
  runStarted: [LiveRun];
  runEnded: [LiveRun];
}

/** What is going on in this process: the runs under way, and news for those who watch. */
export class Activity extends EventEmitter<Happenings> {
  readonly #runs = new Map<string, LiveRun>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  get runs(): LiveRun[] {
    return [...this.#runs.values()];
  }

  run(runId: string): LiveRun | undefined {
    return this.#runs.get(runId);
  }

  runsIn(sessionId: string): LiveRun[] {
    return this.runs.filter((run) => run.sessionId === sessionId);
  }

  refuseIfBusy(sessionId: string): void {
    const [run] = this.runsIn(sessionId);
    if (!run) return;
    throw new CoppiceError(
      "session_busy",
      `The run ${run.runId} is going on in this session. Wait for it, or stop it.`,
    );
  }

  add(run: LiveRun): void {
    this.#runs.set(run.runId, run);
    this.emit("runStarted", run);
    this.changed(run.sessionId);
  }

  remove(run: LiveRun): void {
    this.#runs.delete(run.runId);
    this.emit("runEnded", run);
    this.changed(run.sessionId);
  }

  changed(sessionId: string): void {
    this.emit("notice", { type: "session_changed", sessionId });
  }
}
