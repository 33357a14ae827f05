import { type Cell, counted, type Table } from "@coppice/protocol";
import type { Size } from "./jobs.ts";

export const MOST_COLUMNS = 200;
export const LONGEST_VALUE = 2000;
const LONGEST_NAME = 100;
const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE)$/;

/** Values travel as text, so that none is rounded on its way. */
export type TextRow = (string | null)[];

function cellOf(text: string, type: string): Cell {
  if (type === "BOOLEAN") return text === "true";
  if (!NUMERIC.test(type)) return text;
  const isExact = type.includes("INT") ? Number.isSafeInteger : Number.isFinite;
  return isExact(Number(text)) ? Number(text) : text;
}

/** As many rows as fit. `found` must be the whole result, or at least more rows than fit. */
export function firstRows(described: Table["columns"], found: TextRow[], size: Size): Table {
  const cuts = new Set<string>();
  const shorten = (text: string, length: number): string => {
    if (text.length <= length) return text;
    cuts.add("Text that ends in … was cut.");
    return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
  };
  const columns = described.slice(0, MOST_COLUMNS).map(({ name, type }) => ({
    name: shorten(name, LONGEST_NAME),
    type: type.slice(0, LONGEST_VALUE / 4),
  }));
  if (described.length > MOST_COLUMNS) cuts.add(`Cut to the first ${MOST_COLUMNS} of ${described.length} columns.`);

  const rows: Cell[][] = [];
  let bytes = Buffer.byteLength(JSON.stringify(columns.map(({ name }) => name)));
  for (const values of found.slice(0, size.rows)) {
    const row = columns.map(({ type }, column) => {
      const text = values[column] ?? null;
      return text === null ? null : cellOf(shorten(text, LONGEST_VALUE), type);
    });
    bytes += Buffer.byteLength(JSON.stringify(row));
    if (bytes > size.bytes) break;
    rows.push(row);
  }
  const isWhole = rows.length === found.length;
  if (rows.length < Math.min(found.length, size.rows))
    cuts.add(`Only ${counted(rows.length, "row")} fit the size limit.`);
  return {
    columns,
    rows,
    rowCount: isWhole ? rows.length : undefined,
    isCut: !isWhole || cuts.size > 0,
    notes: [...cuts],
  };
}
