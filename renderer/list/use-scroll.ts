import { useLayoutEffect, useRef, useState, type RefObject } from "react";
import { useSize } from "../controls/use-size";
import { useView } from "../state/view-store";
import { inNextFrame } from "../traffic/frame";

export const ROW_HEIGHT = 26;
export const HEADER_HEIGHT = 28;
/** Browsers cap an element's height, so a longer list scrolls faster than its scroll bar. */
const LONGEST_SCROLL = 8_000_000;

interface Scroll {
  /** Of the rows' window, and of the element that gives the scroll bar its length. */
  height: number;
  extent: number;
  offset: number;
  atEnd: boolean;
  onScroll: () => void;
  scrollTo: (offset: number) => void;
}

/**
 * Scrolls rows of one height. The rows stand still in a sticky box and are drawn at `offset`, which keeps them in
 * step with a canvas on top of them, and costs the same for any count.
 */
export function useScroll(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  canFollow: boolean,
): Scroll {
  const { height } = useSize(scroller);
  const following = useView((view) => view.following) && canFollow;
  const [chosen, setChosen] = useState(0);
  const placed = useRef(0);

  const end = Math.max(0, count * ROW_HEIGHT + HEADER_HEIGHT - height);
  const speed = Math.max(1, end / LONGEST_SCROLL);
  const offset = following ? end : Math.max(0, Math.min(chosen, end));
  // Leaving the end of the list must start from there.
  if (following && chosen !== end) setChosen(end);

  useLayoutEffect(() => {
    if (!scroller.current || Math.abs(offset / speed - placed.current) < 1) return;
    scroller.current.scrollTo({ top: offset / speed });
    placed.current = scroller.current.scrollTop;
  });

  function onScroll(): void {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    if (scrollTop === placed.current) return;
    placed.current = scrollTop;
    // Asked of the element, which also scrolls by itself when it is made taller.
    const atBottom = scrollTop >= scrollHeight - clientHeight - 2;
    inNextFrame(() => {
      setChosen(scrollTop * speed);
      const { zoom, selection, following: wasFollowing } = useView.getState();
      if (canFollow) useView.setState({ following: atBottom && (wasFollowing || (!zoom && !selection)) });
    });
  }

  return {
    height,
    extent: height + end / speed,
    offset,
    atEnd: offset >= end,
    onScroll,
    scrollTo: setChosen,
  };
}
