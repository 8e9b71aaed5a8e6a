import type { ReactNode } from "react";
import { formatCount } from "../../electron/core/format";
import { showTraffic } from "../state/layout-store";
import { useView } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";
import { Budgets } from "./budgets";
import { Overview } from "./overview";
import "./overview.css";

interface CounterProps {
  count?: number;
  label: string;
  /** What a click lists. */
  filter: string;
  tone?: string;
}

function Counter({ count = 0, label, filter, tone }: CounterProps): ReactNode {
  const applied = useView((view) => filter !== "" && view.filter === filter);
  function onClick(): void {
    useView.setState({ filter: applied ? "" : filter });
    showTraffic();
  }
  return (
    <button className="counter quiet" aria-pressed={applied} onClick={onClick}>
      <b className={count > 0 ? tone : undefined}>{formatCount(count)}</b> {label}
    </button>
  );
}

export function SummaryBar(): ReactNode {
  const summary = useTraffic((traffic) => traffic.summary);
  const { requests, throttled, violations, warnings, waiting } = summary ?? {};
  const noun = (name: string, count?: number): string => (count === 1 ? name : `${name}s`);
  return (
    <section className="summary-bar" aria-label="Summary">
      <div className="counters">
        <Counter count={requests} label={noun("request", requests)} filter="" />
        <Counter count={throttled} label="throttled" filter="is:throttled" />
        <Counter
          count={violations}
          label={noun("violation", violations)}
          filter="is:violation"
          tone="tone-violation"
        />
        <Counter count={warnings} label={noun("warning", warnings)} filter="is:warning" tone="tone-warning" />
        <Counter count={waiting} label="waiting" filter="is:waiting" />
      </div>
      {requests ? <Overview /> : null}
      <Budgets />
    </section>
  );
}
