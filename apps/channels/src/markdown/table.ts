import { withoutMarkup } from "./spans.ts";

/** A longer cell pushes the rest of its own row aside, and no other. */
const WIDEST_COLUMN = 24;
const RULE = /^:?-+:?$/;

function cellsOf(line: string): string[] {
  const cells = line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/);
  return cells.map((cell) => withoutMarkup(cell.trim()));
}

/** No platform draws tables, so one is shown as code. Unlike the parser, this keeps cells beyond the header's. */
export function alignedTable(lines: string[]): string {
  const rows = lines.map(cellsOf);
  const isRule = (row: string[], index: number): boolean => index === 1 && row.every((cell) => RULE.test(cell));
  const widths: number[] = [];
  for (const row of rows.filter((row, index) => !isRule(row, index))) {
    row.forEach(({ length }, column) => {
      widths[column] = Math.max(widths[column] ?? 1, Math.min(length, WIDEST_COLUMN));
    });
  }
  return rows
    .map((row, index) =>
      row.map((cell, column) =>
        isRule(row, index) ? "-".repeat(widths[column] ?? 1) : cell.padEnd(widths[column] ?? 1),
      ),
    )
    .map((cells) => cells.join(" | ").trimEnd())
    .join("\n");
}
