import * as z from "zod";

// Servers leave out, or set to null, any field at any level.

const TextPart = z.object({ text: z.string().nullish() });
const ContentPart = TextPart.extend({ thinking: z.union([z.string(), z.array(TextPart)]).nullish() });

const CallFragment = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z
    .object({
      name: z.string().nullish(),
      arguments: z.union([z.string(), z.looseObject({}).transform((value) => JSON.stringify(value))]).nullish(),
    })
    .nullish(),
  extra_content: z
    .object({ google: z.object({ thought_signature: z.string() }) })
    .optional()
    .catch(undefined),
});
export type CallFragment = z.infer<typeof CallFragment>;

/** OpenRouter's format. Unknown fields are kept, since it is sent back unchanged. */
export const ReasoningDetail = z.looseObject({
  type: z.string().nullish(),
  index: z.number().nullish(),
  format: z.string().nullish(),
  text: z.string().nullish(),
  summary: z.string().nullish(),
  signature: z.string().nullish(),
});
export type ReasoningDetail = z.infer<typeof ReasoningDetail>;

const Delta = z.object({
  content: z.union([z.string(), z.array(ContentPart)]).nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  reasoning_details: z.array(ReasoningDetail).nullish().catch(undefined),
  tool_calls: z.array(CallFragment).nullish(),
  function_call: CallFragment.shape.function,
});
export type Delta = z.infer<typeof Delta>;

const Amount = z.number().min(0).optional().catch(undefined);

const WireUsage = z
  .object({
    prompt_tokens: Amount,
    completion_tokens: Amount,
    total_tokens: Amount,
    completion_tokens_details: z.object({ reasoning_tokens: Amount }).nullish().catch(undefined),
    prompt_tokens_details: z.object({ cached_tokens: Amount, cache_write_tokens: Amount }).nullish(),
    prompt_cache_hit_tokens: Amount, // DeepSeek
    cached_tokens: Amount, // Moonshot
    cost: Amount, // OpenRouter
    cost_in_usd_ticks: Amount, // xAI
  })
  .nullish();
export type WireUsage = z.infer<typeof WireUsage>;

const Choice = z.object({
  delta: Delta.nullish(),
  finish_reason: z.string().nullish(),
  usage: WireUsage,
  error: z.unknown().optional(),
});

export const Chunk = z.object({
  choices: z.array(Choice).nullish(),
  usage: WireUsage,
  error: z.unknown().optional(),
  x_groq: z.object({ usage: WireUsage, error: z.unknown().optional() }).nullish(),
});
export type Chunk = z.infer<typeof Chunk>;
