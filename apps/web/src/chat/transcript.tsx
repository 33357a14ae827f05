import { type ReactElement, useMemo } from "react";
import { useLatestRequest, useSelection } from "../data/navigation.ts";
import { usePath, useRunsByLeaf } from "../data/path.ts";
import { draftOf, useLiveTipId, useSession, useShownLeafId } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { type ChatRow, chatRowsOf, showsSelection } from "./chat-rows.ts";
import { LiveMessage } from "./live-message.tsx";
import { AssistantMessageView, NoteView, UserMessageView } from "./messages.tsx";
import { RunEnding } from "./run-ending.tsx";
import styles from "./transcript.module.css";
import { Welcome } from "./welcome.tsx";

function contentOf(row: ChatRow): ReactElement {
  switch (row.kind) {
    case "user":
      return <UserMessageView entry={row.entry} />;
    case "assistant":
      return <AssistantMessageView entry={row.entry} results={row.results} />;
    case "note":
      return <NoteView entry={row.entry} />;
    case "ending":
      return <RunEnding run={row.run} isLast={row.isLast} />;
    case "live":
      return <LiveMessage />;
  }
}

export function Transcript(): ReactElement {
  const leafId = useShownLeafId();
  const path = usePath(leafId);
  const overview = useOverview();
  const runsByLeaf = useRunsByLeaf();
  const selection = useSelection();
  const latestRequest = useLatestRequest();
  const isLive = useLiveTipId() === leafId && leafId !== undefined;
  // The draft's row has its entry's key, so it keeps its measured height, and the reader their place, when it ends.
  const liveKey = useSession((state) => (isLive ? (draftOf(state)?.messageId ?? "waiting") : undefined));
  const rows = useMemo(() => chatRowsOf(path.entries, runsByLeaf, liveKey), [path.entries, runsByLeaf, liveKey]);

  if (path.isLoading) {
    const error = overview.error ?? path.error;
    return <Placeholder>{error ? `This session cannot be opened. ${error.message}` : "Loading…"}</Placeholder>;
  }
  if (!rows.length && !path.hasEarlier) return <Welcome />;
  return (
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
        <div className={styles.row} data-selected={"entry" in row && row.entry.id === selection?.entryId}>
          {contentOf(row)}
        </div>
      )}
    </VirtualList>
  );
}
