import type { ReasoningEffort } from "@coppice/protocol";
import type { Failure } from "../failure.ts";

/** The ways in which Chat Completions servers disagree about a request. */
export interface Dialect {
  maxTokensField: "max_tokens" | "max_completion_tokens";
  asksForUsage: boolean;
  effortFields(effort: ReasoningEffort): Record<string, unknown>;
  /** A model gets its own reasoning back, in the form in which it came. */
  returnsReasoning: boolean;
  /** Every assistant message has this field, if need be empty. */
  requiredReasoningField?: "reasoning_content";
  /** What stands in for the signature of a call that another model made. */
  foreignCallSignature?: string;
  /** A call's id is exactly nine letters or digits. */
  hasShortIds?: boolean;
  /** A user message may follow neither another nor a tool's result. */
  alternatesRoles?: boolean;
  maxTools?: number;
}

export const COMMON_DIALECT: Dialect = {
  maxTokensField: "max_tokens",
  asksForUsage: true,
  effortFields: (effort) => ({ reasoning_effort: effort }),
  returnsReasoning: true,
};

const SKIP_SIGNATURE = "skip_thought_signature_validator";

/** Some chat templates read the switch, and some the level. */
const templateEffort: Dialect["effortFields"] = (effort) => ({
  chat_template_kwargs:
    effort === "none" ? { enable_thinking: false } : { enable_thinking: true, reasoning_effort: effort },
});

/** Ollama and LM Studio need no row. */
const SERVERS: { preset?: string; host?: RegExp; differences: Partial<Dialect> }[] = [
  // By host alone: OPENAI_BASE_URL points at all kinds of server.
  { host: /(^|\.)(openai|azure)\.com$/, differences: { maxTokensField: "max_completion_tokens", maxTools: 128 } },
  {
    preset: "deepseek",
    host: /(^|\.)deepseek\.com$/,
    differences: {
      requiredReasoningField: "reasoning_content",
      effortFields: (effort) => ({ thinking: { type: effort === "none" ? "disabled" : "enabled" } }),
    },
  },
  {
    preset: "dashscope",
    host: /(^|\.)dashscope[\w-]*\.aliyuncs\.com$/,
    differences: { effortFields: (effort) => ({ enable_thinking: effort !== "none" }) },
  },
  { preset: "gemini", host: /\.googleapis\.com$/, differences: { foreignCallSignature: SKIP_SIGNATURE } },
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
    differences: { effortFields: (effort) => ({ reasoning: { effort } }) },
  },
  { preset: "vllm", differences: { effortFields: templateEffort } },
  { preset: "llamacpp", differences: { effortFields: templateEffort } },
];

/** For what no address tells: the model behind a gateway, or the chat template of a local one. */
const BY_COMPLAINT: [complaint: RegExp, differences: Partial<Dialect>][] = [
  [/stream_options|include_usage/, { asksForUsage: false }],
  [/max_tokens.{0,200}use .?max_completion_tokens/i, { maxTokensField: "max_completion_tokens" }],
  [/reasoning_content.{0,100}(must be passed back|is missing)/i, { requiredReasoningField: "reasoning_content" }],
  [/missing.{0,20}thought.signature/i, { foreignCallSignature: SKIP_SIGNATURE }],
  [/roles must alternate|role .{0,2}user.{0,2} after role|successive user/i, { alternatesRoles: true }],
  [/tool call id.{0,200}length (of )?9/i, { hasShortIds: true }],
  [
    /reasoning_(content|details)(?!.{0,100}(passed back|is missing))|['".]reasoning\\?['"]|signature|different conversation/i,
    { returnsReasoning: false },
  ],
];

// llama.cpp reports a chat template's complaint as 500.
const COMPLAINT_STATUSES = new Set([400, 422, 500]);

export function dialectOf(baseUrl: string, preset?: string): Dialect {
  const { hostname } = new URL(baseUrl);
  const server =
    SERVERS.find((row) => preset && row.preset === preset) ?? SERVERS.find(({ host }) => host?.test(hostname));
  return { ...COMMON_DIALECT, ...server?.differences };
}

/** The dialects that might avoid what the server complained of, the likeliest first. */
export function dialectsAfter({ status = 0, detail }: Failure, used: Dialect): Dialect[] {
  if (!COMPLAINT_STATUSES.has(status)) return [];
  const body = JSON.stringify(detail ?? "");
  return BY_COMPLAINT.filter(([complaint]) => complaint.test(body)).map(([, differences]) => ({
    ...used,
    ...differences,
  }));
}
