import type { Experiment, Trial, VariantResult } from "@coppice/protocol";
import { counted, previewOf } from "@coppice/protocol";
import { escapeControls, type Style, styled } from "../terminal.ts";
import { type Gate, percent } from "./gate.ts";

const MOST_CASES = 10;
const HEADINGS = ["passed", "rate", "95% interval", "every time", "errors", "cost", "median", "variant"];

function out(style: Style, text: string): string {
  return styled(style, text, process.stdout);
}

/**
 * Some CI systems treat a log line that begins with `::` or `##` as a command, so untrusted text must never begin a
 * line.
 */
function oneLine(text: string, length = 200): string {
  return escapeControls(previewOf(text, length));
}

function cellsOf({ name, passed, failed, errors, cost, medianMs, ...rates }: VariantResult): string[] {
  const [low, high] = rates.interval.map((end) => Math.round(end * 100));
  const graded = [percent(rates.passRate), `${low}–${high}%`, percent(rates.alwaysPassRate)];
  return [
    `${passed}/${passed + failed}`,
    ...graded.map((cell) => (passed + failed ? cell : "–")),
    String(errors),
    cost === undefined ? "unknown" : `$${cost.toFixed(cost && cost < 1 ? 4 : 2)}`,
    passed + failed ? `${(medianMs / 1000).toFixed(2)} s` : "–",
    oneLine(name),
  ];
}

/** The name comes last, since its width on a terminal is unknown. */
function tableOf(variants: VariantResult[]): string[] {
  const rows = [HEADINGS, ...variants.map(cellsOf)];
  const widths = HEADINGS.slice(0, -1).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const [head = "", ...body] = rows.map((row) => row.map((cell, at) => cell.padStart(widths[at] ?? 0)).join("  "));
  return [out("dim", head), ...body];
}

/** Why a trial did not pass, one grade each. */
export function reasonsOf({ grades }: Trial): string[] {
  return grades.filter(({ passed }) => !passed).map(({ grader, reason }) => (grader ? `${grader}: ${reason}` : reason));
}

function casesWith(outcome: Trial["outcome"], { trials = [], repeats }: Experiment): string[] {
  const cells = new Map<string, { first: Trial; count: number }>();
  for (const trial of trials.filter((each) => each.outcome === outcome)) {
    const key = JSON.stringify([trial.caseId, trial.variant]);
    const { first = trial, count = 0 } = cells.get(key) ?? {};
    cells.set(key, { first, count: count + 1 });
  }
  const [style, word] = outcome === "failed" ? (["red", "Failed"] as const) : (["yellow", "Not graded"] as const);
  const lines = [...cells.values()].slice(0, MOST_CASES).flatMap(({ first, count }) => {
    const often = repeats > 1 ? `, ${count} of ${repeats} times` : "";
    const answer = first.answer ? [`Answer: ${first.answer}`] : [];
    return [
      `${out(style, word)}: case ${oneLine(first.caseId)} with “${oneLine(first.variant)}”${often}`,
      ...[...reasonsOf(first), ...answer].map((line) => `  - ${oneLine(line, 1200)}`),
    ];
  });
  if (cells.size > MOST_CASES) lines.push(`${word}: ${counted(cells.size - MOST_CASES, "more case")}.`);
  return lines;
}

export function printSummary(experiment: Experiment, { code, lines }: Gate): void {
  const style = (["green", "red", "yellow"] as const)[code];
  const parts = [
    [...casesWith("failed", experiment), ...casesWith("error", experiment)],
    tableOf(experiment.variants),
    [escapeControls(experiment.verdict), ...lines.map((line) => out(style, oneLine(line, 1200)))],
  ];
  console.log(parts.flatMap((part) => (part.length ? part.join("\n") : [])).join("\n\n"));
}
