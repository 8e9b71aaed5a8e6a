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

/** Nobody can read rows that come this fast, so they are drawn less often, which leaves the CPU to the proxy. */
const FLOOD = { rowsPerMs: 2.5, shortestMs: 40, everyMs: 250 };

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
}

function isFlood({ rows, cursor }: SessionUpdate, known: number): boolean {
  const fresh = rows.slice(rows.length - (cursor.rows.known - known));
  const spanMs = (fresh.at(-1)?.at ?? 0) - (fresh[0]?.at ?? 0);
  return fresh.length > FLOOD.rowsPerMs * Math.max(spanMs, FLOOD.shortestMs);
}

async function pullOnce(session: string): Promise<void> {
  const asker = reader;
  const update = await bridge.call("sync", { session, cursor: asker.cursor });
  if (!update) return;
  const flood = !update.more && isFlood(update, asker.cursor.rows.known);
  asker.cursor = update.cursor;
  const applied = new Promise<void>((resolve) =>
    inNextFrame(() => {
      resolve();
      if (asker !== reader) return;
      apply(update);
      if (!flood) keepTime(update.now);
    }),
  );
  // A backlog is fetched without waiting for frames. A hidden window gets none, so it then asks for no more.
  if (!update.more || document.hidden) await applied;
  if (flood) await new Promise((resolve) => setTimeout(resolve, FLOOD.everyMs));
  behind ||= update.more || flood;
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
    if (previous.shown?.live && !shown?.live) useView.setState({ paused: false });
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
