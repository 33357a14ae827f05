import { type ReactElement, useEffect, useMemo } from "react";
import { usePath, useRunsByLeaf } from "../data/path.ts";
import { draftOf, useLiveRun } from "../data/session-context.ts";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { chatRowsOf } from "./chat-rows.ts";
import { useUnfoldedRows } from "./folds.ts";
import { ReadOnlyContext } from "./message-actions.ts";
import { RowView } from "./row-view.tsx";
import { useRunNotices } from "./run-notices.ts";
import styles from "./transcript.module.css";

interface BranchReaderProps {
  leafId: string | null;
  fromId: string | null;
  followsEnd?: object;
}

/** The path to `leafId` below `fromId`, to read only. It fills a flex column. */
export function BranchReader({ leafId, fromId, followsEnd }: BranchReaderProps): ReactElement {
  const { entries, isLoading, error, hasEarlier, loadEarlier } = usePath(leafId);
  const runsByLeaf = useRunsByLeaf();
  const notices = useRunNotices();
  const liveRunId = useLiveRun((run) => (run.forkId ? run.runId : undefined));
  const liveKey = useLiveRun((run, state) => liveRunId && (draftOf(run, state)?.messageId ?? "waiting"));
  const start = leafId === fromId ? entries.length : entries.findIndex((entry) => entry.parentId === fromId);
  const lacksStart = start < 0 && hasEarlier;
  useEffect(() => {
    if (lacksStart) loadEarlier();
  }, [lacksStart, loadEarlier]);

  const allRows = useMemo(() => {
    // Branches may diverge at a tool's result, which is drawn in the message that called it.
    const first = entries.findLastIndex(
      (entry, index) => index <= start && (entry.type !== "message" || entry.message.role !== "toolResult"),
    );
    const below = start === entries.length ? [] : entries.slice(Math.max(first, 0));
    return chatRowsOf(below, { runsByLeaf, notices, liveKey, liveRunId });
  }, [entries, start, runsByLeaf, notices, liveKey, liveRunId]);
  const rows = useUnfoldedRows(allRows);

  if (isLoading || lacksStart) return <Placeholder error={error}>Loading…</Placeholder>;
  if (!rows.length) return <Placeholder>Nothing was added on this branch.</Placeholder>;
  return (
    <ReadOnlyContext value={true}>
      <VirtualList rows={rows} rowHeight={64} padding={8} followsEnd={followsEnd}>
        {(row) => (
          <div className={styles.row} data-in-fold={Boolean(row.foldKey)}>
            <RowView row={row} />
          </div>
        )}
      </VirtualList>
    </ReadOnlyContext>
  );
}
