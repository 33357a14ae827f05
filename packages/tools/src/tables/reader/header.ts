import { HAS_APOSTROPHE } from "../formulas.ts";
import { isNoValue, tidy, typeOf } from "./formats.ts";
import { type Cell, filledIn, quoted, type ReadOptions, type Sheet, trimmed } from "./sheet.ts";

export interface Header {
  /** One for each column. Empty where the header has none. */
  names: string[];
  /** The number of the last row above the data. */
  end: number;
  /** The first rows of data. */
  sample: Cell[][];
  notes: string[];
}

const SAMPLE_ROWS = 200;
const UNIT = /^([([].*[)\]]|in .*|\p{Sc}|%|-|\P{N}{1,4})$/u;

/** A header has words above its columns of numbers and dates, or else years or dates above its numbers. */
function isData(row: Cell[], below: Cell[][]): boolean {
  const changes = row.map((cell, column) => {
    const types = below.slice(0, 5).map((cells) => typeOf(cells[column]));
    return trimmed(cell) && !isNoValue(tidy(cell)) && types.some(Boolean) && !types.includes(typeOf(cell));
  });
  return !changes.some(Boolean) && row.some((cell) => typeOf(cell) && !/^(19|20)\d\d$/.test(trimmed(cell)));
}

/** Finds where the table starts, below any titles, and what its columns are called. */
export function headerOf(sheet: Sheet, options: ReadOptions): Header {
  const rows: { cells: Cell[]; row: number }[] = [];
  sheet.each((cells, row) => filledIn(cells) > 0 && rows.push({ cells, row }), SAMPLE_ROWS);
  if (rows.length === 0) throw new Error("it is empty");
  const from = (index: number): Cell[][] => rows.slice(index).map(({ cells }) => cells);
  const at = (index: number): Cell[] => rows[index]?.cells ?? [];

  const used =
    from(0)
      .map(filledIn)
      .sort((a, b) => a - b)[Math.floor(rows.length * 0.75)] ?? 1;
  const isTitle = (cells: Cell[], index: number): boolean => {
    const filled = filledIn(cells);
    const lacksOnlyCorner = !trimmed(cells[0]) && filled === used - 1 && used > 1;
    const isSparse = filled < used && filled <= Math.max(2, used / 2) && !lacksOnlyCorner;
    // Above a text-only row, a title may be details such as "Account, 123" before a gap, or names of column groups.
    const isAboveWords = filledIn(at(index + 1)) >= filled && !at(index + 1).some(typeOf) && at(index + 2).some(typeOf);
    const hasGap = rows[index + 1]?.row !== (rows[index]?.row ?? 0) + 1;
    const isGroups = new Set(cells.map(trimmed).filter(Boolean)).size < filledIn(at(index + 1)) - 1;
    return isSparse || /^sep=|:$/.test(trimmed(cells[0])) || (isAboveWords && (isGroups || (hasGap && filled < 3)));
  };
  let start = Math.max(
    0,
    from(0).findIndex((cells, index) => !isTitle(cells, index)),
  );
  // What looked like the last title may be a header with few names.
  if (start > 0 && isData(at(start), from(start + 1))) start--;
  const hasHeader = options.header ? options.header === "true" : !isData(at(start), from(start + 1));

  const isUnit = (cell: Cell, column: number): boolean =>
    !trimmed(cell) || (UNIT.test(trimmed(cell)) && !typeOf(cell) && typeOf(at(start + 2)[column]) !== undefined);
  const hasUnits =
    hasHeader &&
    at(start + 2).length > 0 &&
    at(start + 1).every((cell, column) => isUnit(cell, column) || /^[([].*[)\]]$/.test(trimmed(cell)));
  const first = start + Number(hasHeader) + Number(hasUnits);
  const width = sheet.delimiter ? at(start).length : Math.max(...from(start).map(({ length }) => length));
  const names = Array.from({ length: width }, (_, column) => {
    const name = hasHeader ? trimmed(at(start)[column]).replace(HAS_APOSTROPHE, "$1") : "";
    const isTwin = name && at(start).filter((cell) => trimmed(cell) === name).length > 1;
    const group = isTwin ? at(start - 1).findLast((cell, index) => index <= column && trimmed(cell)) : undefined;
    return `${trimmed(group)} ${name}`.trim();
  });
  const notes = [
    start > 0 && `read without what stands above the table: ${quoted(...from(0).slice(0, start).flat())}`,
    hasUnits && `read without the row of units below the header: ${quoted(...at(start + 1))}`,
    !hasHeader && "it seems to have no header, so its first row was read as data",
  ].filter((note) => note !== false);
  return { names, end: rows[first - 1]?.row ?? 0, sample: from(first), notes };
}
