import type { ReactNode } from "react";
import { Canvas } from "../controls/canvas";
import { ROW_HEIGHT } from "../list/use-scroll";
import { drawAxis, drawLane } from "./draw-lane";
import { extentOf, type Lane } from "./lane";
import { framed } from "./span";
import "./timeline.css";

const AXIS_HEIGHT = 22;

/** A few lanes, fitted to their box. The text beside it always says the same. */
export function MiniTimeline({
  lanes,
  now,
  selected,
}: {
  lanes: Lane[];
  now: number;
  selected?: number;
}): ReactNode {
  return (
    <div className="mini-timeline" style={{ height: AXIS_HEIGHT + lanes.length * ROW_HEIGHT + 6 }}>
      <Canvas
        draw={(surface) => {
          const scene = { ...surface, span: framed(extentOf(lanes, now), 20), now, selected };
          drawAxis(scene, AXIS_HEIGHT);
          lanes.forEach((lane, index) => drawLane(scene, lane, AXIS_HEIGHT + (index + 0.5) * ROW_HEIGHT));
        }}
      />
    </div>
  );
}
