import { type RefObject, useLayoutEffect, useRef } from "react";

export const NEAR_END_PX = 8;

/**
 * Keeps a scrolling element at its end while the user has left it there, and tells whether that is so.
 * It goes back there with each new `request`, and does nothing without one.
 */
export function useFollowEnd(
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
