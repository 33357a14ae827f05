import { ArrowDown } from "lucide-react";
import { type ReactElement, type ReactNode, type UIEvent, useMemo, useRef, useState } from "react";
import { useMarkdownParser } from "../content/markdown.tsx";
import { showLatest, useLatestRequest, useSelection } from "../data/navigation.ts";
import { usePath, useRunsByLeaf } from "../data/path.ts";
import { draftOf, useLiveRun, useLiveTipId, useShownLeafId } from "../data/session-context.ts";
import { useOverview, useTree } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { NEAR_END_PX } from "../ui/follow-end.ts";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { chatRowsOf, showsSelection } from "./chat-rows.ts";
import { RowView, useUnfoldedRows } from "./row-view.tsx";
import styles from "./transcript.module.css";
import { useRunNotices } from "./use-run-notices.ts";
import { useUnfoldSelection } from "./use-unfold-selection.ts";
import { Welcome } from "./welcome.tsx";

/** Offers a way back down once the user has scrolled the list inside it away from its end. */
function WayBack({ children }: { children: ReactNode }): ReactElement {
  const [isAway, setIsAway] = useState(false);
  const lastTop = useRef(0);
  function onScroll({ target, currentTarget: { firstElementChild: list } }: UIEvent): void {
    if (target !== list || !list) return;
    if (list.scrollHeight - list.scrollTop - list.clientHeight <= NEAR_END_PX) setIsAway(false);
    else if (list.scrollTop < lastTop.current) setIsAway(true);
    lastTop.current = list.scrollTop;
  }
  return (
    <div className={styles.transcript} onScrollCapture={onScroll}>
      {children}
      {isAway && (
        <div className={styles.wayBack}>
          <Button icon={ArrowDown} onClick={showLatest}>
            Jump to latest
          </Button>
        </div>
      )}
    </div>
  );
}

export function Transcript(): ReactElement {
  const leafId = useShownLeafId();
  const path = usePath(leafId);
  const overview = useOverview();
  const { tree } = useTree();
  const runsByLeaf = useRunsByLeaf();
  const selection = useSelection();
  const latestRequest = useLatestRequest();
  const isLive = useLiveTipId() === leafId && leafId !== undefined;
  // The draft's row has its entry's key, so it keeps its measured height, and the reader their place, when it ends.
  const liveKey = useLiveRun((run, state) => (isLive ? (draftOf(run, state)?.messageId ?? "waiting") : undefined));
  const liveRunId = useLiveRun((run) => run.runId);
  const notices = useRunNotices();
  const allRows = useMemo(
    () =>
      chatRowsOf(path.entries, {
        runsByLeaf,
        liveKey,
        liveRunId,
        notices,
        hasSiblings: (entry) => tree.current.childrenOf(entry.parentId).length > 1,
      }),
    [path.entries, runsByLeaf, liveKey, liveRunId, notices, tree],
  );
  const rows = useUnfoldedRows(allRows);
  useUnfoldSelection(allRows, path, selection);
  useMarkdownParser(path.isLoading || rows.length > 0);

  if (path.isLoading) {
    const error = overview.error ?? path.error;
    return <Placeholder>{error ? `This session cannot be opened. ${error.message}` : "Loading…"}</Placeholder>;
  }
  if (!rows.length && !path.hasEarlier) return <Welcome />;
  return (
    <WayBack>
      <VirtualList
        rows={rows}
        rowHeight={64}
        padding={8}
        followsEnd={latestRequest}
        onStartShown={path.loadEarlier}
        reveal={
          selection && selection.from !== "chat"
            ? { cause: selection, matches: (row) => showsSelection(row, selection) }
            : undefined
        }
      >
        {(row) => (
          <div
            className={styles.row}
            data-in-fold={Boolean(row.foldKey)}
            data-selected={"entry" in row && row.entry.id === selection?.entryId}
          >
            <RowView row={row} />
          </div>
        )}
      </VirtualList>
    </WayBack>
  );
}
