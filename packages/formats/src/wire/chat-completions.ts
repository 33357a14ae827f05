import type { AgentMessage, AssistantMessage, ToolCall } from "@coppice/protocol";
import { dataUrlOf, isObject, joinedText, textOf, toolCallOf, toolCallsOf } from "@coppice/protocol";
import * as z from "zod";
import type { Json, Piece, WireFormat, WireTool } from "./wire-format.ts";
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
  withoutUndefined,
} from "./wire-format.ts";

const Body = z.object({
  model: z.string().catch(""),
  messages: MessageList,
  stream: z.boolean().catch(false),
  n: z.literal(1).nullish(),
  response_format: z.object({ type: z.string() }).optional().catch(undefined),
});

function callOf({ id, function: named, custom }: Json): ToolCall {
  const { name, arguments: args, input } = [named, custom].find(isObject) ?? {};
  const call = toolCallOf({ text: textIn(args), toolCallId: textIn(id), toolName: textIn(name) });
  if (typeof input === "string") return { ...call, arguments: { input } };
  return isObject(args) ? { ...call, arguments: args } : call;
}

function contentOf(items: Json[]): AssistantMessage["content"] {
  return items.flatMap(({ content, refusal, reasoning_content, reasoning, tool_calls, function_call }) => {
    const thinking = textIn(reasoning_content ?? reasoning);
    const said = Array.isArray(content) ? content.filter((part) => part?.type !== "thinking") : content;
    return [
      ...(thinking ? [{ type: "thinking", thinking } as const] : []),
      ...textsIn(said),
      ...textsIn(refusal),
      ...objectsIn(tool_calls ?? (function_call && [{ function: function_call }])).map(callOf),
    ];
  });
}

function readOther(item: Json): Piece[] {
  if (isSystemMessage(item)) return [{ items: [item] }];
  const isResult = item.role === "tool" || item.role === "function";
  const message: AgentMessage = isResult
    ? resultOf(item.tool_call_id, item.content)
    : { role: "user", content: blocksIn(item.content) };
  return [{ items: [item], message }];
}

function replyItemsOf(message: AssistantMessage, tools: readonly WireTool[]): Json[] {
  const calls = toolCallsOf(message).map(({ id, name, arguments: args, rawArguments }) =>
    tools.some((tool) => tool.name === name && tool.isCustom)
      ? { id, type: "custom", custom: { name, input: textIn(args.input) } }
      : { id, type: "function", function: { name, arguments: rawArguments ?? JSON.stringify(args) } },
  );
  const content = textOf(message) || (calls.length ? null : "");
  const called = calls[0] && (tools[0]?.isLegacy ? { function_call: calls[0].function } : { tool_calls: calls });
  return [{ role: "assistant", content, ...called }];
}

/** In the body of a reply that is not streamed. */
export function chatMessageIn({ choices }: Json): Json | undefined {
  const [{ message } = {}] = objectsIn(choices);
  return isObject(message) ? message : undefined;
}

export const chatCompletions: WireFormat = {
  contentOf,
  replyItemsOf,

  read(body) {
    const { data } = Body.safeParse(body);
    if (!data) return undefined;
    const { model, messages, stream, response_format: format } = data;
    const readReply = (items: Json[]): Pick<Piece, "message"> => ({ message: replyOf(contentOf(items), model) });
    const pieces = piecesOf(messages, ({ role }) => role === "assistant", readReply, readOther);
    return {
      model,
      isStreamed: stream,
      systemPrompt: leadingSystemText(pieces).join("\n\n"),
      tools: objectsIn(body.tools ?? body.functions).map((tool) => ({
        ...toolOf([tool.function, tool.custom].find(isObject) ?? tool),
        isCustom: tool.type === "custom",
        isLegacy: !body.tools,
      })),
      hasSchema: format?.type === "json_schema",
      pieces,
    };
  },

  withPieces: (body, pieces) => ({ ...body, messages: pieces.flatMap(({ items }) => items) }),

  withChange(body, { systemPrompt, temperature, maxTokens }) {
    const limit = "max_completion_tokens" in body ? "max_completion_tokens" : "max_tokens";
    const given = objectsIn(body.messages);
    const rest = given.slice(
      Math.max(
        0,
        given.findIndex((message) => !isSystemMessage(message)),
      ),
    );
    const messages = systemPrompt === undefined ? undefined : [{ role: "system", content: systemPrompt }, ...rest];
    return { ...body, ...withoutUndefined({ messages, temperature, [limit]: maxTokens }) };
  },

  itemsOf(message, tools, kept) {
    if (message.role === "assistant") return kept ?? replyItemsOf(message, tools);
    const text = joinedText(message.content);
    if (message.role === "toolResult")
      return tools[0]?.isLegacy
        ? [{ role: "function", name: message.toolName, content: text }]
        : [{ role: "tool", tool_call_id: message.toolCallId, content: text }];
    const parts = message.content.map((block) =>
      block.type === "text" ? block : { type: "image_url", image_url: { url: dataUrlOf(block) } },
    );
    return [{ role: "user", content: parts.every(({ type }) => type === "text") ? text : parts }];
  },

  bodyOf({ id, items: [message] }, { model, stopReason, usage: { input = 0, output = 0 } = {} }) {
    const calling = message?.function_call ? "function_call" : "tool_calls";
    const finish = stopReason === "toolUse" ? calling : stopReason === "length" ? "length" : "stop";
    return {
      id,
      object: "chat.completion",
      created: Math.floor(Date.now() / 1000),
      model,
      choices: [{ index: 0, message, finish_reason: finish }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    };
  },

  eventsOf({ choices, usage, ...head }) {
    const [{ message, finish_reason = null } = {}] = objectsIn(choices);
    if (!isObject(message)) return [{ data: JSON.stringify({ error: head.error ?? "The reply holds no message." }) }];
    const calls = objectsIn(message.tool_calls).map((call, index) => ({ ...call, index }));
    const chunk = (choice: Json, more?: Json): { data: string } => ({
      data: JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }], ...more }),
    });
    return [
      chunk({ delta: { ...message, tool_calls: calls.length ? calls : undefined }, finish_reason: null }),
      chunk({ delta: {}, finish_reason }, { usage }),
      { data: "[DONE]" },
    ];
  },
};
