import type { Json } from "@coppice/formats/wire";
import { WIRE_FORMATS } from "@coppice/formats/wire";
import type { AgentMessage, SentRequest, SessionEntry } from "@coppice/protocol";
import { CoppiceError, isUnfinished, messagesOf, toolCallsOf, WireProtocol } from "@coppice/protocol";
import type { OpenSession } from "@coppice/runs";
import { readOutline } from "@coppice/runs";
import type { Store } from "@coppice/store";
import { pieceOf } from "./plan.ts";
import { ConversationTree } from "./threading/conversation-tree.ts";
import { isReply } from "./threading/steps.ts";
import type { Understood } from "./wire/call.ts";

export type StoredRequest = Pick<SentRequest, "protocol" | "url" | "headers" | "body">;

/** A stored request of a recorded agent, which can be sent again. */
export type StoredCall = Understood & Pick<SentRequest, "url" | "headers">;

export function understand(sent: StoredRequest | undefined): StoredCall | undefined {
  const protocol = WireProtocol.safeParse(sent?.protocol).data;
  const request = protocol && sent && WIRE_FORMATS[protocol].read(sent.body);
  return request && { ...sent, protocol, format: WIRE_FORMATS[protocol], request };
}

function refuseOpenCalls(messages: readonly AgentMessage[]): void {
  const index = messages.findLastIndex(({ role }) => role === "assistant");
  const [reply, ...after] = index < 0 ? [] : messages.slice(index);
  if (reply && toolCallsOf(reply).length > after.filter(({ role }) => role === "toolResult").length)
    throw new CoppiceError(
      "invalid_request",
      "The calls of that reply have no results, and only the recorded agent can run them. Rerun it from there, or go on with Coppice's tools (takeOver).",
    );
  if (reply && !after.length)
    throw new CoppiceError("invalid_request", "A prompt (text) is needed, since the agent has answered there.");
}

/** Finds the request that a recorded agent made at an entry, or makes the one that it would have made. */
export class RequestFinder {
  readonly #tree: ConversationTree;

  constructor(
    private readonly store: Store,
    private readonly session: OpenSession,
  ) {
    this.#tree = ConversationTree.of(session.state);
  }

  async at(entryId: string | null, prompt: AgentMessage | undefined): Promise<StoredCall> {
    const { state } = this.session;
    const exact = prompt ? undefined : await this.#madeAt(entryId);
    if (exact) return exact;

    const added: AgentMessage[] = prompt ? [prompt] : [];
    const last = state.entriesById.get(entryId ?? "");
    refuseOpenCalls([...messagesOf(state.pathTo(entryId)).filter((message) => !isUnfinished(message)), ...added]);
    for (
      let entry = last?.type === "message" ? last : last && this.#tree.messageAbove(last);
      entry;
      entry = this.#tree.messageAbove(entry)
    ) {
      if (!isUnfinished(entry.message)) added.unshift(entry.message);
      const before = isReply(entry) ? await this.#answeredBy(entry) : undefined;
      if (before) return this.#with(before, before.body, before.request.pieces, added);
    }
    // With no reply above the entry, use any request of the same agent as a template, and replace its conversation.
    const { role, toolCallId } = state.recordedAt(entryId) ?? {};
    for (const entry of state.entries.toReversed()) {
      const recorded = entry.type === "message" && isReply(entry) ? state.runOf(entry)?.start.recorded : undefined;
      const isOfSameAgent =
        recorded && !recorded.resent && recorded.role === role && recorded.toolCallId === toolCallId;
      const other = isOfSameAgent && (await this.#answeredBy(entry));
      if (!other) continue;
      const { pieces } = other.request;
      const opening = pieces.slice(
        0,
        pieces.findIndex(({ message }) => message),
      );
      return this.#with(other, { ...other.body, previous_response_id: undefined }, opening, added);
    }
    throw new CoppiceError(
      "invalid_request",
      "No request of this agent is stored here, as after an import or a trace. Run the agent again, or go on with Coppice's own agent and tools (takeOver).",
    );
  }

  /** Prefers the agent's own request to one that Coppice resent for it, which may have had other settings. */
  async #madeAt(entryId: string | null): Promise<StoredCall | undefined> {
    const { state } = this.session;
    const below = state.entries.filter((entry) => entry.parentId === entryId);
    const compaction = below.findLast(({ type }) => type === "compaction");
    const replies = below.filter((entry) => entry.type === "message" && isReply(entry));
    for (const reply of replies.reverse()) {
      const sent = state.runOf(reply)?.start.recorded?.resent ? undefined : await this.#answeredBy(reply);
      if (sent) return sent;
    }
    if (compaction) return this.#madeAt(compaction.id);
    // A failed request has no reply entry, so look it up through its run.
    const run = state.runEndingAt.get(entryId);
    if (!run?.start.recorded || run.start.recorded.resent || run.end?.error?.code !== "provider_error")
      return undefined;
    const outline = await readOutline(this.store, this.session, run);
    const { requestId } = outline.findLast((event) => event.type === "model_request") ?? {};
    return requestId ? understand((await this.store.readRequests(state.id, run.start.id, requestId))[0]) : undefined;
  }

  async #answeredBy(reply: SessionEntry): Promise<StoredCall | undefined> {
    const { state } = this.session;
    const original = reply.type === "message" ? state.entriesById.get(reply.editedFrom ?? "") : undefined;
    if (original) return this.#answeredBy(original);
    if (reply.runId === undefined) return undefined;
    return understand((await this.store.readRequests(state.id, reply.runId, reply.id))[0]);
  }

  #with(call: StoredCall, body: Json, pieces: StoredCall["request"]["pieces"], added: AgentMessage[]): StoredCall {
    return {
      ...call,
      body: call.format.withPieces(body, [...pieces, ...added.map((message) => pieceOf(call, message))]),
    };
  }
}
