import type { CaseRow, Experiment, NewExperiment } from "@coppice/protocol";
import { messageIn, treeNodeOf } from "@coppice/protocol";
import type { ExperimentPlan, ExperimentState, SessionState, StoredCase } from "@coppice/session";
import { rowsOf, tallyOf, variantResultsOf } from "./grid.ts";
import { verdictInWords } from "./verdict.ts";

export interface Results {
  rows: CaseRow[];
  summary: Omit<Experiment, "running" | "trials">;
}

/** Cached for each version of an experiment, so results are computed once however many people look. */
const known = new WeakMap<ExperimentState, Results & { version: number }>();

/** The last reply that a case of a bisect holds. Undefined for the run's start. */
export function replyBefore({ sources, cases }: ExperimentPlan, each: StoredCase): string | undefined {
  const entries = sources[0]?.entries.slice(cases[0]?.from?.depth, each.from?.depth) ?? [];
  return entries.findLast((entry) => messageIn(entry)?.role === "assistant")?.id;
}

function bisectOf({ plan }: ExperimentState, rows: CaseRow[]): Experiment["bisect"] {
  const [source] = plan.sources;
  if (!plan.bisect || !source) return undefined;
  const entries = new Map(source.entries.map((entry) => [entry.id, entry]));
  const points = plan.cases.map((each, index) => {
    const entry = entries.get(replyBefore(plan, each) ?? "") ?? source.entries[(each.from?.depth ?? 0) - 1];
    const tally = tallyOf(rows[index]?.cells[0]?.trials ?? []);
    return { caseId: each.id, entryId: entry?.id ?? null, preview: entry ? treeNodeOf(entry).preview : "", ...tally };
  });
  return { sessionId: source.sessionId, runId: plan.bisect.runId, points };
}

function causeInWords({ end }: ExperimentState, { points }: NonNullable<Experiment["bisect"]>): string {
  if (!end) return "Going on from turns of the run, to find where it went wrong.";
  const { cause, reason = "It was stopped before a cause was found." } = end;
  if (!cause) return reason;
  const step = points.findIndex(({ entryId }) => entryId === cause.entryId);
  const [before, after] = [cause.before, cause.after].map(({ passed, total }) => `${passed} of ${total}`);
  return `Step ${step} spoiled the run: “${points[step]?.preview}”. From before it, ${before} pass. From after it, ${after}.`;
}

export function resultsOf({ header }: SessionState, experiment: ExperimentState): Results {
  const { plan, end, firstEnd, version } = experiment;
  const cached = known.get(experiment);
  if (cached?.version === version) return cached;
  const { name, cases, repeats = 1, graders = [] } = plan;
  const rows = rowsOf(experiment);
  const variants = variantResultsOf(plan, rows);
  const bisect = bisectOf(experiment, rows);
  const finished = variants.reduce((sum, { passed, failed, errors }) => sum + passed + failed + errors, 0);
  const inBisect = end ? finished : Math.max(finished + 1, 1 + repeats * (1 + Math.ceil(Math.log2(cases.length - 1))));
  const inGrid = firstEnd && !end ? experiment.trials.size : cases.length * variants.length * repeats;
  const summary: Results["summary"] = {
    ...{ experimentId: header.id, name, createdAt: header.createdAt, repeats, graders, variants, bisect, finished },
    status: end?.status ?? "running",
    stoppedBecause: end?.status === "cancelled" ? end.reason : undefined,
    verdict: bisect ? causeInWords(experiment, bisect) : verdictInWords(variants, cases.length),
    caseCount: cases.length,
    planned: bisect ? inBisect : inGrid,
    cost: experiment.hasUnknownCost ? undefined : experiment.spent,
    cause: bisect && end ? (end.cause ?? null) : undefined,
  };
  known.set(experiment, { rows, summary, version });
  return { rows, summary };
}

/** The request that would run it again. */
export function specOf({ cases, sources, defaultModel: _, bisect: __, ...fields }: ExperimentPlan): NewExperiment {
  return {
    ...fields,
    cases: cases.map(({ id, text, files, graders, from }) => {
      const source = from && sources[from.source];
      const node = source && { sessionId: source.sessionId, parentId: source.entries[from.depth - 1]?.id ?? null };
      return { id, text, files, ...node, graders };
    }),
  };
}
