import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { connect } from "../tables/connect.ts";
import { exportFile } from "../tables/export-file.ts";
import type { Exported, Format, JobContext } from "../tables/jobs.ts";
import { identifier, literal, select } from "../tables/sql.ts";
import type { Connection } from "./connection.ts";

const BUFFERED_CHARACTERS = 2 ** 20;
const MOST_DIGITS = 38;

export interface Spooled {
  /** A line for each row: a JSON array of texts. */
  file: string;
  columns: { name: string; type: string }[];
  longestLine: number;
}

/** The writes are synchronous, so rows are taken from the database no faster than the disk takes them. */
export async function spoolRows(connection: Connection, sql: string, scratch: string): Promise<Spooled> {
  const file = join(scratch, "rows.jsonl");
  writeFileSync(file, "");
  let buffered = "";
  let longestLine = 0;
  let failure: unknown;
  const columns = await connection.read(sql, (row) => {
    const line = `{"row":${JSON.stringify(row)}}\n`;
    longestLine = Math.max(longestLine, line.length);
    buffered += line;
    if (buffered.length < BUFFERED_CHARACTERS) return true;
    try {
      appendFileSync(file, buffered);
      buffered = "";
    } catch (error) {
      failure = error;
    }
    return !failure;
  });
  if (failure) throw new Error(`The result is too large to export (${failure}). Export it in parts.`);
  if (columns.length === 0) throw new Error("The query gives no columns.");
  appendFileSync(file, buffered);
  return { file, columns, longestLine };
}

/** The number of decimals that keeps every value, and how many values the type cannot hold. */
async function measure(
  db: DuckDBConnection,
  source: string,
  types: string[],
): Promise<{ scale: number; misfits: number }[]> {
  const facts = types.map((type, index) => {
    const text = `"row"[${index + 1}]`;
    if (type === "VARCHAR" || type === "BLOB") return "{scale: 0, misfits: 0}";
    // DuckDB would drop the BC from a date.
    if (type !== "DECIMAL")
      return `{scale: 0, misfits: count(${text}) - count(try_cast(${text} as ${type})) + count(*) filter (${text} like '% BC')}`;
    const digits = (part: number): string => `coalesce(max(length(split_part(ltrim(${text}, '-0'), '.', ${part}))), 0)`;
    const notNumbers = `count(*) filter (regexp_matches(${text}, '[a-zA-Z]'))`;
    return `{scale: ${digits(2)}, misfits: ${notNumbers} + (${digits(1)} + ${digits(2)} > ${MOST_DIGITS})::int}`;
  });
  const Row = z.object({ facts: z.array(z.object({ scale: z.coerce.number(), misfits: z.coerce.number() })) });
  const [row] = await select(db, Row, `select count(*), [${facts}] as facts from ${source}`);
  return row?.facts ?? [];
}

/** Gives each column its type again. One that the type cannot hold exactly stays text, with a note. */
export async function exportRows(
  { file, columns, longestLine }: Spooled,
  format: Format,
  context: JobContext,
): Promise<Exported> {
  const db = await connect(context);
  await db.run("set TimeZone = 'UTC'; set threads = 1");
  const lineBytes = Math.max(2 ** 24, longestLine * 3);
  const source = `read_json(${literal(file)}, format='newline_delimited', columns={'row': 'varchar[]'}, maximum_object_size=${lineBytes})`;
  const facts = await measure(
    db,
    source,
    columns.map(({ type }) => type),
  );
  const notes: string[] = [];
  const selected = columns.map(({ name, type }, index) => {
    const text = `"row"[${index + 1}]`;
    const { scale = 0, misfits = 0 } = facts[index] ?? {};
    if (misfits) notes.push(`${name} is text, since not all its values fit a ${type}.`);
    const exact = type === "DECIMAL" ? `DECIMAL(${MOST_DIGITS}, ${scale})` : type;
    const typed = type === "BLOB" ? `unhex(${text}[3:])` : `${text}::${exact}`;
    // In CSV, bytes stay hex.
    return `${misfits || (format === "csv" && type === "BLOB") ? text : typed} as ${identifier(name || `column${index}`)}`;
  });
  return { ...(await exportFile(db, `select ${selected} from ${source}`, format, context.scratch)), notes };
}
