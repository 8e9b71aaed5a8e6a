import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { ACTIONS } from "../shell/actions";
import { useApp, watchedUrls } from "../state/app-store";
import { ConnectPanel } from "./connect-panel";

const NAMED_URLS = 2;

/** A patient and a hasty call, as the timeline draws them. */
function Sketch(): ReactNode {
  return (
    <svg className="sketch" viewBox="0 0 260 58" aria-hidden>
      {[8, 38].map((y) => (
        <g key={y}>
          <rect y={y} width="140" height="12" fill="var(--wait)" />
          <rect y={y} width="8" height="12" rx="2" fill="var(--throttle)" />
          <rect x="138" y={y - 3} width="2" height="18" fill="var(--deadline)" />
          <text x="13" y={y + 10} fill="var(--text)">
            429
          </text>
        </g>
      ))}
      <rect x="144" y="8" width="8" height="12" rx="2" fill="var(--exchange)" />
      <text x="164" y="18" fill="var(--kept)">
        waited as asked
      </text>
      <circle cx="58" cy="44" r="7" fill="var(--violation)" />
      <path d="m55.5 41.5 5 5m0-5-5 5" stroke="var(--surface)" strokeWidth="1.5" />
      <text x="164" y="48" fill="var(--violation)">
        retried too soon
      </text>
    </svg>
  );
}

function introduction(urls: string[], capturing: boolean): string {
  if (urls.length === 0)
    return "No URL is watched. Add yours under “APIs to watch”, the button beside the preset.";
  const more = urls.length > NAMED_URLS ? ` and ${urls.length - NAMED_URLS} more` : "";
  const watched =
    urls
      .slice(0, NAMED_URLS)
      .join(", ")
      .replace(/https:\/\/|\/\*(?=,|$)/g, "") + more;
  return capturing
    ? `Waiting for requests to ${watched}. An app is seen only if it is started in one of the ways below.`
    : `Retryscope throttles calls to ${watched} as the API would, and judges each retry.`;
}

/** What stands in for the lists until there is traffic. */
export function Welcome(): ReactNode {
  const capturing = useApp((app) => app.capture !== null);
  const offline = useApp((app) => app.settings.offline);
  const urls = useApp(useShallow(watchedUrls)).filter((url) => !url.startsWith("!"));
  return (
    <div className="welcome">
      <header>
        <h2>{capturing ? "No traffic yet" : "See what your app does when an API says “slow down”"}</h2>
        <p className="muted">{introduction(urls, capturing)}</p>
      </header>
      <section className="card stack">
        <h3>Try it first</h3>
        <p className="muted">
          A patient and a hasty client send real HTTPS through the proxy. No key or network is needed.
        </p>
        <Sketch />
        <button className="primary" onClick={ACTIONS["run-demo"]}>
          <Play /> Run demo
        </button>
      </section>
      <section className="card stack">
        <h3>Connect your app</h3>
        <p className="muted">
          No code changes.{" "}
          {offline ? "Nothing reaches the real API." : "Calls that are not throttled reach the real API."}
        </p>
        <ConnectPanel />
      </section>
      <footer className="muted">
        Looking into an incident? Drop a HAR file here, or{" "}
        <button className="link" onClick={ACTIONS.open}>
          choose one
        </button>
        .
      </footer>
    </div>
  );
}
