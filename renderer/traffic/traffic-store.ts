import { create } from "zustand";
import type { Notice, Summary } from "../../electron/core/session/types";
import { parseFilter } from "./filter";
import { Matches } from "./matches";
import { Mirror } from "./mirror";

/** A new object whenever the mirror or the matches have changed in place. */
export interface Snapshot {
  mirror: Mirror;
  matches: Matches;
}

interface Traffic {
  snapshot: Snapshot;
  summary: Summary | null;
  notices: Notice[];
  /** The engine holds more of the session than has been fetched. */
  catchingUp: boolean;
  /** The session's clock. It ticks only while something on screen counts down. */
  now: number;
}

export function noTraffic(filter = ""): Traffic {
  const mirror = new Mirror();
  const matches = new Matches(mirror, parseFilter(filter).test, null);
  return { snapshot: { mirror, matches }, summary: null, notices: [], catchingUp: false, now: 0 };
}

export const useTraffic = create<Traffic>(() => noTraffic());

export function useSnapshot(): Snapshot {
  return useTraffic((traffic) => traffic.snapshot);
}
