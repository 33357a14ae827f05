import { PermissionMode } from "@coppice/protocol";
import { client } from "./api.ts";
import { drafts, EMPTY_DRAFT } from "./drafts.ts";
import { openSession, useNavigation } from "./navigation.ts";
import { moveEditsToSession } from "./settings.ts";
import { storeBySession } from "./store-by-session.ts";

/** The mode that the user picked for the session that does not exist yet. */
export const chosenMode = storeBySession("mode", PermissionMode.nullable(), null);

async function createSession(): Promise<string> {
  const body = { permissions: chosenMode.get(undefined) ?? undefined };
  return (await client.call("createSession", { body, query: { session: "none" } })).sessionId;
}

/** The `sessionId` of a request that starts runs. `"new"` takes no mode, so a session with one is made first. */
export async function sessionToRunIn(openId: string | undefined): Promise<string> {
  return openId ?? (chosenMode.get(undefined) ? createSession() : "new");
}

/** Moves the settings chosen on `/new` to the session that was just made, and opens it unless the user has left. */
export function enterNewSession(sessionId: string): void {
  moveEditsToSession(sessionId);
  chosenMode.update(undefined, () => null);
  const place = useNavigation.getState();
  if (!place.sessionId && place.experimentId === undefined) openSession(sessionId, { replace: true });
}

/** `enterNewSession` for a session that was made without a message, so the draft moves to it too. */
export function enterEmptySession(sessionId: string): void {
  drafts.update(sessionId, () => drafts.get(undefined));
  drafts.update(undefined, () => EMPTY_DRAFT);
  enterNewSession(sessionId);
}

async function openNewSession(): Promise<string> {
  const sessionId = await createSession();
  enterEmptySession(sessionId);
  return sessionId;
}

let opening: Promise<string> | undefined;

/** The open session. Files need one before any message does, so if there is none it is made. */
export async function ensureSession(): Promise<string> {
  const { sessionId } = useNavigation.getState();
  if (sessionId) return sessionId;
  opening ??= openNewSession().finally(() => {
    opening = undefined;
  });
  return opening;
}
