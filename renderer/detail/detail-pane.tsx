import { Eye, EyeOff, SquareTerminal, WandSparkles, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState, type ReactNode } from "react";
import { IconButton } from "../controls/icon-button";
import { SourceLabel, StatusLabel } from "../controls/labels";
import { FindingCard } from "../findings/finding-card";
import { call, useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";
import { useQuery } from "../state/use-query";
import { select, type Selection } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";
import { Body } from "./body";
import { CallSummary, Timing } from "./call-summary";
import "./detail.css";
import { copyAsCurl, makePreset } from "./exchange-actions";
import { Headers } from "./headers";

export function DetailPane({ selection }: { selection: Selection }): ReactNode {
  const id = selection.exchange;
  const row = useTraffic((traffic) => traffic.snapshot.mirror.rows[id]);
  const startedAt = useApp((app) => app.shown?.header.startedAt ?? 0);
  const tab = useLayout((layout) => layout.detailTab);
  // Revealing lasts only while this selection does.
  const [revealed, setRevealed] = useState<Selection>();
  const reveal = revealed === selection;
  const key = [id, reveal, row?.respondedAt, row?.endedAt].join();
  const { value: detail, error } = useQuery(() => call("getExchange", { id, reveal }), key);
  if (!row) return null;
  const sentAt = startedAt + (detail?.respondedAt ?? 0);
  const problem = error ?? row.error;

  return (
    <Tabs.Root asChild value={tab} onValueChange={(detailTab) => useLayout.setState({ detailTab })}>
      <section className="detail" aria-label="Details">
        <div className="tab-bar">
          <Tabs.List className="tabs grow" aria-label="Parts of the exchange">
            <Tabs.Trigger value="summary">Summary</Tabs.Trigger>
            <Tabs.Trigger value="request">Request</Tabs.Trigger>
            <Tabs.Trigger value="response">Response</Tabs.Trigger>
          </Tabs.List>
          <IconButton
            icon={reveal ? EyeOff : Eye}
            label={reveal ? "Mask secrets" : "Reveal secrets"}
            disabled={!detail?.revealable}
            onClick={() => setRevealed(reveal ? undefined : selection)}
          />
          <IconButton icon={SquareTerminal} label="Copy as cURL" onClick={() => copyAsCurl(id, reveal)} />
          <IconButton icon={X} label="Close details" onClick={() => select(null)} />
        </div>
        <header>
          <h2 className="row">
            <StatusLabel status={row.status} throttled={row.throttled} />
            {row.method}
            <SourceLabel source={row.source} />
          </h2>
          <code>{reveal && detail?.id === id ? detail.url : row.url}</code>
        </header>
        <Tabs.Content value="summary">
          {problem && <FindingCard tone="warning" title="Something went wrong" evidence={problem} />}
          <CallSummary selection={selection} />
          {detail && (
            <Headers
              title="Rate-limit headers"
              headers={detail.responseHeaders}
              sentAt={sentAt}
              explainedOnly
            />
          )}
          {detail && <Timing detail={detail} startedAt={startedAt} />}
          {row.throttled && row.source === "upstream" && (
            <button onClick={() => makePreset(id)}>
              <WandSparkles /> Make a preset from this response
            </button>
          )}
        </Tabs.Content>
        <Tabs.Content value="request">
          <Headers title="Headers" headers={detail?.requestHeaders ?? []} />
          <Body body={detail?.requestBody} size={detail?.requestSize} />
        </Tabs.Content>
        <Tabs.Content value="response">
          <Headers title="Headers" headers={detail?.responseHeaders ?? []} sentAt={sentAt} />
          <Body body={detail?.responseBody} size={detail?.size} />
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
