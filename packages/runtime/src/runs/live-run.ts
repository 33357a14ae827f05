import type { AgentEvent, UnnumberedEvent } from "@coppice/protocol";
import type { JournalWriter } from "@coppice/store";
import { Approvals } from "./approvals.ts";
import { SteeringQueue } from "./steering-queue.ts";

/** An event, serialised once for the journal and for every reader. */
export interface EventLine {
  seq: number;
  type: AgentEvent["type"];
  json: string;
}

/** The event is not copied to number it. A delta's `type` comes first, so that a journal's can be skipped unparsed. */
function lineAt(seq: number, event: UnnumberedEvent): EventLine {
  return { seq, type: event.type, json: `${JSON.stringify(event).slice(0, -1)},"seq":${seq}}` };
}

export function lineOf(event: AgentEvent): EventLine {
  return { seq: event.seq, type: event.type, json: JSON.stringify(event) };
}

/** One who follows a run. */
export interface Reader {
  /** The last event that it has taken. */
  seq: number;
  /** Called when there are more events, or the run is over. */
  wake(): void;
}

/** A reader that is further behind than this reads from the journal. */
const RECENT_CHARACTERS = 64 * 1024;

/** A run under way: numbers its events, writes them to the journal a tick at a time, then shows them to readers. */
export class LiveRun {
  readonly steering = new SteeringQueue();
  readonly approvals = new Approvals();
  readonly signal: AbortSignal;
  readonly ended: Promise<unknown>;
  isOver = false;
  stoppedAs?: "cancelled" | "interrupted";
  readonly readers = new Set<Reader>();
  readonly #abort = new AbortController();
  #announceEnd = (): void => undefined;
  #journalIsIdle: Promise<unknown> = Promise.resolve();
  #lastSeq = 0;
  #unwritten: EventLine[] = [];
  #writeFailure?: unknown;
  readonly #recent: EventLine[] = [];
  #recentCharacters = 0;

  constructor(
    readonly sessionId: string,
    readonly runId: string,
    /** The user's own folder that it works in, which other sessions may share. */
    readonly folder: string | undefined,
    private readonly journal: JournalWriter,
  ) {
    this.signal = this.#abort.signal;
    this.ended = new Promise<void>((resolve) => {
      this.#announceEnd = resolve;
    });
  }

  stop(status: "cancelled" | "interrupted"): void {
    this.stoppedAs ??= status;
    this.#abort.abort();
  }

  /** Throws if an earlier write has failed. */
  add(event: UnnumberedEvent): void {
    if (!this.tryToAdd(event)) throw this.#writeFailure;
  }

  tryToAdd(event: UnnumberedEvent): boolean {
    if (this.#writeFailure) return false;
    if (!this.#unwritten.length) setImmediate(() => this.#write());
    this.#unwritten.push(lineAt(++this.#lastSeq, event));
    return true;
  }

  async flush(): Promise<void> {
    await this.#write();
    if (this.#writeFailure) throw this.#writeFailure;
  }

  /** The events after `seq`. Undefined if some of them are no longer in memory. */
  since(seq: number): EventLine[] | undefined {
    const start = seq + 1 - (this.#recent[0]?.seq ?? 1);
    return start < 0 ? undefined : this.#recent.slice(start);
  }

  /** For events that the log has no record of, and that a loss of power must not take back. */
  async sync(): Promise<void> {
    await Promise.all([this.flush(), this.#inOrder(() => this.journal.sync())]);
  }

  closeJournal(): Promise<void> {
    return this.#inOrder(() => this.journal.close().catch(() => undefined));
  }

  end(): void {
    this.isOver = true;
    for (const reader of this.readers) reader.wake();
    this.#announceEnd();
  }

  #inOrder(work: () => Promise<void>): Promise<void> {
    const done = this.#journalIsIdle.then(work);
    this.#journalIsIdle = done.catch(() => undefined);
    return done;
  }

  /** Never rejects. */
  #write(): Promise<void> {
    return this.#inOrder(async () => {
      const lines = this.#unwritten;
      // A gap in the journal would be a gap in every replay, so nothing is written after a failure.
      if (this.#writeFailure || !lines.length) return;
      this.#unwritten = [];
      try {
        await this.journal.append(lines.map((line) => line.json));
        this.#publish(lines);
      } catch (error) {
        this.#writeFailure = error;
      }
    });
  }

  /** What every reader has taken is let go at once, while it is still cheap to collect. */
  #publish(lines: EventLine[]): void {
    let taken = this.readers.size ? this.#lastSeq : 0;
    for (const { seq } of this.readers) taken = Math.min(taken, seq);
    let dropped = 0;
    for (const line of this.#recent) {
      if (line.seq > taken && this.#recentCharacters <= RECENT_CHARACTERS) break;
      this.#recentCharacters -= line.json.length;
      dropped++;
    }
    this.#recent.splice(0, dropped);
    for (const line of lines) {
      this.#recent.push(line);
      this.#recentCharacters += line.json.length;
    }
    for (const reader of this.readers) reader.wake();
  }
}
