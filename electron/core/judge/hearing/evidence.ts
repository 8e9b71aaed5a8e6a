import { greatest, max } from "d3-array";
import { isBlamed, isHinted } from "../tracked-attempt";
import { barsFor, STANDING } from "./bars";
import type { Court } from "./court";
import { hasLoudEcho } from "./echo";
import type { Retrying } from "./habits";
import { absentees, arePunctual, kindestLinks } from "./kindest";
import { earlyIn, openingOf, someoneCameBack, withStanding, type Links, type Traffic } from "./traffic";
import { weigh, type Suspect } from "./weigh";

/** Odds on a hasty client are natural logarithms: 4 is about 50 to 1. */
export interface Evidence {
  odds: number;
  /** How far the odds exceed what an accusation needs. */
  proof: number;
  /** The patient reading rests on callers that are late, and more of them than have come back. */
  awaitsReturns?: boolean;
  patientLinks: () => Links;
  hastyLinks: () => Links;
  tookLong?: boolean;
  /** The pause of a hasty client that keeps time. */
  rhythm?: Retrying;
}

export interface Occasion {
  /** The traffic has ceased. */
  isOver: boolean;
  /** It has not been held up by a long weighing yet. */
  mayPause: boolean;
}

/** In requests: of parallel callers while traffic may be flowing, and at all. A pause in the judge is a pause in the proxy. */
const MOST_WEIGHED = { inPassing: 40, ever: 300 };
/** Timing says nothing of who sent what in traffic this dense, or with this many waits open from before the record. */
const CROWD = { requests: 200, withinMs: 600, unheard: 40 };
/** What counting alone can say. */
const [GUILTY, UNPROVEN, CLEAR] = [
  { odds: 1, proof: 1 },
  { odds: 1, proof: -1 },
  { odds: -1, proof: -1 },
];

const isCostly = ({ parallel, requests }: Traffic): boolean =>
  parallel && requests.length > MOST_WEIGHED.inPassing;

function isCrowd({ requests, answered }: Traffic): boolean {
  if (answered.length - requests.length > CROWD.unheard) return true;
  return requests.some(
    ({ since }, index) => (requests[index + CROWD.requests]?.since ?? Infinity) - since < CROWD.withinMs,
  );
}

/** Counts who came back, and weighs the timing where that is needed and affordable. */
export function gatherEvidence(traffic: Traffic, court: Court, { isOver, mayPause }: Occasion): Evidence {
  const { requests, answered, parallel, withdrawn } = traffic;
  const standing = (): Links => withStanding(withdrawn, traffic);
  const blamed = withdrawn.size + requests.filter(isBlamed).length;
  const accused = blamed > 0;
  const throttles = answered.filter(({ wait }) => wait);
  const cameBack = someoneCameBack(traffic);
  // A burst has a few latecomers, which the others' silence clears. More than a few are retries.
  if (accused && !cameBack && (!parallel || blamed > throttles.length / 5))
    return { ...GUILTY, patientLinks: standing, hastyLinks: standing };
  if (!accused && !throttles.some(({ wait }) => isHinted(wait!)))
    return { ...CLEAR, patientLinks: standing, hastyLinks: standing };

  const kindest = kindestLinks(traffic);
  const { late, gone } = absentees(kindest, traffic);
  const sample = openingOf(traffic, MOST_WEIGHED.ever);
  const isTelling = (): boolean =>
    !isCostly(traffic) ||
    (isOver && (sample === traffic || someoneCameBack(sample))) ||
    (mayPause && hasLoudEcho(sample));
  if (!isCrowd(sample) && isTelling() && court.admits(sample, traffic.endsAt))
    return byWeighing(traffic, sample, accused, gone === 0, kindest);

  // Among many looping callers, the count of those that stayed away is too high, the more so the slower they are.
  const few = parallel ? throttles.length / 20 : 0;
  const isGuilty = accused && (!cameBack || gone > 2.5 * few || (!parallel && court.leansHasty));
  return {
    ...(isGuilty ? GUILTY : late > few ? UNPROVEN : CLEAR),
    patientLinks: () => kindest,
    hastyLinks: standing,
  };
}

function byWeighing(
  traffic: Traffic,
  sample: Traffic,
  isAccused: boolean,
  countsUp: boolean,
  kindest: Links,
): Evidence {
  const { patient, suspects } = weigh(sample);
  const hasHints = sample.answered.some(({ wait }) => wait && isHinted(wait));
  const namesARetry = ({ reading }: Suspect): boolean =>
    !hasHints || earlyIn(reading.links(), sample.toleranceMs).length > 0;
  const likeliest = patient.reading.links();
  // An intruder that got through has no return of its own, and any later call can pass for one slow return.
  if (isAccused && !traffic.parallel && !traffic.intruder.wait && !arePunctual(likeliest)) {
    const standing = (): Links => withStanding(traffic.withdrawn, traffic);
    return { ...GUILTY, patientLinks: standing, hastyLinks: standing };
  }
  const { late, gone } = absentees(likeliest, sample);
  const explainsAll = sample === traffic && gone === 0;
  // Callers that never overlapped are believed in only if they came back in good time.
  const allCameBack = traffic.parallel ? countsUp || explainsAll : explainsAll && arePunctual(likeliest);
  const isUnanswered = traffic.parallel
    ? !someoneCameBack(traffic)
    : ![...likeliest.values()].includes(traffic.disputed) && traffic.appEnded;
  const bars = isAccused && isUnanswered ? STANDING : barsFor(sample, allCameBack);
  const proofOf = (suspect: Suspect): number =>
    namesARetry(suspect) ? suspect.score - bars[suspect.kind] - patient.score : -Infinity;
  const proof = max(suspects, proofOf)!;
  const suspect = greatest(suspects, proof > 0 ? proofOf : ({ score }) => score)!;
  const keepsTime = suspect.kind === "timed" && someoneCameBack(traffic);
  return {
    odds: suspect.score - patient.score,
    awaitsReturns: isAccused && late > likeliest.size,
    proof,
    patientLinks: () => (explainsAll ? likeliest : kindest),
    hastyLinks: () => withStanding(suspect.reading.links(), traffic, sample.requests.length),
    tookLong: isCostly(traffic),
    rhythm: keepsTime ? suspect.habits.retrying.value : undefined,
  };
}
