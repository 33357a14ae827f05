import type { TreeRow } from "./tree-rows.ts";

const PAGE_ROWS = 10;

export type KeyEffect = { focus: TreeRow | undefined } | "toggle" | "pick" | "label";

/** What a key does on a row, after the ARIA tree pattern. */
export function effectOfKey(key: string, row: TreeRow, rows: readonly TreeRow[]): KeyEffect | undefined {
  const step = (by: number): KeyEffect => ({ focus: rows[Math.max(0, Math.min(row.index + by, rows.length - 1))] });
  switch (key) {
    case "ArrowDown":
      return step(1);
    case "ArrowUp":
      return step(-1);
    case "PageDown":
      return step(PAGE_ROWS);
    case "PageUp":
      return step(-PAGE_ROWS);
    case "Home":
      return step(-rows.length);
    case "End":
      return step(rows.length);
    case "ArrowRight":
      return row.isOpen === false ? "toggle" : step(row.isOpen ? 1 : 0);
    case "ArrowLeft":
      return row.isOpen ? "toggle" : { focus: row.holder };
    case "Enter":
    case " ":
      return "pick";
    case "F2":
      return "label";
    default:
      return undefined;
  }
}
