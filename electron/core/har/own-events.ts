import { eventSchema } from "../session/event-schema";
import { type HarEntry, type OwnLog, parseAt } from "./schema";
import type { PlacedEvent } from "./write-entry";

function placed(stored: OwnLog["events"][number], fields: object, place: string): PlacedEvent {
  return Object.assign(parseAt(eventSchema, { ...fields, ...stored }, place), { order: stored.order });
}

const flat = (headers: HarEntry["request"]["headers"]): string[] =>
  (headers ?? []).flatMap(({ name, value }) => [name, String(value ?? "")]);

/** The events that `writeEntry` made an entry from. */
export function eventsOfOwnEntry({ request, response, _retryscope }: HarEntry, place: string): PlacedEvent[] {
  return (_retryscope?.events ?? []).map((stored, index) => {
    const fields =
      stored["type"] === "request"
        ? { url: request.url, headers: flat(request.headers) }
        : {
            headers: flat(response?.headers),
            body: (stored["throttles"] && response?.content?.text) ?? undefined,
          };
    return placed(stored, fields, `${place}._retryscope.events[${index}]`);
  });
}

export function eventsOfOwnLog({ events }: OwnLog): PlacedEvent[] {
  return events.map((stored, index) => placed(stored, {}, `log._retryscope.events[${index}]`));
}
