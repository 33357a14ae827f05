import type { SessionEntry } from "@coppice/protocol";
import { nextEntry } from "./announce.ts";
import { summarize } from "./compaction/summary.ts";
import { type Run, RunFailure, type Step } from "./run.ts";

const INSTRUCTIONS = `A user and an assistant with tools tried one way, and the user is now going back to try another.
Summarise that attempt for the assistant: what was asked, what was tried, what worked, what failed and why. Keep the lessons and leave out the detail.`;

/** Adds what a branch that is being left has learned to the end of the path. */
export async function* summarizeBranch(run: Run, entries: readonly SessionEntry[]): Step {
  yield { type: "phase", phase: "compacting" };
  const { summary, problem } = yield* summarize(run, { instructions: INSTRUCTIONS, entries, preface: "" });
  if (problem)
    throw new RunFailure(
      "provider_error",
      `The branch could not be summarised, so the leaf stays where it was. ${problem}`,
    );
  yield { type: "branch_summary", ...nextEntry(run, run.host.newId()), summary, fromId: entries.at(-1)?.id ?? "" };
}
