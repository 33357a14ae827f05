import type { ModelRequest } from "@coppice/agent";
import {
  type AgentMessage,
  type AssistantMessage,
  dataUrlOf,
  type Image,
  joinedText,
  type ReasoningEffort,
  type Text,
  type ToolCall,
} from "@coppice/protocol";
import type { ResponseInputContent } from "openai/resources/responses/responses";
import type { ModelOptions } from "../endpoint.ts";
import { portableCallId, portableToolName } from "../portable-names.ts";
import type { Replays } from "../replays.ts";
import { portableSchema } from "../tool-schema.ts";
import type { Dialect } from "./dialect.ts";
import { KeptItems } from "./kept-items.ts";

const SMALLEST_OUTPUT_LIMIT = 16;

function encodePart(block: Text | Image): ResponseInputContent[] {
  if (block.type === "text") return block.text ? [{ type: "input_text", text: block.text }] : [];
  return [{ type: "input_image", image_url: dataUrlOf(block), detail: "auto" }];
}

/** A string where that will do, because not every server reads parts. */
function encodeContent(content: readonly (Text | Image)[]): string | ResponseInputContent[] {
  return content.every(({ type }) => type === "text") ? joinedText(content) : content.flatMap(encodePart);
}

function encodeBlock(block: Text | ToolCall): { type: string } & Record<string, unknown> {
  if (block.type === "text") {
    const content = [{ type: "output_text", text: block.text, annotations: [] }];
    return { type: "message", role: "assistant", status: "completed", content };
  }
  const [name, args] = [portableToolName(block.name), JSON.stringify(block.arguments)];
  return { type: "function_call", call_id: portableCallId(block.id), name, arguments: args };
}

function encodeAssistant(message: AssistantMessage, replays: Replays): object[] {
  const items = message.content
    .filter((block) => block.type !== "thinking")
    .filter((block) => block.type !== "text" || block.text.trim())
    .map(encodeBlock);
  const kept = KeptItems.optional().safeParse(replays.of(message)).data;
  if (kept?.length !== items.length || kept.some(({ type }, at) => type !== items[at]?.type)) return items;
  return kept.flatMap(({ reasoning, ...fields }, at) => [...reasoning, { ...items[at], ...fields }]);
}

function encodeMessage(message: AgentMessage, replays: Replays): object[] {
  if (message.role === "assistant") return encodeAssistant(message, replays);
  const content = encodeContent(message.content);
  if (message.role === "user") return [{ type: "message", role: "user", content }];
  const output = content || "(no output)";
  return [{ type: "function_call_output", call_id: portableCallId(message.toolCallId), output }];
}

/** Without a summary, nothing of the reasoning is shown. */
function reasoningOf(wanted: ReasoningEffort | undefined, dialect: Dialect): object | undefined {
  if (!dialect.takesReasoning) return undefined;
  const effort = wanted === "none" && !dialect.canDisableReasoning ? "low" : wanted;
  const hasSummary = effort !== "none" && dialect.summarizesReasoning;
  return effort || hasSummary ? { ...(effort && { effort }), ...(hasSummary && { summary: "auto" }) } : undefined;
}

/** The run's limit, brought within what the model and the API take. */
export function outputLimitOf({ maxTokens }: ModelRequest, { maxOutputTokens }: ModelOptions): number | undefined {
  return maxTokens && Math.max(Math.min(maxTokens, maxOutputTokens ?? Infinity), SMALLEST_OUTPUT_LIMIT);
}

/** The server stores nothing, so that a run can start from any entry of the tree: each request holds every item. */
export function encode(
  request: ModelRequest,
  options: ModelOptions,
  dialect: Dialect,
  replays: Replays,
): Record<string, unknown> {
  const { systemPrompt, temperature } = request;
  const limit = outputLimitOf(request, options);
  const reasoning = reasoningOf(request.reasoningEffort, dialect);
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    parameters: portableSchema(parameters),
    strict: false,
  }));
  return {
    model: options.modelId,
    ...(systemPrompt && { instructions: systemPrompt }),
    input: request.messages.flatMap((message) => encodeMessage(message, replays)),
    ...(tools.length > 0 && { tools }),
    ...(temperature !== undefined && dialect.takesTemperature && { temperature }),
    ...(limit !== undefined && { max_output_tokens: limit }),
    ...(reasoning && { reasoning }),
    ...(dialect.encryptsReasoning && { include: ["reasoning.encrypted_content"] }),
    store: false,
    stream: true,
  };
}
