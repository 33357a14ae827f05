import { type Carried, detailsIn, isPrompt, messageIn, pathTo, type SessionEntry, todosIn } from "@coppice/protocol";

interface Split {
  /** Undefined without a compaction, and empty where turns were dropped with no summary. */
  summary?: string;
  /** The prompt of the run that the compaction cut through, and its plan. */
  pinned: SessionEntry[];
  kept: readonly SessionEntry[];
  carried?: Carried;
}

/** What the latest compaction on a path leaves of it. */
export function splitAtCompaction(path: readonly SessionEntry[]): Split {
  const latest = path.findLast((entry) => entry.type === "compaction");
  if (!latest) return { pinned: [], kept: path };
  const firstKept = path.findLastIndex(({ id }) => id === latest.firstKeptEntryId);
  const cut = firstKept < 0 ? path.lastIndexOf(latest) : firstKept;
  const request = isPrompt(path[cut]) ? -1 : path.findLastIndex((entry, index) => index < cut && isPrompt(entry));
  const begun = request < 0 ? [] : path.slice(request, cut);
  const pinned = begun.filter((entry, index) => !index || entry.type === "plan");
  const summarized = latest.summary ? latest : path.findLast((entry) => entry.type === "compaction" && entry.summary);
  const summary = summarized?.type === "compaction" ? summarized.summary : "";
  return { summary, pinned, kept: path.slice(cut), carried: latest.carried };
}

/** The to-do list and the tools that were found, at the end of a path or else just before `end`. */
export function carriedOn(path: readonly SessionEntry[], end?: SessionEntry): Carried {
  const { kept, carried } = splitAtCompaction(path);
  let { todos, foundTools } = carried ?? {};
  for (const entry of end ? kept.slice(0, Math.max(0, kept.indexOf(end))) : kept) {
    todos = todosIn(entry) ?? todos;
    const found = detailsIn(entry)?.foundTools;
    if (found) foundTools = [...new Set([...(foundTools ?? []), ...found])];
  }
  return { todos, foundTools };
}

const FIRST_TRY = 256;

function isReply(entry: SessionEntry): boolean {
  return messageIn(entry)?.role === "assistant";
}

/** Whether this tail of a path gives the same context as the whole path would. */
export function isSelfContained(tail: readonly SessionEntry[]): boolean {
  if (tail[0]?.parentId === null) return true;
  const compactions = tail.filter((entry) => entry.type === "compaction");
  const cut = tail.findLastIndex(({ id }) => id === compactions.at(-1)?.firstKeptEntryId);
  const request = tail.findLastIndex((entry, index) => index <= cut && isPrompt(entry));
  // A judge is shown the answer before the request too.
  return compactions.some(({ summary }) => summary) && request > 0 && tail.slice(0, request).some(isReply);
}

/**
 * The tail of the path to `leafId` that a run from there needs: the entries of its first request, and those of the last
 * reply's request, from which token counts are estimated. All before that has been replaced by a summary.
 */
export function pathInReach(entries: ReadonlyMap<string, SessionEntry>, leafId: string | null): SessionEntry[] {
  for (let limit = FIRST_TRY; ; limit *= 4) {
    const tail = pathTo(entries, leafId, limit);
    if (tail.length < limit) return tail;
    if (isSelfContained(tail) && isSelfContained(tail.slice(0, tail.findLastIndex(isReply)))) return tail;
  }
}
