import type { Grader, NewExperiment } from "@coppice/protocol";

// biome-ignore format: a table
const FACTORS = [[6, 7], [12, 5], [1234, 5678], [37, 43], [250, 4], [365, 24], [99, 101], [123, 456], [81, 27], [640, 480], [52, 19], [1024, 768]] as const;

/** The demo model guesses at a product unless its system prompt names the calculator. */
export const EXAMPLE: NewExperiment = {
  name: "Does naming the calculator help?",
  cases: FACTORS.map(([a, b]) => ({
    text: `multiply ${a} by ${b}`,
    graders: [{ type: "contains", value: String(a * b) }],
  })),
  variants: [
    { name: "plain", model: "demo", systemPrompt: "Be brief." },
    { name: "with the hint", model: "demo", systemPrompt: "Be brief. Always use the calculator." },
  ],
  repeats: 2,
};

/** What the demo model answers to “price the order” when no step slips. */
export const EXAMPLE_BISECT: Grader[] = [{ type: "contains", value: "83.25" }];
