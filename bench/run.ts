// Runs every benchmark, or those named, against the built product: npm run bench [-- name...]
import { readdirSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { type Benchmark, cellsOf, type Figure, isMet } from "./figure.ts";

const SUFFIX = ".bench.ts";
const HEADINGS = ["figure", "measured", "floor", "ratio", "limit", "result", "peers"];

function tableOf(figures: Figure[]): string {
  const rows = [HEADINGS, ...figures.map(cellsOf)];
  const columns = figures.some((figure) => figure.peers) ? HEADINGS : HEADINGS.slice(0, -1);
  const widths = columns.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  return rows
    .toSpliced(1, 0, rule)
    .map((row) => `| ${widths.map((width, column) => row[column]?.padEnd(width)).join(" | ")} |`)
    .join("\n");
}

const known = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const named = process.argv.slice(2);
const unknown = named.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}`);
for (const name of named.length ? named : known) {
  console.log(`\n${name}\n`);
  const { measure }: { measure: Benchmark } = await import(`./${name}${SUFFIX}`);
  const figures = await measure();
  console.log(tableOf(figures));
  if (!figures.every(isMet)) process.exitCode = 1;
}
