import { createHash } from "node:crypto";
import type {
  Base64ImageSource,
  ImageBlockParam,
  RedactedThinkingBlockParam,
  TextBlockParam,
  ThinkingBlockParam,
  ToolResultBlockParam,
  ToolUseBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { ModelRequest } from "@coppice/agent";
import type { AgentMessage, AssistantMessage, Image, ReasoningEffort, Text } from "@coppice/protocol";
import type { ModelOptions } from "../endpoint.ts";
import { portableCallId, portableToolName } from "../portable-names.ts";
import type { Replays } from "../replays.ts";
import { listOf, omit, portableSchema, propertiesOf, type Schema, withNote } from "../tool-schema.ts";
import { SignedThinking } from "./decode.ts";
import type { Dialect } from "./dialect.ts";

type Part = TextBlockParam | ImageBlockParam;
type Block = Part | ToolUseBlockParam | ToolResultBlockParam | ThinkingBlockParam | RedactedThinkingBlockParam;

interface WireMessage {
  role: "user" | "assistant";
  content: Block[];
}

function encodePart(block: Text | Image): Part[] {
  if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
  const mediaType = block.mimeType as Base64ImageSource["media_type"];
  return [{ type: "image", source: { type: "base64", media_type: mediaType, data: block.data } }];
}

function encodeParts(content: readonly (Text | Image)[], ifBlank: string): Part[] {
  const parts = content.flatMap(encodePart);
  return parts.length > 0 ? parts : [{ type: "text", text: ifBlank }];
}

function encodeAssistant({ content }: AssistantMessage, thinking: SignedThinking["blocks"]): Block[] {
  const blocks = content.flatMap((block): Block[] => {
    if (block.type === "thinking") return [];
    if (block.type === "text") return encodePart(block);
    return [
      { type: "tool_use", id: portableCallId(block.id), name: portableToolName(block.name), input: block.arguments },
    ];
  });
  // Trailing thinking is left out, since a message may not end with it.
  return blocks.flatMap((block, position) => [
    ...thinking.filter(({ after }) => after === position).map((signed) => signed.block),
    block,
  ]);
}

/** Also gives a hash of `preamble` and the messages, which the signatures in the reply are bound to. */
function encodeMessages(
  preamble: unknown,
  history: readonly AgentMessage[],
  replays: Replays,
): { messages: WireMessage[]; prefix: string } {
  const messages: WireMessage[] = [];
  const hash = createHash("sha256").update(JSON.stringify(preamble));

  function add(role: WireMessage["role"], content: Block[]): void {
    if (content.length === 0) return;
    for (const block of content) hash.update(role).update(JSON.stringify(block));
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else messages.push({ role, content });
  }

  for (const message of history) {
    if (message.role === "user") add("user", encodeParts(message.content, "(empty message)"));
    else if (message.role === "assistant") {
      const signed = SignedThinking.optional().safeParse(replays.of(message)).data;
      const isValid = signed && signed.prefix === hash.copy().digest("base64");
      add("assistant", encodeAssistant(message, isValid ? signed.blocks : []));
    } else {
      const id = portableCallId(message.toolCallId);
      const content = encodeParts(message.content, "(no output)");
      add("user", [{ type: "tool_result", tool_use_id: id, content, ...(message.isError && { is_error: true }) }]);
    }
  }
  return { messages, prefix: hash.digest("base64") };
}

/** The API requires a limit. This one is for a model of which nothing is known. */
const DEFAULT_MAX_TOKENS = 8192;
/** The limit may count against the window, so not all that a model could write is asked for. */
const LARGEST_DEFAULT_MAX_TOKENS = 32_000;
const SMALLEST_BUDGET = 1024;
const BUDGETS = { low: 2048, medium: 8192, high: 24_000 };
const CACHE_MARKER = { cache_control: { type: "ephemeral" } };
const PROPERTY_NAME = /^[\w.-]{1,64}$/;

/** The API refuses properties with names such as `$filter` or `ids[]`, so those move into the description. */
function inputSchemaOf(parameters: Schema): Schema {
  const schema = portableSchema(parameters);
  const properties = propertiesOf(schema);
  const refused = Object.keys(properties).filter((name) => !PROPERTY_NAME.test(name));
  if (refused.length === 0) return schema;
  const taken = omit(properties, refused);
  const required = listOf(schema.required).map(String);
  const more = {
    properties: omit(properties, Object.keys(taken)),
    required: required.filter((name) => refused.includes(name)),
  };
  return withNote(
    {
      ...omit(schema, ["additionalProperties"]),
      properties: taken,
      required: required.filter((name) => name in taken),
    },
    `It also takes these arguments: ${JSON.stringify(more)}`,
  );
}

/** Thinking with a token budget cannot be switched on in the middle of a turn's tool calls. */
function isInTurnWithoutThinking(messages: readonly WireMessage[]): boolean {
  const question = messages.findLastIndex(({ role, content }) => role === "user" && content[0]?.type !== "tool_result");
  const opening = messages[question + 1]?.content[0]?.type;
  return opening === "text" || opening === "tool_use";
}

function thinkingFields(
  effort: ReasoningEffort | undefined,
  dialect: Dialect,
  maxTokens: number,
  messages: readonly WireMessage[],
): object {
  if (dialect.thinking === "unsupported") return {};
  if (effort === "none" && dialect.least === "disabled") return { thinking: { type: "disabled" } };
  if (dialect.thinking === "adaptive") {
    const thinking = { type: "adaptive", ...(dialect.summarizes && { display: "summarized" }) };
    if (!effort) return dialect.thinksByDefault ? { thinking } : {};
    if (effort !== "none") return { thinking, output_config: { effort } };
    const least = dialect.least === "between_tools" ? { type: "between_tools" } : thinking;
    return { thinking: least, output_config: { effort: "low" } };
  }
  if (!effort || effort === "none") return {};
  const budget = Math.min(BUDGETS[effort], Math.floor(maxTokens * 0.75));
  if (budget < SMALLEST_BUDGET || isInTurnWithoutThinking(messages)) return {};
  return { thinking: { type: "enabled", budget_tokens: budget } };
}

/** Marks the end of this request, and that of the one before: a marker looks back only some 20 blocks. */
function markForCache(messages: readonly WireMessage[]): void {
  for (const { content } of messages.filter(({ role }) => role === "user").slice(-2)) {
    Object.assign(content.at(-1) ?? {}, CACHE_MARKER);
  }
}

/** The body has no temperature: the version of the API that the SDK speaks refuses one. */
export function encode(
  request: ModelRequest,
  { modelId, maxOutputTokens }: ModelOptions,
  dialect: Dialect,
  replays: Replays,
): { body: Record<string, unknown>; prefix: string } {
  const { systemPrompt } = request;
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: inputSchemaOf(parameters),
  }));
  const { messages, prefix } = encodeMessages([systemPrompt, tools], request.messages, replays);
  // Thinking counts against the limit.
  const isRoomy = maxOutputTokens !== undefined || dialect.thinksByDefault;
  const wanted = request.maxTokens ?? (isRoomy ? LARGEST_DEFAULT_MAX_TOKENS : DEFAULT_MAX_TOKENS);
  const maxTokens = Math.min(wanted, maxOutputTokens ?? wanted);
  // Writing to the cache costs extra, and pays off only for a turn, since the next request starts with it.
  const isCached = request.purpose === "turn";
  if (isCached) markForCache(messages);
  const body = {
    model: modelId,
    max_tokens: maxTokens,
    ...(systemPrompt.trim() && { system: [{ type: "text", text: systemPrompt, ...(isCached && CACHE_MARKER) }] }),
    messages,
    ...(tools.length > 0 && { tools }),
    ...thinkingFields(request.reasoningEffort, dialect, maxTokens, messages),
    stream: true,
  };
  return { body, prefix };
}
