import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Folder, LocalFolder, type OpenFile } from "@coppice/machine";
import { CoppiceError, isSqlitePath, isTablePath, Table } from "@coppice/protocol";
import type { DatabaseAddress } from "./jobs.ts";
import { runJob } from "./run-job.ts";

const PREVIEW_BYTES = 2 * 1024 * 1024;

export interface TableQuery {
  path: string;
  sheet?: string;
  rows: number;
}

/** The first rows of the table that `sheet` names, and as `sheets` the names of all. */
export function previewDatabase(
  database: DatabaseAddress,
  { sheet, rows }: Omit<TableQuery, "path">,
  signal: AbortSignal,
  workspace?: Folder,
): Promise<Table> {
  const job = { type: "preview", database, sheet, size: { rows, bytes: PREVIEW_BYTES } } as const;
  return runJob({ job, workspace, signal }, (result) => Table.parse(result));
}

/** A file's columns, its true row count and its first rows. Throws, with the cause, if it cannot be read as a table. */
export async function previewTable(
  { workspace, tableCache }: { workspace: Folder; tableCache: string },
  { path, sheet, rows }: TableQuery,
  signal: AbortSignal,
): Promise<Table> {
  const file = await workspace.resolve(path, "read");
  if ((await file.stat())?.kind !== "file") throw new CoppiceError("not_found", `There is no file ${path}.`);
  if (isSqlitePath(path)) return previewDatabase({ path }, { sheet, rows }, signal, workspace);
  if (!isTablePath(path))
    throw new CoppiceError("invalid_request", `${path} is not a CSV, TSV, JSON or Parquet file, or a workbook.`);
  const job = { type: "preview", path, sheet, size: { rows, bytes: PREVIEW_BYTES } } as const;
  return runJob({ job, workspace, tableCache, signal }, (result) => Table.parse(result));
}

/** The same for a file of a checkpoint. It is copied out first, since a table is read by its name. */
export async function previewStoredTable(file: OpenFile, query: TableQuery, signal: AbortSignal): Promise<Table> {
  const root = await mkdtemp(join(tmpdir(), "coppice-version-"));
  try {
    const workspace = await LocalFolder.open({ root, hidden: [], isManaged: true });
    const { absolute } = await workspace.resolve(query.path, "write");
    await mkdir(dirname(absolute), { recursive: true });
    await writeFile(absolute, file.chunks());
    return await previewTable({ workspace, tableCache: join(root, ".tables") }, query, signal);
  } finally {
    await Promise.all([file.close(), rm(root, { recursive: true, force: true })]);
  }
}
