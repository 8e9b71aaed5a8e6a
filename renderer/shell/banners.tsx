import { X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import type { Problem } from "../../electron/core/contract";
import { IconButton } from "../controls/icon-button";
import { formatStart, VerdictLabel } from "../controls/labels";
import { ToneIcon } from "../controls/tone-icon";
import { openSession } from "../sessions/open-session";
import { run, useApp, useConnection } from "../state/app-store";
import { hideToast, useToast } from "../state/toasts";
import { useView } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";
import { ACTIONS } from "./actions";

const REMEDIES = {
  "free-port": { label: "Use a free port", command: "startOnFreePort" },
  "renew-ca": { label: "Renew the CA", command: "renewCa" },
} as const;

function ProblemBanner({ id, message, remedy }: Partial<Problem>): ReactNode {
  return (
    <div className="banner banner-problem row" role="alert">
      <ToneIcon tone="warning" />
      <p>{message}</p>
      {remedy && <button onClick={() => run(REMEDIES[remedy].command)}>{REMEDIES[remedy].label}</button>}
      <span className="grow" />
      {id && <IconButton icon={X} label="Dismiss" onClick={() => run("dismissProblem", { id })} />}
    </div>
  );
}

export function Problems(): ReactNode {
  const problems = useApp((app) => app.problems);
  const lost = useConnection((connection) => connection.lost);
  if (lost) return <ProblemBanner message={lost} />;
  return problems.map((problem) => <ProblemBanner key={problem.id} {...problem} />);
}

export function Loading(): ReactNode {
  const loading = useApp((app) => app.loading);
  if (!loading) return null;
  return (
    <label className="banner row">
      Opening {loading.name}
      <progress className="grow" value={loading.fraction} />
      <span aria-hidden>{Math.round(loading.fraction * 100)} %</span>
    </label>
  );
}

function Verdict(): ReactNode {
  const summary = useTraffic((traffic) => traffic.summary);
  return (
    summary && (
      <p className="grow">
        <VerdictLabel verdict={summary.verdict} /> {summary.inconclusiveReason}
      </p>
    )
  );
}

/** Says so whenever the lists are not keeping up with a capture. */
export function ViewStatus(): ReactNode {
  const shown = useApp((app) => app.shown);
  const capture = useApp((app) => app.capture);
  const paused = useView((view) => view.paused);
  if (paused) {
    return (
      <div className="banner row" role="status">
        <p>The view is paused. The proxy goes on throttling and recording.</p>
        <button onClick={ACTIONS["toggle-pause"]}>Resume</button>
      </div>
    );
  }
  if (!shown || shown.live) return null;
  return (
    <div className="banner banner-plain row" role="status">
      <p className="session-name" title={shown.name}>
        <b>{shown.name}</b>{" "}
        <span className="muted">
          · {shown.header.origin === "har" ? "imported" : "ended"} · from {formatStart(shown.header)}
        </span>
      </p>
      <Verdict />
      <button className="link" onClick={capture ? () => openSession(capture.session) : ACTIONS.clear}>
        {capture ? "Back to the live capture" : "Close"}
      </button>
    </div>
  );
}

/** A popover, so that it shows above an open dialog too. */
export function ToastView(): ReactNode {
  const toast = useToast((state) => state.toast);
  // A problem's banner has the same message, and its remedy.
  const repeated = useApp((app) => app.problems.some(({ message }) => message === toast?.message));
  useEffect(() => {
    if (repeated) hideToast();
  }, [repeated]);
  const showsProgress = useApp((app) => app.loading !== null);
  if (!toast || repeated || (toast.kind === "busy" && showsProgress)) return null;
  return (
    <div
      key={toast.message}
      ref={(element) => element?.showPopover()}
      popover="manual"
      className="toast"
      role={toast.kind === "error" ? "alert" : "status"}
    >
      <ToneIcon tone={({ done: "kept", busy: "waiting", error: "warning" } as const)[toast.kind]} />
      <p>{toast.message}</p>
      {toast.kind === "error" && <IconButton icon={X} label="Dismiss" onClick={hideToast} />}
    </div>
  );
}
