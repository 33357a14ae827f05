import type { Client } from "@coppice/client";
import { counted, pathTo } from "@coppice/protocol";
import { say } from "./report.ts";

const MOST_FILES_NAMED = 20;

/** The first entry on the path to `from`, or to the leaf. */
async function startOf(client: Client, id: string, from: string | undefined): Promise<string | undefined> {
  const { entries = [], leafId } = await client.call("getSession", { id });
  return pathTo(new Map(entries.map((entry) => [entry.id, entry])), from ?? leafId)[0]?.id;
}

/** Puts the files back to where the conversation began. */
export async function restoreStart(client: Client, id: string, from: string | undefined): Promise<void> {
  const entryId = await startOf(client, id, from);
  if (!entryId) return say("Nothing is recorded yet, so there is nothing to restore.");
  const { files, skipped, kept, restoreId } = await client.call("restore", { id, body: { entryId } });
  say(`Restored ${counted(files.length, "file")} to the start of the conversation.`);
  for (const { status, path } of files.slice(0, MOST_FILES_NAMED)) say(`  ${status} ${path}`);
  if (files.length > MOST_FILES_NAMED) say(`  and ${files.length - MOST_FILES_NAMED} more`);
  for (const { path, reason } of skipped) say(`  left ${path}: ${reason}`, "yellow");
  for (const { path } of kept) say(`  left ${path}: it holds another session's work`, "yellow");
  if (files.length && restoreId)
    say(`To undo that, use the session's page, or POST {"undo":"${restoreId}"} to /api/sessions/${id}/restore.`);
}

export async function hintAtRestore(client: Client, id: string, from: string | undefined): Promise<void> {
  const entryId = await startOf(client, id, from);
  if (!entryId) return;
  const { files } = await client.call("restore", { id, body: { entryId, dryRun: true } });
  const differ = counted(files.length, "file differs", "files differ");
  if (files.length) say(`${differ} from the start of the conversation. Add --restore to rewind first.`, "yellow");
}
