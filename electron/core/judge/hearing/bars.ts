import type { Traffic } from "./traffic";
import { MOST_WEIGHED_CLOSELY, type HastyKind } from "./weigh";

/** Natural logarithms of odds on a hasty client, chosen from the simulations in test/core/judge. */
type Bars = Record<HastyKind, number>;

/** While the caller whose wait was broken into stays away, an accusation stands unless the odds are against it. */
export const STANDING: Bars = { timed: -2, erratic: -2, slipping: -2 };

/**
 * The odds that an accusation needs. They are highest when every first attempt can have come back, as a patient
 * client's do. They grow with the traffic, in which the sums are rougher and a loose habit can fit better by luck.
 */
export function barsFor({ requests: { length }, parallel }: Traffic, allCameBack: boolean): Bars {
  if (!parallel) {
    const bar = length / 30 + (allCameBack ? 2.1 : 1);
    return { timed: bar, erratic: bar, slipping: bar };
  }
  const loose = (length / 50) ** 2 + (allCameBack ? 5.5 + length / 8 : 2.5 + length / 10);
  const timed = 0.3 * Math.sqrt(length) + (allCameBack ? 4 : 1);
  const isRough = length > MOST_WEIGHED_CLOSELY;
  return {
    timed,
    erratic: allCameBack && isRough ? Infinity : loose,
    slipping: allCameBack || isRough ? Infinity : loose,
  };
}
