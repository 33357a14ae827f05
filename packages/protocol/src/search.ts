import * as z from "zod";

/** An entry that a search found. */
export const EntryMatch = z.object({
  entryId: z.string(),
  found: z.string().describe("One of the terms, as the entry has it."),
  excerpt: z.string(),
  isOnPath: z.boolean().optional().describe("With `only=best`: whether it is on the path to the leaf."),
});
export type EntryMatch = z.infer<typeof EntryMatch>;

/** A phrase in double quotes, or else a word. */
const TERM = /(?<!\S)["“„]([^"“”„]*\S[^"“”„]*)["”“](?!\S)|\S+/g;

/** What a search must find, each once, the longest first. */
export function searchTermsOf(query: string): string[] {
  const terms = new Set(Array.from(query.matchAll(TERM), ([word, phrase]) => phrase ?? word));
  return [...terms].sort((a, b) => b.length - a.length);
}
