import { pathTo, type SessionEntry } from "@coppice/protocol";
import { isPrompt } from "../entry-messages.ts";

const FIRST_TRY = 256;

function isReply(entry: SessionEntry): boolean {
  return entry.type === "message" && entry.message.role === "assistant";
}

/** Whether this end of a path gives the same context as the whole path would. */
export function standsAlone(tail: readonly SessionEntry[]): boolean {
  if (tail[0]?.parentId === null) return true;
  const compactions = tail.filter((entry) => entry.type === "compaction");
  const cut = tail.findLastIndex(({ id }) => id === compactions.at(-1)?.firstKeptEntryId);
  const request = tail.findLastIndex((entry, index) => index <= cut && isPrompt(entry));
  // A judge is shown the answer before the request too.
  return compactions.some(({ summary }) => summary) && request > 0 && tail.slice(0, request).some(isReply);
}

/**
 * As much of the end of the path to `leafId` as a run from there can need: what its first request holds, and what the
 * last reply's request held, from which token counts are estimated. The rest stands behind a summary.
 */
export function pathInReach(entries: ReadonlyMap<string, SessionEntry>, leafId: string | null): SessionEntry[] {
  for (let limit = FIRST_TRY; ; limit *= 4) {
    const tail = pathTo(entries, leafId, limit);
    if (tail.length < limit) return tail;
    if (standsAlone(tail) && standsAlone(tail.slice(0, tail.findLastIndex(isReply)))) return tail;
  }
}
