import { useState, type ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { UrlPatterns } from "../../electron/core/presets/url-patterns";
import type { Notice } from "../../electron/core/session/types";
import { ToneIcon } from "../controls/tone-icon";
import { save } from "../shell/files";
import { changeSettings, useApp, watchedUrls } from "../state/app-store";
import { useTraffic } from "../traffic/traffic-store";

const SHOWN_AT_FIRST = 2;

const TEXTS: Record<Notice["kind"], string> = {
  "certificate-rejected":
    "was not inspected: the client rejected Retryscope's certificate. Start it from Connect, or make it trust the CA.",
  unwatched: "was not inspected, because nothing watches it.",
  "malformed-request": "was sent a request that could not be read.",
  unreachable: "could not be reached.",
};

/** `host` has its port, unless that is the default. */
function watchesHost(urls: UrlPatterns, host: string): boolean {
  const url = URL.parse(`https://${host}`);
  return url !== null && urls.matchesHost("https", url.hostname, Number(url.port || 443));
}

function Remedy({ notice: { kind, host } }: { notice: Notice }): ReactNode {
  const preset = useApp((app) => app.presets.find(({ urls }) => watchesHost(new UrlPatterns(urls), host)));
  if (kind === "certificate-rejected")
    return <button onClick={() => save({ kind: "ca" })}>Save the CA</button>;
  // A host comes from traffic, so it must not be able to act as a pattern.
  if (kind !== "unwatched" || !/^[\w.:[\]-]+$/.test(host)) return null;
  function watch(): void {
    const { presets, watch: urls } = useApp.getState().settings;
    changeSettings(preset ? { presets: [...presets, preset.reference] } : { watch: [...urls, host] });
  }
  return <button onClick={watch}>{preset ? `Use ${preset.name}` : "Watch this host"}</button>;
}

/** Traffic that never became a request, and what to do about it. */
export function Notices(): ReactNode {
  const all = useTraffic((traffic) => traffic.notices);
  const watched = new UrlPatterns(useApp(useShallow(watchedUrls)));
  const [expanded, setExpanded] = useState(false);
  const notices = all
    .filter(({ kind, host }) => kind !== "unwatched" || !watchesHost(watched, host))
    .sort((a, b) => Number(a.kind === "unwatched") - Number(b.kind === "unwatched"));
  if (notices.length === 0) return null;
  return (
    <ul className="notices" aria-label="Traffic that was not inspected">
      {(expanded ? notices : notices.slice(0, SHOWN_AT_FIRST)).map((notice) => (
        <li key={notice.kind + notice.host} className="row">
          <ToneIcon tone={notice.kind === "unwatched" ? "note" : "warning"} />
          <p className="grow">
            <b>{notice.host}</b> {TEXTS[notice.kind]} <span className="muted">{notice.detail}</span>
            {notice.count > 1 && <span className="count">{notice.count}×</span>}
          </p>
          <Remedy notice={notice} />
        </li>
      ))}
      {notices.length > SHOWN_AT_FIRST && (
        <li>
          <button className="link" onClick={() => setExpanded(!expanded)}>
            {expanded ? "Show fewer" : `Show ${notices.length - SHOWN_AT_FIRST} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
