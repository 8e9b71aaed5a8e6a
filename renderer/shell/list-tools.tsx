import { Ban, Crosshair, ListTree, Pause, Play, Search } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/icon-button";
import { useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";
import { useView } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";
import { ACTIONS, shortcutOf } from "./actions";

export function ListTools(): ReactNode {
  const filter = useView((view) => view.filter);
  const paused = useView((view) => view.paused);
  const grouped = useLayout((layout) => layout.grouped);
  const shown = useApp((app) => app.shown);
  const anyViolation = useTraffic(({ snapshot }) => snapshot.matches.findings("violation").length > 0);
  return (
    <>
      <div className="filter">
        <Search />
        <input
          id="filter"
          type="search"
          aria-label="Filter"
          placeholder="Filter, e.g. status:429 -path:models"
          title={`Its terms are listed under Help (${shortcutOf("shortcuts")})`}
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
