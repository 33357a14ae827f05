import { useMemo, useRef, useState } from "react";
import type { Growing } from "../data/session-store.ts";
import type { TreeIndex } from "../data/tree-index.ts";
import { extendLayout, type Folds, layOut, rowOf, type TreeLayout, type TreeRow } from "./tree-rows.ts";

interface FoldingLayout {
  layout: TreeLayout;
  toggle(row: TreeRow): void;
  /** Opens what hides a node, and tells whether there was any such thing. It may take more than one call. */
  uncover(id: string): boolean;
}

export function useLayout(tree: Growing<TreeIndex>): FoldingLayout {
  const [folds, setFolds] = useState<Folds>(new Map());
  const last = useRef<{ layout: TreeLayout; folds: Folds }>(undefined);
  const layout = useMemo(() => {
    const before = last.current?.folds === folds ? last.current.layout : undefined;
    const layout = before ? extendLayout(before, tree.current, folds) : layOut(tree.current, folds);
    last.current = { layout, folds };
    return layout;
  }, [tree, folds]);

  const toggle = ({ key, isOpen }: TreeRow): void => setFolds(new Map(folds).set(key, !isOpen));

  function uncover(id: string): boolean {
    const row = rowOf(layout.rows, id);
    if (row) {
      if (row.node.id !== id) toggle(row);
      return row.node.id !== id;
    }
    const opened = new Map(folds);
    for (let node = tree.current.nodes.get(id); node; node = tree.current.parentOf(node)) opened.delete(node.id);
    if (opened.size < folds.size) setFolds(opened);
    return opened.size < folds.size;
  }

  return { layout, toggle, uncover };
}
