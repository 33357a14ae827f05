import type { AgentMessage, AssistantMessage, ToolCall, ToolDefinition, Usage } from "@coppice/protocol";
import { isObject, joinedText } from "@coppice/protocol";
import { WIRE_FORMATS } from "../wire/index.ts";
import { type Json, objectsIn, replyOf, textIn, toolOf } from "../wire/wire-format.ts";
import { asText, callOf, contentOf, conversationOf, parsed } from "./messages.ts";
import type { Span } from "./otlp.ts";

type Timed = Pick<Span, "traceId" | "spanId" | "start" | "end" | "error">;

/** One request to a model. `messages` is empty if the span holds no content. */
export interface ModelSpan extends Timed {
  type: "model";
  client?: string;
  provider: string;
  host: string;
  systemPrompt: string;
  tools: ToolDefinition[];
  messages: AgentMessage[];
  reply: AssistantMessage;
}

export interface ToolSpan extends Timed {
  type: "tool";
  call: ToolCall;
  result: string;
}

interface Content {
  systemPrompt: string;
  tools: ToolDefinition[];
  messages: AgentMessage[];
  output: AssistantMessage["content"];
}

const MODEL_OPERATIONS: unknown[] = ["chat", "text_completion", "generate_content"];

function first(attributes: Json, ...names: string[]): unknown {
  return names.map((name) => attributes[name]).find((value) => value !== undefined && value !== "");
}

export function conversationIdOf({ attributes }: Span): string | undefined {
  const id = first(attributes, "gen_ai.conversation.id", "session.id", "ai.telemetry.metadata.sessionId");
  return id === undefined ? undefined : asText(id).slice(0, 190);
}

function usageOf(attributes: Json): Usage | undefined {
  const count = (genAi: string[], ...others: string[]): number | undefined => {
    const number = Number(first(attributes, ...genAi.map((name) => `gen_ai.usage.${name}`), ...others));
    return Number.isSafeInteger(number) && number > 0 ? number : undefined;
  };
  const input = count(["input_tokens", "prompt_tokens"], "llm.token_count.prompt", "ai.usage.inputTokens");
  const output = count(["output_tokens", "completion_tokens"], "llm.token_count.completion", "ai.usage.outputTokens");
  const details = "llm.token_count.prompt_details";
  const cached = count(["cache_read.input_tokens"], `${details}.cache_read`, "ai.usage.cachedInputTokens");
  const cacheWritten = count(
    ["cache_write.input_tokens", "cache_creation.input_tokens"],
    `${details}.cache_write`,
    "ai.usage.inputTokenDetails.cacheWriteTokens",
  );
  if (!input && !output) return undefined;
  return { input: input ?? 0, output: output ?? 0, ...(cached && { cached }), ...(cacheWritten && { cacheWritten }) };
}

function toolsOf(list: unknown): ToolDefinition[] {
  const given = parsed(list);
  return objectsIn(Array.isArray(given) ? given.map(parsed) : []).map((tool) =>
    toolOf(isObject(tool.function) ? tool.function : { parameters: tool.inputSchema, ...tool }),
  );
}

function outputOf(list: unknown): AssistantMessage["content"] {
  return conversationOf(list, "").messages.find((message) => message.role === "assistant")?.content ?? [];
}

function genAiContentOf(attributes: Json, model: string): Content {
  const { systemPrompt, messages } = conversationOf(attributes["gen_ai.input.messages"], model);
  const given = parsed(attributes["gen_ai.system_instructions"]);
  return {
    systemPrompt: textIn(given) || joinedText(contentOf(objectsIn(given))) || systemPrompt,
    messages,
    tools: toolsOf(attributes["gen_ai.tool.definitions"]),
    output: outputOf(attributes["gen_ai.output.messages"]),
  };
}

function aiSdkContentOf(attributes: Json, model: string): Content {
  const parts = [
    { type: "reasoning", text: attributes["ai.response.reasoning"] },
    { type: "text", text: first(attributes, "ai.response.text", "ai.response.object") },
    ...objectsIn(parsed(attributes["ai.response.toolCalls"])).map((call) => ({ ...call, type: "tool-call" })),
  ];
  return {
    ...conversationOf(attributes["ai.prompt.messages"], model),
    tools: toolsOf(attributes["ai.prompt.tools"]),
    output: outputOf([{ role: "assistant", parts }]),
  };
}

/** OpenInference flattens a list into `<prefix>.<index>.<field>`. */
function listAt(attributes: Json, prefix: string): Json[] {
  const items = new Map<number, Json>();
  for (const [name, value] of Object.entries(attributes)) {
    const [, index, field] = (name.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(name.slice(prefix.length))) || [];
    if (field)
      items.set(Number(index), Object.assign(items.get(Number(index)) ?? Object.create(null), { [field]: value }));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

function flattenedMessages(attributes: Json, prefix: string): Json[] {
  return listAt(attributes, prefix).map((item) => {
    const texts = listAt(item, "message.contents").map((part) => part["message_content.text"]);
    const content = textIn(item["message.content"]) || texts.map(textIn).join("");
    const id = item["message.tool_call_id"];
    if (id !== undefined) return { role: "tool", parts: [{ type: "tool_call_response", id, response: content }] };
    const calls = listAt(item, "message.tool_calls").map((call) => ({
      type: "tool_call",
      id: call["tool_call.id"],
      name: call["tool_call.function.name"],
      arguments: call["tool_call.function.arguments"],
    }));
    return { role: item["message.role"], parts: [{ type: "text", content }, ...calls] };
  });
}

/** The raw request is preferred, since the limit on a span's attributes cuts the flattened list short. */
function openInferenceContentOf(attributes: Json, model: string): Content {
  const [body, answer] = [parsed(attributes["input.value"]), parsed(attributes["output.value"])];
  const isAnthropic = first(attributes, "llm.system", "llm.provider") === "anthropic";
  const isResponses = isObject(body) && "input" in body;
  const format = WIRE_FORMATS[isAnthropic ? "anthropic" : isResponses ? "responses" : "chat-completions"];
  const request = isObject(body) && "model" in body ? format.read(body) : undefined;
  const { choices, output: items, content } = isObject(answer) ? answer : ({} as Json);
  const raw = objectsIn(items ?? [objectsIn(choices)[0]?.message ?? (isAnthropic && content && answer)]);
  const said = request && raw.length ? format.contentOf(raw) : [];
  const output = said.length ? said : outputOf(flattenedMessages(attributes, "llm.output_messages"));
  const messages = request?.pieces.flatMap(({ message }) => message ?? []);
  if (request && messages?.length)
    return { systemPrompt: request.systemPrompt, tools: request.tools, messages, output };
  const tools = toolsOf(listAt(attributes, "llm.tools").map((tool) => tool["tool.json_schema"]));
  return { ...conversationOf(flattenedMessages(attributes, "llm.input_messages"), model), tools, output };
}

function contentReaderOf(attributes: Json): typeof genAiContentOf | undefined {
  if (/^ai\.\w+\.do(Generate|Stream)$/.test(textIn(attributes["ai.operationId"]))) return aiSdkContentOf;
  if (attributes["openinference.span.kind"] === "LLM") return openInferenceContentOf;
  return MODEL_OPERATIONS.includes(attributes["gen_ai.operation.name"]) ? genAiContentOf : undefined;
}

/** Undefined for any other span, such as an agent's, which only repeats the content and usage of those below it. */
export function interpret({ attributes, resource, name, ...timed }: Span): ModelSpan | ToolSpan | undefined {
  const get = (...names: string[]): unknown => first(attributes, ...names);
  const kinds = [get("gen_ai.operation.name"), get("openinference.span.kind"), get("ai.operationId")];
  if (kinds.some((kind) => kind === "execute_tool" || kind === "TOOL" || kind === "ai.toolCall")) {
    const call = callOf(
      get("gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id"),
      get("gen_ai.tool.name", "ai.toolCall.name", "tool.name") ?? name,
      get("gen_ai.tool.call.arguments", "ai.toolCall.args", "input.value"),
    );
    const result = asText(get("gen_ai.tool.call.result", "ai.toolCall.result", "output.value") ?? timed.error);
    return { ...timed, type: "tool", call, result };
  }
  const read = contentReaderOf(attributes);
  if (!read) return undefined;
  const model = textIn(get("gen_ai.request.model", "llm.model_name", "ai.model.id", "gen_ai.response.model"));
  const { output, ...request } = read(attributes, model);
  const reply = { ...replyOf(output, model || "unknown"), usage: usageOf(attributes) };
  if (/length|max_tokens/.test(asText(get("gen_ai.response.finish_reasons", "llm.finish_reason"))))
    reply.stopReason = "length";
  if (timed.error !== undefined) reply.stopReason = "error";
  const service = textIn(resource["service.name"]).slice(0, 100);
  return {
    ...timed,
    ...request,
    type: "model",
    reply,
    client: service && !service.startsWith("unknown_service") ? service : "OpenTelemetry",
    provider: textIn(get("gen_ai.provider.name", "gen_ai.system", "llm.provider", "llm.system")),
    host: textIn(get("server.address")),
  };
}
