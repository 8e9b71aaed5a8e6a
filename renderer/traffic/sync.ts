import { START_CURSOR } from "../../electron/core/session/types";
import { messageOf } from "../../electron/core/user-error";
import { bridge } from "../bridge/bridge";
import { useApp } from "../state/app-store";
import { showToast } from "../state/toasts";
import { useView } from "../state/view-store";
import { runClock, stopClock } from "./clock";
import { parseFilter } from "./filter";
import { inNextFrame, measured } from "./frame";
import { Matches } from "./matches";
import type { Mirror } from "./mirror";
import { noTraffic, useTraffic } from "./traffic-store";

/** Nobody can read rows that come faster than this, so they are drawn less often, which leaves the CPU to the proxy. */
const FLOOD = { rows: 100, withinMs: 40 };
/** How often a flood or a backlog is drawn. */
const SLOW_DRAW_MS = 250;

let reader = { cursor: START_CURSOR, drawnAt: -Infinity };
let pulling = false;
let behind = false;

function isFlood({ rows }: Mirror, now: number): boolean {
  return now - (rows.at(-FLOOD.rows)?.at ?? -Infinity) < FLOOD.withinMs;
}

async function pullOnce(session: string): Promise<void> {
  const asker = reader;
  const update = await bridge.call("sync", { session, cursor: asker.cursor });
  if (!update || asker !== reader) return;
  const { cursor, summary, notices, now, more } = update;
  const { mirror, matches } = useTraffic.getState().snapshot;
  measured("apply", () => matches.update(mirror.apply(update)));
  asker.cursor = cursor;
  behind ||= more;
  if (more && performance.now() - asker.drawnAt < SLOW_DRAW_MS) return;

  // A hidden window gets no frames, so it asks for nothing more until it is seen again.
  await new Promise<void>((resolve) =>
    inNextFrame(() => {
      resolve();
      if (asker !== reader) return;
      useTraffic.setState(({ snapshot }) => ({
        snapshot: { ...snapshot },
        summary,
        notices,
        now,
        catchingUp: more,
      }));
      runClock(now);
    }),
  );
  asker.drawnAt = performance.now();
  if (more || !useApp.getState().shown?.live || !isFlood(mirror, now)) return;
  stopClock();
  await new Promise((resolve) => setTimeout(resolve, SLOW_DRAW_MS));
  behind = true;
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
    reader = { cursor: START_CURSOR, drawnAt: -Infinity };
    useTraffic.setState(noTraffic(useView.getState().filter));
    useView.setState({
      selection: null,
      range: null,
      zoom: null,
      paused: false,
      following: shown?.live ?? true,
    });
    stopClock();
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
