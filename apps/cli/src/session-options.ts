import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { Client } from "@coppice/client";
import type { PermissionMode } from "@coppice/protocol";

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

async function latestSessionIn(client: Client, folder: string): Promise<string> {
  const workspace = await realpath(folder).catch(() => resolve(folder));
  let cursor: string | undefined;
  do {
    const page = await client.call("listSessions", { query: { cursor } });
    const found = page.sessions.find((session) => session.workspace === workspace);
    if (found) return found.id;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  throw new Error(`No session works in ${workspace} yet. Leave --continue out to start one.`);
}

/** The session that the flags name, if they name one, in the mode that they ask for. */
export async function namedSession(client: Client, options: SessionOptions): Promise<string | undefined> {
  const { session, workspace, permissions } = options;
  if (session && workspace) throw new Error("--workspace is for a new session. Leave it or --session out.");
  const id = options.continue ? await latestSessionIn(client, workspace ?? ".") : session;
  if (id && permissions) await client.call("changeSession", { id, body: { permissions }, query: { session: "none" } });
  return id;
}
