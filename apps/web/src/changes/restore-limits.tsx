import type { RestoreResponse } from "@coppice/protocol";
import type { ReactElement } from "react";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./restore-dialog.module.css";

const MOST_NAMED = 20;

const CAUSES: Record<string, string> = {
  too_large: "too large",
  name: "a name that cannot be stored",
  special: "no regular file",
};

function restOf({ length }: readonly unknown[]): string {
  return length > MOST_NAMED ? " and more" : "";
}

export function Skipped({ skipped }: Pick<RestoreResponse, "skipped">): ReactElement | null {
  if (!skipped.length) return null;
  return (
    <Notice tone="warning" title={`${formatCount(skipped.length, "file")} skipped.`}>
      {skipped.slice(0, MOST_NAMED).map(({ path, reason }) => (
        <span key={path} className={styles.skipped}>
          <code>{path}</code>: {reason}
        </span>
      ))}
      {restOf(skipped)}
    </Notice>
  );
}

export function RestoreLimits({ leftOut }: Pick<RestoreResponse, "leftOut">): ReactElement {
  const names = leftOut
    .slice(0, MOST_NAMED)
    .map(({ path, cause }) => (cause === "ignored" ? path : `${path} (${CAUSES[cause] ?? cause})`));
  return (
    <p className={styles.limits}>
      It cannot bring back git commits, anything outside the folder, or files that are ignored or left out
      {names.length > 0 && (
        <>
          : <code>{names.join(", ")}</code>
          {restOf(leftOut)}
        </>
      )}
      .
    </p>
  );
}
