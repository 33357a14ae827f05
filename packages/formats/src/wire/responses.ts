import type { AssistantMessage, Image, Text, ToolCall } from "@coppice/protocol";
import { dataUrlOf, isObject, joinedText, previewOf, toolCallOf } from "@coppice/protocol";
import * as z from "zod";
import { responseEvents } from "./responses-events.ts";
import type { Json, Piece, WireFormat, WireTool } from "./wire-format.ts";
import {
  blocksIn,
  isSystemMessage,
  leadingSystemText,
  ObjectList,
  objectsIn,
  piecesOf,
  replyOf,
  resultOf,
  textIn,
  textsIn,
  toolOf,
  withoutUndefined,
} from "./wire-format.ts";

const Body = z.object({
  model: z.string().catch(""),
  input: z.union([z.string().transform((content): Json[] => [{ role: "user", content }]), ObjectList]),
  stream: z.boolean().catch(false),
  // The reply to a background request is fetched by later requests, so it is not read as a conversation.
  background: z.literal(false).nullish(),
  previous_response_id: z.string().nullish(),
  text: z
    .object({ format: z.object({ type: z.string() }) })
    .optional()
    .catch(undefined),
});

/** Opens the stand-in for a summary that only the provider can read. */
export const ENCRYPTED_SUMMARY = "[An encrypted summary";

function isReference({ type, role, id }: Json): boolean {
  return type === "item_reference" || (type === undefined && role === undefined && typeof id === "string");
}

function isOfReply(item: Json): boolean {
  const type = textIn(item.type);
  return item.role === "assistant" || type === "reasoning" || type.endsWith("_call") || isReference(item);
}

/** A call that has a `call_id` is the agent's to run. The provider runs the others, such as a web search. */
function callOf({ type, call_id, name, arguments: args, input, action, operation }: Json): ToolCall {
  const toolName = textIn(name) || textIn(type).replace(/_call$/, "");
  const call = toolCallOf({ text: textIn(args), toolCallId: textIn(call_id), toolName });
  const given = typeof input === "string" ? { input } : [args, action, operation].find(isObject);
  return given ? { ...call, arguments: given } : call;
}

function contentOf(items: Json[]): AssistantMessage["content"] {
  return items.flatMap((item): AssistantMessage["content"] => {
    if (item.type === "reasoning") {
      const thinking = joinedText(textsIn(item.summary)) || joinedText(textsIn(item.content));
      return thinking ? [{ type: "thinking", thinking }] : [];
    }
    if (item.call_id) return [callOf(item)];
    return item.role === "assistant" || item.type === "message" ? textsIn(item.content) : [];
  });
}

function messageOf(item: Json): Piece["message"] {
  const { type, role, call_id, output, content, encrypted_content: sealed } = item;
  if (call_id) return resultOf(call_id, output ?? item.tools);
  if (type === "compaction") {
    return { role: "user", content: blocksIn(`${ENCRYPTED_SUMMARY}, which ends in ${textIn(sealed).slice(-12)}]`) };
  }
  if (type !== "agent_message") return role === "user" ? { role, content: blocksIn(content) } : undefined;
  const parts = objectsIn(content).map((part) => part.text ?? previewOf(textIn(part.encrypted_content), 200));
  return { role: "user", content: blocksIn(parts) };
}

function toolsIn(list: unknown, namespace?: string): WireTool[] {
  return objectsIn(list).flatMap((tool) =>
    tool.type === "namespace"
      ? toolsIn(tool.tools, textIn(tool.name))
      : { ...toolOf(tool), isCustom: tool.type === "custom", namespace },
  );
}

function encodeContent(content: readonly (Text | Image)[]): string | Json[] {
  if (content.every(({ type }) => type === "text")) return joinedText(content);
  return content.map((block) =>
    block.type === "text"
      ? { type: "input_text", text: block.text }
      : { type: "input_image", image_url: dataUrlOf(block), detail: "auto" },
  );
}

function replyItemsOf({ content }: AssistantMessage, tools: readonly WireTool[], id: string): Json[] {
  return content.flatMap((block, index): Json[] => {
    if (block.type === "thinking") return [];
    const common = (prefix: string): Json => ({ id: `${prefix}_${id}_${index}`, status: "completed" });
    if (block.type === "text") {
      const parts = [{ type: "output_text", text: block.text, annotations: [] }];
      return [{ type: "message", ...common("msg"), role: "assistant", content: parts }];
    }
    const { isCustom, namespace } = tools.find(({ name }) => name === block.name) ?? {};
    const call = { call_id: block.id, name: block.name, ...(namespace && { namespace }) };
    if (isCustom)
      return [{ type: "custom_tool_call", ...common("ctc"), ...call, input: textIn(block.arguments.input) }];
    const args = block.rawArguments ?? JSON.stringify(block.arguments);
    return [{ type: "function_call", ...common("fc"), ...call, arguments: args }];
  });
}

/**
 * The API accepts a reasoning item back only with its content, and another item's id only with the reasoning before it.
 */
function selfContained(items: Json[]): Json[] {
  const reasoning = items.filter(({ type }) => type === "reasoning");
  if (reasoning.length && reasoning.every((item) => item.encrypted_content)) return items;
  return items.flatMap(({ id, ...item }): Json[] => {
    if (item.type === "reasoning") return [];
    return [item.call_id || item.type === "message" ? item : { id, ...item }];
  });
}

export const responses: WireFormat = {
  contentOf,
  replyItemsOf,
  eventsOf: responseEvents,

  read(body) {
    const { data } = Body.safeParse(body);
    if (!data) return undefined;
    const { model, input, stream, previous_response_id: previousId, text } = data;
    const readReply = (items: Json[]): Omit<Piece, "items"> => ({
      message: replyOf(contentOf(items), model),
      reference: textIn(items.find(isReference)?.id) || undefined,
    });
    const readOther = (item: Json): Piece[] => [
      { items: [item], message: messageOf(item), recipient: textIn(item.recipient) || undefined },
    ];
    const pieces = piecesOf(input, isOfReply, readReply, readOther);
    const added = input.filter(({ type }) => type === "additional_tools").flatMap(({ tools }) => toolsIn(tools));
    return {
      model,
      isStreamed: stream,
      systemPrompt: [textIn(body.instructions), ...leadingSystemText(pieces)].filter(Boolean).join("\n\n"),
      tools: [...toolsIn(body.tools), ...added],
      hasSchema: text?.format.type === "json_schema",
      pieces,
      previousId: previousId ?? undefined,
    };
  },

  withPieces: (body, pieces) => ({ ...body, input: pieces.flatMap(({ items }) => items) }),

  withChange(body, { systemPrompt: instructions, temperature, maxTokens }) {
    const items = objectsIn(body.input);
    const start = items.findIndex((item) => !isSystemMessage(item));
    const rest = items.filter((item, index) => index >= start || item.type === "additional_tools");
    const input = instructions !== undefined && items.length ? rest : undefined;
    return { ...body, ...withoutUndefined({ instructions, input, temperature, max_output_tokens: maxTokens }) };
  },

  itemsOf(message, tools, kept) {
    if (message.role === "assistant") return selfContained(kept ?? replyItemsOf(message, tools, ""));
    const content = encodeContent(message.content);
    if (message.role === "user") return [{ type: "message", role: "user", content }];
    const isCustom = tools.some((tool) => tool.name === message.toolName && tool.isCustom);
    const type = isCustom ? "custom_tool_call_output" : "function_call_output";
    return [{ type, call_id: message.toolCallId, output: content }];
  },

  bodyOf: ({ id, items }, { model, stopReason, usage: { input = 0, output = 0 } = {} }) => ({
    id,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: stopReason === "length" ? "incomplete" : "completed",
    error: null,
    incomplete_details: stopReason === "length" ? { reason: "max_output_tokens" } : null,
    output: items,
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  }),
};
