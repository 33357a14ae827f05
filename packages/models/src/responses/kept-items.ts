import * as z from "zod";

const ReasoningItem = z.looseObject({ type: z.literal("reasoning"), encrypted_content: z.string().min(1) });
type ReasoningItem = z.infer<typeof ReasoningItem>;

/** What is stored with a reply: for each of its texts and calls, what the item had beside it. */
export const KeptItems = z.array(
  z.object({
    type: z.enum(["message", "function_call"]),
    id: z.string().optional(),
    phase: z.string().optional(),
    reasoning: z.array(ReasoningItem).describe("The items that came just before it."),
  }),
);
export type KeptItems = z.infer<typeof KeptItems>;

/** The API accepts a reasoning item back only with its content, and with the id of the item that followed it. */
export function keptItemsOf(items: readonly { type: string; id?: string | null; phase?: string | null }[]): KeptItems {
  const kept: KeptItems = [];
  let before: (ReasoningItem | undefined)[] = [];
  for (const item of items) {
    const { type, id, phase } = item;
    if (type === "reasoning") before.push(ReasoningItem.safeParse(item).data);
    if (type !== "message" && type !== "function_call") continue;
    const reasoning = before.every((one) => one !== undefined) ? before : [];
    // The API also refuses an item's id without the reasoning that led to it.
    const hasId = id && (before.length > 0 ? reasoning.length > 0 : kept.at(-1)?.id);
    kept.push({ type, ...(hasId && { id }), ...(phase && { phase }), reasoning });
    before = [];
  }
  return kept;
}
