import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { Canvas } from "../controls/canvas";
import { trackDrag, useWheel } from "../controls/pointer";
import { HEADER_HEIGHT, ROW_HEIGHT } from "../list/use-scroll";
import { TrafficList } from "../list/traffic-list";
import { useView, type Selection } from "../state/view-store";
import { inNextFrame } from "../traffic/frame";
import type { LaneKey } from "../traffic/matches";
import { useSnapshot, useTraffic } from "../traffic/traffic-store";
import { drawAxis, drawLane } from "./draw-lane";
import { extentOf, firstExchangeOf, gravestStep, laneKeyOf, laneOf, selectionOf } from "./lane";
import { LaneCells } from "./lane-cells";
import { fractionAt, framed, panned, SPAN_KEYS, wheeled, type Span } from "./span";
import "./timeline.css";

/** A click this near an attempt picks it. */
const PICK_PIXELS = 14;

function zoomTo(zoom: Span | null): void {
  useView.setState(zoom ? { zoom, following: false } : { zoom });
}

export function Timeline(): ReactNode {
  const { mirror, matches } = useSnapshot();
  const now = useTraffic((traffic) => traffic.now);
  const chosenSpan = useView((view) => view.zoom ?? view.range);
  const selected = useView((view) => view.selection?.exchange);
  const root = useRef<HTMLDivElement>(null);
  const drawn = useRef({ span: { from: 0, to: 1 }, canvas: null as HTMLCanvasElement | null });

  const plot = (): DOMRect => drawn.current.canvas?.getBoundingClientRect() ?? new DOMRect();
  const overPlot = ({ clientX }: { clientX: number }): boolean =>
    clientX >= plot().left && clientX <= plot().right;
  const change = (move: (span: Span) => Span): void =>
    inNextFrame(() => zoomTo(move(useView.getState().zoom ?? drawn.current.span)));

  useWheel(root, (event) => {
    const box = plot();
    const onAxis = event.clientY < box.top + HEADER_HEIGHT && overPlot(event);
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!onAxis && !sideways && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    change((span) => wheeled(span, event, box));
  });

  function startPan(event: PointerEvent): void {
    if (!overPlot(event)) return;
    const { span } = drawn.current;
    const { width } = plot();
    trackDrag(event, (moved) => change(() => panned(span, -moved / width)));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = SPAN_KEYS[event.key];
    if (event.ctrlKey || event.metaKey) return;
    if (move) change(move);
    else if (event.key === "0") zoomTo(null);
  }

  function pick(key: LaneKey, clientX?: number): Selection {
    const lane = laneOf(mirror, key);
    let step = gravestStep(lane);
    if (clientX !== undefined) {
      const { left, width } = plot();
      let nearest = PICK_PIXELS;
      for (const other of lane) {
        const distance = Math.abs(left + fractionAt(drawn.current.span, other.row.at) * width - clientX);
        if (distance < nearest) [step, nearest] = [other, distance];
      }
    }
    return step ? selectionOf(step) : { exchange: key };
  }

  return (
    <div className="timeline" ref={root} onPointerDown={startPan} onKeyDown={onKeyDown}>
      <TrafficList
        label="Calls"
        items={matches.lanes}
        exchangeOf={firstExchangeOf}
        selectionOf={pick}
        holds={(selection) => {
          const wanted = laneKeyOf(mirror, selection);
          return (key) => key === wanted;
        }}
        onActivate={(key) =>
          zoomTo(useView.getState().zoom ? null : framed(extentOf([laneOf(mirror, key)], now), 20))
        }
        header={
          <>
            <div role="columnheader">Call</div>
            <div role="columnheader">
              <span className="visually-hidden">Attempts</span>
            </div>
            <div role="columnheader">Result</div>
          </>
        }
        cells={(key) => <LaneCells laneKey={key} />}
        overlay={(visible) => (
          <Canvas
            className="timeline-plot"
            draw={(surface) => {
              const { context, width, height } = surface;
              const lanes = visible.map(({ item }) => laneOf(mirror, item));
              const span = chosenSpan ?? framed(extentOf(lanes, now));
              const scene = { ...surface, span, now, selected };
              drawn.current = { span, canvas: context.canvas };
              drawAxis(scene, HEADER_HEIGHT);
              context.beginPath();
              context.rect(0, HEADER_HEIGHT, width, height);
              context.clip();
              visible.forEach(({ top }, index) => drawLane(scene, lanes[index] ?? [], top + ROW_HEIGHT / 2));
            }}
          />
        )}
      />
    </div>
  );
}
