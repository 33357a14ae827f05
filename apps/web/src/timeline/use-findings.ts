import type { Finding } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { client } from "../data/api.ts";
import type { ShownKind } from "../data/finding-labels.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import type { RunView } from "./run-view.ts";

export type ShownFinding = Finding & { kind: ShownKind };

const useFinder = lazyModule(() => import("@coppice/session/findings"));

/** Of the ways to say that one step failed, the first is shown. */
const FAILURES = ["no_network", "hidden_failure", "unmended_failure", "tool_failed"];

export function isFault({ severity }: Finding): boolean {
  return severity === "fault";
}

function shownOf(findings: readonly Finding[]): ShownFinding[] {
  const said = new Set(findings.map(({ kind, seq }) => `${kind} ${seq}`));
  return findings.filter((finding): finding is ShownFinding => {
    const better = FAILURES.slice(0, Math.max(0, FAILURES.indexOf(finding.kind)));
    return finding.kind !== "call_in_text" && !better.some((kind) => said.has(`${kind} ${finding.seq}`));
  });
}

/**
 * Computed in the page while a run goes on, and then replaced by the server's, which has the requests and every entry.
 */
export function useFindings({ runId, events, entries, isCut }: RunView): ShownFinding[] {
  const last = events.at(-1);
  const isOver = last?.type === "run_done";
  const isLoaded = events.every((event) => event.type !== "message_end" || entries.has(event.entryId));
  const isAsked = isOver || !isLoaded;
  const finder = useFinder(events.length > 0 && !isAsked);
  const { data } = useQuery({
    queryKey: ["findings", runId, isOver && last.seq],
    enabled: isAsked,
    queryFn: async ({ signal }) => (await client.call("getRun", { id: runId, signal })).findings,
  });
  return useMemo(() => {
    if (!isAsked || !data) return shownOf(finder?.findingsOf(isOver ? events.slice(0, -1) : events, entries) ?? []);
    const onPath = isCut && new Set(events.map(({ seq }) => seq));
    return shownOf(onPath ? data.filter(({ seq }) => onPath.has(seq)) : data);
  }, [finder, events, entries, isCut, isOver, isAsked, data]);
}
