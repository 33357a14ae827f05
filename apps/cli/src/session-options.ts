import { resolve } from "node:path";
import type { Client } from "@coppice/client";
import type { PermissionMode } from "@coppice/protocol";

/** The flags that `run` and `chat` share. */
export interface SessionOptions {
  session?: string;
  workspace?: string;
  model?: string;
  plan?: boolean;
  judge?: boolean;
  permissions?: PermissionMode;
}

/** The id of the session that the flags name, or of a new one. */
export async function prepareSession(client: Client, options: SessionOptions): Promise<string> {
  const { session, workspace, permissions } = options;
  if (session && workspace) throw new Error("--workspace is for a new session. Leave it or --session out.");
  const query = { session: "none" } as const;
  if (session) {
    if (permissions) await client.call("changeSession", { id: session, body: { permissions }, query });
    return session;
  }
  const body = { workspace: resolve(workspace ?? "."), permissions };
  return (await client.call("createSession", { body, query })).sessionId;
}
