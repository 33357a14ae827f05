import { isPrompt, previewOf } from "@coppice/protocol";
import * as z from "zod";
import { makeRoom } from "./compaction/window.ts";
import { offeredTools, turnRequest } from "./context.ts";
import { nextEntry, type Run, type Step } from "./run.ts";
import { askToSubmit } from "./side-request.ts";

const PLAN_FORM = {
  name: "submit_plan",
  description: "Hand in the plan.",
  schema: z.object({
    goal: z.string().trim().min(1).describe("What the user wants to have at the end, in one sentence."),
    steps: z
      .array(z.object({ title: z.string().min(1), purpose: z.string().describe("What this step is for.") }))
      .min(1),
  }),
  otherwise: "The run goes on without a plan.",
};

const INSTRUCTIONS = `Right now, only plan. Do not do the work and do not answer. Call submit_plan once, with the fewest steps that meet the user's last request, in their language.
The work will be done with these tools:`;

/** Plans for the request at the end of the path. A run that goes on from the middle of its work needs no new plan. */
export async function* makePlan(run: Run): Step {
  if (!isPrompt(run.path.findLast((entry) => entry.type !== "compaction"))) return;
  const { estimator } = run;
  const menu =
    offeredTools(run)
      .map(({ name, description }) => `- ${name}: ${previewOf(description)}`)
      .join("\n") || "none";
  const systemPrompt = `${run.systemPrompt}\n\n${INSTRUCTIONS}\n${menu}`.trim();
  const plan = yield* askToSubmit(run, PLAN_FORM, async function* (tools) {
    const request = yield* makeRoom(run, turnRequest(run));
    yield { type: "phase", phase: "planning" };
    return { ...request, purpose: "plan", systemPrompt, tools, maxTokens: undefined };
  });
  if (!plan) return;
  // No compaction drops a plan, so a huge one would leave no room for the work.
  if (estimator.text(JSON.stringify(plan)) > estimator.roomForTranscript / 3) {
    yield { type: "notice", message: `${PLAN_FORM.otherwise} The model's was too long for the context window.` };
  } else {
    yield { type: "plan", ...nextEntry(run, run.host.newId()), plan };
  }
}
