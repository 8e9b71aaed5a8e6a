import { useApp } from "../state/app-store";
import { useView } from "../state/view-store";
import { inNextFrame } from "./frame";
import { useTraffic } from "./traffic-store";

const TICK_MS = 100;
/** A wait of an hour must not keep an idle window busy. */
const SLOW_TICK = { afterMs: 10_000, everyMs: 1000 };

let ticker: ReturnType<typeof setTimeout> | undefined;

export function stopClock(): void {
  clearTimeout(ticker);
  ticker = undefined;
}

/** Runs the session's clock on from `now`, while a wait or an exchange is open. */
export function runClock(now: number, since = performance.now()): void {
  stopClock();
  const { snapshot, now: shownNow, summary } = useTraffic.getState();
  const { mirror } = snapshot;
  const moving = mirror.open > 0 || (mirror.lastDeadline > shownNow && summary?.waiting);
  if (!moving || !useApp.getState().shown?.live || useView.getState().paused) return;
  const tick = (): void => {
    if (ticker !== timer) return;
    useTraffic.setState({ now: now + performance.now() - since });
    runClock(now, since);
  };
  const quiet = shownNow - mirror.lastActivity > SLOW_TICK.afterMs;
  const timer = setTimeout(() => inNextFrame(tick), quiet ? SLOW_TICK.everyMs : TICK_MS);
  ticker = timer;
}
