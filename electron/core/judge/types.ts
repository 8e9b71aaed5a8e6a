import type { Throttle } from "../session/events";

export type Severity = "violation" | "warning" | "note";
export type Verdict = "pass" | "fail" | "inconclusive";

export const RULES = {
  "early-retry": "violation",
  "retry-storm": "violation",
  "possible-early-retry": "warning",
  "unbounded-retries": "warning",
  "futile-retry": "warning",
  "no-backoff": "warning",
  "ignored-cooldown": "warning",
  "ignored-budget": "warning",
  "altered-retry": "warning",
  "stacked-retries": "warning",
  "dropped-batch-item": "warning",
  "no-jitter": "note",
  "gave-up": "note",
  overslept: "note",
} as const satisfies Record<string, Severity>;

export type Rule = keyof typeof RULES;

/** The likely cause of an early retry, as far as one gap can show it. */
export type EarlyCause =
  | "header-ignored"
  | "date-not-parsed"
  | "seconds-as-ms"
  | "wait-capped"
  | "long-wait-dropped"
  | "timer-overflow"
  | "rounded-down"
  | "sent-after-giving-up"
  | "redirect-followed"
  | "hidden-by-cors"
  | "minimum-ignored";

export interface Finding {
  rule: Rule;
  severity: Severity;
  /** The exchange at fault, and the response that it should have heeded. */
  exchange: number;
  throttledExchange?: number;
  call: number;
  at: number;
  method: string;
  url: string;
  /** One line: `Early retry: 3.8 s too soon`. */
  title: string;
  /** What was asked and what happened. */
  evidence: string;
  cause: string;
  fix: string;
  causeId?: EarlyCause;
  link?: Link;
  askedMs?: number;
  waitedMs?: number;
  earlyByMs?: number;
}

/** `confirmed`: an attempt counter or request id ties the retry to its call. */
export type Link = "confirmed" | "inferred";

/** Of a call, read from its last attempt. `failed`: it ended in an error that is no throttle. */
export type Outcome = "pending" | "succeeded" | "failed" | "waiting" | "gave-up";

/**
 * One try of a call that the judge has something to say about: it was throttled, is a retry, or has a finding.
 * Any other exchange is a call by itself. Later traffic can move an attempt to another call or withdraw a finding.
 */
export interface Attempt {
  /** Attempts count from 0 without gaps. */
  id: number;
  exchange: number;
  /** Set when this is one item of a batch; one exchange then has several attempts. */
  item?: string;
  /** The id of the call's first attempt. */
  call: number;
  /** 1 for a first attempt. */
  number: number;
  at: number;
  method: string;
  url: string;
  /** Of a retry: the attempt that was throttled, and how its wait was kept. */
  retry?: { of: number; link: Link; waitedMs: number; askedMs?: number; earlyByMs?: number };
  /** Of a throttled attempt. The wait runs from `at` to `deadline`, which is absent without a hint. */
  throttle?: Throttle & { at: number; deadline?: number };
  /** `retried`: a later attempt continues the call. */
  outcome: Outcome | "retried";
  findings: Finding[];
}
