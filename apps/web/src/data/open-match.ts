import { client, showFailure } from "./api.ts";
import { isSessionOpen, openSession, select, viewNode } from "./navigation.ts";

async function showMatch(id: string, q: string): Promise<void> {
  const [match] = (await client.call("searchSession", { id, query: { q, only: "best" } })).matches;
  if (!match || !isSessionOpen(id)) return;
  if (!match.isOnPath) viewNode(match.entryId, true);
  select({ entryId: match.entryId, words: match.found });
}

/** Opens a session at the place that a search of all sessions found. It does not move the leaf. */
export function openMatch(sessionId: string, search: string): void {
  openSession(sessionId);
  if (search.trim()) showMatch(sessionId, search).catch(showFailure);
}
