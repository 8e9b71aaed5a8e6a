import { greatest, sum } from "d3-array";
import type { TrackedAttempt } from "../tracked-attempt";
import { ANY_TIME, Caller, Newcomer } from "./caller";
import type { Client } from "./habits";
import { answerTime, type Links, type Traffic } from "./traffic";

export interface Reading {
  /** The logarithm of the chance that this client sends this traffic. */
  fit: number;
  /** The same after each request. */
  progress: number[];
  /** By its likeliest story. */
  links: () => Links;
}

export interface Manner {
  /** No retry may come before its deadline. */
  isPatient: boolean;
  /** How many stories are followed at once. */
  breadth: number;
}

/** One way of giving each request so far to a caller. */
interface Story {
  weight: number;
  callers: Caller[];
  newcomer: Newcomer;
  trail: Trail | undefined;
}

interface Trail {
  retry: TrackedAttempt;
  throttled: TrackedAttempt;
  before: Trail | undefined;
  length: number;
}

interface Turn {
  weight: number;
  story: Story;
  sender: Caller;
}

/** A story that is this light beside the others is dropped. */
const LIGHTEST = 1e-5;
/** A client that fits this much worse than its rival, at the same request, will not catch up. */
const HOPELESS = { behind: 15, perRequest: 1 / 8 };
/** Per millisecond: a request that nothing explains. */
const STRAY_RATE = 1e-9;
const LEAST_CHANCE = 1e-200;
/** That the app ended while calls were waiting. One that ends on a success is done; on a throttle, it may have thrown. */
const CUT_SHORT = { chance: 0.02, onSuccess: 0.002, withinMs: 300 };

/** Follows the likeliest stories of which caller sent which request, and adds up their chances. */
export function read(
  traffic: Traffic,
  client: Client,
  { isPatient, breadth }: Manner,
  rival?: Reading,
): Reading {
  const { requests } = traffic;
  const unheard = new Set(traffic.answered);
  const isAnswered = requests.map((request) => unheard.delete(request));
  const callersAfter = (attempt: TrackedAttempt, number: number, gapMs: number): Caller[] =>
    whatMayFollow(attempt, client, number, gapMs, isPatient ? traffic.toleranceMs : Infinity);

  const callers = [...unheard].flatMap((attempt) =>
    callersAfter(attempt, attempt.number, attempt.previous ? attempt.gap : 0),
  );
  let stories: Story[] = [
    { weight: 1, callers, newcomer: new Newcomer(requests[0]!.since, unheard.size), trail: undefined },
  ];
  let fit = 0;
  const progress: number[] = [];
  for (const [index, request] of requests.entries()) {
    const { turns, total } = likeliestTurns(stories, request, breadth);
    const kept = sum(turns, ({ weight }) => weight);
    stories = turns.map(({ weight, story, sender }) => {
      const { throttled, number, freeAt } = sender;
      const isLeft = (caller: Caller): boolean =>
        caller !== sender && request.since <= caller.lastAt && (!throttled || caller.throttled !== throttled);
      const left = story.callers.filter(isLeft);
      if (isAnswered[index])
        left.push(...callersAfter(request, number + 1, number > 0 ? request.since - freeAt : 0));
      return {
        weight: weight / kept,
        callers: left,
        newcomer: sender === story.newcomer ? story.newcomer.joinedAt(request.since) : story.newcomer,
        trail: throttled
          ? { retry: request, throttled, before: story.trail, length: (story.trail?.length ?? 0) + 1 }
          : story.trail,
      };
    });
    fit += Math.log(total);
    if (fit < (rival?.progress[index] ?? -Infinity) - HOPELESS.behind - HOPELESS.perRequest * index)
      return { fit: -Infinity, progress, links: () => new Map() };
    progress.push(fit);
  }
  for (const story of stories) story.weight *= chanceOfEnding(story, traffic);
  const { trail } = greatest(stories, ({ weight }) => weight)!;
  return { fit: fit + Math.log(sum(stories, ({ weight }) => weight)), progress, links: () => linksOf(trail) };
}

/** After a throttle a caller retries, or gives up and goes on to its next call, with or without sitting out the wait. It sends nothing more than `mostEarlyMs` before the deadline. */
function whatMayFollow(
  attempt: TrackedAttempt,
  client: Client,
  number: number,
  gapMs: number,
  mostEarlyMs: number,
): Caller[] {
  const { wait, outcome } = attempt;
  const at = answerTime(attempt);
  const { delay, chance } = client.repeating;
  if (!wait) return [outcome === "failed" ? new Caller(at, ANY_TIME, 0.7) : new Caller(at, delay, chance)];
  const isRetryable = wait.throttle.kind === "retryable";
  const persists = isRetryable ? client.persisting(number) : 0.3;
  const retrying = new Caller(
    at,
    isRetryable ? client.retrying(wait.throttle.waitMs, number, gapMs) : ANY_TIME,
    persists,
  );
  retrying.number = number;
  const goesOn = (1 - persists) * chance;
  const callers =
    goesOn > 0.1
      ? [retrying, new Caller(at, delay, goesOn * 0.4), new Caller(wait.deadline, delay, goesOn * 0.3)]
      : [retrying];
  for (const caller of callers) {
    caller.throttled = attempt;
    caller.notBefore = wait.deadline - mostEarlyMs;
  }
  return callers;
}

function likeliestTurns(
  stories: Story[],
  request: TrackedAttempt,
  breadth: number,
): { turns: Turn[]; total: number } {
  const turns: Turn[] = [];
  let total = 0;
  const consider = (weight: number, story: Story, sender: Caller): void => {
    total += weight;
    if (weight < total * LIGHTEST || (turns.length === breadth && weight <= turns[breadth - 1]!.weight))
      return;
    turns.splice(turns.findLastIndex((turn) => turn.weight >= weight) + 1, 0, { weight, story, sender });
    if (turns.length > breadth) turns.pop();
  };
  for (const story of stories) {
    const { callers, newcomer } = story;
    newcomer.advanceTo(request);
    let weight = story.weight * newcomer.silence;
    for (const caller of callers) {
      caller.advanceTo(request);
      weight *= caller.silence;
    }
    weight = Math.max(weight, LEAST_CHANCE);
    consider(weight * (newcomer.rate + STRAY_RATE), story, newcomer);
    for (const caller of callers) if (caller.rate > 0) consider(weight * caller.rate, story, caller);
  }
  return { turns, total };
}

function chanceOfEnding(
  { callers, newcomer, trail }: Story,
  { answered, endsAt, appEnded }: Traffic,
): number {
  const silenceUntil = (at: number): number =>
    callers.reduce((chance, caller) => chance * caller.silenceUntil(at), newcomer.silenceUntil(at));
  const soFar = Math.max(silenceUntil(endsAt), LEAST_CHANCE);
  if (!appEnded) return soFar;
  const last = answered.at(-1)!;
  const mayHaveThrown = last.wait !== undefined && trail !== undefined;
  const endedOnSuccess = endsAt - answerTime(last) < CUT_SHORT.withinMs && !mayHaveThrown;
  // Callers that were cut short are believed as far as others were seen to come back.
  const returns = trail?.length ?? 0;
  const waiting = callers.filter(
    (caller) => caller.number === 1 && caller.silenceUntil(Infinity) < 0.5,
  ).length;
  const credence = ((returns + 1) / (returns + waiting + 1)) ** waiting;
  return (
    silenceUntil(Infinity) +
    soFar * credence * (endedOnSuccess ? CUT_SHORT.onSuccess : CUT_SHORT.chance) +
    LEAST_CHANCE
  );
}

function linksOf(last: Trail | undefined): Links {
  const links: [TrackedAttempt, TrackedAttempt][] = [];
  for (let trail = last; trail; trail = trail.before) links.push([trail.retry, trail.throttled]);
  return new Map(links.reverse());
}
