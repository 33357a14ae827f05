import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../src/tables/connect.ts";
import { prepare } from "../src/tables/database.ts";
import { fixture } from "./fixture.ts";

/** Queries a real folder as the query's process does, but without the cost of starting one. */
export async function tables(files: Record<string, string | Buffer> = {}) {
  const tools = await fixture(files);
  const scratch = join(tools.top, "scratch");
  mkdirSync(scratch);
  const setting = { root: tools.workspace.root, hidden: [], scratch, cache: tools.tableCache, memoryBytes: 2 ** 30 };
  const query = async (sql: string) => {
    const db = await connect(setting, 1);
    try {
      const prepared = await prepare(db, sql, setting);
      const notes = prepared.notes.join(" ");
      const result = await db.runAndReadAll(prepared.sql).catch((error) => {
        throw new Error(`${error.message}\n${notes}`);
      });
      const rows = result.getRows().map((row) => row.map(String).join("|"));
      return { rows, notes, names: result.columnNames(), types: result.columnTypes().map(String) };
    } finally {
      db.closeSync();
    }
  };
  return { ...tools, scratch, query };
}
