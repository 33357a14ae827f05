import type { Cell, Table } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { counted } from "../result-text.ts";
import type { Size } from "./jobs.ts";
import { literal, select } from "./sql.ts";

const MOST_COLUMNS = 200;
const LONGEST_NAME = 100;
const LONGEST_VALUE = 2000;
const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE)$/;
const Column = z.object({ column_name: z.string(), column_type: z.string() });

function cellOf(text: string, type: string): Cell {
  if (type === "BOOLEAN") return text === "true";
  if (!NUMERIC.test(type)) return text;
  const isExact = type.includes("INT") ? Number.isSafeInteger : Number.isFinite;
  return isExact(Number(text)) ? Number(text) : text;
}

export async function columnsOf(db: DuckDBConnection, sql: string): Promise<Table["columns"]> {
  const described = await select(db, Column, `describe from query(${literal(sql)})`);
  return described.map(({ column_name: name, column_type: type }) => ({ name, type }));
}

/** The first rows of a query. DuckDB turns each value into text, so none is rounded on its way here. */
export async function readTable(db: DuckDBConnection, sql: string, size: Size): Promise<Table> {
  const result = `query(${literal(sql)})`;
  const described = await columnsOf(db, sql);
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

  const texts = columns.map((_, column) => `left(#${column + 1}::varchar, ${LONGEST_VALUE + 1})`);
  const found = (await db.runAndReadAll(`select ${texts} from ${result} limit ${size.rows + 1}`)).getRows();
  const rows: Cell[][] = [];
  let bytes = Buffer.byteLength(JSON.stringify(columns.map(({ name }) => name)));
  for (const values of found.slice(0, size.rows)) {
    const row = columns.map(({ type }, column) =>
      values[column] === null ? null : cellOf(shorten(String(values[column]), LONGEST_VALUE), type),
    );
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
