import type { ModelRequest } from "@coppice/agent";
import type { ReasoningEffort } from "@coppice/protocol";
import type { ModelOptions } from "../endpoint.ts";
import type { Replays } from "../replays.ts";
import type { Dialect } from "./dialect.ts";
import { encodeMessages, type WireMessage } from "./encode-messages.ts";

/** The API requires a limit. This one is for a model of which nothing is known. */
const DEFAULT_MAX_TOKENS = 8192;
/** The limit may count against the window, so not all that a model could write is asked for. */
const LARGEST_DEFAULT_MAX_TOKENS = 32_000;
const SMALLEST_BUDGET = 1024;
const BUDGETS = { low: 2048, medium: 8192, high: 24_000 };
const CACHE_MARKER = { cache_control: { type: "ephemeral" } };

/** Thinking on a budget cannot be switched on between a turn's calls. */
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
  if (!effort || dialect.thinking === "unsupported") return {};
  if (effort === "none") return dialect.canDisableThinking ? { thinking: { type: "disabled" } } : {};
  if (dialect.thinking === "adaptive") {
    return { thinking: { type: "adaptive", display: "summarized" }, output_config: { effort } };
  }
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
    input_schema: { type: "object", ...parameters },
  }));
  const { messages, prefix } = encodeMessages([systemPrompt, tools], request.messages, replays);
  const wanted = request.maxTokens ?? (maxOutputTokens ? LARGEST_DEFAULT_MAX_TOKENS : DEFAULT_MAX_TOKENS);
  const maxTokens = Math.min(wanted, maxOutputTokens ?? wanted);
  // Writing to the cache costs extra, and only a turn is followed by a request that begins with it.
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
