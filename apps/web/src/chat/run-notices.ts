import type { OutlineEvent } from "@coppice/protocol";
import { useMemo } from "react";
import { useSession } from "../data/session-context.ts";

export type RunNotice = Extract<OutlineEvent, { type: "retry" | "loop_guard" | "notice" | "left_record" }>;
type Outlines = ReadonlyMap<string, readonly OutlineEvent[]>;

/** Notices are events, not entries, so each is placed next to the entry that its run wrote after it. */
export interface PlacedNotices {
  /** By the id of that entry. */
  before: Map<string, RunNotice[]>;
  /** Those that no entry follows, by the run's last entry, or by the run's id if it wrote none. */
  after: Map<string, RunNotice[]>;
}

function placeNotices(outlines: Outlines): PlacedNotices {
  const placed: PlacedNotices = { before: new Map(), after: new Map() };
  for (const [runId, events] of outlines) {
    let lastId = runId;
    let waiting: RunNotice[] = [];
    for (const event of events) {
      if (
        event.type === "retry" ||
        event.type === "loop_guard" ||
        event.type === "notice" ||
        event.type === "left_record"
      )
        waiting.push(event);
      if (!("entryId" in event)) continue;
      lastId = event.entryId;
      if (waiting.length) placed.before.set(lastId, waiting);
      waiting = [];
    }
    if (waiting.length) placed.after.set(lastId, waiting);
  }
  return placed;
}

/** The notices of runs whose outlines are loaded. A row loads its run's outline when it comes into view. */
export function useRunNotices(): PlacedNotices {
  const outlines = useSession((state) => state.outlines);
  return useMemo(() => placeNotices(outlines.current), [outlines]);
}
