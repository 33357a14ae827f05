// An experiment is stored as a session's log that holds no entries: its plan, and then each trial's result.
import {
  Cause,
  experimentFields,
  Graders,
  Grading,
  LOCAL_MACHINE,
  Recorded,
  RunSettings,
  SentRequest,
  SessionEntry,
  Trial,
  TrialOutput,
} from "@coppice/protocol";
import * as z from "zod";

const timestamp = z.string();

/** A path that cases go on from. It is copied, so that the experiment outlasts the session. */
const Source = z.object({
  sessionId: z.string(),
  workspace: z.string().optional(),
  machine: z.string().optional(),
  key: z.string().optional(),
  entries: z.array(SessionEntry),
});

const StoredCase = z.object({
  id: z.string(),
  text: z.string().optional(),
  files: z.record(z.string(), z.string()).optional(),
  graders: Graders.optional(),
  /** The files to start with, as a checkpoint's state. */
  state: z.string().optional(),
  /** The first `depth` entries of a source, and the settings there. */
  from: z.object({ source: z.number(), depth: z.number(), settings: RunSettings }).optional(),
  /** On a recorded path, a trial is this request and its reply. */
  resend: SentRequest.pick({ protocol: true, url: true, headers: true, body: true })
    .extend({ recorded: Recorded })
    .optional(),
  /** The end of the run that is being bisected. It is graded as it is. */
  isFinished: z.literal(true).optional(),
});
export type StoredCase = z.infer<typeof StoredCase>;

export const ExperimentPlan = z.object({
  ...experimentFields,
  name: z.string(),
  cases: z.array(StoredCase),
  sources: z.array(Source),
  /** The server's default model when the experiment started, so that all trials use the same one. */
  defaultModel: z.string(),
  bisect: z.object({ runId: z.string() }).optional(),
});
export type ExperimentPlan = z.infer<typeof ExperimentPlan>;

/** Where a case's trials run. Undefined is the server, which is also where the command of an external variant runs. */
export function machineOfTrial(plan: ExperimentPlan, { from }: StoredCase, isExternal?: boolean): string | undefined {
  const name = from ? plan.sources[from.source]?.machine : plan.machine;
  return isExternal || name === LOCAL_MACHINE ? undefined : name;
}

const TrialRecord = z.object({
  type: z.literal("trial"),
  timestamp,
  trial: Trial,
  /** How often the graders had been changed. */
  round: z.number(),
  /** Includes the cost of all gradings. Absent where a price is unknown. */
  cost: z.number().optional(),
});
export type TrialRecord = z.infer<typeof TrialRecord>;

const ExperimentEnd = z.object({
  type: z.literal("experiment_end"),
  timestamp,
  status: z.enum(["completed", "cancelled"]),
  reason: z.string().optional(),
  cause: Cause.nullable().optional(),
});
export type ExperimentEnd = z.infer<typeof ExperimentEnd>;

export const ExperimentRecord = z.discriminatedUnion("type", [
  z.object({ type: z.literal("experiment"), timestamp, plan: ExperimentPlan }),
  TrialRecord,
  // A trial that was stopped or cut short has no result, and was paid for all the same.
  z.object({ type: z.literal("trial_dropped"), timestamp, runId: z.string(), cost: TrialRecord.shape.cost }),
  z.object({
    type: z.literal("graders"),
    timestamp,
    graders: Graders,
    caseGraders: z.record(z.string(), Graders).optional(),
  }),
  ExperimentEnd,
]);
export type ExperimentRecord = z.infer<typeof ExperimentRecord>;

/** Marks a run in a trial's own session. */
export const TrialRun = z.object({
  caseId: z.string(),
  round: z.number(),
  /** It grades what is there, and does no work. */
  gradesOnly: z.literal(true).optional(),
  /** What an external trial's command printed. */
  output: TrialOutput.optional(),
});
export type TrialRun = z.infer<typeof TrialRun>;

export const GradedRecord = z.object({ type: z.literal("graded"), timestamp, runId: z.string(), grading: Grading });
export type GradedRecord = z.infer<typeof GradedRecord>;

/** An experiment as its records so far make it. */
export class ExperimentState {
  /** By the trial's session. */
  readonly trials = new Map<string, TrialRecord>();
  readonly casesById: Map<string, StoredCase>;
  /** The first runs of the trials that were dropped. */
  readonly dropped = new Set<string>();
  round = 0;
  /** Absent while it runs, or is being graded again. */
  end?: ExperimentEnd;
  /** How it ended before its graders were changed. No trial starts after that. */
  firstEnd?: ExperimentEnd;
  /** The total cost of the trials whose price is known. */
  spent = 0;
  hasUnknownCost = false;
  /** Grows with each record. */
  version = 0;

  constructor(readonly plan: ExperimentPlan) {
    this.casesById = new Map(plan.cases.map((each) => [each.id, each]));
  }

  apply(record: Exclude<ExperimentRecord, { type: "experiment" }>): void {
    this.version++;
    if (record.type === "trial") {
      const { sessionId } = record.trial;
      this.spent += (record.cost ?? 0) - (this.trials.get(sessionId)?.cost ?? 0);
      this.hasUnknownCost ||= record.cost === undefined;
      this.trials.set(sessionId, record);
    } else if (record.type === "trial_dropped") {
      this.spent += record.cost ?? 0;
      this.hasUnknownCost ||= record.cost === undefined;
      this.dropped.add(record.runId);
    } else if (record.type === "experiment_end") {
      this.end = record;
      this.firstEnd ??= record;
    } else {
      this.round++;
      this.end = undefined;
      this.plan.graders = record.graders;
      for (const [id, graders] of Object.entries(record.caseGraders ?? {}))
        Object.assign(this.casesById.get(id) ?? {}, { graders });
    }
  }
}
