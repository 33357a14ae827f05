import { type ReactElement, useState } from "react";
import { formatCount } from "../ui/format.ts";
import styles from "./code-block.module.css";

const FIRST_LINES = 200;

/** How many lines of a long text to draw. It grows each time the user asks for more. */
export function useLineLimit(): [limit: number, showMore: () => void] {
  const [limit, setLimit] = useState(FIRST_LINES);
  return [limit, () => setLimit(limit * 4)];
}

export function ShowMore({ count, unit, onClick }: { count: number; unit: string; onClick(): void }): ReactElement {
  return (
    <button type="button" className={styles.more} onClick={onClick}>
      Show more <span>{formatCount(count, unit)} left</span>
    </button>
  );
}
