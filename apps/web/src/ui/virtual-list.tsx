import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import {
  type ReactElement,
  type ReactNode,
  type RefObject,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from "react";
import styles from "./virtual-list.module.css";

export const NEAR_END_PX = 8;

/**
 * Keeps a scrolling element at its end while the user has left it there, and tells whether that is so.
 * It goes back there with each new `request`, and does nothing without one.
 */
function useFollowEnd(
  viewport: RefObject<HTMLElement | null>,
  request: object | undefined,
  contentHeight: number,
): RefObject<boolean> {
  const isFollowing = useRef(false);

  useLayoutEffect(() => {
    if (isFollowing.current) viewport.current?.scrollTo({ top: contentHeight });
  }, [viewport, contentHeight]);

  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element || !request) return;
    isFollowing.current = true;
    element.scrollTo({ top: element.scrollHeight });
    let lastTop = element.scrollTop;
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      if (scrollHeight - scrollTop - clientHeight <= NEAR_END_PX) isFollowing.current = true;
      else if (scrollTop < lastTop) isFollowing.current = false;
      lastTop = scrollTop;
    };
    // What the user opens should grow downwards from where it is, not push its own heading out of sight.
    const onClick = ({ target }: MouseEvent): void => {
      const opens = target instanceof Element && target.closest('button[aria-expanded="false"]:not([aria-haspopup])');
      if (opens && element.scrollHeight > element.clientHeight) isFollowing.current = false;
    };
    const resizes = new ResizeObserver(() => {
      if (isFollowing.current) element.scrollTo({ top: element.scrollHeight });
    });
    resizes.observe(element);
    element.addEventListener("scroll", onScroll, { passive: true });
    element.addEventListener("click", onClick, true);
    return () => {
      element.removeEventListener("click", onClick, true);
      resizes.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [viewport, request]);

  return isFollowing;
}

/** How long the rows around a revealed one may take to unfold, load and be measured. */
const SETTLING_MS = 1500;

const USER_INPUT = ["wheel", "pointerdown", "keydown"];

interface Reveal<Row> {
  cause: unknown;
  matches(row: Row): boolean;
}

type List = Virtualizer<HTMLDivElement, Element>;

/** How far to scroll to show a row, or the part of it that is selected. Of one that is too tall, the top is shown. */
function distanceTo(list: List, viewport: HTMLElement, index: number): number {
  const row = viewport.querySelector(`[data-index="${index}"]`);
  if (!row) return (list.getOffsetForIndex(index)?.[0] ?? viewport.scrollTop) - viewport.scrollTop;
  const target = ([...row.querySelectorAll("[data-selected=true]")].at(-1) ?? row).getBoundingClientRect();
  const { top, bottom } = viewport.getBoundingClientRect();
  return Math.min(target.top - top, Math.max(0, target.bottom - bottom));
}

/**
 * Scrolls to the last row that matches, as soon as there is one. Heights are only guesses until rows are drawn, so
 * it holds the row in view while they settle, or until the user takes over.
 */
function useRevealRow<Row>(
  list: List,
  rows: readonly Row[],
  reveal: Reveal<Row> | undefined,
  isFollowing: RefObject<boolean>,
): void {
  const held = useRef<{ cause: unknown; until: number }>({ cause: undefined, until: 0 });
  const viewport = list.scrollElement;

  useEffect(() => {
    const release = (): void => {
      held.current.until = 0;
    };
    for (const type of USER_INPUT) viewport?.addEventListener(type, release, { passive: true });
    return () => {
      for (const type of USER_INPUT) viewport?.removeEventListener(type, release);
    };
  }, [viewport]);

  // After every render, since the list draws itself anew whenever it scrolls or measures a row.
  useEffect(() => {
    if (!reveal || !viewport?.clientHeight) return;
    const isNew = reveal.cause !== held.current.cause;
    if (!isNew && performance.now() > held.current.until) return;
    const index = rows.findLastIndex(reveal.matches);
    if (index < 0) return;
    if (isNew) held.current = { cause: reveal.cause, until: performance.now() + SETTLING_MS };
    const distance = distanceTo(list, viewport, index);
    if (Math.abs(distance) < 1) return;
    isFollowing.current = false;
    viewport.scrollBy({ top: distance });
  });
}

interface VirtualListProps<Row> {
  /** Keep the array's identity while it has not changed. */
  rows: readonly Row[];
  /** Exact or a guess: each row is measured once it is drawn. */
  rowHeight: number;
  children(row: Row): ReactNode;
  padding?: number;
  /** Starts at the end and stays there as rows grow, until the user scrolls away. A new object brings it back. */
  followsEnd?: object;
  /** Scrolls to the last row that matches, once for each `cause`, as soon as there is such a row. */
  reveal?: Reveal<Row>;
  onStartShown?(): void;
  /** Also called if the end is in view when it is given. */
  onEndShown?(): void;
}

/** Draws only the rows in view. Rows may be added at either end without moving what the user is reading. */
export function VirtualList<Row extends { key: string }>(props: VirtualListProps<Row>): ReactElement {
  const { rows, rowHeight, children, padding = 0, followsEnd, reveal } = props;
  const viewport = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => viewport.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => rowHeight,
    anchorTo: followsEnd ? "end" : "start",
    // Otherwise the rows at the start would be drawn, and fetch what they need, only to be scrolled away.
    initialOffset: followsEnd ? rows.length * rowHeight : undefined,
    overscan: 6,
    paddingStart: padding,
    paddingEnd: padding,
    scrollPaddingEnd: padding,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();
  const isFollowing = useFollowEnd(viewport, followsEnd, height);
  useRevealRow(virtualizer, rows, reveal, isFollowing);

  const first = items[0]?.index;
  const last = items.at(-1)?.index;
  const reportEnds = useEffectEvent((isStartShown: boolean, isEndShown: boolean) => {
    // A list that follows its end is at its start only for the moment before it scrolls there.
    if (isStartShown && (isEndShown || !isFollowing.current)) props.onStartShown?.();
    if (isEndShown) props.onEndShown?.();
  });
  const wantsEnd = props.onEndShown !== undefined;
  useEffect(() => reportEnds(first === 0, wantsEnd && last === rows.length - 1), [first, last, rows, wantsEnd]);

  return (
    <div ref={viewport} className={styles.viewport}>
      <div className={styles.content} style={{ height }}>
        {items.map(({ key, index, start }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            className={styles.item}
            style={{ top: start }}
          >
            {children(rows[index] as Row)}
          </div>
        ))}
      </div>
    </div>
  );
}
