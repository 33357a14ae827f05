import type { AssistantMessage, Image, Text } from "@coppice/protocol";
import { isObject } from "@coppice/protocol";
import * as z from "zod";
import type { Json, Piece, WireEvent, WireFormat } from "./wire-format.ts";
import {
  blocksIn,
  isSystemMessage,
  leadingSystemText,
  MessageList,
  objectsIn,
  piecesOf,
  replyOf,
  resultOf,
  textIn,
  textsIn,
  toolOf,
  typedEvent,
  withoutUndefined,
} from "./wire-format.ts";

const Body = z.object({
  model: z.string().catch(""),
  messages: MessageList,
  stream: z.boolean().catch(false),
  output_config: z.object({ format: z.unknown().optional() }).optional().catch(undefined),
});

/** Claude Code's first system block. It differs between conversations, and is not for the model. */
const BILLING_LINE = "x-anthropic-billing-header:";

function wireBlocksOf({ content }: Json): Json[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);
}

function contentOf(blocks: Json[]): AssistantMessage["content"] {
  return blocks.flatMap(({ type, text, thinking, id, name, input }): AssistantMessage["content"] => {
    if (type === "text") return textsIn(text);
    if (type === "thinking" && thinking) return [{ type: "thinking", thinking: textIn(thinking) }];
    if (type !== "tool_use") return [];
    return [{ type: "toolCall", id: textIn(id), name: textIn(name), arguments: isObject(input) ? input : {} }];
  });
}

/** Each result is a piece of its own, and what the user said beside them is one more. */
function readOther(item: Json): Piece[] {
  if (isSystemMessage(item)) return [{ items: [item] }];
  const blocks = wireBlocksOf(item);
  const said = blocks.filter(({ type }) => type !== "tool_result");
  const pieces: Piece[] = blocks
    .filter(({ type }) => type === "tool_result")
    .map((block) => ({
      items: [{ ...item, content: [block] }],
      message: resultOf(block.tool_use_id, block.content, block.is_error === true),
    }));
  if (!said.length) return pieces;
  const items = [pieces.length ? { ...item, content: said } : item];
  return [...pieces, { items, message: { role: "user", content: blocksIn(said) } }];
}

function partsOf(content: readonly (Text | Image)[]): Json[] {
  return content.flatMap((block): Json[] => {
    if (block.type === "text") return block.text.trim() ? [block] : [];
    return [{ type: "image", source: { type: "base64", media_type: block.mimeType, data: block.data } }];
  });
}

/** Thinking that has no signature would be refused. */
function replyItemsOf({ content }: AssistantMessage): Json[] {
  return content.flatMap((block): Json[] => {
    if (block.type === "toolCall")
      return [{ type: "tool_use", id: block.id, name: block.name, input: block.arguments }];
    return block.type === "text" ? partsOf([block]) : [];
  });
}

function blockEvents(block: Json, index: number): WireEvent[] {
  const streamed = (emptied: Json, ...deltas: Json[]): WireEvent[] => [
    typedEvent("content_block_start", { index, content_block: { ...block, ...emptied } }),
    ...deltas.map((delta) => typedEvent("content_block_delta", { index, delta })),
    typedEvent("content_block_stop", { index }),
  ];
  const { type, text, thinking, signature, input } = block;
  if (type === "text") return streamed({ text: "" }, { type: "text_delta", text });
  if (type === "thinking")
    return streamed(
      { thinking: "", signature: "" },
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    );
  return input
    ? streamed({ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) })
    : streamed({});
}

export const anthropic: WireFormat = {
  contentOf,
  replyItemsOf,

  read(body) {
    const { data } = Body.safeParse(body);
    if (!data) return undefined;
    const { model, messages, stream, output_config: output } = data;
    const readReply = (items: Json[]): Pick<Piece, "message"> => ({
      message: replyOf(contentOf(items.flatMap(wireBlocksOf)), model),
    });
    const pieces = piecesOf(messages, ({ role }) => role === "assistant", readReply, readOther);
    const system = textsIn(body.system).flatMap(({ text }) => (text.startsWith(BILLING_LINE) ? [] : text));
    return {
      model,
      isStreamed: stream,
      systemPrompt: [...system, ...leadingSystemText(pieces)].join("\n\n"),
      tools: objectsIn(body.tools).map(toolOf),
      hasSchema: Boolean(output?.format ?? body.output_format),
      pieces,
    };
  },

  /** The results of one reply must share a message. */
  withPieces(body, pieces) {
    const messages: Json[] = [];
    for (const item of pieces.flatMap(({ items }) => items)) {
      const last = messages.at(-1);
      const holdsResults = last?.role === "user" && wireBlocksOf(last).at(-1)?.type === "tool_result";
      if (holdsResults && item.role === "user")
        messages[messages.length - 1] = { ...last, content: [...wireBlocksOf(last), ...wireBlocksOf(item)] };
      else messages.push(item);
    }
    return { ...body, messages };
  },

  withChange: (body, { systemPrompt: system, temperature, maxTokens }) => ({
    ...body,
    ...withoutUndefined({ system, temperature, max_tokens: maxTokens }),
  }),

  itemsOf(message, _tools, kept) {
    if (message.role === "assistant") return [{ role: "assistant", content: kept ?? replyItemsOf(message) }];
    const content = partsOf(message.content);
    if (message.role === "user") return [{ role: "user", content }];
    const result = { type: "tool_result", tool_use_id: message.toolCallId, content };
    return [{ role: "user", content: [{ ...result, ...(message.isError && { is_error: true }) }] }];
  },

  bodyOf: ({ id, items }, { model, stopReason, usage: { input = 0, output = 0 } = {} }) => ({
    id,
    type: "message",
    role: "assistant",
    model,
    content: items,
    stop_reason: stopReason === "toolUse" ? "tool_use" : stopReason === "length" ? "max_tokens" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: input, output_tokens: output },
  }),

  eventsOf(body) {
    const { content, stop_reason, stop_sequence, usage, error } = body;
    if (!Array.isArray(content)) return [typedEvent("error", { error: error ?? "The reply holds no content." })];
    return [
      typedEvent("message_start", { message: { ...body, content: [], stop_reason: null } }),
      ...objectsIn(content).flatMap(blockEvents),
      typedEvent("message_delta", { delta: { stop_reason, stop_sequence }, usage }),
      typedEvent("message_stop", {}),
    ];
  },
};
