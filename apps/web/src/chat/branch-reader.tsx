import { type ReactElement, useMemo } from "react";
import { usePath, useRunsByLeaf } from "../data/path.ts";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { chatRowsOf } from "./chat-rows.ts";
import { AssistantMessageView, UserMessageView } from "./messages.tsx";

/** The path to `leafId` below `fromId`, to read only. It fills a flex column. */
export function BranchReader({ leafId, fromId }: { leafId: string; fromId: string | null }): ReactElement {
  const path = usePath(leafId);
  const runsByLeaf = useRunsByLeaf();
  const start = path.entries.findIndex((entry) => entry.id === fromId) + 1;
  const rows = useMemo(
    () => chatRowsOf(path.entries.slice(start), runsByLeaf, undefined),
    [path.entries, start, runsByLeaf],
  );
  if (path.isLoading) return <Placeholder error={path.error}>Loading…</Placeholder>;
  return (
    <VirtualList rows={rows} rowHeight={64} padding={8}>
      {(row) =>
        row.kind === "user" ? (
          <UserMessageView entry={row.entry} />
        ) : (
          row.kind === "assistant" && <AssistantMessageView entry={row.entry} results={row.results} />
        )
      }
    </VirtualList>
  );
}
