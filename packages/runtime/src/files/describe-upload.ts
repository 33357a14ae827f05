import { isTablePath, messageOf, type Upload } from "@coppice/protocol";
import { describeTable, workbookToCsv } from "@coppice/tools";
import { statOf, type Workspace } from "@coppice/workspace";

/** The session takes no new message meanwhile, so a slow table goes without a description. */
const DESCRIBE_MS = 20_000;
const CONVERT_MS = 60_000;

type Description = Pick<Upload, "table" | "note" | "sheetOf">;

async function uploadOf(workspace: Workspace, path: string, description: Description): Promise<Upload> {
  const stats = await statOf(await workspace.resolve(path, "read"), "read");
  return { path, size: stats?.size ?? 0, timestamp: new Date().toISOString(), ...description };
}

async function asTable(workspace: Workspace, path: string, signal: AbortSignal): Promise<Description> {
  try {
    const table = await describeTable(workspace, path, signal);
    if (!table) return {};
    const { columns, rowCount, notes } = table;
    return { table: { columns, rowCount }, note: notes.join(" ") || undefined };
  } catch (error) {
    return signal.aborted ? {} : { note: `It could not be read as a table: ${messageOf(error)}` };
  }
}

async function asWorkbook(
  workspace: Workspace,
  path: string,
  oldSheets: string[],
): Promise<Description & { sheets: string[] }> {
  try {
    const sheets = await workbookToCsv(workspace, path, AbortSignal.timeout(CONVERT_MS), oldSheets);
    return { sheets, note: sheets.length ? "Each of its sheets was saved as a CSV file." : "Its sheets are empty." };
  } catch (error) {
    return { sheets: [], note: `No CSV files were made of it. ${messageOf(error)}` };
  }
}

/** The records of a file that has just arrived: its own, and for a workbook one for each sheet that it becomes. */
export async function describeUpload(workspace: Workspace, path: string, oldSheets: string[] = []): Promise<Upload[]> {
  const { sheets, ...workbook } = /\.xlsx$/i.test(path) ? await asWorkbook(workspace, path, oldSheets) : { sheets: [] };
  const signal = AbortSignal.timeout(DESCRIBE_MS);
  const uploads = [
    await uploadOf(workspace, path, isTablePath(path) ? await asTable(workspace, path, signal) : workbook),
  ];
  for (const sheet of sheets)
    uploads.push(await uploadOf(workspace, sheet, { ...(await asTable(workspace, sheet, signal)), sheetOf: path }));
  return uploads;
}
