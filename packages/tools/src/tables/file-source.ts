import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { LocalEntry } from "@coppice/machine";
import { CoppiceError, isWorkbookPath, messageOf } from "@coppice/protocol";
import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { cached } from "./cache.ts";
import type { JobContext } from "./jobs.ts";
import type { ReadOptions, Sheet } from "./reader/sheet.ts";
import { saveTyped, TypedTable } from "./reader/typed-table.ts";
import { asLiteralPath, identifier, literal } from "./sql.ts";
import type { Doubt } from "./text-order.ts";

/** A SELECT over files, and what a reader should know of it. */
export interface Source {
  sql: string;
  notes: string[];
  /** Coppice's own files that it reads. */
  files?: string[];
  doubts?: Doubt[];
  /** Of a workbook: the sheet that it reads, and all that hold something. */
  sheets?: { sheet: string; sheets: string[] };
}

const MOST_MIB = { workbook: 50, csv: 500 };
const Saved = z.array(
  z.object({
    name: z.string().optional(),
    isHidden: z.boolean().optional(),
    table: TypedTable.optional(),
    error: z.string().optional(),
  }),
);
type Saved = z.infer<typeof Saved>;

async function sheetsOf(file: LocalEntry, isWorkbook: boolean, options: ReadOptions): Promise<Sheet[]> {
  const mib = isWorkbook ? MOST_MIB.workbook : MOST_MIB.csv;
  const bytes = await file.read(mib * 2 ** 20);
  if (!bytes) {
    const unchecked = `read_csv(${literal(file.path)}, sample_size=20480) reads it without Coppice's checks`;
    throw new Error(`it is larger than ${mib} MiB. ${isWorkbook ? "Save the sheets that you need as CSV" : unchecked}`);
  }
  if (isWorkbook) return (await import("./reader/workbook.ts")).workbookSheets(bytes);
  const plain = /\.gz$/i.test(file.path) ? gunzipSync(bytes, { maxOutputLength: mib * 2 ** 20 }) : bytes;
  return [(await import("./reader/csv.ts")).csvSheet(plain, options)];
}

/** A sheet that cannot be read does not fail the other sheets. */
async function saveAll(db: DuckDBConnection, sheets: Sheet[], options: ReadOptions, folder: string): Promise<void> {
  const saved: Saved = [];
  for (const sheet of sheets) {
    const outcome = await saveTyped(db, sheet, options, join(folder, `${saved.length}.parquet`)).then(
      (table) => ({ table }),
      (error: unknown) => ({ error: messageOf(error).split("\n")[0] }),
    );
    if (!("error" in outcome && outcome.error === "it is empty"))
      saved.push({ name: sheet.name, isHidden: sheet.isHidden, ...outcome });
  }
  await writeFile(join(folder, "sheets.json"), JSON.stringify(saved));
}

/** With no name, the first visible sheet that is more than a cover or a few notes. */
function choose(sheets: Saved, name: string | undefined): number {
  if (name !== undefined) return sheets.findIndex((sheet) => sheet.name?.toLowerCase() === name.toLowerCase());
  const ranks = sheets.map(({ isHidden, table }): number => {
    if (isHidden) return 0;
    return !table || (table.rowCount > 0 && table.columns.some(({ type, doubt }) => type !== "varchar" || doubt))
      ? 2
      : 1;
  });
  return ranks.indexOf(Math.max(...ranks));
}

/** A CSV file or a workbook's sheet, as typed columns. Each version of a file is read once. */
export async function fileSource(
  db: DuckDBConnection,
  file: LocalEntry,
  { sheet: wanted, ...options }: ReadOptions & { sheet?: string },
  context: Pick<JobContext, "cache" | "scratch">,
  isPreview: boolean,
): Promise<Source> {
  const isWorkbook = isWorkbookPath(file.path);
  const refusal = (cause: string): Error =>
    new CoppiceError(
      "invalid_request",
      `Cannot read ${file.path} as a ${isWorkbook ? "workbook" : "table"}: ${cause}.`,
    );
  const { folder, saved } = await cached(context, {
    path: file.absolute,
    variant: options,
    make: async (into) => saveAll(db, await sheetsOf(file, isWorkbook, options), options, into),
    async load(from) {
      const saved = Saved.parse(JSON.parse(await readFile(join(from, "sheets.json"), "utf8")));
      if (saved.some(({ table }) => table))
        await db.run(`from parquet_file_metadata(${literal(`${asLiteralPath(from)}/*.parquet`)})`);
      return { folder: from, saved };
    },
  }).catch((error: unknown) => {
    throw refusal(messageOf(error));
  });

  const index = choose(saved, wanted);
  const sheets = saved.flatMap(({ name }) => name ?? []);
  const listed = `sheets are ${sheets.map(literal).join(", ")}`;
  const { name: sheet, table, error } = saved[index] ?? {};
  if (saved.length === 0) throw refusal("it is empty");
  if (index < 0) throw refusal(`it has no sheet ${literal(wanted ?? "")} with anything in it. Its ${listed}`);
  if (!table) throw refusal(sheet ? `in the sheet ${literal(sheet)}, ${error}. Its ${listed}` : String(error));

  const parquet = join(folder, `${index}.parquet`);
  const selected = table.columns.map(({ name, type }, column) => `c${column}::${type} as ${identifier(name)}`);
  const reader = isWorkbook ? "read_xlsx" : "read_csv";
  if (table.unclear && !isPreview) throw refusal(`${table.unclear}. Give ${reader} totals='keep' or totals='drop'`);
  const other = `${reader}(${literal(file.path)}, sheet='…') reads another`;
  const isChosen = sheet && !wanted && sheets.length > 1 && !isPreview;
  const choice = isChosen && `this is the sheet ${literal(sheet)}, and ${other}. Its ${listed}`;
  // A preview already shows the file's name. A query may read many files, so its notes must name theirs.
  const sentenceOf = (note: string): string =>
    isPreview
      ? `${note.replace(/^./, (letter) => letter.toUpperCase())}.`
      : `${file.path}${note.startsWith('"') ? "," : ":"} ${note}.`;
  return {
    sql: `select ${selected} from read_parquet(${literal(asLiteralPath(parquet))}, hive_partitioning=false)`,
    notes: [choice, table.unclear, ...table.notes].flatMap((note) => (note ? sentenceOf(note) : [])),
    files: [parquet],
    doubts: table.columns.flatMap(({ name, doubt }) => (doubt ? { file: file.path, column: name, cause: doubt } : [])),
    sheets: sheet === undefined ? undefined : { sheet, sheets },
  };
}
