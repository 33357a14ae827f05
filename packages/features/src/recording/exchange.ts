import type { Json } from "@coppice/formats/wire";
import type { RecordingSettings, ResumeRequest } from "@coppice/protocol";
import { CoppiceError, messageOf, toolCallsOf } from "@coppice/protocol";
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
import { unpackerFor } from "./wire/unpack.ts";
import type { Head, UpstreamReply } from "./wire/upstream.ts";
import type { Masker } from "./writing/masker.ts";
import type { RecordedSession } from "./writing/recorded-session.ts";

/** A client that gives up on a held reply asks again within this time, if it does at all. */
const RETURN_MS = 10_000;
const MAX_HELD_BYTES = 128 * 2 ** 20;

export interface ExchangeContext extends Omit<TurnContext, "masker"> {
  settings: RecordingSettings;
  openMasker(): Promise<Masker>;
  /** Sends the request on, with this body in place of its own. */
  forward(signal: AbortSignal, body?: Json): Promise<UpstreamReply>;
  warn(error: unknown): void;
}

/** A reply that the agent has not got yet. */
interface Offer {
  entry: ReplyEntry;
  /** As the provider sent it. */
  wire?: { head: Head; bytes: Buffer };
  isReplayed?: boolean;
}

/** By session, those whose reply is held. */
const holding = new WeakMap<RecordedSession, Set<Exchange>>();

/**
 * One request of a recorded agent, from its arrival until the agent has its reply. The agent's bytes never wait for the
 * record, unless the reply may come from there, may be held, or needs a checkpoint first.
 */
export class Exchange {
  readonly #abort = new AbortController();
  #understood?: Understood;
  #plan?: Plan;
  /** Absent where the request could not be recorded. */
  #turn?: Turn;
  #refusal?: string;
  /** The exchange that holds the reply to an earlier copy of this request. */
  #earlier?: Exchange;
  #giveUp?: NodeJS.Timeout;
  #isHolding = false;

  constructor(
    private readonly context: ExchangeContext,
    private caller: Caller,
  ) {}

  /** Resolves once all is recorded. */
  async run(): Promise<void> {
    const { settings, recording, call, name } = this.context;
    const { backlog } = recording;
    const mayPause = settings.pause === true || (settings.pause !== false && settings.pause.length > 0);
    const namesOwnReply = Buffer.isBuffer(call.body) && call.body.includes(OWN_ID_MARK);
    this.#watchCaller();
    if (!settings.offline && settings.replayTo === null && !mayPause && !namesOwnReply) {
      const begun = backlog[name.hasCheckpoints ? "now" : "later"](() => this.#begin());
      // The agent must not start on its next tool before its files have their checkpoint.
      return this.#relay(name.hasCheckpoints ? begun : undefined);
    }
    await backlog.now(() => this.#begin());
    const plan = this.#plan;
    if (this.#refusal) return this.caller.refuse(409, "differs_from_record", this.#refusal);
    if (this.#earlier) return this.#earlier.#adopt(this.caller, this.#understood);
    if (plan?.replay) return this.#offer({ entry: plan.replay.reply, isReplayed: true });
    if (!mayPause || !this.#turn || !plan || plan.placement.role === "side") return this.#relay(undefined, plan?.body);
    const offer = await this.#fetchWhole({ passesFailure: true });
    if (offer) await this.#offer(offer);
  }

  /** Never rejects: what cannot be recorded is passed on all the same, unless nothing may go out. */
  async #begin(): Promise<void> {
    const { context } = this;
    const { call, settings, recording, name } = context;
    const refuse = (reason: string): void => {
      this.#refusal ??= `The recording is offline, and this request is not in its record. ${reason}`;
    };
    try {
      const parsed = await call.parse();
      const masker = await context.openMasker();
      if (!("request" in parsed)) {
        if (settings.offline) return refuse(parsed.problem);
        return await this.#send(await Turn.ofRaw({ ...context, masker }, parsed));
      }
      this.#understood = parsed;
      const tree = ConversationTree.of(recording.session.state);
      const openTips = recording.runsOf(name.given).flatMap((run) => (run.isIdle && run.tipId) || []);
      const plan = planOf(parsed, { tree, settings, hints: call.hints, masker, openTips: openTips.reverse() });
      this.#plan = plan;
      this.#earlier = [...(holding.get(recording) ?? [])].find((other) => other.#isRepeatedBy(this));
      if (this.#earlier) return;
      const { replay, departure, placement } = plan;
      if (settings.offline && departure) refuse(departure.reason);
      if (name.report && replay) name.report.replayed++;
      const turn = await Turn.of({ ...context, masker }, parsed, plan, this.#refusal !== undefined);
      const isSurprise = placement.role === "main" && departure?.at !== settings.replayTo && !plan.hadLeft;
      if (departure && (this.#refusal || isSurprise)) name.report?.departures.push(departure.reason);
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
    turn.run.stopRequest = () => this.#stop();
    if (turn.run.inbox?.signal.aborted) this.#stop();
    return turn;
  }

  #send(turn: Turn): Promise<void> {
    return this.#own(turn).send(this.context.call.arrivedAt);
  }

  #stop(): void {
    if (this.#turn?.run.inbox?.stoppedAs === "interrupted")
      this.caller.refuse(503, "shutting_down", "Coppice is stopping.");
    else this.caller.refuse(400, "cancelled", "The run was stopped in Coppice.");
    this.#abort.abort();
  }

  #watchCaller(): void {
    const { caller } = this;
    void caller.closed.then(() => {
      if (!caller.hasLeft || caller !== this.caller) return;
      if (this.#isHolding) this.#giveUp = setTimeout(() => this.#abort.abort(), RETURN_MS);
      else this.#abort.abort();
    });
  }

  /** Work on the record. If it fails, the agent does not learn of it. */
  #record<Result>(when: "now" | "later", work: (turn: Turn) => Promise<Result>): Promise<Result | undefined> {
    const { recording, warn } = this.context;
    return recording.backlog[when](() => this.#turn && work(this.#turn).catch((error: unknown) => void warn(error)));
  }

  /** Records a reply as it comes. `settle` is called from the backlog, with its entry if it is whole. */
  #read(reply: UpstreamReply, settle: (turn: Turn, end: ReplyEnd) => Promise<void>): Promise<void> {
    return feedReply(reply, {
      newReader: () => new ReplyReader(this.#understood?.protocol, this.#understood?.request.model ?? "", reply),
      record: (work) => this.#record(this.#isHolding ? "now" : "later", work),
      signal: this.#abort.signal,
      settle,
    });
  }

  async #relay(gate: Promise<unknown> | undefined, body?: Json): Promise<void> {
    const reply = await this.context.forward(this.#abort.signal, body).catch(() => undefined);
    if (gate) await gate;
    if (!reply || this.caller.hasBegun) return this.#record("later", (turn) => turn.run.end("cancelled"));
    this.caller.relay(reply);
    await this.#read(reply, (turn, end) => turn.end(end));
  }

  /** Asks the provider, and keeps its reply from the agent. One that fails or cannot be recorded may be passed on. */
  async #fetchWhole({ passesFailure }: { passesFailure: boolean }): Promise<Offer | undefined> {
    const reply = await this.context.forward(this.#abort.signal, this.#plan?.body).catch(() => undefined);
    if (!reply)
      return passesFailure ? this.#record("now", (turn) => turn.run.end("cancelled")).then(() => undefined) : undefined;
    if (reply.status < 300) this.#keepWaiting();
    const chunks: Buffer[] = [];
    let entry: ReplyEntry | undefined;
    reply.body.on("data", (chunk: Buffer) => chunks.push(chunk));
    await this.#read(reply, async (turn, end) => {
      entry = end.entry;
      if (entry) return;
      await (passesFailure ? turn.end(end) : turn.tell({ type: "notice", message: end.failure?.message ?? "" }));
    });
    const wire = { head: reply, bytes: Buffer.concat(chunks) };
    if (entry) return { entry, wire };
    if (passesFailure && !this.#abort.signal.aborted) await this.#sendWire(wire, !reply.body.errored);
    return undefined;
  }

  #keepWaiting(): void {
    if (this.#understood?.request.isStreamed)
      this.caller.keepWaiting("text/event-stream", this.context.call.hints.client.keepAlive);
    else this.caller.keepWaiting("application/json", "\n");
  }

  async #sendWire({ head, bytes }: NonNullable<Offer["wire"]>, isWhole = true): Promise<void> {
    const { caller } = this;
    if (!caller.hasBegun) return caller.send(head, bytes, { isWhole });
    const unpack = unpackerFor(head.headers["content-encoding"], MAX_HELD_BYTES);
    await unpack(bytes).then(
      (plain) => caller.send(head, plain, { isWhole }),
      () => caller.cut(),
    );
  }

  #shouldHold({ entry }: Offer): boolean {
    // Breakpoints count as they are now, since the reply may have taken minutes.
    const pause = this.context.recording.session.state.recording?.pause ?? false;
    if (!this.#turn || this.#turn.run.isOver || this.#plan?.placement.role === "side") return false;
    return pause === true || (pause !== false && toolCallsOf(entry.message).some(({ name }) => pause.includes(name)));
  }

  /** Gives the agent its reply, once any breakpoint is passed. */
  async #offer(first: Offer): Promise<void> {
    const askedBy = this.caller;
    const turn = this.#turn;
    const offer = turn && this.#shouldHold(first) ? await this.#hold(turn, first) : first;
    if (!offer) return this.#record("now", ({ run }) => run.end("cancelled"));
    const { entry, wire, isReplayed } = offer;
    // First, so that the agent's next request finds its run waiting.
    const recorded = this.#record("now", ({ run }) => run.delivered(Date.now(), entry, { isReplayed }));
    const understood = this.#understood;
    if (wire && this.caller === askedBy) await this.#sendWire(wire);
    else if (understood)
      this.caller.serve(servedReplyOf(understood.protocol, understood.request, entry.message, entry.id));
    await recorded;
  }

  /** Gives what the user has chosen, or nothing if the run was stopped or the agent has gone. */
  async #hold(turn: Turn, first: Offer): Promise<Offer | undefined> {
    const { recording, settings } = this.context;
    const held = holding.get(recording) ?? new Set();
    holding.set(recording, held.add(this));
    this.#isHolding = true;
    this.#keepWaiting();
    const check = ({ again }: ResumeRequest): void => {
      if (again && settings.offline) throw new CoppiceError("invalid_request", "again: the recording is offline.");
    };
    try {
      for (let offer = first; ; ) {
        const at = offer.entry.id;
        const answered = turn.run.inbox?.waitForResume(this.#abort.signal, check);
        await this.#record("now", () => turn.tell({ type: "paused", at }));
        // A run that can no longer be written cannot be resumed either.
        const answer = await Promise.race([answered, turn.run.ended.then((): ResumeRequest => ({}))]);
        if (!answer) return undefined;
        const isEdited = answer.text !== undefined || answer.calls !== undefined;
        const how = answer.again ? "again" : isEdited ? "edited" : "unchanged";
        await this.#record("now", () => turn.tell({ type: "resumed", at, how }));
        if (how === "unchanged") return offer;
        const { entry } = offer;
        if (how === "edited") return { entry: await recording.backlog.now(() => turn.replace(entry, answer)) };
        await this.#record("now", () => turn.send(Date.now()));
        offer = (await this.#fetchWhole({ passesFailure: false })) ?? offer;
      }
    } finally {
      held.delete(this);
      clearTimeout(this.#giveUp);
    }
  }

  #isRepeatedBy(other: Exchange): boolean {
    const plan = other.#plan;
    const isSameAgent = this.context.name.given === other.context.name.given;
    return isSameAgent && this.caller.hasLeft && !plan?.newSteps.length && plan?.placement.at === this.#turn?.parentId;
  }

  /** The agent has given up waiting and asked again. The held reply goes to its new connection. */
  async #adopt(caller: Caller, understood: Understood | undefined): Promise<void> {
    clearTimeout(this.#giveUp);
    [this.caller, this.#understood] = [caller, understood];
    this.#watchCaller();
    this.#keepWaiting();
  }
}
