import { isDeepStrictEqual } from "node:util";
import type { AgentMessage, AssistantMessage, ToolCall } from "@coppice/protocol";
import { textOf, toolCallsOf } from "@coppice/protocol";

/** How well a message of a request matches a stored one. If several match, the closest win. */
export const CLOSENESS = { none: 0, sameIds: 1, sameContent: 2, same: 3 } as const;

/** Local servers number their calls from 0 each time. A provider's ids are longer, and never repeat. */
const SHORTEST_UNIQUE_ID = 16;

/** Clients join, trim and strip what the model wrote before they send it back. */
function squeezed(text: string): string {
  return text.replace(/^\s*<think>.*?<\/think>/s, "").replace(/\s+/g, "");
}

function isSameCall(a: ToolCall, b: ToolCall | undefined): boolean {
  return a.name === b?.name && isDeepStrictEqual(a.arguments, b.arguments);
}

function closenessOfReplies(sent: AssistantMessage, stored: AssistantMessage): number {
  const [calls, storedCalls] = [toolCallsOf(sent), toolCallsOf(stored)];
  if (calls.length !== storedCalls.length) return CLOSENESS.none;
  const [text, storedText] = [textOf(sent), textOf(stored)];
  const hasSameIds = calls.every(({ id }, index) => id === storedCalls[index]?.id);
  const hasSameContent =
    calls.every((call, index) => isSameCall(call, storedCalls[index])) &&
    (text === storedText || (!text && calls.length > 0) || squeezed(text) === squeezed(storedText));
  if (hasSameContent) return hasSameIds ? CLOSENESS.same : CLOSENESS.sameContent;
  // Some clients rewrite a call's arguments, as by filling in defaults.
  return hasSameIds && calls.some(({ id }) => id.length >= SHORTEST_UNIQUE_ID) ? CLOSENESS.sameIds : CLOSENESS.none;
}

export function imagesOf({ content }: AgentMessage): string[] {
  return content.flatMap((block) => (block.type === "image" ? block.data : []));
}

export function hasSameImages(a: AgentMessage, b: AgentMessage): boolean {
  const hasImage = ({ content }: AgentMessage): boolean => content.some(({ type }) => type === "image");
  return (!hasImage(a) && !hasImage(b)) || isDeepStrictEqual(imagesOf(a), imagesOf(b));
}

/** A result is known by its place, since results are put in the order of their calls. */
export function closenessOf(sent: AgentMessage, stored: AgentMessage): number {
  if (sent.role !== stored.role) return CLOSENESS.none;
  if (sent.role === "assistant" && stored.role === "assistant") return closenessOfReplies(sent, stored);
  if (sent.role === "toolResult" && stored.role === "toolResult" && sent.isError !== stored.isError)
    return CLOSENESS.none;
  return textOf(sent).trim() === textOf(stored).trim() && hasSameImages(sent, stored) ? CLOSENESS.same : CLOSENESS.none;
}
