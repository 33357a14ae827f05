import * as z from "zod";

const text = z.string().nullish();
const count = z.number().nullish();

const WireUsage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
export type WireUsage = z.infer<typeof WireUsage>;

/** The fields that both the start of a block and its deltas may have. */
const Piece = z.object({ text, thinking: text, signature: text, partial_json: text });
export type Piece = z.infer<typeof Piece>;

const BlockStart = Piece.extend({ type: z.string(), id: text, name: text, data: text, input: z.unknown().optional() });
export type BlockStart = z.infer<typeof BlockStart>;

export const MessageEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: z.object({ usage: WireUsage.nullish() }) }),
  z.object({ type: z.literal("content_block_start"), index: z.number(), content_block: BlockStart }),
  z.object({ type: z.literal("content_block_delta"), index: z.number(), delta: Piece }),
  z.object({ type: z.literal("content_block_stop"), index: z.number() }),
  z.object({
    type: z.literal("message_delta"),
    delta: z.object({ stop_reason: text }).nullish(),
    usage: WireUsage.nullish(),
  }),
  z.object({ type: z.literal("message_stop") }),
]);
