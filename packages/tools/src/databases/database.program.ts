// Does one job on a live database, in a process of its own, which `tables/run-job.ts` starts and limits.
// Each driver is loaded by `await import`: the bundle would put a plain import at its top, and every job would load all.
import { setTimeout } from "node:timers/promises";
import { CoppiceError, engineOf, messageOf, type Table } from "@coppice/protocol";
import { answerJob } from "../tables/answer-job.ts";
import { firstRows, LONGEST_VALUE, MOST_COLUMNS, type TextRow } from "../tables/first-rows.ts";
import type { DatabaseAddress, DatabaseJob, Exported, JobContext, Size } from "../tables/jobs.ts";
import type { Connection } from "./connection.ts";
import { exportRows, spoolRows } from "./export-rows.ts";
import { withSnapshot } from "./sqlite-snapshot.ts";

const MOST_TABLES = 5000;
const CLOSE_MS = 2500;

let onServer: Connection | undefined;
let closing: Promise<unknown> | undefined;

/** Closes once, and does not wait long for a server that has gone. */
function close(): Promise<unknown> {
  closing ??= Promise.race([onServer?.close().catch(() => undefined), setTimeout(CLOSE_MS)]);
  return closing;
}

async function quit(): Promise<void> {
  await close();
  process.kill(process.pid, "SIGKILL");
}

async function withConnection<Result>(
  database: DatabaseAddress,
  context: JobContext,
  use: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  if ("path" in database) {
    const { openSqlite } = await import("./sqlite.ts");
    return withSnapshot(database.path, context, async (snapshot) => use(openSqlite(snapshot)));
  }
  const { url } = database;
  const open =
    engineOf(url) === "MySQL" ? (await import("./mysql.ts")).openMysql : (await import("./postgres.ts")).openPostgres;
  onServer = await open(url, context.seconds);
  // Not for SQLite, which blocks the thread and could never run a handler. There the signal ends the process at once.
  process.once("SIGTERM", quit);
  return use(onServer).finally(close);
}

/** The two statements that mean the same in every database. */
function translated(connection: Connection, sql: string): string {
  const statement = sql.trim().replace(/;$/, "");
  if (/^show\s+tables\s*$/i.test(statement)) return connection.tablesSql;
  const table = /^desc(?:ribe)?\s+(?:table\s+)?(?!select\b)(\S.*)$/i.exec(statement)?.[1];
  return table ? connection.describeSql(table.trim()) : sql;
}

async function readTable(connection: Connection, sql: string, size: Size): Promise<Table> {
  const found: TextRow[] = [];
  const keep = (row: TextRow): boolean => {
    // A mere slice would keep the whole of a long value in memory.
    const start = (text: string): string => structuredClone(text.slice(0, LONGEST_VALUE + 1));
    found.push(row.slice(0, MOST_COLUMNS).map((text) => (text && text.length > LONGEST_VALUE ? start(text) : text)));
    return found.length <= size.rows;
  };
  return firstRows(await connection.read(sql, keep, size.rows + 1), found, size);
}

async function preview(connection: Connection, wanted: string | undefined, size: Size): Promise<Table> {
  const sheets: string[] = [];
  await connection.read(connection.tablesSql, ([name]) => {
    if (sheets.length < MOST_TABLES) sheets.push(name ?? "");
    return true;
  });
  if (wanted !== undefined && !sheets.includes(wanted))
    throw new CoppiceError("not_found", `There is no table ${wanted}.`);
  const sheet = wanted ?? sheets[0];
  const nothing = (...notes: string[]): Table => ({ columns: [], rows: [], isCut: false, notes });
  if (sheet === undefined || size.rows === 0) return { ...nothing(), sheet, sheets };
  const table = await readTable(connection, `select * from ${connection.quote(sheet)}`, size).catch((error: unknown) =>
    // A first table that cannot be read must not hide the others.
    wanted === undefined ? nothing(messageOf(error)) : Promise.reject(error),
  );
  return { ...table, sheet, sheets };
}

async function run(job: DatabaseJob, context: JobContext): Promise<Table | Exported> {
  const { database } = job;
  if (job.type === "preview") return withConnection(database, context, (each) => preview(each, job.sheet, job.size));
  if (job.type === "query")
    return withConnection(database, context, (each) => readTable(each, translated(each, job.sql), job.size));
  const rows = await withConnection(database, context, (each) =>
    spoolRows(each, translated(each, job.sql), context.scratch),
  );
  return exportRows(rows, job.format, context);
}

process.once("disconnect", quit);
answerJob(run);
