import { bisector } from "d3-array";
import type { ReactNode } from "react";
import type { BudgetSample } from "../../electron/core/session/types";
import { Canvas, type Surface } from "../controls/canvas";
import { timeAt, type Span } from "../timeline/span";
import { useSnapshot } from "../traffic/traffic-store";

const SHOWN = 2;
/** Of the samples in one pixel, the lowest of this many is drawn. */
const SAMPLES_PER_PIXEL = 50;
/** A budget is named for what it counts, or else for what it covers, such as `search`. */
const UNITS = /(?:request|token|point|unit)s$/;
const byTime = bisector((sample: BudgetSample) => sample.at);
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

function shareLeft(samples: BudgetSample[], index: number): number {
  const { remaining = 0, limit = samples[0]?.remaining ?? 0 } = samples.at(index) ?? {};
  return Math.min(1, remaining / Math.max(1, limit));
}

function drawBudget({ context, colors, width, height }: Surface, samples: BudgetSample[], span: Span): void {
  let start = 0;
  for (let x = 0; x < width; x++) {
    const end = byTime.right(samples, timeAt(span, (x + 1) / width), start);
    if (end === 0) continue;
    let share = shareLeft(samples, end - 1);
    for (let index = Math.max(start, end - SAMPLES_PER_PIXEL); index < end; index++)
      share = Math.min(share, shareLeft(samples, index));
    const top = Math.round((1 - share) * (height - 2));
    context.fillStyle = share === 0 ? colors.throttle : colors.exchange;
    context.globalAlpha = 0.22;
    context.fillRect(x, top, 1, height);
    context.globalAlpha = 1;
    context.fillRect(x, top, 1, 2);
    start = end;
  }
}

/** What the API's headers say remains of its limits, the scarcest first. */
export function Budgets(): ReactNode {
  const { mirror } = useSnapshot();
  const scarcest = [...mirror.budgets]
    .sort(([, a], [, b]) => shareLeft(a, -1) - shareLeft(b, -1))
    .slice(0, SHOWN);
  return scarcest.map(([name, samples]) => {
    const { remaining = 0, limit } = samples.at(-1) ?? {};
    return (
      <figure key={name} className="budget">
        <Canvas draw={(surface) => drawBudget(surface, samples, mirror.span)} />
        <figcaption>
          <b>{compact.format(remaining)}</b>
          {limit !== undefined && ` of ${compact.format(limit)}`}{" "}
          {UNITS.test(name) ? `${name} left` : `left in “${name}”`}
        </figcaption>
      </figure>
    );
  });
}
