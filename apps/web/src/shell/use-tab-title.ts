import { useEffect } from "react";
import { useIsWaiting, useSessionStore } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { useIsHidden } from "../data/stream.ts";

const POLL_MS = 3000;

/** Names the session, and says when it waits for the user. A hidden tab has no stream, so during a run it polls. */
export function useTabTitle(): void {
  const { data: overview, refetch } = useOverview();
  const isHidden = useIsHidden();
  const { sessionId } = useSessionStore();
  const waitsOnStream = useIsWaiting();
  const isPolling = isHidden && overview?.busy;
  const isWaiting = isHidden ? overview?.activeRuns.some((run) => run.status === "waiting") : waitsOnStream;

  useEffect(() => {
    if (!isHidden || !sessionId) return;
    void refetch();
    if (!isPolling) return;
    const timer = setInterval(refetch, POLL_MS);
    return () => clearInterval(timer);
  }, [sessionId, isHidden, isPolling, refetch]);

  useEffect(() => {
    document.title = [isWaiting && "Waiting for you", overview?.title, "Coppice"].filter(Boolean).join(" · ");
  }, [isWaiting, overview]);
}
