import type { Client, Piece } from "@coppice/formats/wire";
import type {
  AgentMessage,
  AssistantMessage,
  MessageEntry,
  SessionEntry,
  ToolCall,
  UserMessage,
} from "@coppice/protocol";
import { messageIn, toolCallsOf, upFrom } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import { newId } from "@coppice/session";

/** One message of a request, as it would be stored. */
export interface Step {
  message: AgentMessage;
  /** Where it stood in the request. */
  piece?: Piece;
  /**
   * For a result: which of its reply's calls it answers. Ids are not enough, since a repeated id is stored under a new
   * one.
   */
  callIndex?: number;
}

export type ReplyEntry = MessageEntry & { message: AssistantMessage };

export function isReply<Holder extends Pick<Step, "message">>(
  holder: Holder,
): holder is Holder & { message: AssistantMessage } {
  return holder.message.role === "assistant";
}

/** A reply that says nothing and calls nothing. Most clients leave it out of their next request. */
export function isBlank({ role, content }: AgentMessage): boolean {
  return role === "assistant" && content.every(({ type }) => type === "thinking");
}

/** Gives each result its call, and puts results in the order of the calls. `before` is the reply that came before. */
export function pairResults(steps: readonly Step[], before?: AgentMessage): Step[] {
  const paired: Step[] = [];
  let unanswered = [...(before ? toolCallsOf(before) : []).entries()];
  for (const step of steps) {
    const { message } = step;
    if (message.role === "assistant") unanswered = [...toolCallsOf(message).entries()];
    if (message.role !== "toolResult") {
      paired.push(step);
      continue;
    }
    const byId = unanswered.findIndex(([, { id }]) => id === message.toolCallId);
    const [[callIndex, call] = []] = unanswered.splice(Math.max(byId, 0), 1);
    let place = paired.length;
    while (callIndex !== undefined && (paired[place - 1]?.callIndex ?? -1) > callIndex) place--;
    const toolName = call?.name ?? message.toolName;
    paired.splice(place, 0, { piece: step.piece, callIndex, message: { ...message, toolName } });
  }
  return paired;
}

/** A summary can share a message with the prompt that follows it. */
function splitAtSummary(content: UserMessage["content"], { summary }: Client): UserMessage["content"][] {
  const index = content.findIndex((block) => block.type === "text" && summary?.test(block.text));
  return index < 0 ? [content] : [content.slice(0, index), content.slice(index, index + 1), content.slice(index + 1)];
}

/** The steps of a request, without the client's own notes. */
export function stepsOf(pieces: readonly Piece[], client: Client): Step[] {
  const said = pieces.filter(({ message }) => message && !isBlank(message));
  return said.flatMap((piece, index): Step[] => {
    const { message } = piece;
    if (message?.role === "toolResult") return [{ piece, message: client.outcome(message) }];
    if (message?.role !== "user") return message ? [{ piece, message }] : [];
    const typed = splitAtSummary(client.typed(message.content), client).filter((content) => content.length);
    // The client's notes are kept if they are all that the model has to answer, as when a background task has ended.
    const standsAlone = said[index - 1]?.message?.role === "assistant" && said[index + 1]?.message?.role !== "user";
    const contents = typed.length || !standsAlone ? typed : [client.notes?.(message.content) ?? message.content];
    return contents.map((content) => ({ piece, message: { role: "user", content } }));
  });
}

/** Gives each call of one reply an id that is not yet on the path. */
export function callIdClaimer(isTaken: (id: string) => boolean, entryId: string): (id: string | undefined) => string {
  const used = new Set<string>();
  return (id) => {
    const claimed = id && !used.has(id) && !isTaken(id) ? id : `call_${entryId}_${used.size}`;
    used.add(claimed);
    return claimed;
  };
}

function callsAbove(state: SessionState, entryId: string | null): ToolCall[] {
  for (const entry of upFrom(state.entriesById, entryId)) {
    const message = messageIn(entry);
    if (message?.role === "assistant") return toolCallsOf(message);
  }
  return [];
}

/** The entries for steps that are new, one below the other. */
export function entriesOf(
  state: SessionState,
  parentId: string | null,
  steps: readonly Step[],
  timestamp: string,
): SessionEntry[] {
  const entries: SessionEntry[] = [];
  const newIds = new Set<string>();
  let calls = callsAbove(state, parentId);
  let last = messageIn(state.entriesById.get(parentId ?? ""));
  for (const { message: given, callIndex = -1 } of steps) {
    const id = newId();
    let message = given;
    if (given.role === "assistant") {
      const claim = callIdClaimer((callId) => newIds.has(callId) || state.hasCallOnPath(parentId, callId), id);
      const content = given.content.map((block) =>
        block.type === "toolCall" ? { ...block, id: claim(block.id) } : block,
      );
      message = { ...given, content };
      calls = toolCallsOf(message);
      for (const call of calls) newIds.add(call.id);
    } else if (given.role === "toolResult") {
      const call = calls[callIndex] ?? calls.find((each) => each.id === given.toolCallId);
      message = { ...given, toolCallId: call?.id ?? given.toolCallId, toolName: call?.name ?? given.toolName };
    } else if (last?.role === "toolResult") message = { ...given, steering: true };
    entries.push({ type: "message", id, parentId: entries.at(-1)?.id ?? parentId, timestamp, message });
    last = message;
  }
  return entries;
}
