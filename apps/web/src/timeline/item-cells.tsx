import { type CSSProperties, type ReactElement, useEffect, useState } from "react";
import { formatDuration } from "../ui/format.ts";
import { type Description, describe } from "./describe-span.ts";
import styles from "./rows.module.css";
import type { RunView } from "./run-view.ts";
import type { Item } from "./spans.ts";
import type { TimelineRow } from "./timeline-rows.ts";

const TICK_MS = 200;

interface Axis {
  start: number;
  end: number;
}

/** From a run's first event to its last, or to now while it goes on. */
export function useAxis({ events, isCut }: RunView): Axis {
  const last = events.at(-1);
  const isLive = !isCut && last !== undefined && last.type !== "run_done";
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!isLive) return;
    const timer = setInterval(() => setNow(Math.floor(Date.now() / TICK_MS) * TICK_MS), TICK_MS);
    return () => clearInterval(timer);
  }, [isLive]);
  return { start: events[0]?.timestamp ?? 0, end: Math.max(last?.timestamp ?? 0, isLive ? now : 0) };
}

/** A thin line while it waits, and a full bar while it works. */
function Bar({ of: { start, busyFrom, end }, axis }: { of: Description; axis: Axis }): ReactElement {
  const until = end ?? axis.end;
  const share = (ms: number): string => `${(100 * ms) / Math.max(1, axis.end - axis.start)}%`;
  const between = (from: number, to: number): object => ({ left: share(from - axis.start), width: share(to - from) });
  return (
    <span className={styles.track} aria-hidden>
      {busyFrom !== start && <span data-bar="waiting" style={between(start, busyFrom ?? until)} />}
      {busyFrom !== undefined && <span data-bar="busy" style={between(busyFrom, until)} />}
    </span>
  );
}

interface ItemCellsProps extends Pick<TimelineRow, "trail" | "view"> {
  item: Item;
  /** The run on whose time axis its bar is drawn. */
  root?: RunView;
}

export function indentOf(depth: number): CSSProperties {
  return { paddingLeft: 8 + depth * 10 };
}

export function ItemCells({ item, trail, view, root = view }: ItemCellsProps): ReactElement {
  const axis = useAxis(root);
  const kind = item.type === "span" ? item.kind : "event";
  const described = describe(item, view);
  // A request that failed before its first token has no end of its own.
  const turnEnd = trail[0] && describe(trail[0], view).end;
  const end = described.end ?? turnEnd;
  const { label, detail, start } = described;
  return (
    <>
      <span className={`${styles.label} truncate`} data-kind={kind}>
        {label}
      </span>
      <span className={`${styles.detail} truncate`} title={detail}>
        {detail}
      </span>
      {(kind === "model" || kind === "tool") && <Bar of={{ ...described, end }} axis={axis} />}
      {kind !== "message" && (
        <span className={styles.time}>
          {kind === "event" ? `+${formatDuration(start - axis.start)}` : formatDuration((end ?? axis.end) - start)}
        </span>
      )}
    </>
  );
}
