import * as z from "zod";

/** The run that a call of `delegate` has started. */
export const ChildRun = z.object({
  childSessionId: z.string(),
  childRunId: z.string(),
  agent: z.string().optional().describe("The name of its definition, if it has one."),
});
export type ChildRun = z.infer<typeof ChildRun>;

/** Where a sub-agent's work was asked for, in the user's own conversation. */
export const Delegation = z.object({
  sessionId: z.string(),
  runId: z.string(),
  toolCallId: z.string().describe("For a sub-agent's own sub-agent, the call that started the first."),
  agent: ChildRun.shape.agent,
});
export type Delegation = z.infer<typeof Delegation>;

/** Separates a session's id from the rest of the id of a sub-agent's or a trial's session that belongs to it. */
export const PART_MARK = "--";
