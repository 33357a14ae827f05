import { type Access, CoppiceError, isObject, type SessionPlace, sessionIdOfRun } from "@coppice/protocol";
import { noSuchRun, type Sessions } from "@coppice/runs";
import { noSuchSession } from "@coppice/store";
import type { Caller } from "./caller.ts";

interface Named {
  id?: string;
  query?: unknown;
  body?: unknown;
}

export function refuseByRole(access: Access, { kind }: Caller): void {
  if (kind === "share" && !(access === "caller" || (typeof access === "object" && access.share)))
    throw new CoppiceError("forbidden", "A shared link only reads its session.");
  if (kind === "user" && access === "administrator")
    throw new CoppiceError("forbidden", "Only this server's administrator may do that.");
}

/** These fields mean the same in every body that has them, so a new route needs no check of its own. */
export function refuseAdministratorsFields({ kind }: Caller, body: unknown): void {
  if (kind === "administrator" || !isObject(body)) return;
  if (body.workspace !== undefined)
    throw new CoppiceError(
      "forbidden",
      "workspace: only the administrator names a folder. Leave it out, and the session gets one of its own.",
    );
  if (body.permissions === "allow")
    throw new CoppiceError("forbidden", 'permissions: only the administrator sets the mode "allow". Use "auto".');
}

export function sessionIdIn(place: SessionPlace, { id = "", ...parts }: Named): string | undefined {
  if (place === "path") return id;
  if (place === "run") return sessionIdOfRun(id);
  const part = parts[place];
  // The route's schema refuses any other kind of value next.
  return isObject(part) && typeof part.sessionId === "string" ? part.sessionId : undefined;
}

/** Whether the session exists and the caller may read it. A share also reads its session's sub-agents. */
export async function canRead(caller: Caller, sessionId: string, sessions: Sessions): Promise<boolean> {
  const place = await sessions.placeOf(sessionId);
  if (!place || place.owner !== caller.owner) return false;
  return caller.kind !== "share" || [sessionId, place.partOf].includes(caller.share.sessionId);
}

/** Another user's session gets exactly the same error as one that does not exist. */
export async function refuseOthersSession(
  access: Access,
  caller: Caller,
  named: Named,
  sessions: Sessions,
): Promise<void> {
  if (typeof access === "string") return;
  const sessionId = sessionIdIn(access.session, named);
  const meansOwn = sessionId === undefined || (sessionId === "new" && access.session !== "path");
  if (meansOwn ? caller.kind !== "share" : await canRead(caller, sessionId, sessions)) return;
  // A log too damaged to name its owner belongs to the administrator, and opening it reports the damage.
  if (sessionId && caller.kind === "administrator" && !(await sessions.placeOf(sessionId))) return;
  throw access.session === "run" ? noSuchRun(named.id ?? "") : noSuchSession(sessionId ?? "");
}
