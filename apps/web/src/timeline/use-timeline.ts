import { use, useMemo, useState } from "react";
import { type Selection, select, useSelection } from "../data/navigation.ts";
import { type Path, usePath, useRunsByLeaf } from "../data/path.ts";
import { ForkContext, useForkTipId, useSession, useShownLeafId } from "../data/session-context.ts";
import { type RunView, runViewOf, selectionOf, trailOf } from "./run-view.ts";
import { keyOf } from "./spans.ts";
import {
  type Filter,
  type Folds,
  isFiltering,
  NO_FILTER,
  rowsOf,
  runsOnPath,
  type TimelineRow,
} from "./timeline-rows.ts";

export interface Timeline {
  path: Path;
  views: RunView[];
  rows: TimelineRow[];
  /** The row to mark and scroll to. It is a new object each time. */
  cursor: { key: string } | undefined;
  filter: Filter;
  setFilter(filter: Filter): void;
  moveTo(key: string): void;
  toggle(row: TimelineRow): void;
  /** Shows a row in the other panes. */
  pick(row: TimelineRow): void;
}

/** The rows of the path shown: the last run unfolded, and whatever was selected elsewhere brought into view. */
export function useTimeline(): Timeline {
  const shownId = useShownLeafId();
  const path = usePath(useForkTipId(use(ForkContext)) ?? shownId);
  const runsByLeaf = useRunsByLeaf();
  const outlines = useSession((state) => state.outlines);
  const entries = useSession((state) => state.entries);
  const [filter, setFilter] = useState(NO_FILTER);
  const [folds, setFolds] = useState<Folds>(new Map());
  const [cursor, setCursor] = useState<Timeline["cursor"]>();

  const runs = useMemo(() => runsOnPath(path.entries, runsByLeaf), [path.entries, runsByLeaf]);
  const views = useMemo(
    () => runs.map(([runId, lastId]) => runViewOf(runId, outlines.current.get(runId), entries.current, lastId)),
    [runs, outlines, entries],
  );
  const rows = useMemo(() => {
    const isOpen = (view: RunView): boolean => folds.get(view.runId) ?? (view === views.at(-1) || isFiltering(filter));
    return views.flatMap((view) => rowsOf(view, isOpen(view), folds, filter));
  }, [views, folds, filter]);

  const selection = useSelection();
  const [shown, setShown] = useState<Selection>();
  const runId = selection?.runId ?? entries.current.get(selection?.entryId ?? "")?.runId;
  const view = selection === shown ? undefined : views.find((view) => view.runId === runId);
  if (!selection && shown) {
    setShown(undefined);
    setCursor(undefined);
  } else if (selection && view?.events.length) {
    const keys = [view.runId, ...trailOf(view, selection).map(keyOf)];
    setShown(selection);
    setFilter(NO_FILTER);
    setFolds(new Map([...folds, ...keys.slice(0, -1).map((key) => [key, true] as const)]));
    setCursor({ key: keys.at(-1) ?? view.runId });
  } else if (view && cursor?.key !== view.runId) {
    // Going to a run's heading loads its events, and the cursor then moves on to the selected one.
    setCursor({ key: view.runId });
  }

  return {
    path,
    views,
    rows,
    cursor,
    filter,
    setFilter(next) {
      setFilter(next);
      setFolds(new Map());
    },
    moveTo: (key) => setCursor({ key }),
    toggle: ({ key, isOpen }) => setFolds(new Map(folds).set(key, !isOpen)),
    pick({ key, view, trail }) {
      const first = view.items.find((item) => item.type === "span");
      const picked = selectionOf(view.runId, trail.length || !first ? trail : [first]);
      setShown(picked);
      setCursor({ key });
      select(picked);
    },
  };
}
