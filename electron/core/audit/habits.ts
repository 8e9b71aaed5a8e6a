import type { SessionEvent } from "../session/events";
import { findHeader } from "../session/headers";
import { endpointOf } from "../url";

/** What a run shows of the command itself, apart from its retries. */
export interface Habits {
  /** It names an origin, as browser code does when it calls another. */
  fromBrowser: boolean;
  /** Each time that it sent a request again after a success, and how long after. */
  repeats: { endpoint: string; afterMs: number }[];
}

export function habitsOf(events: Iterable<SessionEvent>): Habits {
  const habits: Habits = { fromBrowser: false, repeats: [] };
  const identities = new Map<number, string>();
  const succeededAt = new Map<string | undefined, number>();
  for (const event of events) {
    if (event.type === "response" && !event.throttles) succeededAt.set(identities.get(event.id), event.at);
    if (event.type !== "request") continue;
    const { id, at, method, url, credential, bodyHash, headers, uploading } = event;
    habits.fromBrowser ||= findHeader(headers, "origin") !== undefined;
    if (uploading) continue;
    const identity = [method, url, credential, bodyHash].join(" ");
    identities.set(id, identity);
    const last = succeededAt.get(identity);
    if (last !== undefined) habits.repeats.push({ endpoint: endpointOf(method, url), afterMs: at - last });
  }
  return habits;
}
