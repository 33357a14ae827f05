import { EventEmitter, once } from "node:events";
import type { AgentEvent, UnnumberedEvent } from "@coppice/protocol";
import type { JournalWriter } from "@coppice/store";
import pLimit from "p-limit";
import { Approvals } from "./approvals.ts";
import { SteeringQueue } from "./steering-queue.ts";

/** An event, serialised once for the journal and for every reader. */
export interface EventLine {
  seq: number;
  type: AgentEvent["type"];
  json: string;
}

export function lineOf({ type, seq, ...rest }: AgentEvent): EventLine {
  return { seq, type, json: JSON.stringify({ type, seq, ...rest }) };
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
  readonly #abort = new AbortController();
  readonly #readers = new EventEmitter().setMaxListeners(0);
  readonly #inOrder = pLimit(1);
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
    this.ended = once(this.#readers, "end");
  }

  stop(status: "cancelled" | "interrupted"): void {
    this.stoppedAs ??= status;
    this.#abort.abort();
  }

  /** Throws if an earlier write has failed. */
  add(event: UnnumberedEvent): void {
    if (this.#writeFailure) throw this.#writeFailure;
    if (!this.#unwritten.length) setImmediate(() => this.flush().catch(() => undefined));
    this.#unwritten.push(lineOf({ ...event, seq: ++this.#lastSeq }));
  }

  flush(): Promise<void> {
    return this.#inOrder(async () => {
      // A gap in the journal would be a gap in every replay, so nothing is written after a failure.
      if (this.#writeFailure) throw this.#writeFailure;
      const lines = this.#unwritten;
      if (!lines.length) return;
      this.#unwritten = [];
      try {
        await this.journal.append(lines.map((line) => line.json));
      } catch (error) {
        this.#writeFailure = error;
        throw error;
      }
      this.#publish(lines);
    });
  }

  /** The events after `seq`. Undefined if some of them are no longer in memory. */
  since(seq: number): EventLine[] | undefined {
    const start = seq + 1 - (this.#recent[0]?.seq ?? 1);
    return start < 0 ? undefined : this.#recent.slice(start);
  }

  /** Resolves when there are more events, or the run is over. */
  async changed(signal: AbortSignal): Promise<void> {
    await once(this.#readers, "change", { signal });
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
    this.#readers.emit("change");
    this.#readers.emit("end");
  }

  #publish(lines: EventLine[]): void {
    let dropped = 0;
    for (const line of this.#recent) {
      if (this.#recentCharacters <= RECENT_CHARACTERS) break;
      this.#recentCharacters -= line.json.length;
      dropped++;
    }
    this.#recent.splice(0, dropped);
    for (const line of lines) {
      this.#recent.push(line);
      this.#recentCharacters += line.json.length;
    }
    this.#readers.emit("change");
  }
}
