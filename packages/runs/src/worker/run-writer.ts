import type { AgentEvent, CheckResult, Failure, SessionEntry, UnnumberedEvent } from "@coppice/protocol";
import { CoppiceError, hasCode, isUnfinished, messageIn, messageOf } from "@coppice/protocol";
import type { CheckpointRecord, LogRecord, RunEndRecord, RunRecord } from "@coppice/session";
import { entryOf, fieldsOfKind, lastEntryIdOf, now, recordOf, startMovesLeaf } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import { type Job, leaseLost, type RunOrder } from "../queue/queue.ts";
import { readWholeJournal } from "../sessions/journal.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { unwrittenEntries } from "../sessions/recovery.ts";
import type { Inbox } from "./inbox.ts";
import type { LiveJournal } from "./live-journal.ts";

export type Ending = Pick<RunEndRecord, "status" | "error" | "check">;

/** After an error with one of these codes, this server cannot write the run but another server may. */
const CODES_TO_LEAVE = ["run_over", "unavailable", "unsupported_version"];

/** A run that is ready to start. Its loop may be Coppice's own or any other source of events. */
export interface PreparedRun extends Pick<RunRecord, "model" | "sentTo"> {
  /** From `run_start` to `run_done`. After an entry or a tool's start, the next is asked for once that is synced. */
  events(inbox: Inbox): AsyncGenerator<UnnumberedEvent, void, undefined>;
  /** Absent for a run that leaves the files alone. */
  checkpoints?: Pick<RunCheckpoints, "takeFor" | "takeIfUploaded">;
  /** For a run that is written after it began. Default: now. */
  startedAt?: string;
  /** It only ends a run that could not be got ready, or was stopped before that. */
  unprepared?: true;
  /** Called once, whether or not the run started. Never rejects. */
  close(): Promise<void> | void;
}

export function runRecordOf(
  { parentId, kind }: Job,
  { runId: id, settings, requestId }: RunOrder,
  { model, sentTo, unprepared, startedAt: timestamp = now() }: Omit<PreparedRun, "events" | "close">,
): RunRecord {
  return {
    type: "run",
    id,
    parentId,
    timestamp,
    ...fieldsOfKind(kind),
    model,
    sentTo,
    settings,
    requestId,
    unprepared,
  };
}

/** Stores one run's events as they come: an entry goes to the log, then its event to the journal, then to readers. */
export class RunWriter {
  readonly #events: ReturnType<PreparedRun["events"]>;
  readonly #checkpoints: PreparedRun["checkpoints"];
  readonly #takeovers?: number;
  /** The calls that have started, and whose result is not in the log yet. */
  readonly #underWay = new Set<string>();
  #turnStarted?: Promise<void>;
  #isHandingOver = false;
  #error?: Failure;

  constructor(
    private readonly session: OpenSession,
    private readonly record: RunRecord,
    prepared: PreparedRun,
    readonly journal: LiveJournal,
    readonly inbox: Inbox,
  ) {
    this.#events = prepared.events(inbox);
    this.#checkpoints = prepared.checkpoints;
    this.#takeovers = session.state.runs.get(record.id)?.takeovers;
  }

  /** In place of `writeStart`, for a run whose journal has these events. */
  goOnAfter(events: readonly AgentEvent[]): void {
    const failure = events.find((event) => event.type === "error");
    this.#error = failure && { code: failure.code, message: failure.message };
    this.inbox.recall(events, (id) => this.session.state.entriesById.has(id));
  }

  /** Leaves the run as soon as no call is under way. */
  handOver(): void {
    this.#isHandingOver = true;
    if (!this.#underWay.size) this.inbox.leave();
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
    await this.session.update(() => {
      const known = this.session.state.runs.get(record.id);
      if (known && (known.end || !known.start.queued)) throw leaseLost();
      return records;
    });
    for (const event of opening) this.journal.add(event);
    this.#announce(checkpoints);
  }

  /** Stores the rest, and then the run's end. False if the run is left to another server instead. Never rejects. */
  async writeToEnd(store: Store, isShared: boolean): Promise<boolean> {
    const { session, record } = this;
    // A woken server may have opened the journal. A run that waits adds no event, and so would never find that out.
    if (isShared) this.journal.onFailure = (error) => hasCode(error, "run_over") && this.inbox.leave();
    let hasBrokenOff = false;
    const ending = await this.#writeEvents().catch((error: unknown): Ending => {
      hasBrokenOff = true;
      const code = error instanceof CoppiceError ? error.code : "internal";
      if (isShared && CODES_TO_LEAVE.includes(code)) this.inbox.leave();
      return { status: "failed", error: { code, message: messageOf(error) } };
    });
    this.inbox.close();
    await this.journal.close();
    if (!ending || this.inbox.isLeft) return false;
    // If a write failed, readers may have been shown what the log lacks, as after a crash.
    const shown = hasBrokenOff
      ? await readWholeJournal(store, session.id, record.id, { deltas: true }).catch(() => undefined)
      : undefined;
    const [run, timestamp] = [session.run(record.id), now()];
    const written = session.updateOrRetryLater(() => {
      if (run.takeovers !== this.#takeovers) throw leaseLost();
      if (run.end) return [];
      const rescued = shown ? unwrittenEntries(session, run, shown, timestamp) : [];
      const leafId = rescued.at(-1)?.id ?? lastEntryIdOf(run);
      return [...rescued, { type: "run_end", runId: record.id, timestamp, leafId, ...ending }];
    });
    return written.then(
      () => true,
      () => false,
    );
  }

  async #writeEvents(): Promise<Ending | undefined> {
    const { journal, inbox } = this;
    let error = this.#error;
    let check: CheckResult | undefined;
    for await (const event of this.#events) {
      // A run that was left to another server is read to its end unwritten, so that its commands have stopped.
      // A `run_start` here is that of a run that was taken over, whose journal has one already.
      if (inbox.isLeft || event.type === "run_start") continue;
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
      if (event.type === "turn_start") this.#turnStarted = journal.written;
      if (event.type === "question") this.#endCall(event.toolCallId);
      if (event.type === "tool_execution_start" && !this.record.recorded) {
        this.#underWay.add(event.toolCallId);
        // Sync the record of a tool's start before the tool runs, so that a crash never hides a call.
        await journal.sync();
        await inbox.confirmLease();
      }
    }
    if (inbox.isLeft) return undefined;
    throw new Error("The loop ended without run_done.");
  }

  async #writeEntry(entry: SessionEntry, event: UnnumberedEvent): Promise<void> {
    // A worker that takes over learns from the journal which turn an entry belongs to.
    await this.#turnStarted;
    await this.#checkpoints?.takeIfUploaded();
    const checkpoints = this.#checkpoints?.takeFor(entry) ?? [];
    await this.#append(...checkpoints, entry);
    this.journal.add(event);
    this.#announce(checkpoints);
    const message = messageIn(entry);
    if (message?.role === "toolResult") this.#endCall(message.toolCallId);
    // Read-only calls that started early get no result if their reply is unfinished.
    else if (message && isUnfinished(message)) for (const id of this.#underWay) this.#endCall(id);
  }

  #endCall(toolCallId: string): void {
    this.#underWay.delete(toolCallId);
    if (this.#isHandingOver) this.handOver();
  }

  /** A worker whose lease has lapsed finds the run ended or taken by someone else, and writes no more. */
  async #append(...records: LogRecord[]): Promise<void> {
    await this.inbox.confirmLease();
    await this.session.update(() => {
      const { end, takeovers } = this.session.run(this.record.id);
      if (end || takeovers !== this.#takeovers) throw leaseLost();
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
