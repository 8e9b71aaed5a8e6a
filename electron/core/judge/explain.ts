import { formatDuration } from "../format";
import { describeEarlyCause, earlyCauseOf } from "./early-cause";
import { lostBody, stormGaps, unhintedGaps } from "./rules";
import type { TrackedAttempt, Wait } from "./tracked-attempt";
import { RULES, type Attempt, type Finding, type Rule } from "./types";

type Explanation = Pick<Finding, "title" | "evidence" | "cause" | "fix" | "causeId" | "throttledExchange">;

const BACK_OFF =
  "Without a hint, back off exponentially with jitter: about 0.5 s, 1 s, 2 s, and stop after a few tries.";

const rounded = (ms: number): number => Math.round(ms * 10) / 10;
const listOf = (gaps: number[]): string => gaps.map(formatDuration).join(", ");

/** `The 429 asked for 2 s (retry-after: 2)`. */
function asked({ throttle, status }: Wait): string {
  if (status === 0) return "The connection broke without a response";
  const subject =
    throttle.item === undefined
      ? `The ${status < 300 ? "error inside the " : ""}${status}`
      : `The ${status} of batch item ${throttle.item}`;
  if (throttle.kind === "permanent")
    return `${subject} said that ${throttle.reason ?? "waiting will not help"}`;
  if (throttle.waitMs !== undefined)
    return `${subject} asked for ${formatDuration(throttle.waitMs)} (${throttle.signal})`;
  return `${subject} stated no ${throttle.signal === undefined ? "wait" : `readable wait (${throttle.signal})`}`;
}

const askedBefore = (retry: TrackedAttempt): string => asked(retry.previous!.wait!);
const waited = (retry: TrackedAttempt): string => formatDuration(retry.at - retry.previous!.wait!.at);

const EXPLAIN: Record<Rule, (attempt: TrackedAttempt) => Explanation> = {
  "early-retry": (retry) => {
    const wait = retry.previous!.wait!;
    const sdkGaveUp = retry.previous!.counter && !retry.counter && !retry.previous!.early;
    const causeId = sdkGaveUp ? "sent-after-giving-up" : earlyCauseOf(wait, retry.gap);
    return {
      title: `Early retry: ${formatDuration(wait.deadline - retry.at)} too soon`,
      evidence: `${asked(wait)}. The same request came again after ${waited(retry)}.`,
      causeId,
      ...describeEarlyCause(causeId, retry.gap),
    };
  },
  "possible-early-retry": ({ mayRetry, at }) => {
    const wait = mayRetry!.wait!;
    return {
      title: `Possible early retry: sent with ${formatDuration(wait.deadline - at)} of the wait left`,
      evidence: `${asked(wait)}. The same request came again after ${formatDuration(at - wait.at)}, and the later traffic fits patient callers as well as a hasty one.`,
      cause:
        "Either a call retried too soon, or another call sent the same request without knowing of the wait.",
      fix: "Share the deadline among all calls on this limit. To settle which it was, give each call a client-request-id header that it keeps across its retries.",
      throttledExchange: mayRetry!.exchange,
    };
  },
  "retry-storm": (retry) => ({
    title: "Retry storm: no pause between retries",
    evidence: `${askedBefore(retry)}. Retries followed after ${listOf(stormGaps(retry) ?? [])}.`,
    cause: "The client has little or no delay of its own for a throttle without a readable wait.",
    fix: BACK_OFF,
  }),
  "unbounded-retries": (retry) => ({
    title: `Unbounded retries: more than ${retry.number - 2} of one call`,
    evidence: `This is retry ${retry.number - 1} of a call that was throttled every time.`,
    cause: "The retry loop has no cap on attempts, or a very high one.",
    fix: "Cap the attempts and the total time, then report the failure.",
  }),
  "futile-retry": (retry) => ({
    title: "Futile retry: waiting will not help",
    evidence: `${askedBefore(retry)}. The same request came again after ${waited(retry)}.`,
    cause: "The client retries by status alone and does not read the error.",
    fix: "Check the error's code before retrying, and report quota, billing and permission errors at once.",
  }),
  "no-backoff": (retry) => ({
    title: "No backoff: the delay does not grow",
    evidence: `${askedBefore(retry)}. Retries followed after ${listOf(unhintedGaps(retry, 3))}.`,
    cause: "The client's delay is the same before every retry.",
    fix: BACK_OFF,
  }),
  "ignored-cooldown": ({ evidence, at }) => {
    const { wait, method, url, exchange } = evidence!.cooldownOf!;
    return {
      title: `Ignored cooldown: sent with ${formatDuration(wait!.deadline - at)} of the wait left`,
      evidence: `${asked(wait!)} on ${method} ${url}. This request shares that limit and came during the wait.`,
      cause: "Only the throttled call waits; other calls on the same limit carry on.",
      fix: "Share the deadline among all calls on this limit, for example in one queue that pauses.",
      throttledExchange: exchange,
    };
  },
  "ignored-budget": ({ evidence, at }) => {
    const { name, until, exchange } = evidence!.budget!;
    return {
      title: "Ignored budget: sent with nothing remaining",
      evidence: `A response said that nothing remains of "${name}". This request came ${formatDuration(until - at)} before there was room again.`,
      cause: "The client does not read the rate-limit headers of successful responses.",
      fix: "When the remaining count is 0, hold further requests until the reset.",
      throttledExchange: exchange,
    };
  },
  "altered-retry": (retry) =>
    lostBody(retry)
      ? {
          title: "Altered retry: the body is gone",
          evidence: "The throttled request had a body. Its retry has none.",
          cause: "The body was a stream, which the first attempt used up.",
          fix: "Keep the body in memory, or open the stream anew for each attempt.",
        }
      : {
          title: "Altered retry: new idempotency key",
          evidence: "The retry has the same body as the throttled request, but another Idempotency-Key.",
          cause: "The key is made inside the retry loop, so the API could carry the call out twice.",
          fix: "Make the key once per call, before the first attempt.",
        },
  "stacked-retries": (retry) => ({
    title: "Stacked retries: two layers retry one call",
    evidence: `The SDK's attempt counter reached ${retry.previous!.counter} and then began again on the same request.`,
    cause: "Your code retries around an SDK that already retries, so the attempts multiply.",
    fix: "Retry in one place: turn off the SDK's retries, or remove your own loop.",
  }),
  "dropped-batch-item": ({ wait, item }) => ({
    title: `Dropped batch item: ${item} was never sent again`,
    evidence: `${asked(wait!)}, inside a successful batch. It was never sent again.`,
    cause: "The client checks the status of the batch, not of each item.",
    fix: "Look at each item's status, and send the throttled ones again after their longest wait.",
  }),
  "no-jitter": (retry) => ({
    title: "No jitter: retries land together",
    evidence: `${retry.evidence!.lockstep} calls each waited about ${formatDuration(retry.gap)} and came back at the same moment.`,
    cause: "Calls that were throttled together sleep for exactly the same time.",
    fix: "Add a random delay on top of the wait.",
  }),
  "gave-up": ({ wait }) => ({
    title: "Gave up: a retryable throttle was never retried",
    evidence: `${asked(wait!)}. No retry came.`,
    cause: "The client does not retry this request, or the wait is longer than it accepts.",
    fix: "Retry after the wait, or make sure that the failure reaches the user.",
  }),
  overslept: (retry) => ({
    title: `Overslept: waited ${waited(retry)}`,
    evidence: `${askedBefore(retry)}. The retry came after ${waited(retry)}.`,
    cause: "The client's own delay is far longer than the stated wait.",
    fix: "Sleep for the stated wait plus a little jitter.",
  }),
};

function retryOf({ previous, link, at, early }: TrackedAttempt): Attempt["retry"] {
  if (!previous) return undefined;
  const wait = previous.wait!;
  return {
    of: previous.id,
    link: link!,
    waitedMs: rounded(at - wait.at),
    askedMs: wait.throttle.waitMs,
    earlyByMs: early ? rounded(wait.deadline - at) : undefined,
  };
}

/** Words are made only when someone reads them: a capture can break a rule thousands of times a second. */
export function explainFindings(attempt: TrackedAttempt): Finding[] {
  const { exchange, call, at, method, url, previous } = attempt;
  const retry = retryOf(attempt);
  return attempt.rules.map((rule) => ({
    rule,
    severity: RULES[rule],
    exchange,
    throttledExchange: previous?.exchange,
    call,
    at,
    method,
    url,
    link: retry?.link,
    askedMs: retry?.askedMs,
    waitedMs: retry?.waitedMs,
    earlyByMs: rule === "early-retry" ? retry?.earlyByMs : undefined,
    ...EXPLAIN[rule](attempt),
  }));
}

export function describeAttempt(attempt: TrackedAttempt): Attempt {
  const { id, exchange, item, call, number, at, method, url, outcome, wait } = attempt;
  return {
    id,
    exchange,
    item,
    call,
    number,
    at,
    method,
    url,
    retry: retryOf(attempt),
    throttle: wait && {
      ...wait.throttle,
      at: wait.at,
      deadline: wait.throttle.waitMs === undefined ? undefined : wait.deadline,
    },
    outcome,
    findings: explainFindings(attempt),
  };
}
