import { insertMentions } from "../data/drafts.ts";
import { openImport } from "../data/overlays.ts";
import { uploadFiles } from "../files/upload.ts";

const SAMPLE_BYTES = 256 * 1024;
const SESSION_MARKS =
  /"type":\s*"session(_meta)?"|"parentUuid":|"record_type":|"mapping":\s*\{|"role":\s*"(user|system|assistant)"/;

/** A guess, to know when to ask. The server decides what the file is. */
async function looksLikeSession(file: File): Promise<boolean> {
  const read = (part: Blob): Promise<string> => part.text().catch(() => "");
  if (/\.jsonl\.zst$/i.test(file.name)) return true;
  // A zip lists its files at its end.
  if (/\.zip$/i.test(file.name))
    return /(conversations(-\d+)?|coppice-bundle)\.json/.test(await read(file.slice(-SAMPLE_BYTES)));
  return /\.jsonl?$/i.test(file.name) && SESSION_MARKS.test(await read(file.slice(0, SAMPLE_BYTES)));
}

/** Uploads the files, but asks first about those that look like saved sessions. */
export async function uploadOrImport(files: readonly File[]): Promise<void> {
  const verdicts = await Promise.all(files.map(looksLikeSession));
  const sessions = files.filter((_, index) => verdicts[index]);
  const others = files.filter((_, index) => !verdicts[index]);
  uploadFiles(others, insertMentions);
  if (sessions.length) openImport({ files: sessions, upload: () => uploadFiles(sessions, insertMentions) });
}
