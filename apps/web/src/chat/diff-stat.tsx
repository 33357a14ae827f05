import { memo, type ReactElement } from "react";
import styles from "./tool-card.module.css";

const FILE_HEADER = /^--- .*\n\+\+\+ .*\n(?=@@)/gm;

export const DiffStat = memo(function DiffStat({ diff }: { diff: string }): ReactElement | null {
  if (!diff.includes("\n@@")) return null;
  const body = diff.replace(FILE_HEADER, "");
  return (
    <>
      <span className={styles.added}>+{body.match(/^\+/gm)?.length ?? 0}</span>{" "}
      <span className={styles.removed}>−{body.match(/^-/gm)?.length ?? 0}</span>
    </>
  );
});
