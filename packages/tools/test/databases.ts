import { Databases } from "../src/index.ts";
import { fixture } from "./fixture.ts";

/** The tools on a real folder, with these database servers by name. */
export async function withDatabases(urls: Record<string, string> = {}, files: Record<string, string | Buffer> = {}) {
  const file = { databases: Object.fromEntries(Object.entries(urls).map(([name, url]) => [name, { url }])) };
  const config = { home: { settingsFile: "" }, file, addedDatabases: { value: {}, watch() {} }, variables: {} };
  const databases = new Databases(config, { add: () => undefined }, () => undefined);
  const tools = await fixture(files, ["hidden.db"], { databases });
  /** A failure is given as its message. */
  const query = (database: string | undefined, sql: string): Promise<string> =>
    tools.text("query_database", { database, sql }).catch((error) => `failed: ${error.message}`);
  /** Each column of a query's one row, as `name TYPE value`, after an export to Parquet. */
  const exported = async (database: string, sql: string): Promise<string[]> => {
    await tools.run("export_query", { database, sql, path: "out.parquet" });
    const { columns, rows } = (await tools.run("query_database", { sql: "from 'out.parquet'" })).details.table;
    return columns.map(({ name, type }, index) => `${name} ${type} ${rows[0][index]}`);
  };
  return { ...tools, databases, query, exported };
}
