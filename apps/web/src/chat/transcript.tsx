import { pathTo } from "@coppice/protocol";
import { ArrowDown } from "lucide-react";
import { type ReactElement, type ReactNode, type UIEvent, useEffect, useMemo, useRef, useState } from "react";
import { IS_READER } from "../data/link.ts";
import { type Selection, showLatest, useLatestRequest, useSelection } from "../data/navigation.ts";
import { type Path, usePath, useRunsByLeaf } from "../data/path.ts";
import { branchesOf } from "../data/recording.ts";
import {
  draftOf,
  useLiveRun,
  useLiveTipId,
  useSession,
  useSessionStore,
  useShownLeafId,
} from "../data/session-context.ts";
import { useOverview, useTree } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { disclose } from "../ui/disclosure.ts";
import { Placeholder } from "../ui/pane.tsx";
import { NEAR_END_PX, VirtualList } from "../ui/virtual-list.tsx";
import { type ChatRow, chatRowsOf, selectedCallIn, showsSelection } from "./chat-rows.ts";
import { cardKeyOf, useUnfoldedRows } from "./folds.ts";
import { useRunNotices } from "./run-notices.ts";
import styles from "./transcript.module.css";
import { TranscriptRow } from "./transcript-row.tsx";
import { Welcome } from "./welcome.tsx";

function isAtEnd(list: Element): boolean {
  return list.scrollHeight - list.scrollTop - list.clientHeight <= NEAR_END_PX;
}

/** Shows the button "Jump to latest" once the user has scrolled the list inside it away from its end. */
function JumpToLatest({ children }: { children: ReactNode }): ReactElement {
  const [isAway, setIsAway] = useState(false);
  const lastTop = useRef(0);
  const holder = useRef<HTMLDivElement>(null);
  // A shorter branch can bring the end into view with no scrolling.
  useEffect(() => {
    const list = holder.current?.firstElementChild;
    if (isAway && list && isAtEnd(list)) setIsAway(false);
  });
  function onScroll({ target, currentTarget: { firstElementChild: list } }: UIEvent): void {
    if (target !== list || !list) return;
    if (isAtEnd(list)) setIsAway(false);
    else if (list.scrollTop < lastTop.current) setIsAway(true);
    lastTop.current = list.scrollTop;
  }
  return (
    <div ref={holder} className={styles.transcript} onScrollCapture={onScroll}>
      {children}
      {isAway && (
        <div className={styles.jumpToLatest}>
          <Button icon={ArrowDown} onClick={showLatest}>
            Jump to latest
          </Button>
        </div>
      )}
    </div>
  );
}

/** Loads and unfolds whatever hides the selected thing, once for each selection, so the user can fold it again. */
function useUnfoldSelection(rows: readonly ChatRow[], path: Path, selection: Selection | undefined): void {
  const { sessionId } = useSessionStore();
  const tree = useSession((state) => state.tree);
  const done = useRef<{ card?: Selection; fold?: Selection }>({});
  const { entries, loadEarlier } = path;

  useEffect(() => {
    if (!selection || done.current.fold === selection) return;
    const row = rows.findLast((row) => showsSelection(row, selection));
    if (!row) {
      const { entryId, runId } = selection;
      const above = pathTo(tree.current.nodes, entries[0]?.parentId ?? null);
      if (above.some((node) => (entryId ? node.id === entryId : runId && node.runId === runId))) loadEarlier();
      return;
    }
    const callId = selectedCallIn(row, selection);
    if (callId && selection.from !== "chat" && done.current.card !== selection) disclose(cardKeyOf(sessionId, callId));
    const isFolded = row.kind === "discarded" || row.kind === "note";
    if (isFolded && done.current.card !== selection) disclose(row.entry.id);
    done.current.card = selection;
    // A step that is picked during its run stays in view when the answer arrives.
    if (!row.foldKey) return;
    disclose(row.foldKey);
    done.current.fold = selection;
  }, [rows, selection, sessionId, tree, entries, loadEarlier]);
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
  // The draft's row uses its future entry's key, so its height and the scroll position are kept when the draft ends.
  const liveKey = useLiveRun((run, state) => (isLive ? (draftOf(run, state)?.messageId ?? "waiting") : undefined));
  const liveRunId = useLiveRun((run) => run.runId);
  const notices = useRunNotices();
  const { state } = useSessionStore();
  const explanations = overview.data?.explanations;
  const allRows = useMemo(
    () =>
      chatRowsOf(path.entries, {
        runsByLeaf,
        liveKey,
        liveRunId,
        notices,
        explanations,
        hasSiblings({ id, parentId }) {
          if (tree.current.childrenOf(parentId).length < 2) return false;
          const branches = branchesOf(state.getState(), parentId);
          return branches.length > 1 && branches.some((node) => node.id === id);
        },
      }),
    [path.entries, runsByLeaf, liveKey, liveRunId, notices, explanations, tree, state],
  );
  const rows = useUnfoldedRows(allRows);
  useUnfoldSelection(allRows, path, selection);

  if (path.isLoading) {
    const error = overview.error ?? path.error;
    return <Placeholder>{error ? `This session cannot be opened. ${error.message}` : "Loading…"}</Placeholder>;
  }
  if (!rows.length && !path.hasEarlier)
    return IS_READER ? <Placeholder>Nothing has been said yet.</Placeholder> : <Welcome />;
  return (
    <JumpToLatest>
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
        {(row) => <TranscriptRow row={row} path={path.entries} selectedId={selection?.entryId} />}
      </VirtualList>
    </JumpToLatest>
  );
}
