import { uploadFiles } from "../files/upload.ts";
import { looksLikeSession } from "../transfer/looks-like-session.ts";
import { openImport } from "../transfer/open-import.ts";
import { insertMentions } from "./mentions.ts";

/** Uploads the files, but asks first about those that look like saved sessions. */
export async function uploadOrImport(files: readonly File[]): Promise<void> {
  const verdicts = await Promise.all(files.map(looksLikeSession));
  const sessions = files.filter((_, index) => verdicts[index]);
  const others = files.filter((_, index) => !verdicts[index]);
  uploadFiles(others, insertMentions);
  if (sessions.length) openImport({ files: sessions, upload: () => uploadFiles(sessions, insertMentions) });
}
