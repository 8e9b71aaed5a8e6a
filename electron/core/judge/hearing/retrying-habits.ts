import { median } from "d3-array";
import { NEAR_INSTANT_MS } from "../rules";
import { isHinted } from "../tracked-attempt";
import { around, Delay, rightAfter, type Span } from "./delay";
import { commonDelays, firstLateness, roundDelays } from "./echo";
import { chanceOfPicking, habit, SHORTEST_TIMER_MS, type Habit, type Retrying } from "./habits";
import type { Traffic } from "./traffic";

type Pause = (askedMs: number, number: number, lastGapMs: number) => Span[];

/** The share of its retries in which a client keeps to its habit. */
const SURE = 0.97;
const ON_TIME = 0.996;
const BACKOFF_BASES_MS = [125, 250, 500, 1000];

const doubled = (baseMs: number, number: number): number => baseMs * 2 ** Math.min(number - 1, 8);

function backoffWithoutHint(number: number, lastGapMs: number): Delay {
  const anyJitter: Span = [0, 500 * 2 ** Math.min(number, 5), 0.3];
  const longer: Span =
    number === 1 ? [NEAR_INSTANT_MS, 1200, 0.5] : [lastGapMs, 3 * lastGapMs + NEAR_INSTANT_MS, 0.5];
  return new Delay([longer, anyJitter], NEAR_INSTANT_MS);
}

/** Clients that never retry before the deadline. */
export function patientHabits(traffic: Traffic): Habit<Retrying>[] {
  const patient = (name: string, prior: number, pause: Pause): Habit<Retrying> =>
    habit(name, prior, (asked, number, last) =>
      asked === undefined
        ? backoffWithoutHint(number, last)
        : new Delay([[asked - traffic.toleranceMs, asked + 1, 0.01], ...pause(asked, number, last)], asked),
    );
  const margins = [firstLateness(traffic), ...commonDelays(traffic, "deadline", SHORTEST_TIMER_MS, 5000)];
  return [
    patient("exact", 0.5, (asked) => rightAfter(asked, SURE)),
    patient("jitter 1 s", 0.15, (asked) => [[asked, asked + 1050, SURE]]),
    patient("jitter 0.5 s", 0.06, (asked) => [[asked, asked + 530, SURE]]),
    patient("jitter 0.25 s", 0.06, (asked) => [[asked, asked + 280, SURE]]),
    patient("slow", 0.05, (asked) => [[asked, 2 * asked + 1500, 0.9]]),
    patient("slower", 0.03, (asked) => [[asked, 3 * asked + 5000, 0.9]]),
    patient("twice", 0.04, (asked) => [
      [2 * asked, 2 * asked + 4100, 0.8],
      [2 * asked, 3 * asked + 4100, 0.15],
    ]),
    patient("growing", 0.02, (asked, _, last) => [
      [asked, asked + 400, 0.45],
      [Math.max(asked, 1.4 * last), Math.max(asked + 1050, 2.3 * last), 0.5],
    ]),
    ...BACKOFF_BASES_MS.slice(1).map((baseMs) =>
      patient(`backoff ${baseMs}`, 0.025, (asked, number) => {
        const ms = Math.max(asked, doubled(baseMs, number));
        return [
          [ms, ms + 350, 0.6],
          [Math.max(asked, 0.7 * ms), 1.25 * ms + 1000, 0.37],
        ];
      }),
    ),
    ...margins
      .filter((ms) => ms > SHORTEST_TIMER_MS && ms < 5000)
      .map((ms) =>
        patient(`margin ${ms}`, 0.2 * chanceOfPicking(ms), (asked) => around(asked + ms, SURE, asked)),
      ),
  ];
}

/** Hasty clients that keep time, and so leave a trace that chance hardly does. Some go on to one of `waits`. */
export function timedHabits(traffic: Traffic, waits: Habit<Retrying>[]): Habit<Retrying>[] {
  const { answered, intruder, disputed, toleranceMs } = traffic;
  const timed = (name: string, prior: number, pause: Pause): Habit<Retrying> =>
    habit(name, prior, (asked = 0, number, last) => new Delay(pause(asked, number, last)));
  const anyGrowth = (last: number, share: number): Span[] => [
    ...around(last, share / 3),
    [last, 4.2 * last + 30, (2 * share) / 3],
  ];
  const firstOnly = (name: string, prior: number, spans: Span[]): Habit<Retrying>[] => {
    // Without a hint, one short pause is no fault.
    if (!isHinted(disputed.wait!)) return [];
    const first = new Delay(spans);
    return waits.map((wait) =>
      habit(`${name}, then ${wait.name}`, prior * wait.prior, (asked, number, last) =>
        number === 1 ? first : wait.value(asked, number, last),
      ),
    );
  };

  // Nearer the deadline than this, a timer's spread would cover patient retries too.
  const shortestShortfallMs = toleranceMs + SHORTEST_TIMER_MS;
  const usualWaitMs = median(answered, ({ wait }) => wait?.throttle.waitMs) ?? NEAR_INSTANT_MS;
  const longestMs = Math.max(usualWaitMs, disputed.wait!.throttle.waitMs ?? 0) - shortestShortfallMs;
  const firstGapMs = Math.max(0, intruder.since - disputed.wait!.at);
  const gaps = commonDelays(traffic, "throttle", SHORTEST_TIMER_MS, longestMs).filter(
    (ms) => Math.abs(ms - firstGapMs) > 5,
  );
  return [
    timed("instant", 0.3, () => rightAfter(0, ON_TIME)),
    ...firstOnly("instant", 0.05, rightAfter(0, ON_TIME)),
    ...roundDelays(traffic, "throttle", longestMs).flatMap((ms) => {
      const times = (factor: number, share: number): Span[] => rightAfter(ms * factor - 1, share);
      return [
        timed(`round ${ms}`, 0.03, () => times(1, ON_TIME)),
        ...firstOnly(`round ${ms}`, 0.01, times(1, ON_TIME)),
        timed(`round ${ms} growing`, 0.02, (_, number, last) =>
          number === 1
            ? times(1, ON_TIME)
            : [
                ...times(doubled(1, number), 0.65),
                ...times(number, 0.15),
                ...times(number ** 2, 0.05),
                ...anyGrowth(last, 0.146),
              ],
        ),
      ];
    }),
    ...[firstGapMs, ...gaps].flatMap((ms) => [
      timed(`fixed ${ms}`, 0.15 * chanceOfPicking(ms), () => around(ms, ON_TIME)),
      timed(`fixed ${ms} growing`, 0.1 * chanceOfPicking(ms), (_, number, last) =>
        number === 1
          ? around(ms, ON_TIME)
          : [...around(2 * last, 0.55), ...around(last + ms, 0.15), ...anyGrowth(last, 0.296)],
      ),
    ]),
    ...commonDelays(traffic, "deadline", -1100, -shortestShortfallMs).map((ms) =>
      timed(`short ${ms}`, 0.1 * chanceOfPicking(-ms), (asked) => around(Math.max(0, asked + ms), ON_TIME)),
    ),
  ];
}

/** Hasty clients without a rhythm. Without a hint they wait as `usual` does. */
export function erraticHabits(usual: Retrying): Habit<Retrying>[] {
  const erratic = (name: string, prior: number, pause: Pause): Habit<Retrying> =>
    habit(name, prior, (asked, number, last) =>
      asked === undefined ? usual(asked, number, last) : new Delay(pause(asked, number, last)),
    );
  return [
    erratic("by hand", 0.1, () => [
      [200, 4000, 0.6],
      [200, 15_000, 0.3],
    ]),
    erratic("anyhow", 0.02, (asked) => [[0, asked + 30, 0.7]]),
    ...BACKOFF_BASES_MS.flatMap((ms) => [
      erratic(`full jitter ${ms}`, 0.005, (_, number) => [[0, doubled(2 * ms, number), 0.9]]),
      ...[ms, ms * Math.SQRT2].map((baseMs) =>
        erratic(`jitter ${baseMs}`, 0.006, (_, number, last) => {
          const mid = doubled(baseMs, number);
          const capped: Span[] = number > 2 ? [[0.9 * last, 1.3 * last + 30, 0.2]] : [];
          const share = number > 2 ? 0.77 : SURE;
          return [[0.8 * mid, 1.15 * mid, share / 2], [0.65 * mid, 1.45 * mid, share / 2], ...capped];
        }),
      ),
    ]),
  ];
}

/** A client that mostly waits as `usual` does, and now and then does not. */
export function slipsFrom({ name, prior, value: usual }: Habit<Retrying>): Habit<Retrying> {
  return habit(`slips from ${name}`, 0.1 * prior, (asked, number, last) =>
    usual(asked, number, last).mixedWith([
      ...rightAfter(0, 0.04),
      [0, Math.min(asked ?? NEAR_INSTANT_MS, 1000) + 30, 0.08],
      [0, (asked ?? NEAR_INSTANT_MS) + 30, 0.08],
    ]),
  );
}

/** A hasty client's patient twin, which keeps the same delays but never cuts a wait short. */
export function restrained({ name, value }: Habit<Retrying>): Habit<Retrying> {
  return habit(`restrained ${name}`, 0.01, (asked, number, last) =>
    value(asked, number, last).atLeast(asked ?? NEAR_INSTANT_MS),
  );
}
