import type { RunSummary } from "@coppice/protocol";
import { useMemo } from "react";
import { useSession } from "../data/session-context.ts";
import type { SessionState } from "../data/session-store.ts";

/** Those that an agent made itself, oldest first. */
export function useAgentRuns(): RunSummary[] {
  const runs = useSession((state) => state.runs);
  return useMemo(
    () =>
      [...runs.current.values()]
        .filter(({ recorded }) => recorded && !recorded.resent)
        .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt)),
    [runs],
  );
}

/** The agent's latest run, if it was a rerun. */
export function useLastRerun(): RunSummary | undefined {
  const run = useAgentRuns().findLast(({ recorded }) => recorded?.role === "main");
  return run?.rerun && run;
}

/** Where a run stands. While it goes on, the stream is ahead of its summary. */
export function tipOf({ live, runs, outlines }: SessionState, runId: string): string | undefined {
  return (
    live.find((run) => run.runId === runId)?.tipId ??
    outlines.current.get(runId)?.findLast((event) => "entryId" in event)?.entryId ??
    runs.current.get(runId)?.leafId ??
    undefined
  );
}
