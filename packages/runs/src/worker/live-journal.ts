import type { AgentEvent, UnnumberedEvent } from "@coppice/protocol";
import type { JournalWriter } from "@coppice/store";
import pLimit from "p-limit";

/** An event, serialised once for the journal and for every reader. */
export interface EventLine {
  seq: number;
  type: AgentEvent["type"];
  json: string;
}

/**
 * Adds `seq` without copying the event. A delta's `type` comes first, so readers can skip deltas without parsing them.
 */
function lineAt(seq: number, event: UnnumberedEvent): EventLine {
  return { seq, type: event.type, json: `${JSON.stringify(event).slice(0, -1)},"seq":${seq}}` };
}

export function lineOf(event: AgentEvent): EventLine {
  return { seq: event.seq, type: event.type, json: JSON.stringify(event) };
}

/** A reader that is further behind than this reads from the store. */
const RECENT_CHARACTERS = 64 * 1024;

/** The journal of a run under way: numbers its events, writes them a tick at a time, then shows them to readers. */
export class LiveJournal {
  /** Each reader, with the number of the last event that it has taken. */
  readonly readers = new Set<{ seq: number }>();
  readonly #inOrder = pLimit(1);
  #lastSeq: number;
  #writtenSeq: number;
  /** Resolves when all that has been added is written. Never rejects. */
  written = Promise.resolve();
  /** The run goes on elsewhere, so readers must turn to the store. */
  isLeft = false;
  onFailure?: (error: unknown) => void;
  #unwritten: EventLine[] = [];
  #writeFailure?: unknown;
  readonly #recent: EventLine[] = [];
  #recentCharacters = 0;

  constructor(
    private readonly writer: JournalWriter,
    private readonly onWritten: () => void,
    lastSeq = 0,
  ) {
    this.#lastSeq = this.#writtenSeq = lastSeq;
  }

  /** Throws if an earlier write has failed. */
  add(event: UnnumberedEvent): void {
    if (this.#writeFailure) throw this.#writeFailure;
    if (!this.#unwritten.length) this.written = new Promise((resolve) => setImmediate(() => resolve(this.#write())));
    this.#unwritten.push(lineAt(++this.#lastSeq, event));
  }

  /** The events after `seq`. Undefined if some of them are no longer in memory. */
  since(seq: number): EventLine[] | undefined {
    const start = seq + 1 - (this.#recent[0]?.seq ?? this.#writtenSeq + 1);
    return start < 0 ? undefined : this.#recent.slice(start);
  }

  /** For events that the log has no record of, and that a loss of power must not take back. */
  async sync(): Promise<void> {
    await Promise.all([this.#write(), this.#inOrder(() => this.writer.sync())]);
    if (this.#writeFailure) throw this.#writeFailure;
  }

  leave(): void {
    this.isLeft = true;
    this.onWritten();
  }

  /** Writes what is left. Never rejects. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#write(), this.#inOrder(() => this.writer.close())]);
  }

  /** Never rejects. */
  #write(): Promise<void> {
    return this.#inOrder(async () => {
      const lines = this.#unwritten;
      // A gap in the journal would be a gap in every replay, so nothing is written after a failure.
      if (this.#writeFailure || !lines.length) return;
      this.#unwritten = [];
      try {
        await this.writer.append(lines.map((line) => line.json));
        this.#publish(lines);
      } catch (error) {
        this.#writeFailure = error;
        this.onFailure?.(error);
      }
    });
  }

  /** Lines that every reader has taken are dropped at once, since young garbage is the cheapest to collect. */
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
    this.#writtenSeq += lines.length;
    this.onWritten();
  }
}
