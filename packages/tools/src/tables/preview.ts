import { CoppiceError, isTablePath, Table } from "@coppice/protocol";
import { statOf, type Workspace } from "@coppice/workspace";
import { runJob } from "./run-job.ts";

const PREVIEW_BYTES = 2 * 1024 * 1024;
const SAMPLE_ROWS = 5;

/** A file's columns, its true row count and its first rows. */
export async function previewTable(
  workspace: Workspace,
  path: string,
  rows: number,
  signal: AbortSignal,
): Promise<Table> {
  const place = await workspace.resolve(path, "read");
  if (!(await statOf(place, "read"))?.isFile()) throw new CoppiceError("not_found", `There is no file ${path}.`);
  if (!isTablePath(path)) throw new CoppiceError("invalid_request", `${path} is not a CSV, TSV, JSON or Parquet file.`);
  const job = { type: "preview", path, size: { rows, bytes: PREVIEW_BYTES } } as const;
  return runJob({ program: "query", job, workspace, signal }, (result) => Table.parse(result));
}

/** A short preview, or undefined if the name is not a table's. Throws, with the cause, if it cannot be read as one. */
export async function describeTable(
  workspace: Workspace,
  path: string,
  signal: AbortSignal,
): Promise<Table | undefined> {
  return isTablePath(path) ? previewTable(workspace, path, SAMPLE_ROWS, signal) : undefined;
}
