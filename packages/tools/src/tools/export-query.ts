import { open } from "node:fs/promises";
import { counted } from "@coppice/protocol";
import * as z from "zod";
import { Database, FilePath, Sql } from "../arguments.ts";
import { findDatabase } from "../databases/find-database.ts";
import { withNotes } from "../result-text.ts";
import { Exported } from "../tables/jobs.ts";
import { runJob } from "../tables/run-job.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

export const exportQuery = defineWorkspaceTool({
  name: "export_query",
  description:
    "Save the whole result of a query, as for query_database, to a .csv or .parquet file. In CSV, text that starts with = + - or @ gets an apostrophe, which query_database takes off again.",
  schema: z.strictObject({
    sql: Sql,
    path: FilePath.refine((path) => /\.(csv|parquet)$/i.test(path), "Must end in .csv or .parquet"),
    database: Database,
  }),
  readOnly: false,
  effects: ({ path }) => ({ writes: [path] }),
  async execute({ sql, path, database }, { workspace, tableCache, databases, signal }) {
    const format = /\.csv$/i.test(path) ? "csv" : "parquet";
    const job = { type: "export", sql, format, database: await findDatabase(database, databases, workspace) } as const;
    return runJob({ job, workspace, tableCache, signal }, async (result) => {
      const { file: exported, rowCount, notes } = Exported.parse(result);
      const file = await workspace.resolve(path, "write");
      const verb = (await file.stat()) ? "Replaced" : "Created";
      const handle = await open(exported);
      await file.write(handle.createReadStream(), signal).finally(() => handle.close());
      return withNotes(`${verb} ${file.path} (${counted(rowCount, "row")}).`, notes);
    });
  },
});
