import type { ReactNode } from "react";
import { ToneIcon } from "../controls/tone-icon";
import { CallCell } from "../list/call-cell";
import { describeLane, statusOf, type Lane } from "./lane";

const SPOKEN_STEPS = 12;

interface Props {
  lane: Lane;
  now: number;
  live: boolean;
  withHost: boolean;
}

export function LaneCells({ lane, now, live, withHost }: Props): ReactNode {
  const [first] = lane;
  if (!first) return null;
  const { method, url } = first.attempt ?? first.row;
  const { tone, text } = describeLane(lane, now, live);
  const statuses = lane.slice(0, SPOKEN_STEPS).map((step) => statusOf(step) ?? "pending");
  return (
    <>
      <CallCell method={method} url={url} withHost={withHost} item={first.attempt?.item} />
      <div role="gridcell">
        <span className="visually-hidden">{statuses.join(", then ")}</span>
      </div>
      <div role="gridcell" className={`tone-${tone}`} title={text}>
        <ToneIcon tone={tone} />
        {text}
      </div>
    </>
  );
}
