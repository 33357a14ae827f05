import * as z from "zod";

/** A model's guess at why a run went wrong. */
export const Explanation = z.object({
  runId: z.string(),
  model: z.string(),
  complaint: z.string().optional(),
  entryId: z.string().optional().describe("The step that it names. Absent if it finds fault with none."),
  quotation: z.string().optional().describe("Words of that step. Absent if what the model quoted is not there."),
  why: z.string(),
  advice: z.string().describe("What to try."),
});
export type Explanation = z.infer<typeof Explanation>;
