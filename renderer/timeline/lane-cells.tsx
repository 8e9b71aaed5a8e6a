import { memo, type ReactNode } from "react";
import { ToneIcon } from "../controls/tone-icon";
import { CallCell } from "../list/call-cell";
import { useApp } from "../state/app-store";
import type { LaneKey } from "../traffic/matches";
import { useSnapshot, useTraffic } from "../traffic/traffic-store";
import { describeLane, laneOf, statusOf } from "./lane";

const SPOKEN_STEPS = 12;

/** Panning and zooming change no words, so they render none. */
export const LaneCells = memo(({ laneKey }: { laneKey: LaneKey }): ReactNode => {
  const { mirror } = useSnapshot();
  const now = useTraffic((traffic) => traffic.now);
  const live = useApp((app) => app.shown?.live ?? false);
  const lane = laneOf(mirror, laneKey);
  const [first] = lane;
  if (!first) return null;
  const { method, url } = first.attempt ?? first.row;
  const { tone, text } = describeLane(lane, now, live);
  const statuses = lane.slice(0, SPOKEN_STEPS).map((step) => statusOf(step) ?? "pending");
  return (
    <>
      <CallCell method={method} url={url} withHost={mirror.severalHosts} item={first.attempt?.item} />
      <div role="gridcell">
        <span className="visually-hidden">{statuses.join(", then ")}</span>
      </div>
      <div role="gridcell" className={`tone-${tone}`} title={text}>
        <ToneIcon tone={tone} />
        {text}
      </div>
    </>
  );
});
