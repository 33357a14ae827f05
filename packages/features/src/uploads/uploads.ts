import { join } from "node:path";
import type { FolderEntry, Machine, Snapshots, Workspace } from "@coppice/machine";
import { CoppiceError, isTablePath, messageOf, type ResponseOf, type Upload } from "@coppice/protocol";
import type { OpenSession, Sessions } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import { previewTable, type ToolEnvironment } from "@coppice/tools";
import { receive, refuseIfTooLarge, type UploadDrafts } from "./drafts.ts";

/** The session takes no new message meanwhile, so a slow table goes without a description. */
const DESCRIBE_MS = 20_000;

type Where = Pick<ToolEnvironment, "workspace" | "tableCache">;

async function asTable(where: Where, path: string): Promise<Pick<Upload, "table" | "note">> {
  const signal = AbortSignal.timeout(DESCRIBE_MS);
  try {
    const { columns, rowCount, notes, sheet, sheets = [] } = await previewTable(where, { path, rows: 0 }, signal);
    if (sheets.length > 1) notes.unshift(`Of its sheets '${sheets.join("', '")}', this is '${sheet}'.`);
    return { table: { columns, rowCount }, note: notes.join(" ") || undefined };
  } catch (error) {
    return signal.aborted ? {} : { note: `It could not be read as a table: ${messageOf(error)}` };
  }
}

/** The record of a file that has just arrived. */
async function describeUpload(where: Where, path: string): Promise<Upload> {
  const description = isTablePath(path) ? await asTable(where, path) : {};
  const stats = await (await where.workspace.resolve(path, "read")).stat();
  return { path, size: stats?.size ?? 0, timestamp: now(), ...description };
}

export interface IncomingFile {
  path: string;
  /** If the sender has declared it. */
  size?: number;
  bytes: AsyncIterable<Uint8Array>;
}

async function fileToWrite(workspace: Workspace, path: string): Promise<FolderEntry> {
  const file = await workspace.resolveExactly(path, "write");
  if (path.endsWith("/") || (await file.stat())?.kind === "folder") {
    throw new CoppiceError("invalid_request", `Cannot write ${path}: it is a folder. End the path with a file's name.`);
  }
  return file;
}

/** Stores what an upload is about to replace, and gives its state and the id by which a restore brings it back. */
async function keepReplaced(
  session: OpenSession,
  snapshots: Snapshots,
  file: FolderEntry,
): Promise<{ id: string; before: string } | undefined> {
  if (!(await file.stat())) return undefined;
  const before = await snapshots.secureFile(file.path).catch((cause: unknown) => {
    const message = `${file.path} was not replaced, since no copy of it could be kept. ${messageOf(cause)}`;
    throw new CoppiceError("no_checkpoint", message, { cause });
  });
  const [id, timestamp, paths] = [newId(), now(), [file.path]];
  await session.append({ type: "restore", timestamp, id, before, target: before, paths, byUpload: true });
  return { id, before };
}

/** Takes the user's files into a session's workspace, and records each in its log. */
export class Uploads {
  constructor(
    private readonly sessions: Sessions,
    private readonly machine: Machine,
    private readonly drafts: UploadDrafts,
    private readonly tableCache: string,
  ) {}

  async store(sessionId: string, { path, size = 0, bytes }: IncomingFile): Promise<ResponseOf<"uploadFile">> {
    refuseIfTooLarge(size);
    return this.sessions.use(sessionId, async (session) => {
      session.refuseIfSubagent();
      const workspace = await this.machine.open(session.state.header);
      await fileToWrite(workspace, path);
      return this.drafts.inFolder(async (folder) => {
        const draft = join(folder, "upload");
        await receive(bytes, draft);
        const moveIn = (): Promise<ResponseOf<"uploadFile">> => this.#moveIn(session, workspace, draft, path);
        return session.exclusively(() => workspace.follower?.receiveUpload(moveIn) ?? moveIn());
      });
    });
  }

  async #moveIn(
    session: OpenSession,
    workspace: Workspace,
    draft: string,
    path: string,
  ): Promise<ResponseOf<"uploadFile">> {
    session.refuseIfDeleted();
    // Resolve the path again, since symbolic links may have changed during the upload.
    const file = await fileToWrite(workspace, path);
    const snapshots = workspace.snapshots();
    try {
      const replaced = await keepReplaced(session, snapshots, file);
      await file.moveIn(draft);
      const upload = await describeUpload({ workspace, tableCache: this.tableCache }, file.path);
      // With a copy, so that going back to before the upload can keep it as it came.
      const copy = await snapshots.keepUpload(upload.path, replaced?.before);
      await session.append({ type: "upload", ...upload, copy });
      session.announceChange();
      return { uploads: [upload], undo: replaced?.id };
    } finally {
      snapshots.close();
    }
  }
}
