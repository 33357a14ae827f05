import { pathTo, type TreeNode } from "@coppice/protocol";
import { useDeferredValue, useMemo } from "react";
import { useShownLeafId } from "../data/session-context.ts";
import { useTree } from "../data/session-queries.ts";

export interface ToolUse {
  calls: number;
  /** Their results, oldest first. A call that the user stopped is no failure. */
  failures: TreeNode[];
}

/** By tool name, over the whole shown path, of which the chat may have loaded only the end. */
export function useToolUse(): ReadonlyMap<string, ToolUse> {
  // The count walks the whole path, so it waits until a new entry has been drawn.
  const tree = useDeferredValue(useTree().tree);
  const leafId = useDeferredValue(useShownLeafId());
  return useMemo(() => {
    const uses = new Map<string, ToolUse>();
    for (const node of pathTo(tree.current.nodes, leafId ?? null)) {
      if (node.kind !== "toolResult" || node.toolName === undefined) continue;
      const use = uses.get(node.toolName) ?? { calls: 0, failures: [] };
      use.calls++;
      if (node.trouble && node.trouble !== "aborted") use.failures.push(node);
      uses.set(node.toolName, use);
    }
    return uses;
  }, [tree, leafId]);
}
