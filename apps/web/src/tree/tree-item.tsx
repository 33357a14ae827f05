import type { TreeNode } from "@coppice/protocol";
import type { ReactElement } from "react";
import { Lanes } from "./lanes.tsx";
import styles from "./tree-item.module.css";
import type { TreeRow } from "./tree-rows.ts";

const KIND_NAMES: Record<TreeNode["kind"], string> = {
  user: "You",
  answer: "Answer",
  toolCalls: "Call",
  toolResult: "Result",
  compaction: "Compaction",
  branch_summary: "Summary",
  plan: "Plan",
  verdict: "Verdict",
};

const TROUBLE_NAMES = { error: "failed", aborted: "stopped", length: "cut off", blocked: "blocked" };

interface TreeItemProps {
  row: TreeRow;
  isLeaf: boolean;
  isOnPath: boolean;
  isSelected: boolean;
  onPick(): void;
}

export function TreeItem({ row, isLeaf, isOnPath, isSelected, onPick }: TreeItemProps): ReactElement {
  const { kind, preview, trouble } = row.node;
  const { ending } = row;
  const mark = ending === "cancelled" ? "stopped" : (ending ?? (trouble && TROUBLE_NAMES[trouble]));
  return (
    <button
      type="button"
      role="treeitem"
      className={styles.item}
      aria-level={row.lane + 1}
      aria-selected={isLeaf}
      title={preview}
      data-kind={kind}
      data-on-path={isOnPath}
      data-selected={isSelected}
      data-mark={mark}
      onClick={onPick}
    >
      <Lanes row={row} />
      <span className={styles.kind}>{KIND_NAMES[kind]}</span>
      <span className={`${styles.preview} truncate`}>{preview}</span>
      {mark && <span className={styles.mark}>{mark}</span>}
      {isLeaf && <span className={styles.now}>now</span>}
    </button>
  );
}
