import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@coppice/protocol";
import { unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import readWorkbook from "read-excel-file/node";
import { NEEDS_APOSTROPHE } from "./formulas.ts";
import { type Sheets, serveJob, WorkbookJob } from "./jobs.ts";

const HOUR_MS = 3_600_000;
const DAY_ZERO = Date.parse("1899-12-30");
/** The reader gives a time or a duration as a date too. Before this one, spreadsheets do not even agree on the day. */
const FIRST_TRUE_DATE = Date.parse("1900-03-01");
const YEAR_10000 = Date.UTC(10_000, 0);

/** Excel shows 15 digits, and stores 19.99 as 19.989999999999998. Whole numbers keep every digit. */
function parseNumber(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));
}

function textOf(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  // A time is stored as a fraction of a day, which can fall just short of the second.
  const time = Math.round(cell.getTime() / 1000) * 1000;
  if (Number.isNaN(time) || Math.abs(time) >= YEAR_10000) return "#NUM!";
  const iso = new Date(time).toISOString().slice(0, 19);
  if (time < DAY_ZERO || time >= FIRST_TRUE_DATE) return iso.replace(/T00:00:00$/, "");
  const hours = Math.floor((time - DAY_ZERO) / HOUR_MS);
  return String(hours).padStart(2, "0") + iso.slice(-":mm:ss".length);
}

/** The reader gives an error cell as an empty one. Retyped as a formula's text, it keeps its `#DIV/0!`. */
async function withErrorsAsText(path: string): Promise<Buffer> {
  const parts = unzipSync(await readFile(path), { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  for (const [name, { buffer, byteOffset, length }] of Object.entries(parts)) {
    if (!name.includes("worksheets/")) continue;
    const xml = Buffer.from(buffer, byteOffset, length).toString("latin1");
    parts[name] = Buffer.from(xml.replace(/(<(?:\w+:)?c\b[^<>]* t=)"e"/g, '$1"str"'), "latin1");
  }
  return Buffer.from(zipSync(parts, { level: 0 }));
}

serveJob(WorkbookJob, async (job, { scratch }): Promise<Sheets> => {
  const workbook = await withErrorsAsText(job.file)
    .then((bytes) => readWorkbook(bytes, { parseNumber }))
    .catch((error: unknown) => {
      const advice = "If it has a password or is an older .xls file, save it again as a plain .xlsx, or as CSV.";
      throw new Error(`Cannot read ${job.name} as a workbook (${messageOf(error)}). ${advice}`);
    });
  const sheets: Sheets = [];
  for (const { sheet, data } of workbook) {
    const rows = data.map((row) => row.map(textOf));
    if (!rows.some((row) => row.some(Boolean))) continue;
    const file = join(scratch, `${sheets.length}.csv`);
    await writeFile(file, `${Papa.unparse(rows, { newline: "\n", escapeFormulae: NEEDS_APOSTROPHE })}\n`);
    sheets.push({ name: sheet, file });
  }
  return sheets;
});
