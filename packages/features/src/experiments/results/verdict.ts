import type { VariantResult } from "@coppice/protocol";
import { counted, percent, quoted } from "@coppice/protocol";
import { rateInterval } from "./statistics.ts";

/** With fewer cases, no result can be told from chance. */
const FEWEST_CASES = 6;

/** A line break in a name would read as another comparison. */
function nameOf({ name }: VariantResult): string {
  return quoted(name);
}

function graded({ passed, failed }: VariantResult): number {
  return passed + failed;
}

/** The repeats of one case do say whether that case has changed. */
function isBeyondChance(a: VariantResult, b: VariantResult): boolean {
  const [one, other] = [rateInterval(a.passRate, graded(a)), rateInterval(b.passRate, graded(b))];
  return one[1] < other[0] || other[1] < one[0];
}

function comparisonOf(variant: VariantResult, first: VariantResult, caseCount: number): string {
  const [name, base] = [nameOf(variant), nameOf(first)];
  if (!graded(variant) || !graded(first))
    return `${name} cannot be compared with ${base}, since one has no trial that was graded.`;
  const rates = `it passes ${percent(variant.passRate)} against ${percent(first.passRate)}`;
  const { verdict, interval = [-1, 1] } = variant.versusFirst ?? {};
  const [low, high] = interval.map((end) => Math.round(end * 100));
  const range = `The true difference is likely between ${low} and ${high} points.`;
  if (verdict !== "unclear") return `${name} is ${verdict} than ${base}: ${rates}. ${range}`;
  if (caseCount === 1 && isBeyondChance(variant, first)) {
    const how = variant.passRate > first.passRate ? "better" : "worse";
    return `On this one case, ${name} does ${how} than ${base}, beyond chance: ${rates}. It takes more cases to show that in general.`;
  }
  const tooFew =
    caseCount === 1
      ? `More repeats may tell for this one case. It takes at least ${FEWEST_CASES} cases to tell in general.`
      : `It takes at least ${FEWEST_CASES} cases to tell. More repeats do not make up for that.`;
  const advice = caseCount < FEWEST_CASES ? tooFew : range;
  return `It is unclear whether ${name} differs from ${base}: ${rates}. ${advice}`;
}

/** One line for each comparison, and one for the trials that are in no rate. */
export function verdictInWords(variants: readonly VariantResult[], caseCount: number): string {
  const [first, ...others] = variants;
  const errors = variants.reduce((sum, variant) => sum + variant.errors, 0);
  const leftOut = errors
    ? [`${counted(errors, "trial")} could not be graded, and ${errors === 1 ? "is" : "are"} in no rate.`]
    : [];
  if (!first || !variants.some(graded)) return leftOut[0] ?? "No trial has been graded.";
  const [low, high] = first.interval.map(percent);
  const alone = `${nameOf(first)} passes ${first.passed} of ${graded(first)} (${percent(first.passRate)}). On more cases like these, it would likely pass ${low} to ${high}.`;
  const lines = others.length ? others.map((variant) => comparisonOf(variant, first, caseCount)) : [alone];
  return [...lines, ...leftOut].join("\n");
}
