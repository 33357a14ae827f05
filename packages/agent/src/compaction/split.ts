import type { SessionEntry } from "@coppice/protocol";
import { isPrompt } from "../entry-messages.ts";

interface Split {
  /** Undefined without a compaction, and empty where turns slid out with no summary. */
  summary?: string;
  /** The request inside which the cut fell, and its plan. */
  pinned: SessionEntry[];
  kept: readonly SessionEntry[];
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
  return { summary: summarized?.type === "compaction" ? summarized.summary : "", pinned, kept: path.slice(cut) };
}
