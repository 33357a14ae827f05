import { CoppiceError, messageOf } from "@coppice/protocol";
import { type Place, statOf } from "@coppice/workspace";
import type { FileKeeper } from "../checkpoints/file-keeper.ts";
import { newId } from "../ids.ts";
import type { OpenSession } from "../sessions/open-session.ts";

interface Replaced {
  /** The id by which a restore brings them back. */
  undo: string;
  /** The files that a workbook's earlier versions became, if they are still as they were made. */
  sheets: string[];
}

async function uneditedSheetsOf({ state }: OpenSession, keeper: FileKeeper, workbook: string): Promise<string[]> {
  const made = state.files.uploads.filter(({ sheetOf }) => sheetOf === workbook);
  const unedited: string[] = [];
  for (const path of new Set(made.map(({ path }) => path))) {
    const place = await keeper.workspace.resolve(path, "write").catch(() => undefined);
    const isPlainFile = place?.relative === path && (await statOf(place, "write"))?.isFile();
    const now = isPlainFile ? await keeper.keepFile(path) : undefined;
    if (now && made.some((upload) => upload.path === path && upload.copy?.hash === now.hash)) unedited.push(path);
  }
  return unedited;
}

/** Stores what an upload to this place is about to replace. */
export async function keepReplaced(
  session: OpenSession,
  keeper: FileKeeper,
  place: Place,
): Promise<Replaced | undefined> {
  if (!(await statOf(place, "write"))) return undefined;
  const sheets = await uneditedSheetsOf(session, keeper, place.relative);
  const paths = [place.relative, ...sheets];
  const before = await keeper.secureFiles(paths).catch((cause: unknown) => {
    const message = `${place.relative} was not replaced, since no copy of it could be kept. ${messageOf(cause)}`;
    throw new CoppiceError("storage_failed", message, { cause });
  });
  if (!before) return undefined;
  const [id, timestamp] = [newId(), new Date().toISOString()];
  await session.append({ type: "restore", timestamp, id, before, target: before, paths, byUpload: true });
  return { undo: id, sheets };
}
