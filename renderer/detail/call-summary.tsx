import type { ReactNode } from "react";
import { formatDuration } from "../../electron/core/format";
import { OUTCOME_LABELS } from "../../electron/core/report/wording";
import type { ExchangeDetail } from "../../electron/core/session/types";
import { StatusLabel } from "../controls/labels";
import { ToneIcon } from "../controls/tone-icon";
import { FindingCard } from "../findings/finding-card";
import { select, type Selection } from "../state/view-store";
import {
  gravestStep,
  laneKeyOf,
  laneOf,
  selectionOf,
  severityOf,
  statusOf,
  type Step,
} from "../timeline/lane";
import { MiniTimeline } from "../timeline/mini-timeline";
import { formatMoment } from "../timeline/span";
import { useSnapshot, useTraffic } from "../traffic/traffic-store";

/** Of a long run of retries, this many either side of the selected one are listed. */
const NEARBY_ATTEMPTS = 10;

const TRIGGERS = {
  random: "at random, by the failure rate",
  forced: "by “Throttle next”",
  limit: "because a limit was spent",
  "early-retry": "because it came before its deadline",
};

function describeStep({ attempt }: Step): string {
  const { retry, throttle } = attempt ?? {};
  if (retry) {
    const asked = retry.askedMs === undefined ? "no hint" : `asked ${formatDuration(retry.askedMs)}`;
    return `${asked}, waited ${formatDuration(retry.waitedMs)}`;
  }
  if (throttle?.kind === "permanent") return throttle.reason ?? "waiting will not help";
  return "first attempt";
}

export function CallSummary({ selection }: { selection: Selection }): ReactNode {
  const { mirror } = useSnapshot();
  const now = useTraffic((traffic) => traffic.now);
  const lane = laneOf(mirror, laneKeyOf(mirror, selection));
  const index = lane.findIndex(({ row }) => row.id === selection.exchange);
  const { findings: own = [], retry } = lane[index]?.attempt ?? {};
  // Any attempt of a faulty call says what is wrong with the call.
  const findings = own.length > 0 ? own : (gravestStep(lane)?.attempt?.findings ?? []);
  const outcome = lane.at(-1)?.attempt?.outcome;
  if (!outcome) return null;
  const nearby = lane.slice(Math.max(0, index - NEARBY_ATTEMPTS), index + NEARBY_ATTEMPTS + 1);
  return (
    <>
      {findings !== own && findings[0] && <h3 className="eyebrow">In another attempt of this call</h3>}
      {findings.map((finding) => (
        <FindingCard key={finding.rule} {...finding} tone={finding.severity} tag={finding.rule} />
      ))}
      <section className="stack tight">
        <h3 className="eyebrow">This call{outcome !== "retried" && ` · ${OUTCOME_LABELS[outcome]}`}</h3>
        <MiniTimeline lanes={[nearby]} now={now} selected={selection.exchange} />
        <ol className="attempts">
          {nearby.map((step) => (
            <li key={step.attempt?.id}>
              <button
                className="quiet"
                aria-current={step === lane[index]}
                onClick={() => select(selectionOf(step))}
              >
                <span className="muted">{step.attempt?.number}</span>
                <StatusLabel status={statusOf(step)} throttled={step.attempt?.throttle} />
                <span>{describeStep(step)}</span>
                <ToneIcon
                  tone={
                    severityOf(step.attempt) ??
                    (step.attempt?.retry?.askedMs === undefined ? "plain" : "kept")
                  }
                />
              </button>
            </li>
          ))}
        </ol>
        {retry && (
          <small className="muted">
            {retry.link === "confirmed"
              ? "The client's own attempt counter or request id confirms that this is a retry."
              : "Taken for a retry because its method, URL, credential and body are the same."}
          </small>
        )}
      </section>
    </>
  );
}

export function Timing({ detail, startedAt }: { detail: ExchangeDetail; startedAt: number }): ReactNode {
  const { at, respondedAt, endedAt, fault, trigger } = detail;
  const facts = {
    Sent: `${new Date(startedAt + at).toLocaleTimeString()}, at ${formatMoment(at)}`,
    "First byte": respondedAt !== undefined && `after ${formatDuration(respondedAt - at)}`,
    Complete: endedAt !== undefined && `after ${formatDuration(endedAt - at)}`,
    Protocol: detail.httpVersion && `HTTP/${detail.httpVersion}`,
    Injected: fault && `${fault}${trigger ? `, ${TRIGGERS[trigger]}` : ""}`,
  };
  return (
    <section>
      <h3 className="eyebrow">Timing</h3>
      <dl className="facts">
        {Object.entries(facts)
          .filter(([, text]) => text)
          .map(([name, text]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}
