import type { OutlineEvent } from "@coppice/protocol";
import { memo, type ReactElement } from "react";
import { select, useNavigation } from "../data/navigation.ts";
import { formatDuration } from "../ui/format.ts";
import { describeEvent } from "./describe-event.ts";
import styles from "./rows.module.css";
import { isSelected, selectionOf } from "./timeline-rows.ts";

interface EventRowProps {
  event: OutlineEvent;
  sinceStartMs: number;
}

export const EventRow = memo(function EventRow({ event, sinceStartMs }: EventRowProps): ReactElement {
  const { tone, detail } = describeEvent(event);
  const selected = useNavigation(({ selection }) => selection !== undefined && isSelected(event, selection));
  return (
    <button
      type="button"
      className={styles.event}
      data-tone={tone}
      data-selected={selected}
      title={detail}
      onClick={() => select(selectionOf(event))}
    >
      <code>{event.type}</code>
      <span className={`${styles.detail} truncate`}>{detail}</span>
      <span className={styles.time}>{formatDuration(sinceStartMs)}</span>
    </button>
  );
});
