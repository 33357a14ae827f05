import { type ReactElement, useEffect, useMemo } from "react";
import { usePath, useRunsByLeaf } from "../data/path.ts";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { chatRowsOf } from "./chat-rows.ts";
import { ReadOnlyContext } from "./read-only.ts";
import { RowView, useUnfoldedRows } from "./row-view.tsx";
import styles from "./transcript.module.css";
import { useRunNotices } from "./use-run-notices.ts";

/** The path to `leafId` below `fromId`, to read only. It fills a flex column. */
export function BranchReader({ leafId, fromId }: { leafId: string; fromId: string | null }): ReactElement {
  const { entries, isLoading, error, hasEarlier, loadEarlier } = usePath(leafId);
  const runsByLeaf = useRunsByLeaf();
  const notices = useRunNotices();
  const start = leafId === fromId ? entries.length : entries.findIndex((entry) => entry.parentId === fromId);
  const lacksStart = start < 0 && hasEarlier;
  useEffect(() => {
    if (lacksStart) loadEarlier();
  }, [lacksStart, loadEarlier]);

  const allRows = useMemo(() => {
    // Branches may part at a tool's result, which is drawn in the message that called it.
    const first = entries.findLastIndex(
      (entry, index) => index <= start && (entry.type !== "message" || entry.message.role !== "toolResult"),
    );
    return start === entries.length ? [] : chatRowsOf(entries.slice(Math.max(first, 0)), { runsByLeaf, notices });
  }, [entries, start, runsByLeaf, notices]);
  const rows = useUnfoldedRows(allRows);

  if (isLoading || lacksStart) return <Placeholder error={error}>Loading…</Placeholder>;
  if (!rows.length) return <Placeholder>This branch ends where the two part.</Placeholder>;
  return (
    <ReadOnlyContext value={true}>
      <VirtualList rows={rows} rowHeight={64} padding={8}>
        {(row) => (
          <div className={styles.row} data-in-fold={Boolean(row.foldKey)}>
            <RowView row={row} />
          </div>
        )}
      </VirtualList>
    </ReadOnlyContext>
  );
}
