import { type RefObject, useLayoutEffect, useRef } from "react";

const NEAR_END_PX = 8;

/** Keeps a scrolling element at its end while the user has left it there, and tells whether that is so. */
export function useFollowEnd(
  viewport: RefObject<HTMLElement | null>,
  isOn: boolean,
  contentHeight: number,
): RefObject<boolean> {
  const isFollowing = useRef(isOn);

  useLayoutEffect(() => {
    if (isFollowing.current) viewport.current?.scrollTo({ top: contentHeight });
  }, [viewport, contentHeight]);

  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element || !isOn) return;
    let lastTop = element.scrollTop;
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      if (scrollHeight - scrollTop - clientHeight <= NEAR_END_PX) isFollowing.current = true;
      else if (scrollTop < lastTop) isFollowing.current = false;
      lastTop = scrollTop;
    };
    const resizes = new ResizeObserver(() => {
      if (isFollowing.current) element.scrollTo({ top: element.scrollHeight });
    });
    resizes.observe(element);
    element.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      resizes.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [viewport, isOn]);

  return isFollowing;
}
