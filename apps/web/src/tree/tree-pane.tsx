import { pathTo } from "@coppice/protocol";
import { type ReactElement, useDeferredValue, useMemo } from "react";
import { select, useSelection } from "../data/navigation.ts";
import { useMoveLeaf } from "../data/run-actions.ts";
import { useSession } from "../data/session-context.ts";
import { useTree } from "../data/session-queries.ts";
import { formatCount } from "../ui/format.ts";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { ROW_HEIGHT } from "./lanes.tsx";
import { TreeItem } from "./tree-item.tsx";
import { treeRowsOf } from "./tree-rows.ts";

export function TreePane(): ReactElement {
  const { tree: latestTree, isLoading, error } = useTree();
  // The layout walks the whole tree, so it gives way to the chat.
  const tree = useDeferredValue(latestTree);
  const leafId = useDeferredValue(useSession((state) => state.leafId ?? null));
  const rows = useMemo(() => treeRowsOf(tree.current), [tree]);
  const path = useMemo(() => new Set(pathTo(tree.current.nodes, leafId)), [tree, leafId]);
  const branches = useMemo(() => rows.filter((row) => !row.hasChildren).length, [rows]);
  const selection = useSelection();
  const moveLeaf = useMoveLeaf();
  const shown = selection?.entryId ? { cause: selection, id: selection.entryId } : { cause: leafId, id: leafId };

  return (
    <Pane title="Session tree" aside={branches > 1 && formatCount(branches, "branch", "branches")}>
      {rows.length ? (
        <VirtualList
          role="tree"
          label="Session tree"
          rows={rows}
          padding={4}
          rowHeight={ROW_HEIGHT}
          reveal={{ cause: shown.cause, matches: (row) => row.key === shown.id }}
        >
          {(row) => (
            <TreeItem
              row={row}
              isLeaf={row.key === leafId}
              isOnPath={path.has(row.node)}
              isSelected={row.key === selection?.entryId}
              onPick={() => {
                select({ from: "tree", entryId: row.key, runId: row.node.runId });
                moveLeaf.mutate(row.key);
              }}
            />
          )}
        </VirtualList>
      ) : (
        <Placeholder error={error}>
          {isLoading ? "Loading…" : "Each message and tool step becomes a node that you can go back to."}
        </Placeholder>
      )}
    </Pane>
  );
}
