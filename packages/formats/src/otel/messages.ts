import type { AgentMessage, AssistantMessage, ToolCall } from "@coppice/protocol";
import { hasTooManyValues, isNestedTooDeep, isObject, joinedText } from "@coppice/protocol";
import { blocksIn, type Json, objectsIn, replyOf, resultOf, textIn } from "../wire/wire-format.ts";

/** An attribute holds structure either as it is or as JSON text. */
export function parsed(value: unknown): unknown {
  if (typeof value !== "string" || hasTooManyValues(value) || isNestedTooDeep(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function callOf(id: unknown, name: unknown, given: unknown): ToolCall {
  const args = parsed(given ?? {});
  const call = { type: "toolCall", id: textIn(id), name: textIn(name) } as const;
  return isObject(args) ? { ...call, arguments: args } : { ...call, arguments: {}, rawArguments: asText(given) };
}

/** The GenAI conventions have `parts`, and the AI SDK has `content`. */
function partsOf({ parts, content }: Json): Json[] {
  const given = parts ?? content;
  return typeof given === "string" ? [{ type: "text", content: given }] : objectsIn(given);
}

function replyBlocksOf(part: Json): AssistantMessage["content"] {
  const text = textIn(part.content ?? part.text);
  if (part.type === "tool_call") return [callOf(part.id, part.name, part.arguments)];
  if (part.type === "tool-call") return [callOf(part.toolCallId, part.toolName, part.input ?? part.args)];
  if (!text || part.type === "blob") return [];
  return [part.type === "reasoning" ? { type: "thinking", thinking: text } : { type: "text", text }];
}

function resultIn(part: Json): AgentMessage | undefined {
  if (part.type !== "tool_call_response" && part.type !== "tool-result") return undefined;
  const given = part.response ?? part.output ?? part.result;
  const wrapper = isObject(given) && "value" in given && /^(error-)?(text|json)$/.test(textIn(given.type)) && given;
  const isError = wrapper && textIn(wrapper.type).startsWith("error");
  return resultOf(part.id ?? part.toolCallId, asText(wrapper ? wrapper.value : given), isError);
}

export function contentOf(parts: readonly Json[]): ReturnType<typeof blocksIn> {
  return blocksIn(
    parts.map((part) => {
      if (part.type === "blob") return { type: "blob", source: { media_type: part.mime_type, data: part.content } };
      return { ...part, text: part.text ?? part.content };
    }),
  );
}

export function conversationOf(list: unknown, model: string): { systemPrompt: string; messages: AgentMessage[] } {
  const system: Json[] = [];
  const messages = objectsIn(parsed(list)).flatMap((message): AgentMessage[] => {
    const parts = partsOf(message);
    if (message.role === "assistant") return [replyOf(parts.flatMap(replyBlocksOf), model)];
    if (message.role === "system" || message.role === "developer") {
      for (const part of parts) system.push(part);
      return [];
    }
    const results = parts.flatMap((part) => resultIn(part) ?? []);
    const content = contentOf(parts.filter((part) => !resultIn(part)));
    return content.length ? [...results, { role: "user", content }] : results;
  });
  return { systemPrompt: joinedText(contentOf(system)), messages };
}

/** A message as the GenAI conventions have it. An image is only named. */
export function genAiMessageOf(message: AgentMessage): Json {
  const parts = message.content.map((block): Json => {
    if (block.type === "toolCall")
      return { type: "tool_call", id: block.id, name: block.name, arguments: block.rawArguments ?? block.arguments };
    if (block.type === "thinking") return { type: "reasoning", content: block.thinking };
    return { type: "text", content: block.type === "text" ? block.text : "[image]" };
  });
  if (message.role !== "toolResult") return { role: message.role, parts };
  const response = joinedText(message.content);
  return { role: "tool", parts: [{ type: "tool_call_response", id: message.toolCallId, response }] };
}
