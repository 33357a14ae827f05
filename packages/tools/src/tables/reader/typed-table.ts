import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { addTo, counted } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { HAS_APOSTROPHE } from "../formulas.ts";
import { asLiteralPath, identifier, literal } from "../sql.ts";
import { ColumnSurvey, type Reading } from "./column.ts";
import { tidy } from "./formats.ts";
import { headerOf } from "./header.ts";
import { type Cell, NO_DELIMITER, type ReadOptions, type Sheet, trimmed } from "./sheet.ts";
import { summaryRowsOf } from "./summary-rows.ts";

/** What goes with a Parquet file whose columns are c0, c1 and so on. */
export const TypedTable = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.string(), doubt: z.string().optional() })),
  rowCount: z.number(),
  notes: z.array(z.string()),
  /** Why it may hold a row too many. */
  unclear: z.string().optional(),
});
export type TypedTable = z.infer<typeof TypedTable>;

/** Parquet would round or overflow these, so it holds them as text. */
const STORED_AS_TEXT = /hugeint|bignum|interval/;

/** Settles "1.500" or "01/02/2026" by what the query says, else by what the file's other columns prove. */
function chooser(
  surveys: ColumnSurvey[],
  { delimiter }: Sheet,
  options: ReadOptions,
): Parameters<ColumnSurvey["reading"]>[0] {
  const proven = surveys.map((survey) => survey.proves);
  return (names, example) => {
    const given = names.find((name) => name === options.decimal_separator || name === options.dateformat);
    const shown = names.filter((name) => proven.includes(name));
    // With commas between cells, a point is the decimal mark. With semicolons, it seldom is.
    const isPlain =
      (delimiter === "," || delimiter === NO_DELIMITER) &&
      /^-?\d+\.\d+$/.test(String(example)) &&
      !proven.includes(",");
    const isProven = shown.length === 1 && !(delimiter === ";" && shown[0] === ".");
    return given ?? (isPlain ? "." : isProven ? shown[0] : undefined);
  };
}

function fieldOf(cell: Cell, { format }: Reading): string {
  if (cell === "") return "";
  return format ? (format(cell)?.text ?? "") : `"${String(cell).replace(HAS_APOSTROPHE, "$1").replaceAll('"', '""')}"`;
}

/** Finds the table in a sheet, gives each column a type, and saves it as Parquet. Throws with the cause if it cannot. */
export async function saveTyped(
  db: DuckDBConnection,
  sheet: Sheet,
  options: ReadOptions,
  file: string,
): Promise<TypedTable> {
  const header = headerOf(sheet, options);
  const summary = summaryRowsOf(sheet, header, options);
  const eachRow = (visit: (cells: Cell[], row: number) => void): void =>
    sheet.each((cells, row) => row > header.end && !summary.rows.has(row) && cells.some(trimmed) && visit(cells, row));

  const { names } = header;
  const surveys = names.map(() => new ColumnSurvey());
  const named = names.findLastIndex(Boolean) + 1 || names.length;
  let rowCount = 0;
  eachRow((cells, row) => {
    if (
      sheet.delimiter &&
      (cells.length < named || (cells.length > names.length && cells.slice(names.length).some(trimmed)))
    ) {
      throw new Error(
        `row ${row} has ${counted(cells.length, "cell")}, but the header has ${names.length}. Mend that row: a value that holds ${JSON.stringify(sheet.delimiter)} needs quotes`,
      );
    }
    rowCount++;
    while (surveys.length < cells.length) surveys.push(new ColumnSurvey());
    for (let at = 0; at < cells.length; at++) surveys[at]?.add(tidy(cells[at]), row);
  });
  const choose = chooser(surveys, sheet, options);
  const columns = surveys.flatMap((survey, at) =>
    names[at] || survey.count > 0 ? [{ at, name: names[at] || `column${at}`, ...survey.reading(choose) }] : [],
  );
  if (columns.length === 0) throw new Error("it is empty");

  const draft = `${file}.csv`;
  const output = openSync(draft, "w");
  let lines = "";
  eachRow((cells) => {
    lines += `${columns.map((column) => fieldOf(tidy(cells[column.at]), column)).join()}\n`;
    if (lines.length < 2 ** 16) return;
    writeFileSync(output, lines);
    lines = "";
  });
  writeFileSync(output, lines);
  closeSync(output);
  const types = columns.map(({ type }, index) => `c${index}: ${literal(STORED_AS_TEXT.test(type) ? "varchar" : type)}`);
  await db.run(`copy (from read_csv(${literal(asLiteralPath(draft))}, auto_detect=false, hive_partitioning=false, header=false,
    quote='"', escape='"', columns={${types}})) to ${literal(file)} (format parquet)`);
  rmSync(draft);

  const namesByNote = new Map<string, string[]>();
  for (const { name, notes, doubt } of columns) {
    for (const note of doubt ? [`left as text, since it ${doubt}`, ...notes] : notes)
      addTo(namesByNote, note, identifier(name));
  }
  const columnNotes = [...namesByNote].map(([note, those]) => `${those.join(", ")}: ${note}`);
  return TypedTable.parse({
    columns,
    rowCount,
    unclear: summary.unclear,
    notes: [...sheet.notes, ...header.notes, ...summary.notes, ...columnNotes],
  });
}
