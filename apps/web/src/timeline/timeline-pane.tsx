import { type ReactElement, useMemo } from "react";
import { useLatestRequest, useSelection } from "../data/navigation.ts";
import { usePath, useRunsByLeaf } from "../data/path.ts";
import { useSession, useShownLeafId } from "../data/session-context.ts";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { EventRow } from "./event-row.tsx";
import { RunHeading } from "./run-heading.tsx";
import { isSelected, runIdsOf, timelineRowsOf } from "./timeline-rows.ts";

export function TimelinePane(): ReactElement {
  const path = usePath(useShownLeafId());
  const runsByLeaf = useRunsByLeaf();
  const outlines = useSession((state) => state.outlines);
  const selection = useSelection();
  const latestRequest = useLatestRequest();
  const runIds = useMemo(() => runIdsOf(path.entries, runsByLeaf), [path.entries, runsByLeaf]);
  const rows = useMemo(() => timelineRowsOf(runIds, outlines.current), [runIds, outlines]);
  const isRunLoaded = !selection?.runId || outlines.current.has(selection.runId);

  return (
    <Pane title="Timeline">
      {rows.length ? (
        <VirtualList
          rows={rows}
          rowHeight={22}
          followsEnd={latestRequest}
          onStartShown={path.loadEarlier}
          reveal={
            selection && {
              // Going to a run's heading loads its events, and one of those is then the place to go.
              cause: isRunLoaded ? selection : selection.runId,
              matches: (row) =>
                row.kind === "event" ? isSelected(row.event, selection) : row.runId === selection.runId,
            }
          }
        >
          {(row) =>
            row.kind === "run" ? (
              <RunHeading runId={row.runId} />
            ) : (
              <EventRow event={row.event} sinceStartMs={row.sinceStartMs} />
            )
          }
        </VirtualList>
      ) : (
        <Placeholder>The events of each run on this branch appear here as they happen.</Placeholder>
      )}
    </Pane>
  );
}
