import type { CheckResult, Failure, SessionEntry, UnnumberedEvent } from "@coppice/protocol";
import { CoppiceError, messageOf } from "@coppice/protocol";
import type { CheckpointRecord, LogRecord, RunEndRecord, RunRecord } from "@coppice/session";
import { entryOf, lastEntryIdOf, now, recordOf, startMovesLeaf } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import { readWholeJournal } from "../sessions/journal.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { unwrittenEntries } from "../sessions/recovery.ts";
import type { Inbox } from "./inbox.ts";
import type { LiveJournal } from "./live-journal.ts";

type Ending = Pick<RunEndRecord, "status" | "error" | "check">;

/** A run that is ready to start. Its loop may be Coppice's own or any other source of events. */
export interface PreparedRun extends Pick<RunRecord, "model" | "sentTo"> {
  /** From `run_start` to `run_done`. After an entry or a tool's start, the next is asked for once that is synced. */
  events(inbox: Inbox): AsyncGenerator<UnnumberedEvent, void, undefined>;
  /** Absent for a run that leaves the files alone. */
  checkpoints?: Pick<RunCheckpoints, "takeFor" | "takeIfUploaded">;
  /** For a run that is written after it began. Default: now. */
  startedAt?: string;
  /** Called once, whether or not the run started. Never rejects. */
  close(): Promise<void> | void;
}

/** Stores one run's events as they come: an entry goes to the log, then its event to the journal, then to readers. */
export class RunWriter {
  readonly #events: ReturnType<PreparedRun["events"]>;
  readonly #checkpoints: PreparedRun["checkpoints"];

  constructor(
    private readonly session: OpenSession,
    private readonly record: RunRecord,
    prepared: PreparedRun,
    readonly journal: LiveJournal,
    readonly inbox: Inbox,
  ) {
    this.#events = prepared.events(inbox);
    this.#checkpoints = prepared.checkpoints;
  }

  /** Stores the run with the user's message in one write, so that a crash leaves both or neither. */
  async writeStart(hasPrompt: boolean): Promise<void> {
    const { record } = this;
    const opening: UnnumberedEvent[] = [];
    const lastType = hasPrompt ? "message_end" : "run_start";
    while (opening.at(-1)?.type !== lastType) {
      const { value } = await this.#events.next();
      if (!value) throw new Error("The loop ended before it began.");
      opening.push(value.type === "run_start" ? { ...value, forkId: record.forkId, recorded: record.recorded } : value);
    }
    const entries = opening.flatMap((event) => entryOf(event) ?? []);
    const checkpoints = entries.flatMap((entry) => this.#checkpoints?.takeFor(entry) ?? []);
    const records: LogRecord[] = [record, ...checkpoints, ...entries];
    // With no message to become the leaf, the leaf moves to where the answer will grow.
    if (!hasPrompt && startMovesLeaf(record))
      records.push({ type: "leaf", timestamp: record.timestamp, leafId: record.parentId });
    await this.session.append(...records);
    for (const event of opening) this.journal.add(event);
    this.#announce(checkpoints);
  }

  /** Stores the rest, and then the run's end. Never rejects. */
  async writeToEnd(store: Store): Promise<void> {
    const { session, record } = this;
    let hasBrokenOff = false;
    const ending = await this.#writeEvents().catch((error: unknown): Ending => {
      hasBrokenOff = true;
      const code = error instanceof CoppiceError ? error.code : "internal";
      return { status: "failed", error: { code, message: messageOf(error) } };
    });
    this.inbox.close();
    await this.journal.close();
    // If a write failed, readers may have been shown what the log lacks, as after a crash.
    const shown = hasBrokenOff
      ? await readWholeJournal(store, session.id, record.id, { deltas: true }).catch(() => undefined)
      : undefined;
    const [run, timestamp] = [session.run(record.id), now()];
    await session.updateOrRetryLater(() => {
      if (run.end) return [];
      const rescued = shown ? unwrittenEntries(run, shown, timestamp) : [];
      const leafId = rescued.at(-1)?.id ?? lastEntryIdOf(run);
      return [...rescued, { type: "run_end", runId: record.id, timestamp, leafId, ...ending }];
    });
  }

  async #writeEvents(): Promise<Ending> {
    const { journal } = this;
    let error: Failure | undefined;
    let check: CheckResult | undefined;
    for await (const event of this.#events) {
      if (event.type === "run_done") {
        const status = (event.status === "cancelled" && this.inbox.stoppedAs) || event.status;
        journal.add({ ...event, status });
        return { status, error, check };
      }
      if (event.type === "error") error = { code: event.code, message: event.message };
      if (event.type === "check") check = { exitCode: event.exitCode, output: event.output };
      const record = recordOf(event);
      if (record) await this.#append(record);
      const entry = entryOf(event);
      if (entry) await this.#writeEntry(entry, event);
      else journal.add(event);
      // No tool of ours outruns the record of its start.
      if (event.type === "tool_execution_start" && !this.record.recorded) await journal.sync();
    }
    throw new Error("The loop ended without run_done.");
  }

  async #writeEntry(entry: SessionEntry, event: UnnumberedEvent): Promise<void> {
    await this.#checkpoints?.takeIfUploaded();
    const checkpoints = this.#checkpoints?.takeFor(entry) ?? [];
    await this.#append(...checkpoints, entry);
    this.journal.add(event);
    this.#announce(checkpoints);
  }

  /** A worker whose lease has lapsed finds the run ended by someone else, and writes no more. */
  #append(...records: LogRecord[]): Promise<void> {
    return this.session.update(() => {
      if (this.session.run(this.record.id).end) throw new CoppiceError("run_over", "Another server has ended the run.");
      return records;
    });
  }

  /** Readers are told of a checkpoint only if files changed, or if it failed. */
  #announce(checkpoints: CheckpointRecord[]): void {
    for (const { entryId: at, changed: filesChanged = 0, problem } of checkpoints) {
      if (at === null || (!filesChanged && !problem)) continue;
      this.journal.add({ type: "checkpoint", at, filesChanged, problem, runId: this.record.id, timestamp: Date.now() });
    }
  }
}
