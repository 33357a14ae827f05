import type { ModelRequest } from "@coppice/agent";
import {
  type AgentMessage,
  type AssistantMessage,
  type Image,
  type Text,
  type ToolResultMessage,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";
import type { ChatCompletionContentPart, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { Dialect } from "./dialect.ts";
import { WireIds, wireToolName } from "./wire-names.ts";

type Content = readonly (Text | Image)[];

function plainText(content: Content): string {
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n\n");
}

function encodePart(block: Text | Image): ChatCompletionContentPart[] {
  if (block.type === "text") return block.text ? [{ type: "text", text: block.text }] : [];
  return [{ type: "image_url", image_url: { url: `data:${block.mimeType};base64,${block.data}` } }];
}

/** A string where that will do, because not every server reads parts. */
function encodeUser(content: Content): ChatCompletionMessageParam {
  const hasImage = content.some(({ type }) => type === "image");
  return { role: "user", content: hasImage ? content.flatMap(encodePart) : plainText(content) };
}

function encodeAssistant(message: AssistantMessage, ids: WireIds, dialect: Dialect): ChatCompletionMessageParam[] {
  const content = textOf(message);
  // Arguments that were no JSON object go back as `{}`: servers parse them, and would refuse the whole request.
  const calls = toolCallsOf(message).map((call) => ({
    id: ids.assign(call.id),
    type: "function" as const,
    function: { name: wireToolName(call.name), arguments: JSON.stringify(call.arguments) },
  }));
  if (!content && calls.length === 0) return [];
  const reasoning = dialect.reasoningField && {
    [dialect.reasoningField]: message.content
      .map((block) => (block.type === "thinking" ? block.thinking : ""))
      .join(""),
  };
  return [{ role: "assistant", content, ...reasoning, ...(calls.length > 0 && { tool_calls: calls }) }];
}

function imagesOf({ content, toolName }: ToolResultMessage, id: string): Content {
  const images = content.filter((block) => block.type === "image");
  return images.length > 0 ? [{ type: "text", text: `From the result of ${toolName} (${id}):` }, ...images] : [];
}

function encodeMessages(messages: readonly AgentMessage[], dialect: Dialect): ChatCompletionMessageParam[] {
  const encoded: ChatCompletionMessageParam[] = [];
  const ids = new WireIds();
  // A tool message holds only text, and nothing may stand between the results of one turn.
  const waitingImages: (Text | Image)[] = [];
  for (const [position, message] of messages.entries()) {
    if (message.role === "user") encoded.push(encodeUser(message.content));
    else if (message.role === "assistant") encoded.push(...encodeAssistant(message, ids, dialect));
    else {
      const id = ids.get(message.toolCallId);
      const images = imagesOf(message, id);
      const content = plainText(message.content) || (images.length > 0 ? "(see the image below)" : "(no output)");
      encoded.push({ role: "tool", tool_call_id: id, content });
      waitingImages.push(...images);
      const isLastResult = messages[position + 1]?.role !== "toolResult";
      if (isLastResult && waitingImages.length > 0) encoded.push(encodeUser(waitingImages.splice(0)));
    }
  }
  return encoded;
}

/** The body of a request. It has only the fields that are needed, since some servers refuse any they do not know. */
export function encode(request: ModelRequest, modelId: string, dialect: Dialect): Record<string, unknown> {
  const { systemPrompt, temperature, maxTokens } = request;
  const system = systemPrompt ? [{ role: "system", content: systemPrompt }] : [];
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  return {
    model: modelId,
    messages: [...system, ...encodeMessages(request.messages, dialect)],
    ...(tools.length > 0 && { tools }),
    ...(temperature !== undefined && { temperature }),
    ...(maxTokens !== undefined && { [dialect.maxTokensField]: maxTokens }),
    stream: true,
    ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
  };
}
