import { setImmediate as nextTurn } from "node:timers/promises";
import type { Json } from "@coppice/formats/wire";
import type { RecordingReport, RecordingSettings } from "@coppice/protocol";
import { messageOf } from "@coppice/protocol";
import { Hold, isBreakpoint, type Offer } from "./hold.ts";
import type { Plan } from "./plan.ts";
import { planOf } from "./plan.ts";
import { feedReply } from "./reply-feed.ts";
import { ConversationTree, OWN_ID_MARK } from "./threading/conversation-tree.ts";
import type { ReplyEntry } from "./threading/steps.ts";
import type { ReplyEnd, TurnContext } from "./turn.ts";
import { Turn } from "./turn.ts";
import type { Understood } from "./wire/call.ts";
import type { Caller } from "./wire/caller.ts";
import { ReplyReader } from "./wire/reply-reader.ts";
import { servedReplyOf } from "./wire/served-reply.ts";
import type { UpstreamReply } from "./wire/upstream.ts";
import type { Masker } from "./writing/masker.ts";

type When = "now" | "later";

export interface ExchangeContext extends Omit<TurnContext, "masker"> {
  settings: RecordingSettings;
  openMasker(): Promise<Masker>;
  /** Forwards the request to the provider, with `body` in place of its own if given. */
  forward(signal: AbortSignal, body?: Json): Promise<UpstreamReply>;
  /** Adds to what `coppice record` reports at its end. */
  note(change: (report: RecordingReport) => unknown): Promise<void>;
  warn(error: unknown): void;
}

/**
 * One request of a recorded agent, from its arrival until the agent has its reply. The agent never waits for the
 * recording, unless the reply may be replayed, may be held at a breakpoint, or needs a checkpoint first.
 */
export class Exchange {
  readonly #abort = new AbortController();
  #understood?: Understood;
  #plan?: Plan;
  /** Absent where the request could not be recorded. */
  #turn?: Turn;
  #refusal?: string;
  #hold?: Hold;
  /** This request repeats one whose reply is still held, and now waits for that reply in its place. */
  #hasJoinedHold = false;

  constructor(
    private readonly context: ExchangeContext,
    private readonly caller: Caller,
  ) {}

  /** Resolves once all is recorded. */
  async run(): Promise<void> {
    void this.caller.closed.then(() => {
      if (this.caller.hasLeft && !this.#hold) this.#abort.abort();
    });
    try {
      await this.#answer();
    } finally {
      // After an internal error, nothing else would ever end the run.
      await this.#record("later", async ({ run }) => {
        if (run.stopRequest === this.#stop && !run.isOver) await run.end("interrupted");
      });
    }
  }

  async #answer(): Promise<void> {
    const { settings, recording, call, name } = this.context;
    const { backlog } = recording;
    const mayPause = settings.pause === true || (settings.pause !== false && settings.pause.length > 0);
    const namesOwnReply = Buffer.isBuffer(call.body) && call.body.includes(OWN_ID_MARK);
    if (!settings.offline && settings.replayTo === null && !mayPause && !namesOwnReply && !Hold.isAnyIn(recording)) {
      const begun = backlog[name.hasCheckpoints ? "now" : "later"](() => this.#begin({ mayJoinHold: false }));
      // The agent must not start on its next tool before its files have their checkpoint.
      return this.#relay(name.hasCheckpoints ? begun : undefined);
    }
    await backlog.now(() => this.#begin({ mayJoinHold: true }));
    const plan = this.#plan;
    if (this.#hasJoinedHold) return;
    if (this.#refusal) return this.caller.refuse(409, "differs_from_record", this.#refusal);
    if (plan?.replay) return this.#deliver({ entry: plan.replay.reply, isReplayed: true });
    if (!mayPause || !this.#turn || !plan || plan.placement.role === "side") return this.#relay(undefined, plan?.body);
    const offer = await this.#fetchWhole();
    if (offer) await this.#deliver(offer);
  }

  /** Never rejects: a request that cannot be recorded is still forwarded, unless the recording is offline. */
  async #begin({ mayJoinHold }: { mayJoinHold: boolean }): Promise<void> {
    const { context } = this;
    const { call, settings, recording, name } = context;
    const refuse = (reason: string): void => {
      this.#refusal ??= `The recording is offline, and this request is not in its record. ${reason}`;
    };
    try {
      const parsed = await call.parse();
      // Parsing and placing each go through the whole history, so bytes that are waiting pass in between.
      await nextTurn();
      const masker = await context.openMasker();
      if (!("request" in parsed)) {
        if (settings.offline) return refuse(parsed.problem);
        return await this.#send(await Turn.ofRaw({ ...context, masker }, parsed));
      }
      this.#understood = parsed;
      if (parsed.request.isStreamed) this.caller.expectStream(call.hints.client.keepAlive);
      const tree = ConversationTree.of(recording.session.state);
      const openTips = recording.runsOf(name.given).flatMap((run) => (run.isIdle && run.tipId) || []);
      const plan = planOf(parsed, { tree, settings, hints: call.hints, masker, openTips: openTips.reverse() });
      this.#plan = plan;
      const earlier = mayJoinHold ? Hold.repeatedBy(recording, name.given, plan) : undefined;
      this.#hasJoinedHold = earlier !== undefined;
      if (earlier) return earlier.keep(this.caller);
      const { replay, departure, placement } = plan;
      if (settings.offline && departure) refuse(departure.reason);
      if (replay) await context.note((report) => report.replayed++);
      const turn = await Turn.of({ ...context, masker }, parsed, plan, this.#refusal !== undefined);
      const isSurprise = placement.role === "main" && departure?.at !== settings.replayTo && !plan.hadLeft;
      if (departure && (this.#refusal || isSurprise))
        await context.note((report) => report.departures.push(departure.reason));
      if (this.#refusal)
        await turn.run.end("failed", { error: { code: "differs_from_record", message: this.#refusal } });
      else if (replay) await this.#own(turn).tell({ type: "replayed", at: replay.reply.id, note: replay.note });
      else await this.#send(turn);
    } catch (error) {
      context.warn(error);
      if (settings.offline && !this.#plan?.replay) refuse(messageOf(error));
    }
  }

  #own(turn: Turn): Turn {
    this.#turn = turn;
    turn.run.stopRequest = this.#stop;
    if (turn.run.inbox?.signal.aborted) this.#stop();
    return turn;
  }

  #send(turn: Turn): Promise<void> {
    return this.#own(turn).send(this.context.call.arrivedAt);
  }

  readonly #stop = (): void => {
    const caller = this.#hold?.caller ?? this.caller;
    if (this.#turn?.run.inbox?.stoppedAs === "interrupted") caller.refuse(503, "shutting_down", "Coppice is stopping.");
    else caller.refuse(400, "cancelled", "The run was stopped in Coppice.");
    this.#abort.abort();
  };

  /** Queues work on the recording. A failure is hidden from the agent. */
  #record<Result>(when: When, work: (turn: Turn) => Promise<Result>): Promise<Result | undefined> {
    const { recording, warn } = this.context;
    return recording.backlog[when](() => this.#turn && work(this.#turn).catch((error: unknown) => void warn(error)));
  }

  /** Records a reply as it comes. `settle` is called from the backlog. */
  #read(reply: UpstreamReply, when: When, settle: (turn: Turn, end: ReplyEnd) => Promise<void>): Promise<void> {
    return feedReply(reply, {
      newReader: () => new ReplyReader(this.#understood?.protocol, this.#understood?.request.model ?? "", reply),
      record: (work) => this.#record(when, work),
      signal: this.#abort.signal,
      settle,
    });
  }

  async #relay(gate: Promise<unknown> | undefined, body?: Json): Promise<void> {
    const reply = await this.context.forward(this.#abort.signal, body).catch(() => undefined);
    if (gate) await gate;
    if (!reply || this.caller.hasBegun) return this.#record("later", (turn) => turn.run.end("cancelled"));
    this.caller.relay(reply);
    await this.#read(reply, "later", (turn, end) => turn.end(end));
  }

  /**
   * Fetches the provider's whole reply without sending it to the agent. If the first reply fails or cannot be recorded,
   * it is passed on instead.
   */
  async #fetchWhole(): Promise<Offer | undefined> {
    const isFirst = !this.#hold;
    const reply = await this.context.forward(this.#abort.signal, this.#plan?.body).catch(() => undefined);
    if (!reply) {
      if (isFirst) await this.#record("now", ({ run }) => run.end("cancelled"));
      return undefined;
    }
    if (reply.status < 300) this.caller.keepWaiting();
    const chunks: Buffer[] = [];
    let entry: ReplyEntry | undefined;
    reply.body.on("data", (chunk: Buffer) => chunks.push(chunk));
    await this.#read(reply, "now", async (turn, end) => {
      entry = end.entry;
      if (entry) return;
      await (isFirst ? turn.end(end) : turn.tell({ type: "notice", message: end.failure?.message ?? "" }));
    });
    const bytes = Buffer.concat(chunks);
    if (entry) return { entry, wire: { head: reply, bytes } };
    if (isFirst && !this.#abort.signal.aborted) await this.caller.pass(reply, bytes, { isWhole: !reply.body.errored });
    return undefined;
  }

  /** Gives the offer that has passed the breakpoints, or nothing if the run has ended at one. */
  #pastBreakpoints(offer: Offer): Promise<Offer | undefined> | Offer {
    const { recording, settings } = this.context;
    const turn = this.#turn;
    // Read the breakpoints again, since the reply may have taken minutes and the user may have changed them.
    const pause = recording.session.state.recording?.pause ?? false;
    const isAside = this.#plan?.placement.role === "side";
    if (!turn || turn.run.isOver || isAside || !isBreakpoint(pause, offer.entry.message)) return offer;
    const askAgain = async (): Promise<Offer | undefined> => {
      await this.#record("now", () => turn.send(Date.now()));
      return this.#fetchWhole();
    };
    this.#hold = new Hold({ recording, turn, abort: this.#abort, isOffline: settings.offline, askAgain }, this.caller);
    return this.#hold.wait(offer);
  }

  async #deliver(first: Offer): Promise<void> {
    const offer = await this.#pastBreakpoints(first);
    const caller = this.#hold?.caller ?? this.caller;
    if (!offer || caller.hasLeft || this.#abort.signal.aborted)
      return this.#record("now", ({ run }) => run.end("cancelled"));
    const { entry, wire, isReplayed } = offer;
    // Record the delivery first, so that the run is waiting or over by the time the agent acts on the reply.
    await this.#record("now", ({ run }) => run.delivered(Date.now(), entry, { isReplayed }));
    const understood = this.#understood;
    if (wire && caller === this.caller) await caller.pass(wire.head, wire.bytes);
    else if (understood) caller.serve(servedReplyOf(understood.protocol, understood.request, entry.message, entry.id));
  }
}
