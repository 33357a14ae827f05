import type { ReactElement } from "react";
import styles from "./tree-item.module.css";
import type { TreeRow } from "./tree-rows.ts";

export const ROW_HEIGHT = 26;
const LANE_WIDTH = 14;
/** Deeper forks share the last lane, to leave room for the text. */
const LAST_LANE = 10;
const MIDDLE = ROW_HEIGHT / 2;

const centreOf = (lane: number): number => (lane + 0.5) * LANE_WIDTH;

/** A row's part of the graph: the lanes that pass by, its connectors and its dot. */
export function Lanes({ row: { node, startsLane, hasChildren, ...row } }: { row: TreeRow }): ReactElement {
  const lane = Math.min(row.lane, LAST_LANE);
  const x = centreOf(lane);
  const lines = Array.from({ length: lane }, (_, passing) => `M${centreOf(passing)} 0V${ROW_HEIGHT}`);
  if (startsLane) lines.push(`M${centreOf(lane - 1)} 0Q${centreOf(lane - 1)} ${MIDDLE} ${x} ${MIDDLE}`);
  else if (node.parentId) lines.push(`M${x} 0V${MIDDLE}`);
  if (hasChildren) lines.push(`M${x} ${MIDDLE}V${ROW_HEIGHT}`);
  return (
    <svg width={(lane + 1) * LANE_WIDTH} height={ROW_HEIGHT} aria-hidden="true">
      <path className={styles.line} d={lines.join("")} />
      <circle className={styles.dot} cx={x} cy={MIDDLE} r={node.kind === "user" || node.kind === "answer" ? 3.75 : 2} />
    </svg>
  );
}
