import { type Cell, counted, Table } from "@coppice/protocol";
import * as z from "zod";
import { Database, Sql } from "../arguments.ts";
import { findDatabase } from "../databases/find-database.ts";
import { withNotes } from "../result-text.ts";
import { runJob } from "../tables/run-job.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

/** Text is quoted where it could be taken for a NULL, a note, or more than one cell. */
function textOf(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "NULL");
  return /^$|^NULL$|^"|^\[.*\.\]$|\p{Cc}/u.test(cell) ? JSON.stringify(cell) : cell;
}

/** A result as the model reads it: tab-separated lines under a header, then the row count and the notes. */
function tableText({ columns, rows, rowCount, notes }: Table): string {
  const lines = [columns.map(({ name }) => name), ...rows].map((row) => row.map(textOf).join("\t"));
  const count =
    rowCount === undefined
      ? `Cut after ${counted(rows.length, "row")}; there are more. Aggregate, filter, or use export_query.`
      : `${counted(rowCount, "row")}.`;
  return withNotes(lines.join("\n"), [count, ...notes]);
}

/** The byte limit leaves room in the result for the notes. */
const SIZE = { rows: 500, bytes: 44_000 };

export const queryDatabase = defineWorkspaceTool({
  name: "query_database",
  description:
    "Run one read-only DuckDB query over the workspace's CSV, TSV, JSON and Parquet files and its workbooks: select … from 'sales.csv', or from read_xlsx('shop.xlsx', sheet='Orders'). Name a file with no options: titles, totals, money and local dates are then read for you. DESCRIBE, SUMMARIZE and globs work.",
  schema: z.strictObject({
    sql: Sql,
    database: Database.describe("A SQLite file to query instead; try `show tables`"),
  }),
  readOnly: true,
  effects: () => ({}),
  async execute({ sql, database }, { workspace, tableCache, databases, signal }) {
    const job = {
      type: "query",
      sql,
      size: SIZE,
      database: await findDatabase(database, databases, workspace),
    } as const;
    const table = await runJob({ job, workspace, tableCache, signal }, (result) => Table.parse(result));
    return { content: [{ type: "text", text: tableText(table) }], details: { table } };
  },
});
