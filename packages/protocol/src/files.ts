import * as z from "zod";

/** A number is one that JSON holds exactly. Larger integers, decimals, dates and nested values are text. */
export const Cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Cell = z.infer<typeof Cell>;

/** The first rows of a file or of a query's result. */
export const Table = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.string().describe("DuckDB's name for it, such as BIGINT.") })),
  rows: z.array(z.array(Cell)),
  rowCount: z.number().optional().describe("How many rows there are in all. Absent if they were not counted."),
  isCut: z.boolean().describe("Rows, columns or the ends of long values were left out."),
  notes: z.array(z.string()).describe("How the files were read, where that is not plain, and what was cut."),
  sheet: z
    .string()
    .optional()
    .describe("In the preview of a workbook or a database, the sheet or table that is shown."),
  sheets: z
    .array(z.string())
    .optional()
    .describe("In the preview of a workbook, its sheets that are not empty. Of a database, its tables."),
});
export type Table = z.infer<typeof Table>;

export function isWorkbookPath(path: string): boolean {
  return /\.(xls[xmb]?|ods)$/i.test(path);
}

/** Whether a file's name says that it can be queried. */
export function isTablePath(path: string): boolean {
  return /\.(csv|tsv|json|jsonl|ndjson|parquet)$/i.test(path) || isWorkbookPath(path);
}

export const MAX_UPLOAD_BYTES = 2 ** 30;

/** Where a report finds the chart library. It is all that a report may load. */
export const CHART_LIBRARY_PATH = "/vendor/echarts.min.js";

/** A file that the user put into the workspace. */
export const Upload = z.object({
  path: z.string(),
  size: z.number(),
  timestamp: z.string(),
  table: Table.pick({ columns: true, rowCount: true }).optional(),
  note: z.string().optional().describe("How the file was read as a table or workbook, or why it could not be."),
  sheetOf: z.string().optional().describe("Only in older sessions: the workbook that this CSV file was made from."),
});
export type Upload = z.infer<typeof Upload>;

export const WorkspaceFile = z.object({ path: z.string(), size: z.number(), modifiedAt: z.string().optional() });
export type WorkspaceFile = z.infer<typeof WorkspaceFile>;

const ARTIFACT_NAMES = {
  report: /\.html?$/i,
  image: /\.(png|jpe?g|gif|webp|avif|svg)$/i,
  pdf: /\.pdf$/i,
  table: /\.csv$/i,
};
export type ArtifactKind = keyof typeof ARTIFACT_NAMES;

export const ARTIFACT_NAME = new RegExp(
  Object.values(ARTIFACT_NAMES)
    .map(({ source }) => source)
    .join("|"),
  "i",
);

export function artifactKindOf(path: string): ArtifactKind | undefined {
  return (Object.keys(ARTIFACT_NAMES) as ArtifactKind[]).find((kind) => ARTIFACT_NAMES[kind].test(path));
}
