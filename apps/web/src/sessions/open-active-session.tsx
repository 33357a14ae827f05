import type { SessionSummary } from "@coppice/protocol";
import { useEffect, useRef } from "react";
import { draftTextOf } from "../data/drafts.ts";
import { openSession, useNavigation } from "../data/navigation.ts";
import { useSessionList } from "../data/server-queries.ts";

function isActiveSince(before: readonly SessionSummary[], session: SessionSummary): boolean {
  const known = before.find(({ id }) => id === session.id);
  if (known?.busy) return false;
  const wasRenamed = known && known.title !== session.title;
  return session.busy || (!wasRenamed && session.updatedAt > (before[0]?.updatedAt ?? ""));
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
