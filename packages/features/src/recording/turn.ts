import { setImmediate as nextTurn } from "node:timers/promises";
import type { AgentRequest, Json } from "@coppice/formats/wire";
import { referenceIdsOf } from "@coppice/formats/wire";
import type { ModelCatalog } from "@coppice/models/providers";
import type { BlockDelta, EventBody, Recorded, ResumeRequest, SessionEntry, Usage } from "@coppice/protocol";
import { messageIn, previewOf, textOf } from "@coppice/protocol";
import { editedReply, eventsOf, newId } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Name } from "./names.ts";
import type { Plan } from "./plan.ts";
import { ConversationTree } from "./threading/conversation-tree.ts";
import type { ReplyEntry } from "./threading/steps.ts";
import { entriesOf } from "./threading/steps.ts";
import type { Call, Raw, Understood } from "./wire/call.ts";
import type { Outcome, ReplyFailure } from "./wire/reply-reader.ts";
import type { Upstream } from "./wire/upstream.ts";
import type { Masker } from "./writing/masker.ts";
import type { RecordedRun } from "./writing/recorded-run.ts";
import type { RecordedSession } from "./writing/recorded-session.ts";
import { changedInstructions, ReplyEvents } from "./writing/reply-events.ts";

const TITLE_LENGTH = 60;

export interface TurnContext {
  store: Pick<Store, "saveRequest">;
  models: Pick<ModelCatalog, "describe">;
  recording: RecordedSession;
  name: Name;
  provider: string;
  call: Call;
  upstream: Upstream;
  masker: Masker;
  /** Called with each id by which a later request may name a reply. */
  onReplyId(id: string): void;
}

/** What became of a reply. That of a raw request has neither an entry nor a failure. */
export interface ReplyEnd {
  time: number;
  /** Set if the reply is complete. */
  entry?: ReplyEntry;
  failure?: ReplyFailure;
  isStopped: boolean;
}

/** Writes one request and its replies to the run that they belong to. It is called from the session's backlog. */
export class Turn {
  #reply?: ReplyEvents;

  private constructor(
    private readonly context: TurnContext,
    readonly run: RecordedRun,
    private readonly sent: { protocol: string; body: Json; request?: AgentRequest },
    /** The entry under which this request's replies go. */
    readonly parentId: string | null,
  ) {}

  /** A request that is no conversation gets a run with no entries. */
  static async ofRaw(context: TurnContext, { body, problem }: Raw): Promise<Turn> {
    const { recording, name, call } = context;
    const [time, model] = [call.arrivedAt, typeof body.model === "string" ? body.model.slice(0, 200) : ""];
    const place = { parentId: null, entries: [], hasCheckpoints: false };
    const run = await recording.start({
      ...place,
      recorded: recordedOf(context, { role: "raw" }),
      owner: name.given,
      model,
      time,
    });
    await run.write(time, {
      type: "notice",
      message: `The request was passed on, and is shown as it came. ${problem}`,
    });
    await run.beginTurn(time);
    return new Turn(context, run, { protocol: "raw", body }, null);
  }

  /** Writes what is new in the request, unless it is refused or answered from the record. */
  static async of(context: TurnContext, understood: Understood, plan: Plan, isRefused: boolean): Promise<Turn> {
    const { recording, name, call } = context;
    const { state } = recording.session;
    const { placement, request, replay, departure } = plan;
    const { role, toolCallId } = placement;
    const time = call.arrivedAt;
    const writes = !replay && !isRefused;
    const hasCheckpoints = name.hasCheckpoints && role !== "side";
    let entries = writes ? newEntriesOf(context, plan) : [];
    let parentId = placement.at;
    let run = await awaitingRun(context, plan);
    if (writes && name.hasCheckpoints && (run || hasCheckpoints)) await recording.lookAtFolder();

    if (run && role === "side" && run.recorded.role !== "side") {
      // A request for a summary brings the results of the agent's last calls along.
      const count = entries.findIndex((entry) => messageIn(entry)?.role !== "toolResult");
      const results = entries.slice(0, count < 0 ? undefined : count);
      run.tipId = parentId;
      await run.add(time, results);
      [run, parentId, entries] = [undefined, results.at(-1)?.id ?? parentId, entries.slice(results.length)];
    }
    const tellsDeparture = departure && !plan.hadLeft && !run?.hasLeftRecord && (role !== "side" || isRefused);
    if (run) {
      run.tipId = parentId;
      if (tellsDeparture) await run.leaveRecord(time, departure);
      await run.add(time, entries);
    } else {
      const hasTitleOfAside = role === "main" && !state.header.title && state.runs.size > 0 && state.leafId === null;
      const recorded = recordedOf(context, { role, toolCallId });
      run = await recording.start({
        recorded,
        owner: name.given,
        model: request.model,
        parentId,
        entries,
        time,
        hasCheckpoints,
      });
      if (tellsDeparture) await run.leaveRecord(time, departure);
      if (hasTitleOfAside) await retitle(context, entries[0]).catch(() => undefined);
    }
    await run.beginTurn(time);
    const body = plan.body ?? understood.body;
    return new Turn(context, run, { protocol: understood.protocol, body, request }, run.tipId);
  }

  /** The request goes to the provider. */
  async send(time: number): Promise<void> {
    const { store, models, recording, upstream, call, masker } = this.context;
    const { protocol, body, request } = this.sent;
    const { state } = recording.session;
    const free = (usage: Usage): Usage => ({ ...usage, cost: 0 });
    const facts = upstream.baseUrl ? await models.describe(upstream.baseUrl, request?.model ?? "") : { priced: free };
    const instructions =
      request && changedInstructions(request, ConversationTree.of(state).instructionsAt(this.parentId));
    this.#reply = new ReplyEvents({ state, parentId: this.parentId, instructions, priced: facts.priced });
    const [requestId, purpose] = [this.#reply.id, "turn"] as const;
    const address = { url: masker.error(upstream.url) + call.safeQuery, headers: call.keptHeaders };
    const stored = {
      requestId,
      purpose,
      timestamp: new Date(time).toISOString(),
      protocol,
      ...address,
      body: masker.all(body),
    };
    // Masking and storing each go through the whole history, so bytes that are waiting pass in between.
    await nextTurn();
    // The conversation is worth keeping even if its request cannot be.
    await store.saveRequest(state.id, this.run.id, stored).catch(() => undefined);
    const contextWindow = "contextWindow" in facts ? facts.contextWindow : undefined;
    await this.run.write(time, { type: "model_request", requestId, purpose, contextWindow });
  }

  grow(time: number, deltas: readonly BlockDelta[]): Promise<void> {
    return this.run.write(time, ...(this.#reply?.updates(this.context.masker.deltas(deltas)) ?? []));
  }

  /** Stores a reply, whole or broken. `isStopped`: the agent has hung up, or the user has stopped the run. */
  async store(time: number, outcome: Outcome, isStopped: boolean): Promise<ReplyEnd> {
    const { masker, onReplyId } = this.context;
    const failure = outcome.failure && { ...outcome.failure, message: masker.error(outcome.failure.message) };
    const end = { time, failure, isStopped: isStopped && failure?.isCut === true };
    if (!outcome.message || !this.#reply) return end;
    const message = masker.reply(outcome.message);
    const { entry, events } = this.#reply.end(end.isStopped ? { ...message, stopReason: "aborted" } : message);
    await this.run.write(time, ...events);
    const [replyId] = referenceIdsOf(entry.message);
    if (replyId) onReplyId(replyId);
    return failure ? end : { ...end, entry };
  }

  /** Called once the agent has received as much of the reply as there was. */
  end({ time, entry, failure, isStopped }: ReplyEnd): Promise<void> {
    const { run } = this;
    if (entry) return run.delivered(time, entry);
    return failure && !isStopped ? run.failed(time, failure) : run.end(isStopped ? "cancelled" : "completed", { time });
  }

  /** Stores the user's reply beside the one that was held. */
  async replace(held: ReplyEntry, { text = "", calls = [] }: ResumeRequest): Promise<ReplyEntry> {
    const entry = { ...held, id: newId(), message: editedReply(held.message, { text, calls }), editedFrom: held.id };
    await this.run.write(Date.now(), ...eventsOf(entry));
    return entry;
  }

  tell(event: EventBody): Promise<void> {
    return this.run.write(Date.now(), event);
  }
}

function recordedOf(
  { call: { hints }, name, provider }: TurnContext,
  role: Pick<Recorded, "role" | "toolCallId">,
): Recorded {
  return { ...role, client: hints.client.name, thread: hints.thread, provider, command: name.command };
}

function newEntriesOf({ recording, call }: TurnContext, { placement, newSteps }: Plan): SessionEntry[] {
  const { state } = recording.session;
  const timestamp = new Date(call.arrivedAt).toISOString();
  const entries = entriesOf(state, placement.at, newSteps, timestamp);
  const { summary } = placement;
  if (summary === undefined) return entries;
  const [id, parentId] = [newId(), entries.at(-1)?.id ?? placement.at];
  const firstKeptEntryId = placement.entries.find(Boolean)?.id ?? entries[0]?.id ?? id;
  const lastReply = state
    .pathTo(placement.at, 50)
    .map(messageIn)
    .findLast((message) => message?.role === "assistant");
  const tokensBefore = lastReply?.usage?.input ?? 0;
  return [...entries, { type: "compaction", id, parentId, timestamp, summary, firstKeptEntryId, tokensBefore }];
}

/** The agent's run that was waiting for this request. Those that the request shows to be over are ended. */
async function awaitingRun(
  { recording, name, call }: TurnContext,
  { placement, newSteps }: Plan,
): Promise<RecordedRun | undefined> {
  const { thread } = call.hints;
  const idle = recording.runsOf(name.given).filter((run) => run.isIdle && run.recorded.thread === thread);
  const isAside = (run: RecordedRun): boolean => run.recorded.role === "side";
  // From the last reply on. A rerun passes entries that are on the tree already.
  const passed = new Set<string | null>([placement.at]);
  for (const entry of recording.session.state.pathTo(placement.at, 200).reverse()) {
    passed.add(entry.id);
    if (messageIn(entry)?.role === "assistant") break;
  }
  const run = idle.findLast(
    (each) =>
      passed.has(each.tipId) &&
      (placement.role === "side" || (!isAside(each) && each.recorded.toolCallId === placement.toolCallId)),
  );
  const isRetry = run?.tipId === placement.at && !newSteps.length;
  const goesOn = run && (!run.hasFailed || isRetry || placement.role === "side" || placement.summary !== undefined);
  // A thread has one run at a time, so a new request ends the runs that it does not continue.
  const overtaken = thread === undefined || placement.role === "side" ? [run] : idle.filter((each) => !isAside(each));
  for (const each of overtaken) if (each && !(goesOn && each === run)) await each.abandon("cancelled");
  return goesOn ? run : undefined;
}

/** Replaces a session title that came from a side request which happened to arrive first. */
async function retitle({ recording: { session } }: TurnContext, prompt: SessionEntry | undefined): Promise<void> {
  const title = prompt?.type === "message" ? previewOf(textOf(prompt.message), TITLE_LENGTH) : "";
  if (title) await session.append({ type: "title", timestamp: prompt?.timestamp ?? "", title });
}
