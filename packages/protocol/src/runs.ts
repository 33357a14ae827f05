import * as z from "zod";
import { Usage } from "./messages.ts";
import { Recorded, Rerun } from "./recordings.ts";
import { RunSettings } from "./settings.ts";

export const FinalStatus = z.enum(["completed", "failed", "cancelled", "interrupted"]);
export type FinalStatus = z.infer<typeof FinalStatus>;

export const RunStatus = z.enum(["queued", "running", "waiting", ...FinalStatus.options]);
export type RunStatus = z.infer<typeof RunStatus>;

export const Failure = z.object({ code: z.string(), message: z.string() });
export type Failure = z.infer<typeof Failure>;

export const CheckResult = z.object({ exitCode: z.number(), output: z.string() });
export type CheckResult = z.infer<typeof CheckResult>;

export const RunSummary = z.object({
  runId: z.string(),
  sessionId: z.string(),
  status: RunStatus,
  parentId: z.string().nullable().describe("The entry it started from."),
  leafId: z.string().nullable().describe("Its last entry, or its parent while it has none."),
  model: z.string(),
  settings: RunSettings,
  usage: Usage,
  startedAt: z.string(),
  endedAt: z.string().optional(),
  error: Failure.optional(),
  forkId: z.string().optional().describe("Shared by the forks that were started together."),
  check: CheckResult.optional(),
  recorded: Recorded.optional(),
  rerun: Rerun.optional(),
  queuedText: z.string().optional().describe("Its prompt, until a server has taken it and made that an entry."),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const FindingKind = z.enum([
  "hidden_failure",
  "unmended_failure",
  "unsupported_figure",
  "result_cut",
  "no_network",
  "lost_to_compaction",
  "cache_miss",
  "no_tool_call",
  "call_as_text",
  "call_in_text",
  "bad_arguments",
  "tool_failed",
  "tool_blocked",
  "loop",
  "truncated",
  "run_failed",
]);

/** A kind of either severity, or a fault of any kind. */
export const FindingFilter = z.enum(["fault", ...FindingKind.options]);
export type FindingFilter = z.infer<typeof FindingFilter>;

export const Finding = z.object({
  kind: FindingKind,
  severity: z.enum(["fault", "note"]).describe("A failure that the run then put right is a note."),
  seq: z.number().describe("The event that shows it."),
  entryId: z.string().optional().describe("The entry that shows it. Absent if a run failed before it had one."),
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

/** Forks, and a recorded agent's sub-agents and side requests, write entries without moving the leaf. */
export function leavesLeafAlone({ forkId, recorded }: Pick<RunSummary, "forkId" | "recorded">): boolean {
  return forkId !== undefined || (recorded !== undefined && recorded.role !== "main");
}

export function isOver(status: RunStatus): status is FinalStatus {
  return status !== "queued" && status !== "running" && status !== "waiting";
}

/** A run's id begins with its session's, so finding a run needs no index. */
export function makeRunId(sessionId: string, suffix: string): string {
  return `${sessionId}.${suffix}`;
}

export function sessionIdOfRun(runId: string): string {
  return runId.slice(0, Math.max(0, runId.lastIndexOf(".")));
}

/** Ends the refusal of a run whose files cannot be brought. The page offers a button in its place. */
export const KEEP_FILES_ADVICE = 'To go on with the files as they are, choose files: "keep".';
