import type { RunStatus, TreeNode } from "@coppice/protocol";
import type { TreeIndex } from "../data/tree-index.ts";

export interface TreeRow {
  key: string;
  node: TreeNode;
  /** From 0. Every lane to the left of it passes by this row. */
  lane: number;
  /** It leaves the lane to its left. */
  startsLane: boolean;
  hasChildren: boolean;
  /** How a run that stopped short here ended, unless another took it up. */
  ending: RunStatus | undefined;
}

/** Depth first. The newest child keeps its parent's lane and the others take the next, so only a fork moves right. */
export function treeRowsOf(tree: TreeIndex): TreeRow[] {
  const rows: TreeRow[] = [];
  const pending: Pick<TreeRow, "node" | "lane" | "startsLane">[] = [];
  const visitLater = (children: TreeNode[], lane: number): void => {
    for (const [age, node] of children.reverse().entries()) {
      pending.push({ node, lane: age ? lane + 1 : lane, startsLane: age > 0 });
    }
  };
  visitLater(tree.childrenOf(null), 0);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, lane, startsLane } = next;
    const children = tree.childrenOf(node.id);
    const ending = children.every((child) => child.kind === "user") ? tree.unfinished.get(node.id) : undefined;
    rows.push({ key: node.id, node, lane, startsLane, hasChildren: children.length > 0, ending });
    visitLater(children, lane);
  }
  return rows;
}
