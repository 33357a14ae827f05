import type { Finding, Grading, RunSettings, Usage } from "@coppice/protocol";
import type { ExportedRun } from "../exporter.ts";
import { escapeHtml, fieldList, folded, preformatted } from "./markup.ts";

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 4 });

/** Empty where nothing was counted. */
export function usageText({ input, output, cost }: Usage): string {
  if (!input && !output) return "";
  const tokens = `${input.toLocaleString("en")} tokens in, ${output.toLocaleString("en")} out`;
  return cost === undefined ? tokens : `${tokens} · ${dollars.format(cost)}`;
}

export function findingHtml({ kind, severity, message }: Finding): string {
  return `<p class="finding ${severity}"><b>${kind.replaceAll("_", " ")}</b> ${escapeHtml(message)}</p>`;
}

export function gradingHtml({ outcome, grades }: Grading): string {
  const rows = grades.map(({ passed, grader = "run", reason }) => [`${passed ? "✓" : "✗"} ${grader}`, reason] as const);
  return folded(
    `<b>Graded</b><span>${outcome}</span>`,
    fieldList(rows),
    outcome === "passed" ? "tool" : "tool trouble",
  );
}

function settingsHtml(model: string, settings: RunSettings): string {
  const given = Object.entries({ ...settings, model: model || undefined }).filter(([, value]) => value !== undefined);
  return `${fieldList(given)}<p class="quiet">Any other setting was the server's default.</p>`;
}

function checkHtml({ start, end }: ExportedRun): string {
  if (!end?.check) return "";
  const { exitCode, output } = end.check;
  const outcome = exitCode ? `failed with exit code ${exitCode}` : "passed";
  const summary = `<b>Check</b><code>${escapeHtml(start.check ?? "")}</code><span>${outcome}</span>`;
  return folded(summary, preformatted(output), exitCode ? "tool trouble" : "tool");
}

/** What stands under a run's last entry: its check, how it ended, what it cost, and its settings. */
export function runHtml(run: ExportedRun): string {
  const { start, end, usage } = run;
  const seconds = (Date.parse(end?.timestamp ?? "") - Date.parse(start.timestamp)) / 1000;
  const facts = [
    end?.status ?? "still running",
    start.model,
    seconds > 0 && `${seconds.toFixed(1)} s`,
    usageText(usage),
  ];
  const summary = `<b>Run</b><code>${escapeHtml(facts.filter(Boolean).join(" · "))}</code><span>settings</span>`;
  const error = end?.error ? `<p class="trouble">${escapeHtml(end.error.message)}</p>` : "";
  return checkHtml(run) + error + folded(summary, settingsHtml(start.model, start.settings), "run");
}
