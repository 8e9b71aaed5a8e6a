import { greatest } from "d3-array";
import { NEVER_RETRIES, persistingHabits, repeatingHabits, type Client, type Habit } from "./habits";
import { read, type Manner, type Reading } from "./reading";
import { erraticHabits, patientHabits, restrained, slipsFrom, timedHabits } from "./retrying-habits";
import { someoneCameBack, type Traffic } from "./traffic";

type Habits = { [Trait in keyof Client]: Habit<Client[Trait]> };
type Choices = { [Trait in keyof Client]: Habits[Trait][] };

/** A client, and the logarithm of the chance that it is the one that sent the traffic. */
export interface Portrait {
  habits: Habits;
  reading: Reading;
  score: number;
}

const HASTY_KINDS = ["timed", "erratic", "slipping"] as const;
export type HastyKind = (typeof HASTY_KINDS)[number];
export type Suspect = Portrait & { kind: HastyKind };

/** Retrying habits that are followed up besides the best, if they come this close to it. */
const RUNNERS_UP = { count: 2, within: 8 };
/** A search stops when its first portraits are this far behind their rival, or ahead of it. */
const LEAD = { hopeless: -20, notable: 5, decisive: 80 };

const FIRST_GUESSES = 3;

/** With more requests than this, only the trace of a timer is weighed reliably. */
export const MOST_WEIGHED_CLOSELY = 100;
/** How many stories a reading follows at once. */
const STORIES = { most: 16, perRequest: 300, secondLook: 8 };

const better = <T extends Portrait>(...portraits: T[]): T => greatest(portraits, ({ score }) => score)!;

/** The likeliest patient client, and the likeliest hasty one of each kind. */
export function weigh(traffic: Traffic): { patient: Portrait; suspects: Suspect[] } {
  const choices = {
    retrying: patientHabits(traffic),
    repeating: repeatingHabits(traffic),
    persisting: persistingHabits(traffic),
  };
  const breadth = Math.max(
    1,
    Math.min(STORIES.most, Math.round(STORIES.perRequest / traffic.requests.length)),
  );
  const search = (narrowed: Partial<Choices>, rival?: Portrait, manner?: Partial<Manner>): Portrait =>
    likeliest(traffic, { ...choices, ...narrowed }, { isPatient: true, breadth, ...manner }, rival);

  let patient = search({});
  const usual = patient.habits.retrying;
  // The patient habit that fits best may do so by inventing callers, so the common ones are tried as well.
  const waits = [
    ...new Set([usual, ...choices.retrying.filter(({ name }) => /^(exact|jitter 1 s|margin)/.test(name))]),
  ];
  const hastyHabits = {
    timed: timedHabits(traffic, waits),
    erratic: erraticHabits(usual.value),
    slipping: waits.map(slipsFrom),
  };
  const suspects: Suspect[] = [];
  for (const kind of HASTY_KINDS)
    suspects.push({
      kind,
      ...search({ retrying: hastyHabits[kind] }, better(patient, ...suspects), { isPatient: false }),
    });

  // Before anyone is accused, the search for a patient client starts again from what that for a hasty one has found.
  const suspect = better(...suspects);
  if (suspect.score > patient.score) {
    const retrying = [restrained(suspect.habits.retrying), ...choices.retrying];
    patient = better(
      patient,
      search({}, suspect),
      search({ retrying, persisting: [suspect.habits.persisting] }, suspect),
    );
  }
  // Too few stories can all run into dead ends, from which only a loose habit recovers.
  if (
    suspect.kind !== "timed" &&
    suspect.score > patient.score + LEAD.notable &&
    breadth < STORIES.most &&
    traffic.requests.length <= MOST_WEIGHED_CLOSELY
  ) {
    const repeating = [...new Set([suspect.habits.repeating, patient.habits.repeating])];
    patient = better(
      patient,
      search({ repeating, persisting: choices.persisting.slice(0, 2) }, suspect, {
        breadth: breadth * STORIES.secondLook,
      }),
    );
  }
  // Callers that never retry, yet go on sending the request, are retrying it.
  if (traffic.parallel && !someoneCameBack(traffic))
    patient = better(patient, search({ retrying: [patient.habits.retrying], persisting: [NEVER_RETRIES] }));
  return { patient, suspects };
}

/** Improves one trait at a time from each one's first choice, which costs the sum of the choices and not their product. */
function likeliest(traffic: Traffic, choices: Choices, manner: Manner, rival?: Portrait): Portrait {
  const tried = new Map<string, Portrait>();
  let best: Portrait | undefined;
  const portray = (habits: Habits): Portrait => {
    const { retrying, repeating, persisting } = habits;
    const key = `${retrying.name} ${repeating.name} ${persisting.name}`;
    let portrait = tried.get(key);
    if (portrait) return portrait;
    const client = { retrying: retrying.value, repeating: repeating.value, persisting: persisting.value };
    const leader = best && rival ? better(best, rival) : (best ?? rival);
    const reading = read(traffic, client, manner, leader?.reading);
    portrait = {
      habits,
      reading,
      score: reading.fit + Math.log(retrying.prior * repeating.prior * persisting.prior),
    };
    tried.set(key, portrait);
    best = best ? better(best, portrait) : portrait;
    return portrait;
  };
  const vary = (habits: Habits, trait: keyof Client): Portrait[] =>
    choices[trait].map((habit) => portray({ ...habits, [trait]: habit })).sort((a, b) => b.score - a.score);

  const start = {
    retrying: choices.retrying[0]!,
    repeating: choices.repeating[0]!,
    persisting: choices.persisting[0]!,
  };
  if (!rival) vary(start, "repeating");
  // The rival may have taken retries for repeats, so its guess is only one of those to start from.
  else
    for (const repeating of choices.repeating.filter(
      (habit, index) => index < FIRST_GUESSES || habit === rival.habits.repeating,
    ))
      vary({ ...start, repeating }, "retrying");
  const lead = rival ? best!.score - rival.score : 0;
  if (lead < LEAD.hopeless || lead > LEAD.decisive) return best!;
  const leaders = vary(vary(best!.habits, "repeating")[0]!.habits, "retrying");
  for (const { habits, score } of leaders.slice(0, RUNNERS_UP.count + 1))
    if (score > leaders[0]!.score - RUNNERS_UP.within)
      vary(vary(habits, "persisting")[0]!.habits, "repeating");
  vary(best!.habits, "retrying");
  return best!;
}
