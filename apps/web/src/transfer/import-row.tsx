import type { ReactElement } from "react";
import { formatBytes, formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./transfer.module.css";
import type { ImportState, Report } from "./use-imports.ts";

function countsOf({ counts: { imported, unchanged, skipped, failed } }: Report): string {
  const parts = [
    imported && `${formatCount(imported, "session")} imported`,
    unchanged && `${unchanged} already here`,
    skipped && `${skipped} skipped`,
    failed && `${failed} failed`,
  ];
  return parts.filter(Boolean).join(", ") || "No sessions in it";
}

function statusOf(file: File, state: ImportState): string {
  switch (state.is) {
    case "waiting":
      return "Waiting";
    case "sending":
      return state.sent < file.size ? `${formatBytes(state.sent)} of ${formatBytes(file.size)}` : "Reading…";
    case "done":
      return countsOf(state.report);
    case "failed":
      return "Not imported";
    case "cancelled":
      return "Cancelled";
  }
}

export function ImportRow({ file, state }: { file: File; state: ImportState }): ReactElement {
  return (
    <li>
      <div className={styles.file}>
        <strong className="truncate" title={file.name}>
          {file.name}
        </strong>
        <span aria-live={state.is === "sending" ? "off" : "polite"}>{statusOf(file, state)}</span>
      </div>
      {state.is === "sending" && (
        <progress
          aria-label={`Importing ${file.name}`}
          max={file.size}
          value={state.sent < file.size ? state.sent : undefined}
        />
      )}
      {state.is === "failed" && <Notice tone="danger">{state.message}</Notice>}
      {state.is === "done" && state.report.warnings.length > 0 && (
        <Notice tone="warning">{state.report.warnings.join("\n")}</Notice>
      )}
    </li>
  );
}
