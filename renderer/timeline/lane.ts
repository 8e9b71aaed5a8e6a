import { formatDuration, plural } from "../../electron/core/format";
import type { Attempt, Severity } from "../../electron/core/judge/types";
import { collectCalls, SEVERITIES } from "../../electron/core/report/calls";
import { finish } from "../../electron/core/report/steps";
import { describeWait, OUTCOME_LABELS } from "../../electron/core/report/wording";
import type { Row } from "../../electron/core/session/types";
import type { Selection } from "../state/view-store";
import type { LaneKey } from "../traffic/matches";
import type { Mirror } from "../traffic/mirror";
import type { Span } from "./span";

export interface Step {
  row: Row;
  attempt?: Attempt;
}

/** One call: its first attempt and its retries. */
export type Lane = Step[];

/** Of a longer wait, only this much is brought into view. */
const FITTED_WAIT_MS = 20_000;
/** More than can be counted at a glance. */
const MANY_ATTEMPTS = 12;

export function laneOf(mirror: Mirror, key: LaneKey): Lane {
  const attempts = key < 0 ? mirror.attemptsOfCall(~key) : [undefined];
  const lane: Lane = [];
  for (const attempt of attempts) {
    const row = mirror.rows[attempt?.exchange ?? key];
    if (row) lane.push({ row, attempt });
  }
  return lane;
}

export function firstExchangeOf(key: LaneKey, mirror: Mirror): number {
  return key < 0 ? (mirror.attempts[~key]?.exchange ?? 0) : key;
}

export function laneKeyOf(mirror: Mirror, { exchange, attempt }: Selection): LaneKey {
  const attempts = mirror.attemptsOf(exchange);
  const chosen = attempts.find(({ id }) => id === attempt) ?? attempts[0];
  return chosen ? ~chosen.call : exchange;
}

export function severityOf(attempt: Attempt | undefined): Severity | undefined {
  if (!attempt?.findings.length) return undefined;
  return SEVERITIES.find((severity) => attempt.findings.some((finding) => finding.severity === severity));
}

/** The step that a click on the lane is most likely meant for. */
export function gravestStep(lane: Lane): Step | undefined {
  for (const severity of SEVERITIES) {
    const step = lane.find(({ attempt }) => severityOf(attempt) === severity);
    if (step) return step;
  }
  return lane[0];
}

export function selectionOf({ row, attempt }: Step): Selection {
  return { exchange: row.id, attempt: attempt?.id };
}

export function statusOf({ row, attempt }: Step): number | undefined {
  return attempt?.throttle?.itemStatus ?? row.status;
}

export function extentOf(lanes: Lane[], now: number): Span {
  let [from, to] = [Infinity, -Infinity];
  for (const lane of lanes) {
    for (const { row, attempt } of lane) {
      const { at = 0, deadline = 0 } = attempt?.throttle ?? {};
      from = Math.min(from, row.at);
      to = Math.max(to, row.at, row.endedAt ?? now, Math.min(deadline, at + FITTED_WAIT_MS));
    }
  }
  return from <= to ? { from, to } : { from: 0, to: 1000 };
}

export interface LaneResult {
  tone: Severity | "waiting" | "kept" | "plain";
  text: string;
}

/** The lane in words: what the canvas draws, for those who read or listen. */
export function describeLane(lane: Lane, now: number, live: boolean): LaneResult {
  const last = lane.at(-1);
  if (!last?.attempt) return { tone: "plain", text: last ? describeExchange(last.row) : "" };
  const attempts = lane.flatMap(({ attempt }) => attempt ?? []);
  const gravest = gravestStep(lane)?.attempt;
  const severity = severityOf(gravest);
  const { outcome, throttle } = last.attempt;
  if (live && outcome === "waiting" && severity !== "violation") {
    const left = (throttle?.deadline ?? 0) - now;
    const countdown = left < 60_000 ? `${(left / 1000).toFixed(1)} s` : formatDuration(left);
    return { tone: "waiting", text: left > 0 ? `${countdown} left` : "no retry yet" };
  }
  if (!attempts.some((attempt) => attempt.retry || attempt.throttle))
    return { tone: severity ?? "plain", text: gravest?.findings[0]?.title ?? describeExchange(last.row) };
  const [call] = finish(collectCalls(attempts, () => undefined));
  const endedBadly = last.attempt.retry && (outcome === "failed" || outcome === "gave-up");
  const ending = endedBadly ? `, ${OUTCOME_LABELS[outcome]}` : "";
  const count = lane.length > MANY_ATTEMPTS ? `${plural(lane.length, "attempt")}, ` : "";
  // A warning is seldom about the wait, which would look wrong beside its icon.
  const warning = severity === "warning" && gravest?.findings.find((found) => found.severity === severity);
  return {
    tone: severity ?? (last.attempt.retry ? "kept" : "waiting"),
    text: `${warning ? `${warning.rule}: ` : ""}${count}${call ? describeWait(call) : ""}${ending}`,
  };
}

function describeExchange({ at, status, endedAt, error }: Row): string {
  if (error) return error;
  if (endedAt === undefined) return status === undefined ? "pending" : `${status}, receiving`;
  return `${status ?? "no answer"} in ${formatDuration(endedAt - at)}`;
}
