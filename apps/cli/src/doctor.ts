import { examine } from "@coppice/server/doctor";
import { examineLive, type LiveCheck } from "@coppice/server/doctor/live";
import { escapeControls } from "./terminal.ts";

const STATE_WIDTH = 9;
const STEPS = ["answer", "tool call", "second turn"];

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumSignificantDigits: 2 });

function rowOf({ model, passed, usage }: LiveCheck): string[] {
  const steps = STEPS.map((_, step) => (step < passed ? "ok" : step === passed ? "failed" : "-"));
  const cost = usage.cost === undefined ? "unknown" : dollars.format(usage.cost);
  return [
    escapeControls(model),
    ...steps,
    ...(passed > 0 ? [`${usage.input} in, ${usage.output} out`, cost] : ["-", "-"]),
  ];
}

async function printLive(): Promise<void> {
  const checks = await examineLive(process.env);
  const rows = [["model", ...STEPS, "tokens", "cost"], ...checks.map(rowOf)];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widthOf(column))).join("  "));
  console.log(`\n${lines.map((line) => line.trimEnd()).join("\n")}`);
  for (const { model, problem } of checks) {
    if (!problem) continue;
    console.log(escapeControls(`\n${model}: ${problem}`));
    process.exitCode = 1;
  }
}

export async function doctor({ live }: { live?: boolean }): Promise<void> {
  const checks = await examine(process.env);
  const nameWidth = Math.max(...checks.map(({ name }) => name.length)) + 2;
  for (const { name, state, finding, advice } of checks) {
    const lines = [...finding.split("\n"), ...(advice ? [advice] : [])].map(escapeControls);
    const text = lines.join(`\n${" ".repeat(STATE_WIDTH + nameWidth)}`);
    console.log(state.padEnd(STATE_WIDTH) + name.padEnd(nameWidth) + text);
  }
  if (checks.some(({ state }) => state === "failed")) process.exitCode = 1;
  if (live) await printLive();
}
