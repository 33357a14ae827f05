import { readFile } from "node:fs/promises";
import { CoppiceError } from "@coppice/protocol";
import { readWholeFile, replaceFile, statOf, type Workspace } from "@coppice/workspace";
import { Sheets } from "./jobs.ts";
import { runJob } from "./run-job.ts";

const MAX_WORKBOOK_BYTES = 50 * 1024 * 1024;

function safeName(sheet: string): string {
  return (
    sheet
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join("-")
      .slice(0, 40) ?? "sheet"
  );
}

/** Saves under the first name that is free, is an old sheet's or already has these bytes, so that no other file is replaced. */
async function saveBeside(
  workspace: Workspace,
  stem: string,
  bytes: Buffer,
  { taken, oldSheets }: { taken: string[]; oldSheets: string[] },
  signal: AbortSignal,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const place = await workspace.resolve(`${stem}${attempt === 1 ? "" : `-${attempt}`}.csv`, "write");
    if (taken.includes(place.relative)) continue;
    const old = await statOf(place, "write");
    if (!old || oldSheets.includes(place.relative)) await replaceFile(place, bytes, signal);
    else if (!old.isFile() || !(await readWholeFile(place, bytes.length))?.equals(bytes)) continue;
    return place.relative;
  }
}

/**
 * Writes each sheet that is not empty as `<workbook>-<sheet>.csv` beside an .xlsx file, and gives those paths.
 * It may replace `oldSheets`, which an earlier version of the workbook became.
 */
export async function workbookToCsv(
  workspace: Workspace,
  path: string,
  signal: AbortSignal,
  oldSheets: string[] = [],
): Promise<string[]> {
  const place = await workspace.resolve(path, "read");
  const stats = await statOf(place, "read");
  if (!stats?.isFile()) throw new CoppiceError("not_found", `There is no file ${path}.`);
  if (stats.size > MAX_WORKBOOK_BYTES) {
    throw new CoppiceError("too_large", `${path} is larger than 50 MiB. Save the sheets that you need as CSV instead.`);
  }
  return runJob(
    { program: "workbook", job: { file: place.absolute, name: path }, workspace, signal },
    async (result) => {
      const paths: string[] = [];
      for (const { name, file } of Sheets.parse(result)) {
        const stem = `${place.relative.replace(/\.xlsx$/i, "")}-${safeName(name)}`;
        paths.push(await saveBeside(workspace, stem, await readFile(file), { taken: paths, oldSheets }, signal));
      }
      return paths;
    },
  );
}
