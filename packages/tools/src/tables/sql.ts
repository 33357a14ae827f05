import type { Table } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export async function select<Row>(db: DuckDBConnection, Row: z.ZodType<Row>, sql: string): Promise<Row[]> {
  return (await db.runAndReadAll(sql)).getRowObjectsJson().map((row) => Row.parse(row));
}

export async function columnsOf(db: DuckDBConnection, sql: string): Promise<Table["columns"]> {
  const Column = z.object({ column_name: z.string(), column_type: z.string() });
  const described = await select(db, Column, `describe from query(${literal(sql)})`);
  return described.map(({ column_name: name, column_type: type }) => ({ name, type }));
}

/** The column `Count` of a statement's one row. */
export async function countOf(db: DuckDBConnection, sql: string): Promise<number> {
  const [row] = await select(db, z.object({ Count: z.coerce.number() }), sql);
  return row?.Count ?? 0;
}

/** DuckDB takes any path for a glob, also one such as `sales [1].csv`. */
export function asLiteralPath(path: string): string {
  return path.replace(/[*?[]/g, "[$&]");
}
