// What servers must know of a session's workspace beyond its log.
import { hash } from "node:crypto";
import { stat } from "node:fs/promises";
import { hostname } from "node:os";
import type { WorkspaceOwner } from "@coppice/machine";
import { CoppiceError } from "@coppice/protocol";
import type { Documents } from "@coppice/store";
import * as z from "zod";

const NOTES = "workspaces";

const Note = z.object({
  /** Identifies the session's folder, since several servers may have different folders at the same path. */
  folder: z.object({ host: z.string(), id: z.string() }).optional(),
  /** The files as `coppice migrate` found them. They count while the log's last sighting is that of the time `after`. */
  carried: z.object({ state: z.string(), at: z.number(), uploadCount: z.number(), after: z.number() }).optional(),
});
export type Note = z.infer<typeof Note>;

/** Not every session's id can name a document. */
const idOf = (sessionId: string): string => hash("sha256", sessionId);

export function setNote(documents: Documents, sessionId: string, note: Note | undefined): Promise<void> {
  return note ? documents.put(NOTES, idOf(sessionId), note) : documents.delete(NOTES, idOf(sessionId));
}

export async function noteOn(documents: Documents, sessionId: string): Promise<Note> {
  return Note.safeParse(await documents.get(NOTES, idOf(sessionId))).data ?? {};
}

/** The id is the same through every mount of a folder. Undefined unless the session uses a folder on this machine. */
export async function folderOf({ workspace, machine }: WorkspaceOwner): Promise<Note["folder"]> {
  if (workspace === undefined || machine !== undefined) return undefined;
  const stats = await stat(workspace, { bigint: true }).catch(() => undefined);
  return stats && { host: hostname(), id: `${stats.ino} ${stats.birthtimeNs}` };
}

/** On the same host any folder of that name will do, as with one server. */
export async function refuseOtherFolder(owner: WorkspaceOwner, { folder }: Note): Promise<void> {
  if (!folder || folder.host === hostname() || folder.id === (await folderOf(owner))?.id) return;
  throw new CoppiceError(
    "machine_unreachable",
    `This session works in ${owner.workspace} on ${folder.host}, and this server, ${hostname()}, does not have that folder. Mount it on every server, or reach it as a machine over SSH.`,
  );
}
