import { CoppiceError, entryOf, type Failure, messageOf, type UnnumberedEvent } from "@coppice/protocol";
import { type LogRecord, lastEntryIdOf, type RunEndRecord, type RunRecord } from "@coppice/store";
import type { Activity } from "../activity.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { LiveRun } from "./live-run.ts";

type Ending = Pick<RunEndRecord, "status" | "error">;

/** Takes the loop's events one at a time: an entry goes to the log, then its event to the journal, then to readers. */
export class Recorder {
  constructor(
    private readonly session: OpenSession,
    private readonly live: LiveRun,
    private readonly events: AsyncGenerator<UnnumberedEvent, void, undefined>,
    private readonly activity: Activity,
  ) {}

  /** Stores the run with the user's message in one write, so that a crash leaves both or neither. */
  async begin(start: RunRecord, hasPrompt: boolean): Promise<void> {
    const opening: UnnumberedEvent[] = [];
    const lastType = hasPrompt ? "message_end" : "run_start";
    while (opening.at(-1)?.type !== lastType) {
      const { value } = await this.events.next();
      if (!value) throw new Error("The loop ended before it began.");
      opening.push(value);
    }
    const records: LogRecord[] = [start, ...opening.flatMap((event) => entryOf(event) ?? [])];
    // With no message to become the leaf, the leaf moves to where the answer will grow.
    if (!hasPrompt) records.push({ type: "leaf", timestamp: start.timestamp, leafId: start.parentId });
    await this.session.append(...records);
    for (const event of opening) this.live.add(event);
    this.activity.add(this.live);
  }

  /** Never rejects. When it resolves the session is free. */
  async recordToEnd(): Promise<void> {
    const ending = await this.#record().catch((error: unknown): Ending => {
      const code = error instanceof CoppiceError ? error.code : "internal";
      return { status: "failed", error: { code, message: messageOf(error) } };
    });
    const { runId } = this.live;
    this.live.steering.close();
    await this.live.flush().catch(() => undefined);
    await this.live.closeJournal();
    const leafId = lastEntryIdOf(this.session.run(runId));
    const end: RunEndRecord = { type: "run_end", runId, timestamp: new Date().toISOString(), leafId, ...ending };
    // If not even this can be written, memory holds it, and the next opening of the session mends the log.
    await this.session.append(end).catch(() => this.session.state.apply(end));
    this.activity.remove(this.live);
    this.live.end();
  }

  async #record(): Promise<Ending> {
    const { session, live } = this;
    let error: Failure | undefined;
    for await (const event of this.events) {
      if (event.type === "run_done") {
        const status = (event.status === "cancelled" && live.stoppedAs) || event.status;
        live.add({ ...event, status });
        return { status, error };
      }
      if (event.type === "error") error = { code: event.code, message: event.message };
      const entry = entryOf(event);
      if (entry) await session.append(entry);
      live.add(event);
      // No tool outruns the record of its start.
      if (event.type === "tool_execution_start") await live.flush();
    }
    throw new Error("The loop ended without run_done.");
  }
}
