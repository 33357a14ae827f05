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
});
export type CallFragment = z.infer<typeof CallFragment>;

const Delta = z.object({
  content: z.union([z.string(), z.array(ContentPart)]).nullish(),
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  tool_calls: z.array(CallFragment).nullish(),
});
export type Delta = z.infer<typeof Delta>;

const WireUsage = z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish();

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
