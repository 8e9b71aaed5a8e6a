import { Hourglass, SearchX } from "lucide-react";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { formatCount } from "../../electron/core/format";
import { Audit } from "../audit/audit";
import { Notices } from "../connect/notices";
import { OutputText } from "../connect/output";
import { Welcome } from "../connect/welcome";
import { EmptyState } from "../controls/empty-state";
import { Split } from "../controls/split";
import { DetailPane } from "../detail/detail-pane";
import { Findings } from "../findings/findings";
import { SummaryBar } from "../overview/summary-bar";
import { Requests } from "../requests/requests";
import { Sessions } from "../sessions/sessions";
import { useApp } from "../state/app-store";
import { isTrafficTab, useLayout, type Tab } from "../state/layout-store";
import { clearFilters, useView } from "../state/view-store";
import { Timeline } from "../timeline/timeline";
import { useTraffic } from "../traffic/traffic-store";
import { ViewStatus } from "./banners";
import { ListTools } from "./list-tools";
import { StatusBar } from "./status-bar";

const TABS: Record<Tab, { title: string; View: () => ReactNode }> = {
  timeline: { title: "Timeline", View: Timeline },
  requests: { title: "Requests", View: Requests },
  findings: { title: "Findings", View: Findings },
  audit: { title: "Audit", View: Audit },
  sessions: { title: "Sessions", View: Sessions },
};

function FindingCount(): ReactNode {
  const count = useTraffic(({ summary }) =>
    summary ? summary.violations + summary.warnings + summary.notes : 0,
  );
  return (
    count > 0 && (
      <span className="count" aria-hidden>
        {formatCount(count)}
      </span>
    )
  );
}

/** A list of traffic, or why there is nothing in it. */
function TrafficView({ View }: { View: () => ReactNode }): ReactNode {
  const session = useApp((app) => app.shown?.id);
  const demo = useApp((app) => app.capture?.demo);
  const stored = useApp((app) => app.shown?.live === false);
  const opening = useTraffic(({ summary }) => summary === null) && stored;
  const empty = useTraffic(({ snapshot }) => snapshot.mirror.rows.length === 0);
  const noMatch = useTraffic(({ snapshot }) => snapshot.matches.rows.length === 0);
  if (opening) return null;
  if (empty && demo)
    return (
      <EmptyState icon={Hourglass} title="Starting the demo's clients…">
        <p>Their calls will appear here.</p>
      </EmptyState>
    );
  if (empty) return <Welcome />;
  if (!noMatch) return <View key={session} />;
  return (
    <EmptyState icon={SearchX} title="No request matches">
      <p>The filter or the range hides them all.</p>
      <button onClick={clearFilters}>Show all requests</button>
    </EmptyState>
  );
}

export function Workspace(): ReactNode {
  const tab = useLayout((layout) => layout.tab);
  const traffic = isTrafficTab(tab);
  const selection = useView((view) => (traffic ? view.selection : null));
  const anyProcess = useApp((app) => app.processes.length > 0);
  const outputOpen = useLayout((layout) => layout.outputOpen) && anyProcess;
  const { View } = TABS[tab];

  return (
    <Tabs.Root asChild value={tab} onValueChange={(value) => useLayout.setState({ tab: value as Tab })}>
      <main>
        <div className="tab-bar">
          <Tabs.List className="tabs grow" aria-label="Views">
            {Object.entries(TABS).map(([value, { title }]) => (
              <Tabs.Trigger key={value} value={value}>
                {title}
                {value === "findings" && <FindingCount />}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {traffic && <ListTools />}
        </div>
        {traffic && <SummaryBar />}
        <Split
          name="output"
          orientation="vertical"
          pane={outputOpen && <OutputText />}
          paneSize="22%"
          smallest={[160, 48]}
        >
          <Split
            name="details"
            orientation="horizontal"
            pane={selection && <DetailPane selection={selection} />}
            paneSize="28%"
            smallest={[480, 350]}
          >
            <Tabs.Content value={tab} className="view" tabIndex={-1}>
              {traffic && <ViewStatus />}
              {traffic && <Notices />}
              {traffic ? <TrafficView View={View} /> : <View />}
              {traffic && <StatusBar />}
            </Tabs.Content>
          </Split>
        </Split>
      </main>
    </Tabs.Root>
  );
}
