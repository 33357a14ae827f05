import * as z from "zod";
import { Usage } from "./messages.ts";
import { SettingsChange } from "./settings.ts";

export const MOST_CASES = 10_000;
const MOST_TRIALS = 100_000;
export const DEFAULT_CONCURRENCY = 4;
export const DEFAULT_SAMPLES = 3;
export const DEFAULT_LEASE_SECONDS = 900;

/** A grader's regular expression. `(?i)` at its start ignores case. Throws if it is none. */
export function graderPatternOf(value: string): RegExp {
  return value.startsWith("(?i)") ? new RegExp(value.slice(4), "i") : new RegExp(value);
}

export const Grader = z
  .strictObject({
    type: z
      .enum(["contains", "equals", "regex", "tool_called", "command", "rubric"])
      .describe(
        "`command` passes on exit 0, in the trial's sandbox, with the answer in $COPPICE_ANSWER. `rubric` asks a model.",
      ),
    value: z.string().max(100_000),
    not: z.boolean().optional().describe("It passes where it would fail."),
  })
  .check(({ value: { type, value }, issues }) => {
    const refuse = (message: string): unknown =>
      issues.push({ code: "custom", input: value, path: ["value"], message });
    if (type !== "equals" && !value.trim()) refuse("must not be blank");
    try {
      if (type === "regex") graderPatternOf(value);
    } catch (error) {
      refuse(String(error).replace(/^SyntaxError: Invalid/, "is an invalid"));
    }
  });
export type Grader = z.infer<typeof Grader>;

export const Graders = z.array(Grader).max(50);

const Name = z.string().trim().min(1).max(200);

function isPlainPath(path: string): boolean {
  return !/[\\\0]/.test(path) && path.split("/").every((part) => !["", ".", "..", ".git"].includes(part.toLowerCase()));
}

function isBelowFile(path: string, files: Record<string, string>): boolean {
  return [...path.matchAll(/\//g)].some(({ index }) => Object.hasOwn(files, path.slice(0, index)));
}

export const TestCase = z
  .strictObject({
    id: Name.optional().describe("Default: its number, from 1."),
    text: z.string().regex(/\S/, "must not be blank").optional(),
    files: z
      .record(z.string().max(1000).refine(isPlainPath), z.string(), {
        error: ({ code }) =>
          code === "invalid_key" ? "must be a relative path, such as data/a.txt, outside .git" : undefined,
      })
      .refine(
        (files) => !Object.keys(files).some((path) => isBelowFile(path, files)),
        "one path is a file and a folder",
      )
      .optional()
      .describe("By path. They are laid over those of `workspace`."),
    sessionId: z.string().optional().describe("With `parentId`: it goes on from that entry, with that entry's files."),
    parentId: z.string().nullable().optional(),
    graders: Graders.optional().describe("Beside the experiment's."),
  })
  .refine(({ text, parentId }) => text !== undefined || parentId, {
    path: ["text"],
    error: "is required, unless sessionId and parentId name an entry to go on from",
  })
  .refine(({ sessionId, parentId }) => (sessionId === undefined) === (parentId === undefined), {
    path: ["parentId"],
    error: "goes together with sessionId",
  });
export type TestCase = z.infer<typeof TestCase>;

export const Variant = SettingsChange.extend({
  name: Name,
  external: z.literal(true).optional().describe("Its trials are run by the caller, as `coppice eval` runs a command."),
});
export type Variant = z.infer<typeof Variant>;

export function caseIdOf({ id }: Pick<TestCase, "id">, index: number): string {
  return id ?? String(index + 1);
}

function firstRepeat(names: string[]): number {
  const seen = new Set<string>();
  return names.findIndex((name) => seen.has(name) || !seen.add(name));
}

export const experimentFields = {
  name: Name.optional(),
  workspace: z
    .string()
    .min(1)
    .optional()
    .describe("A folder on the server that each trial gets a copy of. Default: no files."),
  machine: Name.optional().describe(
    "Where trials run. Default: the server's default. A session's cases run on its own.",
  ),
  cases: z.array(TestCase).min(1).max(MOST_CASES),
  variants: z.array(Variant).min(1).max(16).describe("The others are compared with the first."),
  graders: Graders.optional().describe("For every case. With none, a trial passes if its run completes."),
  repeats: z.int().min(1).max(1000).optional().describe("Of each case with each variant. Default: 1."),
  concurrency: z.int().min(1).max(64).optional().describe(`Trials at once. Default: ${DEFAULT_CONCURRENCY}.`),
  maxCost: z.number().positive().optional().describe("In US dollars. Once that is spent, no more trials start."),
  judgeModel: Name.optional().describe("For rubrics. Default: the first variant's."),
};

export const NewExperiment = z.strictObject(experimentFields).check(({ value, issues }) => {
  const refuse = (path: (string | number)[], message: string): unknown =>
    issues.push({ code: "custom", input: value, path, message });
  const { cases, variants, repeats = 1 } = value;
  const [repeatedCase, repeatedVariant] = [
    firstRepeat(cases.map(caseIdOf)),
    firstRepeat(variants.map(({ name }) => name)),
  ];
  if (repeatedCase >= 0) refuse(["cases", repeatedCase, "id"], "is that of an earlier case");
  if (repeatedVariant >= 0) refuse(["variants", repeatedVariant, "name"], "is that of an earlier variant");
  const trials = cases.length * variants.length * repeats;
  if (trials > MOST_TRIALS) refuse(["repeats"], `that makes ${trials} trials, and the limit is ${MOST_TRIALS}`);
});
export type NewExperiment = z.infer<typeof NewExperiment>;

export const Grade = z.object({
  passed: z.boolean(),
  reason: z.string(),
  grader: z.string().optional().describe("Its type and the start of its value. Absent where the run itself failed."),
  isError: z.literal(true).optional().describe("It could not be judged."),
});
export type Grade = z.infer<typeof Grade>;

export const Grading = z.object({
  outcome: z
    .enum(["passed", "failed", "error"])
    .describe("`error` is a failure of the provider or of a grader itself, and is in no rate."),
  grades: z.array(Grade),
  answer: z.string().describe("Its start."),
  usage: Usage.describe("Of the work, without its grading."),
  durationMs: z.number(),
});
export type Grading = z.infer<typeof Grading>;

export const TrialPlace = z.object({
  caseId: z.string(),
  variant: z.string(),
  repeat: z.number().describe("From 1."),
  sessionId: z.string(),
});
export type TrialPlace = z.infer<typeof TrialPlace>;

export const Trial = z.object({ ...TrialPlace.shape, runId: z.string(), ...Grading.shape });
export type Trial = z.infer<typeof Trial>;

export const Tally = z.object({ passed: z.number(), total: z.number() });
export type Tally = z.infer<typeof Tally>;

/** Never rounds to 0% or 100%, so that one pass or failure in a thousand still shows. */
export function percent(rate: number): string {
  const rounded = Math.round(rate * 100);
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

export const Cause = z.object({
  entryId: z
    .string()
    .describe("The reply before which going on mostly passes, and after whose results it mostly fails."),
  before: Tally,
  after: Tally,
});
export type Cause = z.infer<typeof Cause>;

/** What the sessions that hold experiments are `partOf`. */
export const EXPERIMENTS = "experiments";
