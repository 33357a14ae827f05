import { isUnfinished, type OutlineEvent, type SessionEntry } from "@coppice/protocol";
import { useMemo } from "react";
import { usePath } from "../data/path.ts";
import { useSession, useShownLeafId } from "../data/session-context.ts";
import { useOutlineFetch } from "../data/session-queries.ts";

export interface ContextUse {
  tokens?: number;
  window?: number;
}

function isMeasured(entry: SessionEntry): boolean {
  if (entry.type !== "message") return entry.type === "compaction";
  return entry.message.role === "assistant" && !entry.editedFrom && !isUnfinished(entry.message);
}

/** The provider's count where it gave one, else the run's estimate. */
function contextAt(entry: SessionEntry, events: readonly OutlineEvent[]): ContextUse {
  const index = events.findLastIndex((event) => "entryId" in event && event.entryId === entry.id);
  const own = events[index];
  const request = events.slice(0, index + 1).findLast((event) => event.type === "model_request");
  const window = request?.contextWindow;
  if (own?.type === "compaction") return { tokens: own.tokensAfter, window };
  const usage = entry.type === "message" && entry.message.role === "assistant" ? entry.message.usage : undefined;
  return { tokens: usage ? usage.input + usage.output : request?.contextTokens, window };
}

/** How full the context was at the last reply or compaction on the shown path. */
export function useContextUse(): ContextUse {
  const { entries } = usePath(useShownLeafId());
  const outlines = useSession((state) => state.outlines);
  const entry = useMemo(() => entries.findLast(isMeasured), [entries]);
  useOutlineFetch(entry?.runId ?? "");
  return useMemo(
    () => (entry ? contextAt(entry, outlines.current.get(entry.runId ?? "") ?? []) : {}),
    [entry, outlines],
  );
}
