import type { ReasoningEffort } from "@coppice/protocol";
import type { Failure } from "../failure.ts";
import type { Complaints } from "../wire-model.ts";

/** The ways in which Chat Completions servers disagree about a request. */
export interface Dialect {
  maxTokensField: "max_tokens" | "max_completion_tokens";
  asksForUsage: boolean;
  effortFields(effort: ReasoningEffort): Record<string, unknown>;
  refusedEfforts: ReasoningEffort[];
  takesTemperature: boolean;
  /** A model gets its own reasoning back, in the form in which it came. */
  returnsReasoning: boolean;
  /** A field that every assistant message must have, even if it is empty. */
  requiredReasoningField?: "reasoning_content";
  /** What stands in for the signature of a call that another model made. */
  foreignCallSignature?: string;
  /** A call's id is exactly nine letters or digits. */
  hasShortIds?: boolean;
  /** A user message may follow neither another nor a tool's result. */
  alternatesRoles?: boolean;
  maxTools?: number;
  /** Tools are described in Gemini's subset of OpenAPI. */
  hasGeminiSchemas?: boolean;
  /** It passes cache marks on to Claude, which caches nothing without them. */
  passesCacheMarks?: boolean;
}

export const COMMON_DIALECT: Dialect = {
  maxTokensField: "max_tokens",
  asksForUsage: true,
  effortFields: (effort) => ({ reasoning_effort: effort }),
  refusedEfforts: [],
  takesTemperature: true,
  returnsReasoning: true,
};

const SKIP_SIGNATURE = "skip_thought_signature_validator";

/** Some chat templates read an on/off switch for reasoning and others a level, so both are sent. */
const templateEffort: Dialect["effortFields"] = (effort) => ({
  chat_template_kwargs:
    effort === "none" ? { enable_thinking: false } : { enable_thinking: true, reasoning_effort: effort },
});

/** What each kind of server does differently. Ollama and LM Studio use the defaults. */
const SERVERS: { preset?: string; host?: RegExp; differences: Partial<Dialect> }[] = [
  // By host alone: OPENAI_BASE_URL points at all kinds of server.
  { host: /(^|\.)(openai|azure)\.com$/, differences: { maxTokensField: "max_completion_tokens", maxTools: 128 } },
  {
    preset: "deepseek",
    host: /(^|\.)deepseek\.com$/,
    differences: {
      requiredReasoningField: "reasoning_content",
      effortFields: (effort) =>
        effort === "none"
          ? { thinking: { type: "disabled" } }
          : { thinking: { type: "enabled" }, reasoning_effort: effort },
    },
  },
  {
    preset: "dashscope",
    host: /(^|\.)dashscope[\w-]*\.aliyuncs\.com$/,
    differences: { effortFields: (effort) => ({ enable_thinking: effort !== "none" }) },
  },
  {
    preset: "gemini",
    host: /\.googleapis\.com$/,
    differences: { foreignCallSignature: SKIP_SIGNATURE, hasGeminiSchemas: true },
  },
  { preset: "groq", host: /(^|\.)groq\.com$/, differences: { maxTools: 128 } },
  {
    preset: "mistral",
    host: /(^|\.)mistral\.ai$/,
    differences: {
      asksForUsage: false,
      hasShortIds: true,
      alternatesRoles: true,
      effortFields: (effort) => ({ reasoning_effort: effort === "none" ? "none" : "high" }),
    },
  },
  {
    preset: "openrouter",
    host: /(^|\.)openrouter\.ai$/,
    differences: { effortFields: (effort) => ({ reasoning: { effort } }), passesCacheMarks: true },
  },
  { preset: "vllm", differences: { effortFields: templateEffort } },
  { preset: "llamacpp", differences: { effortFields: templateEffort } },
];

// It skips OpenAI's advice to use /responses for tools with an effort: dropping the effort would only hide that.
const REFUSED_EFFORT =
  /^(?!.*\/responses).*(reasoning.?effort|reasoning is mandatory|thinking.level|only works in thinking mode|enable_thinking|not support thinking)/i;

/** For what the address does not tell: the model behind a gateway, or the chat template of a local one. */
export const COMPLAINTS: Complaints<Dialect> = [
  [/stream_options|include_usage/, { asksForUsage: false }],
  [/max_tokens.{0,200}use .?max_completion_tokens/i, { maxTokensField: "max_completion_tokens" }],
  [/reasoning_content.{0,100}(must be passed back|is missing)/i, { requiredReasoningField: "reasoning_content" }],
  [/missing.{0,20}thought.signature/i, { foreignCallSignature: SKIP_SIGNATURE }],
  [/function_declarations/, { hasGeminiSchemas: true }],
  [/cache_control/, { passesCacheMarks: false }],
  [
    /temperature.{0,80}(not support|deprecated|only .{0,20}allowed)|unsupported.{0,80}temperature/i,
    { takesTemperature: false },
  ],
  [/roles must alternate|role .{0,2}user.{0,2} after role|successive user/i, { alternatesRoles: true }],
  [/tool call id.{0,200}length (of )?9/i, { hasShortIds: true }],
  [
    /reasoning_(content|details)(?!.{0,100}(passed back|is missing))|['".]reasoning\\?['"]|signature|different conversation/i,
    { returnsReasoning: false },
  ],
  [
    REFUSED_EFFORT,
    ({ refusedEfforts }, { reasoningEffort }) => {
      const effort = effortFor(reasoningEffort, refusedEfforts);
      return effort ? { refusedEfforts: [...refusedEfforts, effort] } : {};
    },
  ],
];

export function dialectOf(baseUrl: string, preset?: string): Dialect {
  const { hostname } = new URL(baseUrl);
  const server =
    SERVERS.find((row) => preset && row.preset === preset) ?? SERVERS.find(({ host }) => host?.test(hostname));
  return { ...COMMON_DIALECT, ...server?.differences };
}

/** The effort to ask for. A model that cannot stop reasoning gets the least, and one that refuses a level gets its default. */
export function effortFor(
  wanted: ReasoningEffort | undefined,
  refused: readonly ReasoningEffort[],
): ReasoningEffort | undefined {
  const choices: (ReasoningEffort | undefined)[] = wanted === "none" ? ["none", "low"] : [wanted];
  return choices.find((effort) => effort && !refused.includes(effort));
}

/** The whole body, since some servers name the field only outside the message. llama.cpp complains with a 500. */
export function complaintIn({ status, detail }: Failure): string | undefined {
  return status === 400 || status === 422 || status === 500 ? JSON.stringify(detail ?? "") : undefined;
}
