import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { ApiError, type Client } from "@coppice/client";
import type {
  ListCommands,
  PermissionMode,
  RetryRequest,
  RunRequest,
  RunStarted,
  SessionSummary,
} from "@coppice/protocol";
import { LOCAL_MACHINE } from "@coppice/protocol";
import type { Connection } from "./connection.ts";

/** The flags that `run` and `chat` share. */
export interface SessionOptions {
  session?: string;
  continue?: boolean;
  workspace?: string;
  machine?: string;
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

interface Place {
  machine: string;
  /** Absent: a managed workspace. */
  workspace?: string;
}

/** Where a new session works. The current folder is the default only on the machine that this command runs on. */
export async function placeOf(connection: Connection, { machine: named, workspace }: SessionOptions): Promise<Place> {
  const info = await connection.call("info", {});
  const machine = named ?? (process.env.COPPICE_MACHINE?.trim() || info.machine?.name) ?? LOCAL_MACHINE;
  if (machine === LOCAL_MACHINE && connection.sharesFolders) return { machine, workspace: resolve(workspace ?? ".") };
  return { machine, workspace: workspace ?? (machine === info.machine?.name ? info.workspace : undefined) };
}

export function describePlace({ machine, workspace = "a managed workspace" }: Place): string {
  return machine === LOCAL_MACHINE ? workspace : `${workspace} on ${machine}`;
}

async function latestSessionIn(client: Client, { machine, workspace: folder }: Place): Promise<string> {
  const isHere = folder !== undefined && machine === LOCAL_MACHINE;
  const workspace = isHere ? await realpath(folder).catch(() => folder) : folder?.replace(/(?<=.)\/+$/, "");
  const isThere = (session: SessionSummary): boolean =>
    (session.machine?.name ?? LOCAL_MACHINE) === machine && session.workspace === workspace;
  let cursor: string | undefined;
  do {
    const page = await client.call("listSessions", { query: { cursor } });
    const found = page.sessions.find(isThere);
    if (found) return found.id;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  throw new Error(
    `No session works in ${describePlace({ machine, workspace })} yet. Leave --continue out to start one.`,
  );
}

/** The session that the flags name, if they name one, in the mode that they ask for. */
export async function namedSession(connection: Connection, options: SessionOptions): Promise<string | undefined> {
  const { session, permissions } = options;
  for (const flag of ["workspace", "machine"] as const)
    if (session && options[flag]) throw new Error(`--${flag} is for a new session. Leave it or --session out.`);
  const place = options.continue && (await placeOf(connection, options));
  const id = place ? await connection.use((client) => latestSessionIn(client, place)) : session;
  if (id && permissions)
    await connection.call("changeSession", { id, body: { permissions }, query: { session: "none" } });
  return id;
}

/** Makes the message. It can wait for the session, since which Markdown commands there are depends on its folder. */
export type Wording = (commands: ListCommands) => Promise<string>;

/** Starts a run in the request's session, or else in a new one, which is deleted again if the run is refused. */
export async function startRun(
  connection: Connection,
  options: SessionOptions,
  request: RunRequest,
  wording: Wording,
): Promise<RunStarted> {
  const create = async (): Promise<string> => {
    const body = { ...(await placeOf(connection, options)), permissions: options.permissions };
    return (await connection.call("createSession", { body, query: { session: "none" } })).sessionId;
  };
  const sessionId = request.sessionId ?? (await create());
  let text: string | undefined;
  try {
    text = await wording(async () => (await connection.call("listCommands", { query: { sessionId } })).commands);
    return await connection.call("startRun", { body: { ...request, text, sessionId } });
  } catch (error) {
    const isRefused =
      error instanceof ApiError && ([400, 429].includes(error.status) || error.code === "machine_unreachable");
    if (!request.sessionId && (isRefused || text === undefined))
      await connection.call("deleteSession", { id: sessionId });
    throw error;
  }
}
