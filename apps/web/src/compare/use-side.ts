import { addUsage, NO_USAGE, type RunSummary, type SessionEntry, type TreeNode, type Usage } from "@coppice/protocol";
import { useMemo } from "react";
import { usePath } from "../data/path.ts";
import { useSession } from "../data/session-context.ts";

/** One of the two branches of a comparison. */
export interface Side {
  letter: "A" | "B";
  leafId: string;
  /** Below the point where the two part. */
  nodes: readonly TreeNode[];
  /** The last run on its path, whose settings are the branch's. */
  run: RunSummary | undefined;
  usage: Usage;
  /** The start of a long branch is not fetched yet, so its usage is higher than this. */
  isPartial: boolean;
}

/** A run that lies wholly on this side counts with its plan, verdicts and summaries. Of any other, the replies count. */
function usageOf(entries: readonly SessionEntry[], shared: number, runs: ReadonlyMap<string, RunSummary>): Usage {
  const own = entries.slice(shared);
  const isPrompt = (entry: SessionEntry): boolean => entry.type === "message" && entry.message.role === "user";
  const parting = entries[shared - 1];
  const splitRunId = parting && !isPrompt(parting) ? parting.runId : undefined;
  const whole = own.flatMap(({ id, runId = "" }) => {
    const run = runs.get(runId);
    return run?.leafId === id && run.endedAt && runId !== splitRunId ? run : [];
  });
  const counted = new Set<string | undefined>(whole.map(({ runId }) => runId));
  const replies = own.flatMap((entry) =>
    entry.type === "message" && entry.message.role === "assistant" && !counted.has(entry.runId) ? entry.message : [],
  );
  return [...whole, ...replies].reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);
}

export function useSide(letter: Side["letter"], leafId: string, nodes: readonly TreeNode[]): Side {
  const { entries } = usePath(leafId);
  const runId = entries.findLast((entry) => entry.runId)?.runId;
  const runs = useSession((state) => state.runs);
  return useMemo(() => {
    const run = runs.current.get(runId ?? "");
    const usage = usageOf(entries, Math.max(0, entries.length - nodes.length), runs.current);
    return { letter, leafId, nodes, run, usage, isPartial: entries.length < nodes.length };
  }, [letter, leafId, nodes, runId, runs, entries]);
}
