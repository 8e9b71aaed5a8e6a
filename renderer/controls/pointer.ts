import { useEffect, useEffectEvent, type PointerEvent, type RefObject } from "react";

/** A shorter move is a click. */
const DRAG_PIXELS = 4;

/** Reports how far a pressed pointer has moved sideways, until it is let go. A drag ends in no click. */
export function trackDrag(start: PointerEvent, onMove: (pixels: number) => void): void {
  if (start.button !== 0) return;
  const tracking = new AbortController();
  const options = { signal: tracking.signal, capture: true };
  let dragging = false;
  const onPointerMove = ({ clientX }: { clientX: number }): void => {
    dragging ||= Math.abs(clientX - start.clientX) >= DRAG_PIXELS;
    if (dragging) onMove(clientX - start.clientX);
  };
  addEventListener("pointermove", onPointerMove, options);
  addEventListener("click", (event) => dragging && event.stopPropagation(), options);
  for (const type of ["pointerup", "pointercancel"]) {
    const end = (): void => {
      removeEventListener("pointermove", onPointerMove, options);
      setTimeout(() => tracking.abort());
    };
    addEventListener(type, end, options);
  }
}

/** React's own wheel listener is passive, so it could not keep the page from scrolling or zooming. */
export function useWheel(element: RefObject<HTMLElement | null>, onWheel: (event: WheelEvent) => void): void {
  const handle = useEffectEvent(onWheel);
  useEffect(() => {
    const target = element.current;
    const listener = (event: WheelEvent): void => handle(event);
    target?.addEventListener("wheel", listener, { passive: false });
    return () => target?.removeEventListener("wheel", listener);
  }, [element]);
}
