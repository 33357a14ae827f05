import type { TreeNode } from "@coppice/protocol";
import type { TreeIndex } from "../data/tree-index.ts";
import { type Labels, troubleOf } from "./node-text.ts";
import type { TreeLayout } from "./tree-rows.ts";

export interface Filter {
  text: string;
  isLabelled: boolean;
  isFailed: boolean;
}

export const NO_FILTER: Filter = { text: "", isLabelled: false, isFailed: false };

export function isFiltering({ text, isLabelled, isFailed }: Filter): boolean {
  return text.trim() !== "" || isLabelled || isFailed;
}

/** The nodes that match, on any branch and inside folded steps too, as a flat list in the order written. */
export function filterRows(tree: TreeIndex, labels: Labels, filter: Filter): TreeLayout {
  const words = filter.text.toLowerCase().split(/\s+/);
  function matches(node: TreeNode): boolean {
    if (filter.isLabelled && !labels.has(node.id)) return false;
    if (filter.isFailed && !troubleOf(tree, node)) return false;
    const text = `${node.preview} ${node.toolName ?? ""} ${labels.get(node.id) ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  }
  const rows = tree
    .inOrder()
    .filter(matches)
    .map((node, index) => ({
      key: node.id,
      index,
      node,
      branch: { lane: 0, firstIndex: index },
      joinsAbove: false,
      joinsBelow: false,
      level: 1,
      position: index + 1,
      heldCount: 0,
    }));
  return { rows, topCount: rows.length, seen: tree.arrivals.length };
}
