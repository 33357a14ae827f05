import type { RunSummary, TreeNode, Usage } from "@coppice/protocol";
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

export function useSide(letter: Side["letter"], leafId: string, nodes: readonly TreeNode[]): Side {
  const { entries } = usePath(leafId);
  const runId = entries.findLast((entry) => entry.runId)?.runId;
  const run = useSession((state) => (runId ? state.runs.current.get(runId) : undefined));
  return useMemo(() => {
    const usage = { input: 0, output: 0 };
    for (const entry of entries.slice(Math.max(0, entries.length - nodes.length))) {
      if (entry.type !== "message" || entry.message.role !== "assistant") continue;
      usage.input += entry.message.usage?.input ?? 0;
      usage.output += entry.message.usage?.output ?? 0;
    }
    return { letter, leafId, nodes, run, usage, isPartial: entries.length < nodes.length };
  }, [letter, leafId, nodes, run, entries]);
}
