import { ModelError, type ModelRequest, madeUpReply } from "@coppice/agent";
import {
  type AgentMessage,
  type AssistantMessage,
  dataUrlOf,
  type Image,
  joinedText,
  type Text,
  type ToolResultMessage,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";
import type { ChatCompletionContentPart, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { ModelOptions } from "../endpoint.ts";
import { portableToolName, WireIds } from "../portable-names.ts";
import { portableSchema, type Schema } from "../tool-schema.ts";
import { type Dialect, effortFor } from "./dialect.ts";
import { geminiSchema } from "./gemini-schema.ts";
import { keptFor, reasoningFields } from "./reasoning.ts";

type Content = readonly (Text | Image)[];
type Target = Pick<ModelOptions, "name" | "modelId" | "maxOutputTokens">;

const CACHE_MARKER = { cache_control: { type: "ephemeral" } };
const FILLER = madeUpReply("I have the results.");

function encodePart(block: Text | Image): ChatCompletionContentPart[] {
  if (block.type === "text") return block.text ? [{ type: "text", text: block.text }] : [];
  return [{ type: "image_url", image_url: { url: dataUrlOf(block) } }];
}

/** A string where that will do, because not every server reads parts. */
function encodeUser(content: Content): ChatCompletionMessageParam {
  const hasImage = content.some(({ type }) => type === "image");
  return { role: "user", content: hasImage ? content.flatMap(encodePart) : joinedText(content) };
}

function encodeAssistant(
  message: AssistantMessage,
  ids: WireIds,
  { name }: Target,
  dialect: Dialect,
): ChatCompletionMessageParam {
  const content = textOf(message);
  const kept = dialect.returnsReasoning ? keptFor(name, message) : {};
  // Of a message's calls only the first must be signed.
  const signatures = kept.signatures ?? [dialect.foreignCallSignature];
  // Arguments that were no JSON object go back as `{}`: servers parse them, and would refuse the whole request.
  const calls = toolCallsOf(message).map((call, place) => ({
    id: ids.assign(call.id),
    type: "function" as const,
    function: { name: portableToolName(call.name), arguments: JSON.stringify(call.arguments) },
    ...(signatures[place] && { extra_content: { google: { thought_signature: signatures[place] } } }),
  }));
  return {
    role: "assistant",
    content,
    ...(dialect.requiredReasoningField && { [dialect.requiredReasoningField]: "" }),
    ...reasoningFields(message, content, kept),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function imagesOf({ content, toolName }: ToolResultMessage, id: string): Content {
  const images = content.filter((block) => block.type === "image");
  return images.length > 0 ? [{ type: "text", text: `From the result of ${toolName} (${id}):` }, ...images] : [];
}

function encodeMessages(
  messages: readonly AgentMessage[],
  target: Target,
  dialect: Dialect,
): ChatCompletionMessageParam[] {
  const encoded: ChatCompletionMessageParam[] = [];
  const ids = new WireIds(dialect.hasShortIds);
  let said: Content = [];
  const addUser = (content: Content): void => {
    const before = dialect.alternatesRoles ? encoded.at(-1)?.role : undefined;
    if (before === "tool") encoded.push(encodeAssistant(FILLER, ids, target, dialect));
    if (before === "user") encoded.pop();
    said = before === "user" ? [...said, ...content] : content;
    encoded.push(encodeUser(said));
  };
  // A tool message holds only text, and nothing may stand between the results of one turn.
  const waitingImages: (Text | Image)[] = [];
  for (const [position, message] of messages.entries()) {
    if (message.role === "user") addUser(message.content);
    else if (message.role === "toolResult") {
      const id = ids.get(message.toolCallId);
      const images = imagesOf(message, id);
      const content = joinedText(message.content) || (images.length > 0 ? "(see the image below)" : "(no output)");
      encoded.push({ role: "tool", tool_call_id: id, content });
      waitingImages.push(...images);
      const isLastResult = messages[position + 1]?.role !== "toolResult";
      if (isLastResult && waitingImages.length > 0) addUser(waitingImages.splice(0));
    } else if (textOf(message) || toolCallsOf(message).length > 0) {
      encoded.push(encodeAssistant(message, ids, target, dialect));
    }
  }
  return encoded;
}

/** The body of a request. It has only the fields that are needed, since some servers refuse any they do not know. */
export function encode(request: ModelRequest, target: Target, dialect: Dialect): Record<string, unknown> {
  const { systemPrompt, temperature } = request;
  const effort = effortFor(request.reasoningEffort, dialect.refusedEfforts);
  if (request.tools.length > (dialect.maxTools ?? Infinity)) {
    throw new ModelError(
      `${target.name} takes at most ${dialect.maxTools} tools, and this run has ${request.tools.length}. Switch some off in the run's settings, or remove an MCP server.`,
    );
  }
  const maxTokens = request.maxTokens && Math.min(request.maxTokens, target.maxOutputTokens ?? Infinity);
  // Writing to the cache costs extra, and pays off only for a turn, since the next request starts with it.
  const isCached = dialect.passesCacheMarks && request.purpose === "turn" && /claude/i.test(target.modelId);
  const instructions = isCached ? [{ type: "text", text: systemPrompt, ...CACHE_MARKER }] : systemPrompt;
  const system = systemPrompt ? [{ role: "system", content: instructions }] : [];
  const fit = (schema: Schema): Schema => (dialect.hasGeminiSchemas ? geminiSchema(schema) : schema);
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters: fit(portableSchema(parameters)) },
  }));
  return {
    model: target.modelId,
    messages: [...system, ...encodeMessages(request.messages, target, dialect)],
    ...(tools.length > 0 && { tools }),
    ...(temperature !== undefined && dialect.takesTemperature && { temperature }),
    ...(maxTokens !== undefined && { [dialect.maxTokensField]: maxTokens }),
    ...(effort && dialect.effortFields(effort)),
    // At the top level of the body, the marker applies to the end of the request.
    ...(isCached && CACHE_MARKER),
    stream: true,
    ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
  };
}
