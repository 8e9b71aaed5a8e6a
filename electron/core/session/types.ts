import type { Attempt, Verdict } from "../judge/types";
import type { Body, Budget, NoticeEvent, RawHeaders, ResponseEvent, ResponseSource } from "./events";

/** An exchange as lists and timelines show it. Until the response comes, its fields are absent. */
export interface Row {
  id: number;
  at: number;
  method: string;
  url: string;
  preset: string;
  respondedAt?: number;
  endedAt?: number;
  status?: number;
  source?: ResponseSource;
  fault?: string;
  throttled?: true;
  size?: number;
  error?: string;
}

export interface ExchangeDetail extends Row {
  httpVersion: string;
  /** Credentials are masked, unless revealed from memory during the run that captured them. */
  requestHeaders: RawHeaders;
  responseHeaders: RawHeaders;
  requestSize: number;
  /** Absent when not kept: bodies other than throttles' live in a bounded memory cache. */
  requestBody?: Body;
  responseBody?: Body;
  trigger?: ResponseEvent["trigger"];
  budgets?: Budget[];
  /** Whether the unmasked request is still in memory. */
  revealable: boolean;
}

export interface Summary {
  requests: number;
  /** Exchanges answered with a throttle, injected or real. */
  throttled: number;
  injected: number;
  violations: number;
  warnings: number;
  notes: number;
  /** Calls that were throttled and have not been retried or given up. */
  waiting: number;
  durationMs: number;
  verdict: Verdict;
  /** Why the verdict is `inconclusive`, and what to do. */
  inconclusiveReason?: string;
}

export interface Notice extends Omit<NoticeEvent, "type"> {
  count: number;
}

export interface BudgetSample extends Budget {
  at: number;
}

/** How far a reader has got. `START_CURSOR` reads everything. */
export interface Cursor {
  rows: FeedCursor;
  attempts: FeedCursor;
  budgets: number;
}

export interface FeedCursor {
  known: number;
  changes: number;
}

export const START_CURSOR: Cursor = {
  rows: { known: 0, changes: 0 },
  attempts: { known: 0, changes: 0 },
  budgets: 0,
};

/** What is new or changed since a cursor. Rows and attempts replace those with the same id; new ones come in order. */
export interface Update {
  rows: Row[];
  attempts: Attempt[];
  budgets: BudgetSample[];
  notices: Notice[];
  summary: Summary;
  cursor: Cursor;
  /** The batch was full: ask again at once. */
  more: boolean;
}
