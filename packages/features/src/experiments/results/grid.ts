import type { CaseFilter, CaseRow, CasesQuery, ResponseOf, Tally, Trial, VariantResult } from "@coppice/protocol";
import { previewOf, treeNodeOf } from "@coppice/protocol";
import type { ExperimentPlan, ExperimentState, StoredCase } from "@coppice/session";
import { differenceInterval, meanOf, rateInterval, verdictOf } from "./statistics.ts";

/** A case counts as changed if at least this share of its repeats changed. Less is more likely to be flakiness. */
const LEAST_CHANGE = 0.5;

type Cell = CaseRow["cells"][number];

export function tallyOf(trials: readonly Trial[]): Tally {
  const count = (outcome: Trial["outcome"]): number => trials.filter((trial) => trial.outcome === outcome).length;
  return { passed: count("passed"), total: trials.length - count("error") };
}

/** Undefined while no trial of it has been graded. */
function rateOf(cell: Cell | undefined): number | undefined {
  const { passed, total } = tallyOf(cell?.trials ?? []);
  return total ? passed / total : undefined;
}

function differenceIn({ cells }: CaseRow, column: number): number | undefined {
  const [first, other] = [rateOf(cells[0]), rateOf(cells[column])];
  return first === undefined || other === undefined ? undefined : other - first;
}

function isFlaky(rate: number | undefined): boolean {
  return rate !== undefined && rate > 0 && rate < 1;
}

const FILTERS: Record<CaseFilter, (cell: Cell) => boolean> = {
  better: ({ change }) => change === "better",
  worse: ({ change }) => change === "worse",
  flaky: (cell) => isFlaky(rateOf(cell)),
  failing: ({ trials }) => trials.some(({ outcome }) => outcome === "failed"),
  errors: ({ trials }) => trials.some(({ outcome }) => outcome === "error"),
};

function previewOfCase({ text, from }: StoredCase, { sources }: ExperimentPlan): string {
  const last = from && sources[from.source]?.entries[from.depth - 1];
  return text === undefined && last ? treeNodeOf(last).preview : previewOf(text ?? "");
}

/** Each case with its trials. While graders are being changed, only the trials that the new ones have graded count. */
export function rowsOf({ plan, trials, round }: ExperimentState): CaseRow[] {
  const rows = new Map<string, CaseRow>();
  for (const each of plan.cases) {
    const cells = plan.variants.map((): Cell => ({ trials: [] }));
    rows.set(each.id, { id: each.id, preview: previewOfCase(each, plan), graders: each.graders ?? [], cells });
  }
  const columns = new Map(plan.variants.map(({ name }, index) => [name, index]));
  for (const record of trials.values()) {
    const { trial } = record;
    if (record.round === round) rows.get(trial.caseId)?.cells[columns.get(trial.variant) ?? -1]?.trials.push(trial);
  }
  for (const row of rows.values()) {
    for (const [column, cell] of row.cells.entries()) {
      cell.trials.sort((a, b) => a.repeat - b.repeat);
      const difference = differenceIn(row, column) ?? 0;
      if (Math.abs(difference) >= LEAST_CHANGE) cell.change = difference > 0 ? "better" : "worse";
    }
  }
  return [...rows.values()];
}

function shortened(cell: Cell, most = Infinity): Cell {
  if (cell.trials.length <= most) return cell;
  const passedLast = cell.trials.toSorted((a, b) => Number(a.outcome === "passed") - Number(b.outcome === "passed"));
  const omitted = { passed: 0, failed: 0, error: 0 };
  for (const { outcome } of passedLast.splice(most)) omitted[outcome]++;
  return { ...cell, trials: passedLast.sort((a, b) => a.repeat - b.repeat), omitted };
}

export function pageOf(
  { variants }: ExperimentPlan,
  rows: readonly CaseRow[],
  { offset, limit, only, variant, caseId, perCell }: CasesQuery,
): ResponseOf<"experimentCases"> {
  const isWanted = (cell: Cell, column: number): boolean =>
    (variant === undefined || variants[column]?.name === variant) && (!only || FILTERS[only](cell));
  const shown = rows.filter(({ id, cells }) => (caseId ?? id) === id && cells.some(isWanted));
  const page = shown.slice(offset, offset + limit);
  const cases = page.map((row) => ({ ...row, cells: row.cells.map((cell) => shortened(cell, perCell)) }));
  return { cases, total: shown.length };
}

export function variantResultsOf({ variants }: ExperimentPlan, rows: readonly CaseRow[]): VariantResult[] {
  return variants.map(({ name, ...settings }, column) => {
    const cells = rows.flatMap((row) => row.cells[column] ?? []);
    const trials = cells.flatMap((cell) => cell.trials);
    const rates = cells.flatMap((cell) => rateOf(cell) ?? []);
    const { passed, total } = tallyOf(trials);
    const passRate = total ? passed / total : 0;
    // Errors can leave cases with unequal numbers of trials, so the mean of the cases' rates may differ from the
    // overall rate.
    const [low, high] = rateInterval(meanOf(rates), rates.length);
    const used = trials.map(({ usage }) => usage).filter(({ input, output }) => input || output);
    const times = trials
      .flatMap(({ outcome, durationMs }) => (outcome === "error" ? [] : durationMs))
      .sort((a, b) => a - b);
    const differences = rows.flatMap((row) => differenceIn(row, column) ?? []);
    const interval = differenceInterval(differences);
    const versusFirst = {
      difference: meanOf(differences),
      interval,
      verdict: verdictOf(interval),
      better: cells.filter(FILTERS.better).length,
      worse: cells.filter(FILTERS.worse).length,
    };
    return {
      ...{ name, settings, passed, failed: total - passed, errors: trials.length - total, passRate },
      interval: [Math.min(low, passRate), Math.max(high, passRate)],
      alwaysPassRate: meanOf(rates.map((rate) => Number(rate === 1))),
      flaky: rates.filter(isFlaky).length,
      cost: used.every(({ cost }) => cost !== undefined)
        ? used.reduce((sum, { cost = 0 }) => sum + cost, 0)
        : undefined,
      medianMs: times[times.length >> 1] ?? 0,
      versusFirst: column ? versusFirst : undefined,
    };
  });
}
