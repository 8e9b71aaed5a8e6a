import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { Canvas } from "../controls/canvas";
import { trackDrag, useWheel } from "../controls/pointer";
import { pickRange, useView } from "../state/view-store";
import { panned, lengthOf, SPAN_KEYS, timeAt, wheeled, within, type Span } from "../timeline/span";
import { inNextFrame } from "../traffic/frame";
import { useSnapshot } from "../traffic/traffic-store";
import { drawOverview } from "./draw-overview";

/** The whole session at a glance, on which a range is picked. */
export function Overview(): ReactNode {
  const { mirror } = useSnapshot();
  const range = useView((view) => view.range);
  const zoom = useView((view) => view.zoom);
  const selectedAt = mirror.rows[useView((view) => view.selection?.exchange ?? -1)]?.at;
  const root = useRef<HTMLDivElement>(null);

  function change(move: (span: Span) => Span): void {
    inNextFrame(() => {
      const whole = mirror.span;
      pickRange(within(move(useView.getState().range ?? whole), whole));
    });
  }

  useWheel(root, (event) => {
    event.preventDefault();
    const box = root.current?.getBoundingClientRect();
    if (box) change((span) => wheeled(span, event, box));
  });

  /** A drag from inside the range moves it; any other picks a new one. */
  function onPointerDown(event: PointerEvent): void {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const whole = mirror.span;
    const timeOf = (clientX: number): number =>
      timeAt(whole, Math.max(0, Math.min(1, (clientX - left) / width)));
    const start = timeOf(event.clientX);
    trackDrag(event, (moved) => {
      const end = timeOf(event.clientX + moved);
      if (range && start >= range.from && start <= range.to)
        change(() => panned(range, (end - start) / lengthOf(range)));
      else if (end !== start) change(() => ({ from: Math.min(start, end), to: Math.max(start, end) }));
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = SPAN_KEYS[event.key];
    if (event.ctrlKey || event.metaKey) return;
    if (move) change(move);
    else if (event.key === "0") pickRange(null);
  }

  return (
    <div
      ref={root}
      className="overview"
      role="application"
      tabIndex={0}
      aria-label="Overview. Plus and minus narrow and widen the range, arrows move it, 0 resets it."
      onPointerDown={onPointerDown}
      onDoubleClick={() => pickRange(null)}
      onKeyDown={onKeyDown}
    >
      <Canvas draw={(surface) => drawOverview(surface, mirror, { range, zoom, selectedAt })} />
    </div>
  );
}
