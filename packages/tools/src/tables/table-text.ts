import type { Cell, Table } from "@coppice/protocol";
import { counted, withNotes } from "../result-text.ts";

/** Text is quoted where it could be taken for a NULL, a note, or more than one cell. */
function textOf(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "NULL");
  return /^$|^NULL$|^"|^\[.*\.\]$|\p{Cc}/u.test(cell) ? JSON.stringify(cell) : cell;
}

/** A result as the model reads it: tab-separated lines under a header, then the row count and the notes. */
export function tableText({ columns, rows, rowCount, notes }: Table): string {
  const lines = [columns.map(({ name }) => name), ...rows].map((row) => row.map(textOf).join("\t"));
  const count =
    rowCount === undefined
      ? `Cut after ${counted(rows.length, "row")}; there are more. Aggregate, filter, or use export_query.`
      : `${counted(rowCount, "row")}.`;
  return withNotes(lines.join("\n"), [count, ...notes]);
}
