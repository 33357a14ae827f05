import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { ApiError, type Client } from "@coppice/client";
import type { PermissionMode, RetryRequest, RunRequest, RunStarted } from "@coppice/protocol";
import type { Connection } from "./connection.ts";

/** The flags that `run` and `chat` share. */
export interface SessionOptions {
  session?: string;
  continue?: boolean;
  workspace?: string;
  model?: string;
  systemPrompt?: string;
  plan?: boolean;
  judge?: boolean;
  permissions?: PermissionMode;
}

/** The fields that the flags set in a request for a run, with an id that makes it safe to send again. */
export function settingsOf({ model, systemPrompt, plan, judge }: SessionOptions): RetryRequest {
  return { model, systemPrompt, plan, judge, requestId: randomUUID() };
}

/** Where a new session works. Undefined for a managed workspace. */
export function folderOf({ sharesFolders }: Connection, { workspace }: SessionOptions): string | undefined {
  return sharesFolders ? resolve(workspace ?? ".") : workspace;
}

async function latestSessionIn(client: Client, folder: string | undefined): Promise<string> {
  const workspace = folder && (await realpath(folder).catch(() => folder));
  let cursor: string | undefined;
  do {
    const page = await client.call("listSessions", { query: { cursor } });
    const found = page.sessions.find((session) => session.workspace === workspace);
    if (found) return found.id;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  throw new Error(`No session works in ${workspace ?? "a managed workspace"} yet. Leave --continue out to start one.`);
}

/** The session that the flags name, if they name one, in the mode that they ask for. */
export async function namedSession(connection: Connection, options: SessionOptions): Promise<string | undefined> {
  const { session, workspace, permissions } = options;
  if (session && workspace) throw new Error("--workspace is for a new session. Leave it or --session out.");
  const id = options.continue
    ? await connection.use((client) => latestSessionIn(client, folderOf(connection, options)))
    : session;
  if (id && permissions)
    await connection.call("changeSession", { id, body: { permissions }, query: { session: "none" } });
  return id;
}

/** Starts a run in the request's session, or else in a new one, which is deleted again if the run is refused. */
export async function startRun(
  connection: Connection,
  options: SessionOptions,
  request: RunRequest,
): Promise<RunStarted> {
  if (request.sessionId) return connection.call("startRun", { body: request });
  const body = { workspace: folderOf(connection, options), permissions: options.permissions };
  const { sessionId } = await connection.call("createSession", { body, query: { session: "none" } });
  try {
    return await connection.call("startRun", { body: { ...request, sessionId } });
  } catch (error) {
    if (error instanceof ApiError && [400, 429].includes(error.status))
      await connection.call("deleteSession", { id: sessionId });
    throw error;
  }
}
