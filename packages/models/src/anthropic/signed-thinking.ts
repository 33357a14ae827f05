import * as z from "zod";

const SignedBlock = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal("redacted_thinking"), data: z.string() }),
]);

/** What is stored with a reply so that its thinking can go back exactly as it came. */
export const SignedThinking = z.object({
  prefix: z
    .string()
    .describe("A hash of the request. A signature holds only after the same prompt, tools and messages."),
  blocks: z.array(
    z.object({ after: z.int().describe("How many texts and calls of the reply come before it."), block: SignedBlock }),
  ),
});
export type SignedThinking = z.infer<typeof SignedThinking>;
