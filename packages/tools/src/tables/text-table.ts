import { isWorkbookPath, messageOf } from "@coppice/protocol";
import { HAS_APOSTROPHE } from "./formulas.ts";
import { csvSheet } from "./reader/csv.ts";
import { filledIn, quoted, type Sheet, trimmed } from "./reader/sheet.ts";

export interface TextRow {
  cells: string[];
  /** Where it begins: a CSV file's line, or a sheet's row. */
  line: number;
}

export interface TextTable {
  header: TextRow;
  rows: TextRow[];
  notes: string[];
}

export class TableError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

function rowsOf(sheet: Sheet): TextRow[] {
  const rows: TextRow[] = [];
  let line = 1;
  try {
    sheet.each((cells) => {
      if (filledIn(cells)) rows.push({ line, cells: cells.map((cell) => trimmed(cell).replace(HAS_APOSTROPHE, "$1")) });
      line += sheet.delimiter ? cells.join().split("\n").length : 1;
    });
  } catch (error) {
    throw new TableError(line, messageOf(error).replace(/^row \d+/, "this row"));
  }
  return rows;
}

/**
 * A CSV file or a workbook whose cells all stay text. With no types to tell a header by, the caller says which row is
 * one. Undefined if none is.
 */
export async function readTextTable(
  path: string,
  bytes: Buffer,
  isHeader: (cells: string[]) => boolean,
): Promise<TextTable | undefined> {
  const sheets = isWorkbookPath(path)
    ? (await import("./reader/workbook.ts")).workbookSheets(bytes)
    : [csvSheet(bytes, {})];
  const tables = sheets.flatMap((sheet) => {
    const all = sheet.isHidden ? [] : rowsOf(sheet);
    const header = all.find(({ cells }) => isHeader(cells));
    return header ? { sheet, all, header } : [];
  });
  if (!tables[0]) return undefined;
  const { sheet, all, header } = tables[0];
  const named = header.cells.findLastIndex(Boolean) + 1;
  const rows = all.filter(({ line, cells }) => line > header.line && cells.join("\0") !== header.cells.join("\0"));
  const uneven = rows.find(({ cells }) => cells.length < named || cells.slice(header.cells.length).some(Boolean));
  if (sheet.delimiter && uneven) {
    const counts = `the header has ${header.cells.length} cells, and this row ${uneven.cells.length}`;
    throw new TableError(uneven.line, `${counts}. A value that holds ${JSON.stringify(sheet.delimiter)} needs quotes`);
  }
  const above = all.filter(({ line }) => line < header.line).flatMap(({ cells }) => cells);
  const notes = [
    ...sheet.notes.map((note) => note.replace(/give read_csv .*/, "save it as UTF-8")),
    ...(above.length ? [`read without what stands above the table: ${quoted(...above)}`] : []),
    ...(tables.length > 1 ? [`only the sheet ${quoted(sheet.name ?? "")} was read`] : []),
  ];
  return { header, rows, notes };
}
