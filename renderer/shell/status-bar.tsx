import { X } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../../electron/core/format";
import { useLayout } from "../state/layout-store";
import { pickRange, useView } from "../state/view-store";
import { Legend } from "../timeline/legend";
import { formatMoment, lengthOf } from "../timeline/span";
import { parseFilter } from "../traffic/filter";
import { useTraffic } from "../traffic/traffic-store";
import { ACTIONS } from "./actions";

function MatchCount(): ReactNode {
  const shown = useTraffic(({ snapshot }) => snapshot.matches.rows.length);
  const total = useTraffic(({ snapshot }) => snapshot.mirror.rows.length);
  return (
    <span>
      {formatCount(shown)} of {formatCount(total)} shown
    </span>
  );
}

/** What is narrowing the lists and the way out of each, and how to read the timeline. */
export function StatusBar(): ReactNode {
  const filter = useView((view) => view.filter);
  const range = useView((view) => view.range);
  const zoomed = useView((view) => view.zoom !== null);
  const onTimeline = useLayout((layout) => layout.tab === "timeline");
  const empty = useTraffic(({ snapshot }) => snapshot.mirror.rows.length === 0);
  if (empty) return null;
  const { problem } = parseFilter(filter);
  const step = range ? lengthOf(range) / 50 : 0;
  return (
    <div className="status-bar">
      {(filter || range || !onTimeline) && <MatchCount />}
      {problem && (
        <span className="filter-problem tone-warning" role="alert" title={problem}>
          {problem}
        </span>
      )}
      {range && (
        <button title="Reset the range" onClick={() => pickRange(null)}>
          {formatMoment(range.from, step)} to {formatMoment(range.to, step)} <X />
        </button>
      )}
      {zoomed && onTimeline && (
        <button onClick={() => useView.setState({ zoom: null })}>
          Reset zoom <X />
        </button>
      )}
      <div className="grow">{onTimeline && <Legend />}</div>
      <button className="link" onClick={ACTIONS.shortcuts}>
        Help
      </button>
    </div>
  );
}
