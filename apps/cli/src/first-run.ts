import { resolve } from "node:path";
import { ApiError } from "@coppice/client";
import type { RunRequest, RunStarted } from "@coppice/protocol";
import type { Connection } from "./connection.ts";
import type { SessionOptions } from "./session-options.ts";

/** Starts a run in a new session. If the run is refused, the session goes again. */
export async function startInNewSession(
  connection: Connection,
  { workspace = ".", permissions }: SessionOptions,
  request: RunRequest,
): Promise<RunStarted> {
  const body = { workspace: resolve(workspace), permissions };
  const { sessionId } = await connection.use((client) =>
    client.call("createSession", { body, query: { session: "none" } }),
  );
  try {
    return await connection.use((client) => client.call("startRun", { body: { ...request, sessionId } }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 400)
      await connection.use((client) => client.call("deleteSession", { id: sessionId }));
    throw error;
  }
}
