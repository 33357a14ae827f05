import {
  type AgentMessage,
  type AssistantMessage,
  CoppiceError,
  type EditedCalls,
  type EditRequest,
  isUnfinished,
  type MessageEntry,
  type SessionEntry,
  type ToolCall,
  toolCallsOf,
} from "@coppice/protocol";
import type { LogRecord } from "./records.ts";
import { newId } from "./records.ts";
import type { SessionState } from "./session-state.ts";

/** A call that was changed is another call, so it gets a new id, and no earlier result fits it. */
function editedCalls(before: ToolCall[], after: EditedCalls): ToolCall[] {
  const unclaimed = new Set(before);
  return after.map(({ id, name, arguments: args }) => {
    const same = [...unclaimed].find(
      (call) => call.id === id && call.name === name && JSON.stringify(call.arguments) === JSON.stringify(args),
    );
    if (same) unclaimed.delete(same);
    return same ?? { type: "toolCall", id: `call_${newId()}`, name, arguments: args };
  });
}

/** The reasoning led to the old text, so it does not carry over. */
export function editedReply(reply: AssistantMessage, { text, calls: given }: EditRequest): AssistantMessage {
  const before = isUnfinished(reply) ? [] : toolCallsOf(reply);
  const calls = given ? editedCalls(before, given) : before;
  if (!text.trim() && !given?.length) throw blankText();
  return {
    role: "assistant",
    content: text.trim() ? [{ type: "text", text }, ...calls] : calls,
    model: reply.model,
    ...(reply.instructions && { instructions: reply.instructions }),
    stopReason: calls.length ? "toolUse" : "stop",
  };
}

function blankText(): CoppiceError {
  return new CoppiceError("invalid_request", "text: must not be blank, except in a tool's result or beside `calls`");
}

function editedMessage(message: AgentMessage, edit: EditRequest): AgentMessage {
  if (message.role === "assistant") return editedReply(message, edit);
  const { text, calls, isError } = edit;
  if (calls) throw new CoppiceError("invalid_request", "calls: only a reply has calls");
  const content = [{ type: "text", text } as const];
  if (message.role === "toolResult") {
    const { role, toolCallId, toolName } = message;
    const edited = { role, toolCallId, toolName, content, isError: isError ?? message.isError };
    // To-dos, found tools and instructions are not in the result's text, so keep them unless the edit makes it an
    // error.
    const { todos, foundTools, instructions } = message.details ?? {};
    const keeps = (todos || foundTools || instructions) && !isError;
    return keeps ? { ...edited, details: { todos, foundTools, instructions } } : edited;
  }
  if (!text.trim()) throw blankText();
  return { ...message, content: [...content, ...message.content.filter((block) => block.type === "image")] };
}

/** The tool results straight below an entry: on the current path if it leads through there, else the newest. */
function resultsBelow(state: SessionState, entryId: string): MessageEntry[] {
  const onPath = new Set(state.pathTo(state.leafId));
  const results: MessageEntry[] = [];
  for (;;) {
    const parentId = results.at(-1)?.id ?? entryId;
    const children = state.entries.filter(
      (entry): entry is MessageEntry =>
        entry.parentId === parentId && entry.type === "message" && entry.message.role === "toolResult",
    );
    const next = children.find((child) => onPath.has(child)) ?? children.at(-1);
    if (!next) return results;
    results.push(next);
  }
}

/**
 * The edited sibling of an entry, with copies of its turn's later results below it, so that every call keeps a result.
 */
export function editedEntries(
  state: SessionState,
  original: SessionEntry,
  edit: EditRequest,
  timestamp: string,
): LogRecord[] {
  if (original.type !== "message")
    throw new CoppiceError("invalid_request", `Only a message can be edited, and this is a ${original.type}.`);
  const message = editedMessage(original.message, edit);
  let last: MessageEntry = {
    type: "message",
    id: newId(),
    parentId: original.parentId,
    timestamp,
    message,
    editedFrom: original.id,
  };
  // Editing what a tool said does not undo what it did.
  const withFilesOf = (entry: MessageEntry, sourceId: string): LogRecord[] => {
    const checkpoint = state.files.ownOf(sourceId);
    return checkpoint ? [{ ...checkpoint, timestamp, entryId: entry.id }, entry] : [entry];
  };
  const entries = withFilesOf(last, original.id);
  const keptIds = new Set(toolCallsOf(message).map(({ id }) => id));
  const isDropped = ({ id }: ToolCall): boolean => !keptIds.has(id);
  const droppedIds = toolCallsOf(original.message)
    .filter(isDropped)
    .map(({ id }) => id);
  for (const { id, message, editedFrom } of resultsBelow(state, original.id)) {
    if (message.role === "toolResult" && droppedIds.includes(message.toolCallId)) continue;
    last = { type: "message", id: newId(), parentId: last.id, timestamp, message, editedFrom };
    entries.push(...withFilesOf(last, id));
  }
  return entries;
}

/** The calls that the user wrote into the reply at the end of a path, and that have no result there yet. */
export function pendingCallsAt({ entriesById }: SessionState, leafId: string | null): ToolCall[] {
  const settled = new Set<string>();
  let entry = entriesById.get(leafId ?? "");
  for (
    ;
    entry?.type === "message" && entry.message.role === "toolResult";
    entry = entriesById.get(entry.parentId ?? "")
  )
    settled.add(entry.message.toolCallId);
  if (entry?.type !== "message" || !entry.editedFrom) return [];
  let original: SessionEntry | undefined = entry;
  // Bounded, since an imported log's edits may name each other.
  for (let left = entriesById.size; left && original?.type === "message" && original.editedFrom; left--)
    original = entriesById.get(original.editedFrom);
  if (original?.type !== "message") return [];
  for (const { id } of toolCallsOf(original.message)) settled.add(id);
  return toolCallsOf(entry.message).filter(({ id }) => !settled.has(id));
}
