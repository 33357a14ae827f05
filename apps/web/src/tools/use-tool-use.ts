import { useDeferredValue, useMemo, useRef } from "react";
import { useShownLeafId } from "../data/session-context.ts";
import { useTree } from "../data/session-queries.ts";
import { countToolUse, type PathUse, type ToolUse } from "./tool-use.ts";

/** By tool name, over the whole shown path, of which the chat may have loaded only the end. */
export function useToolUse(): ReadonlyMap<string, ToolUse> {
  // A move to another branch walks its whole path, so the count waits until the chat has been drawn.
  const tree = useDeferredValue(useTree().tree);
  const leafId = useDeferredValue(useShownLeafId());
  const last = useRef<PathUse>(undefined);
  return useMemo(() => {
    last.current = countToolUse(tree.current.nodes, leafId ?? null, last.current);
    return last.current.byTool;
  }, [tree, leafId]);
}
