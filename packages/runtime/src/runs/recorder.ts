import {
  type CheckResult,
  CoppiceError,
  entryOf,
  type Failure,
  type MessageEntry,
  messageOf,
  type UnnumberedEvent,
} from "@coppice/protocol";
import {
  type CheckpointRecord,
  isAside,
  type LogRecord,
  lastEntryIdOf,
  type RunEndRecord,
  type RunRecord,
} from "@coppice/store";
import { checkpointEvent } from "../checkpoints/run-checkpoints.ts";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Site } from "./begin.ts";
import { readWholeJournal } from "./journal.ts";
import type { LiveRun } from "./live-run.ts";
import { unwrittenEntries } from "./unwritten-entries.ts";

type Ending = Pick<RunEndRecord, "status" | "error" | "check">;

/** Takes the loop's events one at a time: an entry goes to the log, then its event to the journal, then to readers. */
export class Recorder {
  constructor(
    private readonly session: OpenSession,
    private readonly live: LiveRun,
    private readonly events: AsyncGenerator<UnnumberedEvent, void, undefined>,
    private readonly site: Site,
    private readonly services: Services,
  ) {}

  /** Stores the run with the user's message in one write, so that a crash leaves both or neither. */
  async begin(start: RunRecord, hasPrompt: boolean): Promise<void> {
    const opening: UnnumberedEvent[] = [];
    const lastType = hasPrompt ? "message_end" : "run_start";
    while (opening.at(-1)?.type !== lastType) {
      const { value } = await this.events.next();
      if (!value) throw new Error("The loop ended before it began.");
      opening.push(value.type === "run_start" ? { ...value, forkId: start.forkId } : value);
    }
    const entries = opening.flatMap((event) => entryOf(event) ?? []);
    const taken = entries.flatMap((entry) => this.site.checkpoints?.takeFor(entry) ?? []);
    const records: LogRecord[] = [start, ...taken, ...entries];
    // With no message to become the leaf, the leaf moves to where the answer will grow.
    if (!hasPrompt && !isAside(start))
      records.push({ type: "leaf", timestamp: start.timestamp, leafId: start.parentId });
    await this.session.append(...records);
    for (const event of opening) this.live.add(event);
    this.#announce(taken);
    this.services.activity.add(this.live);
  }

  /** Never rejects. When it resolves the session is free. */
  async recordToEnd(): Promise<void> {
    const { session, live } = this;
    const { runId } = live;
    let hasBrokenOff = false;
    const ending = await this.#record().catch((error: unknown): Ending => {
      hasBrokenOff = true;
      const code = error instanceof CoppiceError ? error.code : "internal";
      return { status: "failed", error: { code, message: messageOf(error) } };
    });
    live.steering.close();
    await live.flush().catch(() => undefined);
    await live.closeJournal();
    const timestamp = new Date().toISOString();
    const rescued = hasBrokenOff ? await this.#rescue(timestamp).catch(() => []) : [];
    const leafId = rescued.at(-1)?.id ?? lastEntryIdOf(session.run(runId));
    await session.appendOrOwe(...rescued, { type: "run_end", runId, timestamp, leafId, ...ending });
    await this.site.close();
    this.services.activity.remove(live);
    live.end();
  }

  #announce(taken: CheckpointRecord[]): void {
    for (const body of taken.flatMap(checkpointEvent))
      this.live.add({ ...body, runId: this.live.runId, timestamp: Date.now() });
  }

  /** What readers were shown and the log did not get, as after a crash. */
  async #rescue(timestamp: string): Promise<MessageEntry[]> {
    const { sessionId, runId } = this.live;
    const events = await readWholeJournal(this.services.store, sessionId, runId, { deltas: true });
    return unwrittenEntries(this.session.run(runId), events ?? [], timestamp);
  }

  async #record(): Promise<Ending> {
    const { session, live } = this;
    let error: Failure | undefined;
    let check: CheckResult | undefined;
    for await (const event of this.events) {
      if (event.type === "run_done") {
        const status = (event.status === "cancelled" && live.stoppedAs) || event.status;
        live.add({ ...event, status });
        return { status, error, check };
      }
      if (event.type === "error") error = { code: event.code, message: event.message };
      if (event.type === "check") check = { exitCode: event.exitCode, output: event.output };
      const entry = entryOf(event);
      if (entry) await this.site.checkpoints?.takeIfUploaded();
      const taken = (entry && this.site.checkpoints?.takeFor(entry)) ?? [];
      if (entry) await session.append(...taken, entry);
      if (event.type === "model_response" && event.usage) {
        await session.append({
          type: "usage",
          timestamp: new Date(event.timestamp).toISOString(),
          runId: live.runId,
          usage: event.usage,
        });
      }
      live.add(event);
      this.#announce(taken);
      // No tool outruns the record of its start.
      if (event.type === "tool_execution_start") await live.sync();
    }
    throw new Error("The loop ended without run_done.");
  }
}
