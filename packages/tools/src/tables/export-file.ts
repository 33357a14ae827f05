import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { escapeFormulas } from "./formulas.ts";
import type { Exported, Format } from "./jobs.ts";
import { columnsOf, countOf, literal } from "./sql.ts";

/** Writes the whole result of a DuckDB query to a file in `scratch`. */
export async function exportFile(
  db: DuckDBConnection,
  sql: string,
  format: Format,
  scratch: string,
): Promise<Exported> {
  const file = join(scratch, "export");
  const columns = format === "csv" ? await columnsOf(db, sql) : [];
  const selected = columns.map(({ name, type }, index) => escapeFormulas(index + 1, name, type)).join() || "*";
  const copy = `copy (select ${selected} from query(${literal(sql)})) to ${literal(file)} (format ${format})`;
  return { file, rowCount: await countOf(db, copy), notes: [] };
}
