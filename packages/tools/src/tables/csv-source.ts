import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { messageOf } from "@coppice/protocol";
import type { Place } from "@coppice/workspace";
import type { DuckDBConnection } from "@duckdb/node-api";
import { textOf } from "../files/text.ts";
import { decimalMarkOf, readColumn } from "./csv-columns.ts";
import { type Layout, layoutOf } from "./csv-layout.ts";
import { type Found, surveyValues } from "./csv-values.ts";
import { exactly } from "./find-files.ts";
import { HAS_APOSTROPHE } from "./formulas.ts";
import { identifier, literal } from "./sql.ts";

/** A SELECT over a file, and what a reader should know of it. */
export interface Source {
  sql: string;
  notes: string[];
}

const HEAD_BYTES = 1024 * 1024;

async function headOf(path: string, encoding?: string): Promise<string> {
  let head = "";
  for await (const piece of textOf(createReadStream(path, { end: HEAD_BYTES }), encoding)) head += piece;
  return head;
}

/** Whoever names the encoding vouches for it. Otherwise U+FFFD is taken as a sign of the wrong one. */
async function* tidyLines(path: string, encoding?: string): AsyncGenerator<string> {
  const input = Readable.from(textOf(createReadStream(path), encoding));
  let batch = "";
  for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (!encoding && line.includes("\uFFFD")) throw new Error("not utf-8");
    batch += line.trim() === "" ? "\n" : `${line}\n`;
    if (batch.length < HEAD_BYTES) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

async function save(text: AsyncIterable<string>, scratch: string): Promise<string> {
  const path = join(scratch, `${randomUUID()}.csv`);
  await writeFile(path, text);
  return path;
}

/** The cells as trimmed text, in the columns c0, c1 and so on, without the empty rows. */
function cellsOf(path: string, { delimiter, above, hasHeader, names }: Layout): string {
  const ids = names.map((_, column) => `c${column}`);
  const reader = `read_csv(${literal(exactly(path))}, auto_detect=false, hive_partitioning=false, quote='"', escape='"',
    delim=${literal(delimiter)}, skip=${above.length}, header=${hasHeader},
    columns={${ids.map((id) => `${id}: 'varchar'`)}})`;
  return `from (select ${ids.map((id) => `nullif(trim(${id}), '') as ${id}`)} from ${reader})
    where coalesce(${ids}) is not null`;
}

/**
 * DuckDB refuses UTF-16, lines of spaces and mixed line ends, or miscounts the rows to skip, and its lenient mode drops
 * cells in silence. Such a file is read from a tidy copy.
 */
async function survey(
  db: DuckDBConnection,
  { path, head, encoding }: { path: string; head: string; encoding?: string },
  layout: Layout,
  scratch: string,
): Promise<{ cells: string; found: Found[] }> {
  const read = async (from: string): ReturnType<typeof survey> => {
    const cells = cellsOf(from, layout);
    return { cells, found: await surveyValues(db, cells) };
  };
  const readCopy = async (): ReturnType<typeof survey> => read(await save(tidyLines(path, encoding), scratch));
  const hasMixedEnds = new Set(head.match(/\r\n?|\n/g)).size > 1;
  return encoding || hasMixedEnds || layout.above.length > 0 ? readCopy() : read(path).catch(readCopy);
}

function layoutNotes({ above, hasHeader }: Layout, file: string): string[] {
  const title = above.flat().filter(Boolean).join(" ");
  const skipped = `${file} was read without its first ${above.length === 1 ? "row" : `${above.length} rows`}, above the header:`;
  return [
    ...(title ? [`${skipped} ${JSON.stringify(title.slice(0, 200))}.`] : []),
    ...(hasHeader ? [] : [`${file} seems to have no header, so its first row was read as data.`]),
  ];
}

function explain(error: unknown, file: string): string {
  const message = messageOf(error);
  if (/not (valid )?utf-8/i.test(message)) {
    return `it is not UTF-8 text. Save it as "CSV UTF-8", or name its encoding: read_csv(${literal(file)}, encoding='windows-1252')`;
  }
  if (/unterminated quote/i.test(message)) return `${/CSV Error on Line: \d+/.exec(message)}: a quote is never closed`;
  const [, fault] = /(CSV Error on Line.*?)\s*Possible (?:fixes|Solution)/s.exec(message) ?? [];
  if (!fault) return message.split("\n\n")[0] ?? message;
  return `${fault.replaceAll("\n", ". ")}. Mend that line, or pass options such as null_padding=true to read_csv`;
}

export async function csvSource(
  db: DuckDBConnection,
  place: Place,
  scratch: string,
  encoding?: string,
): Promise<Source> {
  const file = place.relative;
  try {
    const path = place.absolute;
    const head = await headOf(path, encoding);
    if (head.includes("\0"))
      throw new Error("it holds NUL bytes, as a binary or damaged file does. Save it again as CSV");
    const layout = layoutOf(head);
    const { cells, found } = await survey(db, { path, head, encoding }, layout, scratch);
    const columns = layout.names.map((_, column) => found.filter(({ name }) => name === `c${column}`));
    const mark = decimalMarkOf(columns);

    const selected: string[] = [];
    const namesByNote = new Map<string, string[]>();
    for (const [column, values] of columns.entries()) {
      if (!layout.names[column] && values.length === 0) continue;
      const name = identifier(layout.names[column]?.replace(new RegExp(HAS_APOSTROPHE), "$1") || `column${column}`);
      const { expression, notes } = readColumn(`cells.c${column}`, values, mark, layout.delimiter);
      selected.push(`${expression} as ${name}`);
      if (layout.hasHeader && !layout.names[column]) notes.push("not named in the header");
      for (const note of notes) namesByNote.set(note, [...(namesByNote.get(note) ?? []), name]);
    }
    const notes = [...namesByNote].map(([note, names]) => `${file}, ${names.join(", ")}: ${note}.`);
    return { sql: `select ${selected} from (${cells}) cells`, notes: [...layoutNotes(layout, file), ...notes] };
  } catch (error) {
    throw new Error(`Cannot read ${file} as a table: ${explain(error, file)}.`);
  }
}
