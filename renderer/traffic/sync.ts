import type { SessionUpdate } from "../../electron/core/contract";
import { START_CURSOR } from "../../electron/core/session/types";
import { messageOf } from "../../electron/core/user-error";
import { bridge } from "../bridge/bridge";
import { useApp } from "../state/app-store";
import { showToast } from "../state/toasts";
import { useView } from "../state/view-store";
import { parseFilter } from "./filter";
import { inNextFrame } from "./frame";
import { Matches } from "./matches";
import { noTraffic, useTraffic } from "./traffic-store";

const TICK_MS = 100;
/** A wait of an hour must not keep an idle window busy. */
const SLOW_TICK = { afterMs: 10_000, everyMs: 1000 };

let reader = { cursor: START_CURSOR };
let pulling = false;
let behind = false;
let ticker: ReturnType<typeof setTimeout> | undefined;

/** Runs the session's clock on from `now`, while a wait or an exchange is open. */
function keepTime(now: number): void {
  const since = performance.now();
  const schedule = (): void => {
    const { snapshot, now: shownNow, summary } = useTraffic.getState();
    const { mirror } = snapshot;
    const moving = mirror.open > 0 || (mirror.lastDeadline > shownNow && summary?.waiting);
    if (!moving || !useApp.getState().shown?.live || useView.getState().paused) return;
    const quiet = shownNow - mirror.lastActivity > SLOW_TICK.afterMs;
    const timer = setTimeout(
      () =>
        inNextFrame(() => {
          if (ticker !== timer) return;
          useTraffic.setState({ now: now + performance.now() - since });
          schedule();
        }),
      quiet ? SLOW_TICK.everyMs : TICK_MS,
    );
    ticker = timer;
  };
  clearTimeout(ticker);
  ticker = undefined;
  schedule();
}

function apply(update: SessionUpdate): void {
  const { mirror, matches } = useTraffic.getState().snapshot;
  const { summary, notices, now, more } = update;
  matches.update(mirror.apply(update));
  useTraffic.setState({ snapshot: { mirror, matches }, summary, notices, now, catchingUp: more });
  keepTime(now);
}

async function pullOnce(session: string): Promise<void> {
  const asker = reader;
  const update = await bridge.call("sync", { session, cursor: asker.cursor });
  if (!update) return;
  asker.cursor = update.cursor;
  const applied = new Promise<void>((resolve) =>
    inNextFrame(() => {
      resolve();
      if (asker === reader) apply(update);
    }),
  );
  // A backlog is fetched without waiting for frames. A hidden window gets none, so it then asks for no more.
  if (update.more && !document.hidden) behind = true;
  else await applied.then(() => (behind ||= update.more));
}

/** Fetches the shown session's news, one batch at a time. */
export async function pullTraffic(): Promise<void> {
  behind = true;
  if (pulling) return;
  pulling = true;
  while (behind && !useView.getState().paused) {
    behind = false;
    const { shown } = useApp.getState();
    if (shown) await pullOnce(shown.id).catch((error: unknown) => showToast("error", messageOf(error)));
  }
  pulling = false;
}

/** Keeps the mirror on the shown session, and the matches on the filter and range. */
export function followShownSession(): void {
  useApp.subscribe(({ shown }, previous) => {
    if (shown?.id === previous.shown?.id) return;
    reader = { cursor: START_CURSOR };
    useTraffic.setState(noTraffic(useView.getState().filter));
    useView.setState({
      selection: null,
      range: null,
      zoom: null,
      paused: false,
      following: shown?.live ?? true,
    });
    keepTime(0);
  });
  useView.subscribe(({ filter, range, paused }, previous) => {
    if (filter !== previous.filter || range !== previous.range) {
      const { mirror } = useTraffic.getState().snapshot;
      useTraffic.setState({
        snapshot: { mirror, matches: new Matches(mirror, parseFilter(filter).test, range) },
      });
    }
    if (previous.paused && !paused) void pullTraffic();
  });
}
