import * as z from "zod";
import { Explanation } from "../explanations.ts";
import { OWN_RUN, type Route } from "./route.ts";

export const ExplainRequest = z.strictObject({
  complaint: z.string().trim().max(2000).optional().describe("What is wrong with the run, in your words."),
  model: z.string().min(1).optional().describe("Default: the run's own, at the provider that it went to."),
});
export type ExplainRequest = z.infer<typeof ExplainRequest>;

export const explainRoutes = {
  explainRun: {
    method: "POST",
    path: "/api/runs/:id/explain",
    access: OWN_RUN,
    summary: "Has a model read a run that is over, and name the step where it went wrong. Hanging up cancels it.",
    body: ExplainRequest,
    response: Explanation,
  },
  getExplanation: {
    method: "GET",
    path: "/api/runs/:id/explain",
    access: OWN_RUN,
    summary: "A run's latest explanation, and the model that would write the next.",
    response: z.object({ model: z.string(), explanation: Explanation.optional() }),
  },
} as const satisfies Record<string, Route>;
