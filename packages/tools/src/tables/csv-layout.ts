import Papa from "papaparse";

/** Where the table is in a CSV file. DuckDB's own guess drops rows in silence when their lengths differ. */
export interface Layout {
  delimiter: string;
  /** The rows above the header or, without one, above the data. */
  above: string[][];
  hasHeader: boolean;
  /** One for each column. Empty where the header has none. */
  names: string[];
}

/** In a tie the earlier wins: commas are the likeliest to be part of a value. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 200;
const NUMBER = /^[-+]?[\d.,]*\d$/;
const YEAR = /^(19|20)\d\d$/;

function filledIn(row: string[]): number {
  return row.filter(Boolean).length;
}

function split(text: string, delimiter: string): { delimiter: string; rows: string[][]; width: number; fit: number } {
  const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: SAMPLE_ROWS });
  const rows = data.map((row) => row.map((cell) => cell.trim()));
  const counts = new Map<number, number>();
  for (const row of rows.filter((each) => each.length > 1 && filledIn(each) > 0)) {
    counts.set(row.length, (counts.get(row.length) ?? 0) + 1);
  }
  const [width = 1, fit = 0] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [];
  return { delimiter, rows, width, fit };
}

/** A header has words, or years, above its columns of numbers. */
function isData(row: string[], next: string[] = []): boolean {
  const numbers = row.filter((cell) => NUMBER.test(cell));
  const namesNumbers = row.some((cell, column) => cell && !NUMBER.test(cell) && NUMBER.test(next[column] ?? ""));
  return !namesNumbers && numbers.some((cell) => !YEAR.test(cell));
}

/** `head` is the start of the file. Throws if it holds no table, or if the header does not fit the rows. */
export function layoutOf(head: string): Layout {
  const text = head.replace(/\r\n?/g, "\n");
  const best = DELIMITERS.map((each) => split(text, each)).reduce((a, b) => (b.fit > a.fit ? b : a));
  const filled = best.rows.filter(filledIn);
  if (filled.length === 0) throw new Error("it is empty");
  // In a file of one column, a few values may hold a delimiter.
  const isOneColumn = best.fit * 3 < filled.length && filled.filter((row) => row.length > 1).length * 3 < filled.length;
  const { delimiter, rows, width } = isOneColumn ? { ...split(text, "\x1f"), delimiter: "\x1f" } : best;

  const used = Math.max(...rows.filter((row) => row.length === width).map(filledIn));
  const isTitle = (row: string[]): boolean => {
    const lacksOnlyCorner = row.length >= width && !row[0] && filledIn(row) === used - 1 && used > 1;
    return filledIn(row) < used && filledIn(row) <= Math.max(2, used / 2) && !lacksOnlyCorner;
  };
  let start = rows.findIndex((row) => filledIn(row) > 0 && !isTitle(row));
  let hasHeader = !isData(rows[start] ?? [], rows.slice(start + 1).find(filledIn));
  if (!hasHeader && rows.slice(0, start).some(filledIn)) {
    // What looked like a title is a header with few names.
    const line = start + 1;
    start = rows.findIndex(filledIn);
    hasHeader = !isData(rows[start] ?? []);
    const length = rows[start]?.length ?? 0;
    if (length < width) {
      throw new Error(
        `line ${line} has ${width} cells, but the header has ${length}. Put quotes around values that hold ${JSON.stringify(delimiter)}, or name every column`,
      );
    }
  }
  const first = rows[start] ?? [];
  const length = Math.max(first.findLastIndex(Boolean) + 1, Math.min(first.length, width));
  const names = first.slice(0, length).map((cell) => (hasHeader ? cell : ""));
  return { delimiter, above: rows.slice(0, start), hasHeader, names };
}
