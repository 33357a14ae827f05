import { keyOf } from "./spans.ts";
import type { TimelineRow } from "./timeline-rows.ts";

const PAGE_ROWS = 10;

function parentKeyOf({ view, trail }: TimelineRow): string {
  const parent = trail.at(-2);
  return parent ? keyOf(parent) : view.runId;
}

/** What a key does on a row, as in any tree: it leads to another row, or folds or unfolds this one. */
export function actionOf(
  key: string,
  row: TimelineRow,
  rows: readonly TimelineRow[],
): TimelineRow | "toggle" | undefined {
  const by = (step: number): TimelineRow | undefined =>
    rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + step))];
  switch (key) {
    case "ArrowDown":
      return by(1);
    case "ArrowUp":
      return by(-1);
    case "PageDown":
      return by(PAGE_ROWS);
    case "PageUp":
      return by(-PAGE_ROWS);
    case "Home":
      return rows[0];
    case "End":
      return rows.at(-1);
    case "ArrowRight":
      return row.isOpen ? by(1) : "toggle";
    case "ArrowLeft":
      return row.isOpen ? "toggle" : rows.find((other) => other.key === parentKeyOf(row));
    default:
      return undefined;
  }
}
