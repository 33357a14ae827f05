// Runs one table query in a process of its own, which `run-job.ts` starts and limits.
import { counted, messageOf, type Table } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import { answerJob } from "./answer-job.ts";
import { connect } from "./connect.ts";
import { prepare } from "./database.ts";
import { exportFile } from "./export-file.ts";
import { firstRows, LONGEST_VALUE, MOST_COLUMNS } from "./first-rows.ts";
import type { Exported, JobContext, QueryJob, Size } from "./jobs.ts";
import { columnsOf, countOf, literal } from "./sql.ts";

const MOST_NOTES = 12;
const LONGEST_NOTE = 400;

async function readTable(db: DuckDBConnection, sql: string, size: Size): Promise<Table> {
  const columns = await columnsOf(db, sql);
  const texts = columns
    .slice(0, MOST_COLUMNS)
    .map((_, column) => `left(#${column + 1}::varchar, ${LONGEST_VALUE + 1})`);
  const found = await db.runAndReadAll(`select ${texts} from query(${literal(sql)}) limit ${size.rows + 1}`);
  const rows = found.getRows().map((row) => row.map((value) => (value === null ? null : String(value))));
  return firstRows(columns, rows, size);
}

function sqlOf(job: QueryJob): string {
  if (job.type !== "preview") return job.sql;
  const file = literal(job.path);
  return job.sheet === undefined ? `from ${file}` : `from read_xlsx(${file}, sheet=${literal(job.sheet)})`;
}

async function answer(
  db: DuckDBConnection,
  job: QueryJob,
  sql: string,
  context: JobContext,
): Promise<Table | Exported> {
  if (job.type === "export") return exportFile(db, sql, job.format, context.scratch);
  const table = await readTable(db, sql, job.size);
  if (job.type === "preview")
    table.rowCount ??= await countOf(db, `select count(*) as Count from query(${literal(sql)})`);
  return table;
}

function briefly(notes: string[]): string[] {
  const kept = notes
    .slice(0, MOST_NOTES)
    .map((note) =>
      note.length > LONGEST_NOTE ? `${note.slice(0, LONGEST_NOTE / 2)}…${note.slice(-LONGEST_NOTE / 2)}` : note,
    );
  const more = notes.length - kept.length;
  return more > 0 ? [...kept, `${counted(more, "more note")} on how the files were read did not fit.`] : kept;
}

function explain(error: unknown, { memoryBytes }: JobContext): string {
  const message = messageOf(error);
  if (/Out of Memory|bad_alloc|Allocation fail/i.test(message)) {
    return `The query was stopped at the memory limit of ${memoryBytes / 2 ** 20} MiB. Filter or aggregate earlier.`;
  }
  // The line that DuckDB quotes is Coppice's wrapper, not the query.
  return message.replace(/\s*\nLINE \d+:.*/s, "").slice(0, 2000);
}

async function run(job: QueryJob, context: JobContext): Promise<Table | Exported> {
  const db = await connect(context);
  const prepared = await prepare(db, sqlOf(job), context, job.type === "preview");
  const notes = briefly(prepared.notes);
  const result = await answer(db, job, prepared.sql, context).catch((error: unknown) => {
    // Add the notes, which often explain the error: a column that stayed text cannot be summed.
    throw new Error([explain(error, context), ...notes].join("\n"));
  });
  return { ...result, ...(job.type === "preview" && prepared.sheets), notes: [...notes, ...result.notes] };
}

// An ordinary exit would wait for DuckDB's threads.
process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));
answerJob(run);
