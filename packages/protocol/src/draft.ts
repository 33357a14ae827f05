import type { EventOf } from "./events.ts";
import { hasTooManyValues, isNestedTooDeep, isObject, parseJson } from "./json.ts";
import type { AssistantMessage, StopReason, ToolCall } from "./messages.ts";

export type BlockDelta = Pick<EventOf<"message_update">, "kind" | "index" | "delta" | "toolCallId" | "toolName">;

/** A content block as far as it has been streamed. For a tool call, `text` is its arguments. */
export interface DraftBlock {
  readonly kind: BlockDelta["kind"];
  readonly text: string;
  readonly toolCallId?: string;
  readonly toolName?: string;
}

/** An assistant message as far as it has been streamed. */
export type Draft = readonly DraftBlock[];

/** Gives a new draft, in which the blocks that did not grow keep their identity. */
export function growDraft(draft: Draft, { kind, index, delta, toolCallId, toolName }: BlockDelta): Draft {
  const block = draft[index];
  return block
    ? draft.with(index, {
        kind: block.kind,
        text: block.text + delta,
        toolCallId: block.toolCallId,
        toolName: block.toolName,
      })
    : [...draft, { kind, text: delta, toolCallId, toolName }];
}

/** Arguments are never repaired. Blank ones mean `{}`, unless the message was cut off before they began. */
export function toolCallOf(
  { text, toolCallId = "", toolName = "" }: Omit<DraftBlock, "kind">,
  mayBeCut = false,
): ToolCall {
  const call = { type: "toolCall", id: toolCallId, name: toolName, arguments: {} } as const;
  if (!text.trim() && !mayBeCut) return call;
  const value = hasTooManyValues(text) || isNestedTooDeep(text) ? undefined : parseJson(text);
  return isObject(value) ? { ...call, arguments: value } : { ...call, rawArguments: text };
}

export function finishDraft(draft: Draft, stopReason: StopReason): AssistantMessage["content"] {
  const mayBeCut = stopReason !== "stop" && stopReason !== "toolUse";
  return draft.map((block, index) => {
    if (block.kind === "toolCall") return toolCallOf(block, mayBeCut && index === draft.length - 1);
    return block.kind === "text" ? { type: "text", text: block.text } : { type: "thinking", thinking: block.text };
  });
}
