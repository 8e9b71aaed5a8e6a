import type { ReactNode } from "react";
import { splitUrl } from "../../electron/core/url";
import { ToneIcon } from "../controls/tone-icon";
import { describeLane, statusOf, type Lane } from "./lane";

const SPOKEN_STEPS = 12;

export function LaneCells({ lane, now, live }: { lane: Lane; now: number; live: boolean }): ReactNode {
  const [first] = lane;
  if (!first) return null;
  const { method, url } = first.attempt ?? first.row;
  const { path, query } = splitUrl(url);
  const { tone, text } = describeLane(lane, now, live);
  const statuses = lane.slice(0, SPOKEN_STEPS).map((step) => statusOf(step) ?? "pending");
  return (
    <>
      <div role="gridcell" title={url}>
        <span className="method">{method}</span>
        {path}
        <span className="muted">{first.attempt?.item ? ` item ${first.attempt.item}` : query}</span>
      </div>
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
