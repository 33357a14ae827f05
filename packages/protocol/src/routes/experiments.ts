import * as z from "zod";
import {
  Cause,
  DEFAULT_LEASE_SECONDS,
  DEFAULT_SAMPLES,
  experimentFields,
  Graders,
  NewExperiment,
  Tally,
  Trial,
  TrialPlace,
  Variant,
} from "../experiments.ts";
import { Prose } from "../requests.ts";
import { count, Ok, OWN_RUN, OWN_SESSION, type Route } from "./route.ts";

const Interval = z
  .tuple([z.number(), z.number()])
  .describe("95%. Its unit is the case, however often that was repeated.");
const Started = z.object({ experimentId: z.string() });

export const VariantResult = z.object({
  name: z.string(),
  settings: Variant.omit({ name: true }),
  passed: z.number(),
  failed: z.number(),
  errors: z.number(),
  passRate: z.number().describe("0 while none has been judged."),
  interval: Interval,
  alwaysPassRate: z.number().describe("The share of cases that passed every time."),
  flaky: z.number().describe("How many cases both passed and failed."),
  cost: z.number().optional().describe("Of all its trials, without their grading. Absent where a price is unknown."),
  medianMs: z.number(),
  versusFirst: z
    .object({
      difference: z.number().describe("The mean over the cases that both were judged on."),
      interval: Interval,
      verdict: z.enum(["better", "worse", "unclear"]),
      better: z.number().describe("How many cases gained at least half of their repeats."),
      worse: z.number(),
    })
    .optional(),
});
export type VariantResult = z.infer<typeof VariantResult>;

export const Experiment = z.object({
  experimentId: z.string(),
  name: z.string(),
  createdAt: z.string(),
  status: z.enum(["running", "completed", "cancelled"]),
  stoppedBecause: z.string().optional().describe("Why it was cancelled, if not by the user."),
  verdict: z.string().describe("In words, one line for each comparison."),
  caseCount: z.number(),
  repeats: z.number(),
  planned: z.number().describe("Trials. For a bisect, about how many."),
  finished: z.number(),
  cost: z.number().optional().describe("All that was spent, on grading too."),
  graders: Graders,
  variants: z.array(VariantResult),
  running: z.array(TrialPlace),
  trials: z.array(Trial).optional().describe("Left out with `?trials=none`."),
  bisect: z
    .object({
      sessionId: z.string(),
      runId: z.string(),
      points: z
        .array(z.object({ caseId: z.string(), entryId: z.string().nullable(), preview: z.string(), ...Tally.shape }))
        .describe(
          "The run's start, and then each reply with its results. Those that were not tried have a total of 0.",
        ),
    })
    .optional(),
  cause: Cause.nullable().optional().describe("Once a bisect has ended. `null`: there is none."),
});
export type Experiment = z.infer<typeof Experiment>;

export const CaseFilter = z.enum(["better", "worse", "flaky", "failing", "errors"]);
export type CaseFilter = z.infer<typeof CaseFilter>;

export const CaseRow = z.object({
  id: z.string(),
  preview: z.string(),
  graders: Graders.describe("Its own."),
  cells: z
    .array(
      z.object({
        change: z.enum(["better", "worse"]).optional(),
        trials: z.array(Trial),
        omitted: z
          .object({ passed: z.number(), failed: z.number(), error: z.number() })
          .optional()
          .describe("The trials that `perCell` left out."),
      }),
    )
    .describe("One for each variant."),
});
export type CaseRow = z.infer<typeof CaseRow>;

export const CasesQuery = z.object({
  offset: count.default(0),
  limit: count.min(1).max(1000).default(50),
  only: CaseFilter.optional(),
  variant: z.string().optional().describe("The one that `only` looks at. Default: any."),
  caseId: z.string().optional(),
  perCell: count.min(1).optional().describe("The most trials in a cell. Those that passed are left out first."),
});
export type CasesQuery = z.infer<typeof CasesQuery>;

export const RegradeRequest = z.strictObject({
  graders: Graders.describe("They replace the experiment's."),
  caseGraders: z.record(z.string(), Graders).optional().describe("By case. They replace that case's own."),
});
export type RegradeRequest = z.infer<typeof RegradeRequest>;

export const BisectRequest = z.strictObject({
  graders: Graders.min(1),
  samples: z.int().min(1).max(50).optional().describe(`Trials from each turn. Default: ${DEFAULT_SAMPLES}.`),
  maxCost: experimentFields.maxCost,
});
export type BisectRequest = z.infer<typeof BisectRequest>;

export const TrialOutput = z.strictObject({
  answer: z.string(),
  exitCode: z.int(),
  problem: z.string().optional().describe("Why it failed, such as the end of its stderr."),
});
export type TrialOutput = z.infer<typeof TrialOutput>;

export const NewKeptCase = z.strictObject({
  name: z.string().trim().min(1).max(200),
  sessionId: z.string(),
  parentId: z.string().nullable(),
  text: Prose.optional(),
  graders: Graders.optional(),
});
export type NewKeptCase = z.infer<typeof NewKeptCase>;

export const KeptCase = z.object({ id: z.string(), createdAt: z.string(), ...NewKeptCase.shape });
export type KeptCase = z.infer<typeof KeptCase>;

export const experimentRoutes = {
  startExperiment: {
    method: "POST",
    path: "/api/experiments",
    access: "user",
    summary: "Runs each case with each variant, in copies of the files, and grades the trials.",
    body: NewExperiment,
    status: 202,
    response: Started,
  },
  listExperiments: {
    method: "GET",
    path: "/api/experiments",
    access: "user",
    summary: "Lists experiments and bisects, newest first.",
    query: z.object({ limit: count.min(1).max(1000).default(100), cursor: z.string().optional() }),
    response: z.object({
      experiments: z.array(
        Experiment.pick({ experimentId: true, name: true, createdAt: true }).extend({ isRunning: z.boolean() }),
      ),
      nextCursor: z.string().nullable(),
    }),
  },
  getExperiment: {
    method: "GET",
    path: "/api/experiments/:id",
    access: OWN_SESSION,
    summary: "An experiment's results so far. The notice `session_changed` with its id says when there are more.",
    query: z.object({ trials: z.literal("none").optional() }),
    response: Experiment,
  },
  experimentCases: {
    method: "GET",
    path: "/api/experiments/:id/cases",
    access: OWN_SESSION,
    summary: "A page of the grid: cases, each with its trials by variant.",
    query: CasesQuery,
    response: z.object({ cases: z.array(CaseRow), total: z.number() }),
  },
  experimentSpec: {
    method: "GET",
    path: "/api/experiments/:id/spec",
    access: OWN_SESSION,
    summary: "The body that would run the experiment again, with its present graders.",
    response: z.object(experimentFields),
  },
  experimentSuite: {
    method: "GET",
    path: "/api/experiments/:id/suite",
    access: OWN_SESSION,
    summary: "The experiment as a YAML file for `coppice eval`, with its secrets masked. 400 for a bisect.",
    downloads: true,
    response: z.string(),
  },
  cancelExperiment: {
    method: "POST",
    path: "/api/experiments/:id/cancel",
    access: OWN_SESSION,
    summary: "Stops an experiment and its trials. Harmless when it is already over.",
    response: Ok,
  },
  regradeExperiment: {
    method: "POST",
    path: "/api/experiments/:id/regrade",
    access: OWN_SESSION,
    summary: "Grades the finished trials again with other graders, and runs no new one. 409 while it is running.",
    body: RegradeRequest,
    status: 202,
    response: Started,
  },
  deleteExperiment: {
    method: "DELETE",
    path: "/api/experiments/:id",
    access: OWN_SESSION,
    summary: "Deletes an experiment and its trials.",
    response: Ok,
  },
  takeTrial: {
    method: "POST",
    path: "/api/experiments/:id/trials",
    access: OWN_SESSION,
    summary:
      "Takes the next trial of an external variant. Run it in `folder`, recorded into its session, and then end it.",
    response: z.object({
      trial: TrialPlace.extend({ text: z.string(), folder: z.string() })
        .optional()
        .describe("Absent when none is left, or `concurrency` has had no room for a while."),
    }),
  },
  endTrial: {
    method: "POST",
    path: "/api/experiments/:id/trials/:sessionId/end",
    access: OWN_SESSION,
    summary: "Hands in what an external trial printed, and waits until it is graded.",
    body: TrialOutput,
    response: Ok,
  },
  renewLease: {
    method: "POST",
    path: "/api/experiments/:id/lease",
    access: OWN_SESSION,
    summary: `Says how long the caller may be silent before its external trials are given up: at first ${DEFAULT_LEASE_SECONDS} seconds. Taking or ending a trial starts that time anew.`,
    body: z.strictObject({
      seconds: z.number().positive().max(86_400),
      held: z
        .array(z.string())
        .optional()
        .describe(
          "The sessions of the trials that the caller has. Any other that was taken a while ago is handed out again.",
        ),
    }),
    response: Ok,
  },
  bisectRun: {
    method: "POST",
    path: "/api/runs/:id/bisect",
    access: OWN_RUN,
    summary: "Finds the reply that spoiled a run, by going on from its turns, each with that turn's files.",
    body: BisectRequest,
    status: 202,
    response: Started,
  },
  listKeptCases: {
    method: "GET",
    path: "/api/cases",
    access: "user",
    summary: "The entries that were kept as test cases, oldest first.",
    response: z.object({ cases: z.array(KeptCase) }),
  },
  keepCase: {
    method: "POST",
    path: "/api/cases",
    access: { session: "body" },
    summary: "Keeps an entry as a test case, to choose for experiments. It lasts as long as its session.",
    body: NewKeptCase,
    status: 201,
    response: KeptCase,
  },
  deleteKeptCase: {
    method: "DELETE",
    path: "/api/cases/:id",
    access: "user",
    summary: "Forgets a kept case.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;
