import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../controls/empty-state";
import { ToneIcon } from "../controls/tone-icon";
import { CallCell } from "../list/call-cell";
import { TrafficList } from "../list/traffic-list";
import { useView } from "../state/view-store";
import { formatMoment } from "../timeline/span";
import type { ListedFinding } from "../traffic/matches";
import { useSnapshot, useTraffic } from "../traffic/traffic-store";
import "./findings.css";

const exchangeOf = ({ exchange }: ListedFinding): number => exchange;

function NoFindings(): ReactNode {
  const summary = useTraffic((traffic) => traffic.summary);
  const filtered = useView((view) => view.filter !== "" || view.range !== null);
  if (filtered || summary?.verdict === "inconclusive") {
    return (
      <EmptyState icon={CircleDashed} title={filtered ? "No findings here" : "Nothing has been tested yet"}>
        <p>{filtered ? "The requests that match the filter have none." : summary?.inconclusiveReason}</p>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} title="No findings">
      <p>No retry has come too soon. An audit tries the harder cases: dates, long waits, spent quotas.</p>
    </EmptyState>
  );
}

export function Findings(): ReactNode {
  const { mirror, matches } = useSnapshot();
  const items = matches.findings("violation").concat(matches.findings("warning"), matches.findings("note"));
  if (items.length === 0) return <NoFindings />;
  return (
    <div className="findings">
      <TrafficList
        label="Findings"
        items={items}
        reordered
        exchangeOf={exchangeOf}
        selectionOf={({ exchange, attempt, finding }) => ({ exchange, attempt, rule: finding.rule })}
        holds={({ exchange, attempt, rule }) => {
          const chosen = items.find(
            (item) =>
              item.exchange === exchange &&
              item.attempt === (attempt ?? item.attempt) &&
              item.finding.rule === (rule ?? item.finding.rule),
          );
          return (item) => item === chosen;
        }}
        header={["Finding", "Call", "Start", "Evidence"].map((title) => (
          <div key={title} role="columnheader">
            {title}
          </div>
        ))}
        cells={({ finding }) => (
          <>
            <div role="gridcell" className={`tone-${finding.severity}`} title={finding.title}>
              <ToneIcon tone={finding.severity} />
              {finding.title}
            </div>
            <CallCell method={finding.method} url={finding.url} withHost={mirror.severalHosts} />
            <div role="gridcell">{formatMoment(finding.at)}</div>
            <div role="gridcell" className="muted" title={finding.evidence}>
              {finding.evidence}
            </div>
          </>
        )}
      />
    </div>
  );
}
