import type { EventBody, Failure, FinalStatus, Recorded, SessionEntry, ToolCall } from "@coppice/protocol";
import { messageIn, textOf, toolCallsOf } from "@coppice/protocol";
import type { Inbox } from "@coppice/runs";
import { cutShort, eventsOf } from "@coppice/session";
import type { Departure } from "../threading/rerun.ts";
import type { ReplyEntry } from "../threading/steps.ts";
import type { ReplyFailure } from "../wire/reply-reader.ts";
import type { Backlog } from "./backlog.ts";
import { EventChannel } from "./event-channel.ts";

const SHORTEST_RETRY_WAIT_MS = 5000;
const LONGEST_RETRY_WAIT_MS = 120_000;

interface Setback extends ReplyFailure {
  at: number;
  attempt: number;
}

/** One run of another agent, reconstructed from its requests. Only `stop` is called outside the session's backlog. */
export class RecordedRun {
  readonly channel = new EventChannel();
  /** Resolves once its end is stored and its lease released. */
  ended: Promise<void> = Promise.resolve();
  inbox?: Inbox;
  /** Stops the request that is being answered. Unset between requests. */
  stopRequest?: () => void;
  hasLeftRecord = false;
  #turn = 0;
  #isInTurn = false;
  /** The last reply's calls that have no result yet, and whether each one's start has been announced. */
  #calls = new Map<string, { call: ToolCall; isStarted: boolean }>();
  #setback?: Setback;
  #lastRetryDelayMs = 0;
  #timer?: NodeJS.Timeout;

  constructor(
    readonly id: string,
    readonly recorded: Recorded,
    /** The name that the agent records under. */
    readonly owner: string,
    /** Where the agent's conversation stands. */
    public tipId: string | null,
    private readonly backlog: Backlog,
    /** After this long in its tools, the agent is taken for dead. If it does come back, a new run goes on from there. */
    private readonly idleMinutes: number,
  ) {}

  get isOver(): boolean {
    return this.channel.isClosed;
  }

  /** It waits for the agent's next request. */
  get isIdle(): boolean {
    return !this.isOver && !this.stopRequest;
  }

  get hasFailed(): boolean {
    return this.#setback !== undefined;
  }

  write(timestamp: number, ...bodies: EventBody[]): Promise<void> {
    return this.channel.send(bodies.map((body) => ({ ...body, runId: this.id, timestamp })));
  }

  /** The user has stopped it, or the server is stopping. */
  stop(): void {
    if (this.stopRequest) this.stopRequest();
    else void this.backlog.now(() => this.end("cancelled"));
  }

  /** What a request holds that is not yet on the tree. */
  add(time: number, entries: readonly SessionEntry[]): Promise<void> {
    const events = entries.flatMap((entry) => {
      const message = messageIn(entry);
      if (message?.role !== "toolResult") return [...eventsOf(entry)];
      const start = this.#startOf(message.toolCallId);
      this.#calls.delete(message.toolCallId);
      return [...start, ...eventsOf(entry)];
    });
    this.tipId = entries.at(-1)?.id ?? this.tipId;
    return this.write(time, ...events);
  }

  /** A request has come. It begins a turn, unless it repeats one that failed. */
  beginTurn(time: number): Promise<void> {
    clearTimeout(this.#timer);
    const setback = this.#setback;
    if (!setback) return this.write(time, ...this.#endTurn(), ...this.#startTurn());
    this.#lastRetryDelayMs = time - setback.at;
    return this.write(time, {
      type: "retry",
      attempt: setback.attempt,
      delayMs: time - setback.at,
      reason: setback.message,
    });
  }

  leaveRecord(time: number, departure: Departure): Promise<void> {
    this.hasLeftRecord = true;
    return this.write(time, { type: "left_record", ...departure });
  }

  /** The agent has got this reply. The run is over, unless the reply calls tools. */
  async delivered(time: number, { id, message }: ReplyEntry, { isReplayed = false } = {}): Promise<void> {
    const calls = toolCallsOf(message);
    this.tipId = id;
    this.#setback = undefined;
    this.#calls = new Map(calls.map((call) => [call.id, { call, isStarted: false }]));
    if (!calls.length || this.recorded.role === "side") return this.end("completed", { time, answer: textOf(message) });
    // The results of a replayed reply are on the tree already, so no event will tell of them.
    const starts = isReplayed ? [] : calls.flatMap((call) => this.#startOf(call.id));
    await this.write(time, { type: "phase", phase: "tools" }, ...starts);
    this.#wait(this.idleMinutes * 60_000, async () => {
      const message = `No request came for ${this.idleMinutes} minutes, so the agent is taken to have stopped.`;
      await this.write(Date.now(), { type: "notice", message });
      await this.end("interrupted");
    });
  }

  /** The run fails, unless the agent asks again in time. */
  async failed(time: number, failure: ReplyFailure): Promise<void> {
    const end = (): Promise<void> =>
      this.end("failed", { time, error: { code: "provider_error", message: failure.message } });
    if (!failure.isTransient) return end();
    this.#setback = { ...failure, at: time, attempt: (this.#setback?.attempt ?? 0) + 1 };
    const expected = Math.max((failure.retryAfterMs ?? 0) + 2000, 3 * this.#lastRetryDelayMs, SHORTEST_RETRY_WAIT_MS);
    this.#wait(Math.min(expected, LONGEST_RETRY_WAIT_MS), end);
  }

  /**
   * The agent has gone, or has turned to something else. If its last request failed, the run ends with that failure.
   */
  abandon(status: FinalStatus, error?: Failure): Promise<void> {
    const setback = this.#setback;
    if (!setback) return this.end(status, { error });
    return this.end("failed", { time: setback.at, error: { code: "provider_error", message: setback.message } });
  }

  async end(
    status: FinalStatus,
    { time = Date.now(), error, answer = "" }: { time?: number; error?: Failure; answer?: string } = {},
  ): Promise<void> {
    clearTimeout(this.#timer);
    const failure: EventBody[] = error ? [{ type: "error", ...error }] : [];
    await this.write(time, ...this.#endTurn(), ...failure, { type: "run_done", status, answer });
    await this.ended;
  }

  #wait(ms: number, giveUp: () => Promise<void>): void {
    this.stopRequest = undefined;
    if (this.inbox?.signal.aborted) this.stop();
    const timer: NodeJS.Timeout = setTimeout(() => {
      void this.backlog.now(() => (this.isIdle && this.#timer === timer ? giveUp() : undefined));
    }, ms).unref();
    this.#timer = timer;
  }

  #startOf(toolCallId: string): EventBody[] {
    const pending = this.#calls.get(toolCallId);
    if (!pending || pending.isStarted) return [];
    pending.isStarted = true;
    return [{ type: "tool_execution_start", toolCallId, toolName: pending.call.name, args: pending.call.arguments }];
  }

  #startTurn(): EventBody[] {
    this.#isInTurn = true;
    return [
      { type: "turn_start", turn: ++this.#turn },
      { type: "phase", phase: "thinking" },
    ];
  }

  #endTurn(): EventBody[] {
    const open = [...this.#calls.values()].filter(({ isStarted }) => isStarted);
    const turnEnd: EventBody[] = this.#isInTurn ? [{ type: "turn_end", turn: this.#turn }] : [];
    this.#calls.clear();
    this.#isInTurn = false;
    return [...open.map(({ call }) => cutShort(call.id, call.name)), ...turnEnd];
  }
}
