import { Ban, Crosshair, ListTree, Pause, Play, Search, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/icon-button";
import { useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";
import { pickRange, useView } from "../state/view-store";
import { formatMoment, lengthOf } from "../timeline/span";
import { parseFilter } from "../traffic/filter";
import { useTraffic } from "../traffic/traffic-store";
import { ACTIONS, shortcutOf } from "./actions";

const FILTER_HELP =
  "Text, or status:4xx  method:POST  host:api  path:/v1  rule:early  fault:quota  is:violation  is:injected\n" +
  "A leading - negates a term, and a comma means “or”.";

function MatchCount(): ReactNode {
  const shown = useTraffic(({ snapshot }) => snapshot.matches.rows.length);
  const total = useTraffic(({ snapshot }) => snapshot.mirror.rows.length);
  return (
    <span>
      {shown.toLocaleString("en-US")} of {total.toLocaleString("en-US")} shown
    </span>
  );
}

/** What is narrowing the lists, and the way out of each. */
export function FilterStatus(): ReactNode {
  const filter = useView((view) => view.filter);
  const range = useView((view) => view.range);
  const zoomed = useView((view) => view.zoom !== null);
  const onTimeline = useLayout((layout) => layout.tab === "timeline");
  const { problem } = parseFilter(filter);
  const step = range ? lengthOf(range) / 50 : 0;
  return (
    <div className="filter-status">
      {(filter || range) && <MatchCount />}
      {problem && (
        <span className="tone-warning" role="alert">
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
    </div>
  );
}

export function ListTools(): ReactNode {
  const filter = useView((view) => view.filter);
  const paused = useView((view) => view.paused);
  const grouped = useLayout((layout) => layout.grouped);
  const shown = useApp((app) => app.shown);
  const anyViolation = useTraffic(({ snapshot }) => snapshot.matches.findings.violation.length > 0);
  return (
    <>
      <div className="filter">
        <Search />
        <input
          id="filter"
          type="search"
          aria-label="Filter"
          placeholder="Filter, e.g. status:429 -path:models"
          title={FILTER_HELP}
          autoComplete="off"
          spellCheck={false}
          value={filter}
          onChange={(event) => useView.setState({ filter: event.target.value })}
        />
      </div>
      <IconButton
        icon={Crosshair}
        label="Next violation"
        title={`Next violation (${shortcutOf("next-violation")})`}
        disabled={!anyViolation}
        onClick={ACTIONS["next-violation"]}
      />
      <IconButton
        icon={ListTree}
        label="Group by endpoint"
        aria-pressed={grouped}
        onClick={() => useLayout.setState({ grouped: !grouped })}
      />
      <IconButton
        icon={paused ? Play : Pause}
        label="Pause the view"
        aria-pressed={paused}
        disabled={!shown?.live}
        onClick={ACTIONS["toggle-pause"]}
      />
      <IconButton
        icon={Ban}
        label="Clear"
        title={`Clear; the session stays in Sessions (${shortcutOf("clear")})`}
        disabled={!shown}
        onClick={ACTIONS.clear}
      />
    </>
  );
}
