import type { SessionSummary } from "@coppice/protocol";
import { useEffect, useRef } from "react";
import { draftTextOf } from "../data/drafts.ts";
import { openSession, useNavigation } from "../data/navigation.ts";
import { useSessionList } from "../data/server-queries.ts";

/** A run that was going on before is one that the user chose to leave. */
function isActiveSince(before: readonly SessionSummary[], { id, updatedAt }: SessionSummary): boolean {
  return updatedAt > (before[0]?.updatedAt ?? "") && !before.some((session) => session.id === id && session.busy);
}

/** While no session is open and nothing is typed, opens one in which a run starts from outside, such as by curl. */
export function OpenActiveSession(): null {
  const { data: sessions } = useSessionList();
  const wantsLatest = useNavigation((navigation) => navigation.wantsLatest);
  const seen = useRef<readonly SessionSummary[]>(wantsLatest ? [] : undefined);
  useEffect(() => {
    const before = seen.current;
    if (!sessions) return;
    seen.current = sessions;
    if (!before || draftTextOf()) return;
    const active = sessions.find((session) => !session.key && isActiveSince(before, session));
    if (active) openSession(active.id, { replace: true });
  }, [sessions]);
  return null;
}
