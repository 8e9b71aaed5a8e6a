import { eventsOfOwnEntry, eventsOfOwnLog } from "../../core/har/own-events";
import {
  httpVersionOf,
  momentsOf,
  rawHeaders,
  reachedNetwork,
  requestBodyOf,
  isUndated,
} from "../../core/har/read-entry";
import { entrySchema, type HarEntry, type OwnLog, ownLogSchema, parseAt } from "../../core/har/schema";
import type { PlacedEvent } from "../../core/har/write-entry";
import type { CompiledPreset } from "../../core/presets/compile";
import { SeenResponse } from "../../core/presets/message";
import { SeenRequest } from "../../core/presets/seen-request";
import type { SessionEvent, SessionHeader } from "../../core/session/events";
import { Recorder } from "../../core/session/recorder";
import { DEFAULT_SETTINGS } from "../../core/settings";
import { UserError } from "../../core/user-error";
import { hashBody } from "../capture/body-digest";
import { saltedHash } from "../capture/salted-hash";
import type { HarReader } from "./read-har";

/** A HAR's times are rounded, some browsers blur them, and they come from the wall clock. */
const TOLERANCE_MS = 100;
const WHOLE_SECONDS_TOLERANCE_MS = 1000;

function responseBodyOf({ response }: HarEntry): string {
  const { text, encoding } = response?.content ?? {};
  return encoding === "base64" ? Buffer.from(text ?? "", "base64").toString() : (text ?? "");
}

/** Turns the entries of a HAR file, in any order, into the events of a session. */
export class HarEvents implements HarReader {
  readonly #presetFor: (url: string) => CompiledPreset;
  readonly #hash = saltedHash();
  readonly #recorder = new Recorder(this.#hash);
  /** Their `at` is milliseconds since 1970 and their `id` counts entries, until `events` has put them in order. */
  readonly #foreign: SessionEvent[] = [];
  readonly #own: PlacedEvent[] = [];
  readonly #presets = new Set<string>();
  #ownLog: OwnLog | undefined;
  #creator = "";
  #entries = 0;
  #startedAt = Infinity;
  #hasFractions = false;

  constructor(presetFor: (url: string) => CompiledPreset) {
    this.#presetFor = presetFor;
  }

  creator(name: unknown): void {
    if (typeof name === "string") this.#creator = name;
  }

  ownLog(value: unknown): void {
    this.#ownLog = parseAt(ownLogSchema, value, "log._retryscope");
    if (this.#ownLog.scenarios)
      throw new UserError("it holds the separate runs of an audit, which cannot be judged as one");
    for (const event of eventsOfOwnLog(this.#ownLog)) this.#own.push(event);
  }

  entry(value: unknown, place: string): void {
    if (isUndated(value)) return;
    const entry = parseAt(entrySchema, value, place);
    if (entry._retryscope) this.#own.push(...eventsOfOwnEntry(entry, place));
    else if (reachedNetwork(entry)) this.#record(entry);
    else return;
    this.#startedAt = Math.min(this.#startedAt, Date.parse(entry.startedDateTime));
    this.#hasFractions ||= entry.startedDateTime.includes(".");
  }

  header(
    title: string,
    toleranceMs = this.#hasFractions ? TOLERANCE_MS : WHOLE_SECONDS_TOLERANCE_MS,
  ): Omit<SessionHeader, "format" | "version"> {
    if (this.#own.length > 0 && this.#foreign.length > 0)
      throw new UserError("it mixes entries that Retryscope exported with others; judge them apart");
    if (this.#ownLog?.header && this.#foreign.length === 0) return this.#ownLog.header;
    const settings = { ...DEFAULT_SETTINGS, presets: [...this.#presets], inject: false, toleranceMs };
    return {
      origin: "har",
      title,
      startedAt: Number.isFinite(this.#startedAt) ? this.#startedAt : Date.now(),
      settings,
    };
  }

  get eventCount(): number {
    return this.#own.length + this.#foreign.length;
  }

  /** In order of time, with exchanges numbered from 0. */
  *events(): Iterable<SessionEvent> {
    const ids = new Map<number, number>();
    let [exchanges, at] = [0, 0];
    for (const event of this.#foreign.length > 0 ? this.#foreignEvents() : this.#ownEvents()) {
      if (event.type === "request") ids.set(event.id, exchanges++);
      if ("id" in event) event.id = ids.get(event.id) ?? -1;
      if (!("id" in event) || event.id >= 0) yield event;
      at = event.at;
    }
    // The recording may have ended before the app did.
    if (!this.#ownLog) yield { type: "stop", at, appEnded: false };
  }

  *#ownEvents(): Iterable<SessionEvent> {
    for (const { order: _, ...event } of this.#own.toSorted((a, b) => a.order - b.order)) yield event;
  }

  *#foreignEvents(): Iterable<SessionEvent> {
    const sinceStart = (time: number): number => Math.round((time - this.#startedAt) * 100) / 100;
    for (const event of this.#foreign.toSorted((a, b) => a.at - b.at)) {
      event.at = sinceStart(event.at);
      if (event.type === "request" && event.since !== undefined) event.since = sinceStart(event.since);
      yield event;
    }
  }

  #record(entry: HarEntry): void {
    const { request, response } = entry;
    const id = this.#entries++;
    const since = Date.parse(entry.startedDateTime);
    const { sent, answered } = momentsOf(entry, this.#creator);
    const [url = ""] = request.url.split("#", 1);
    const preset = this.#presetFor(url);
    this.#presets.add(preset.data.id);

    const body = requestBodyOf(entry);
    const method = request.method.toUpperCase();
    const seen = new SeenRequest(preset, {
      method,
      url,
      headers: rawHeaders(request.headers),
      body: () => body,
    });
    const bytes = Buffer.from(body);
    const contentType = seen.header("content-type") ?? request.postData?.mimeType ?? undefined;
    this.#foreign.push(
      this.#recorder.request(seen, {
        id,
        at: since + sent,
        since,
        httpVersion: httpVersionOf(entry),
        bodyHash: body ? hashBody(this.#hash, bytes, contentType) : undefined,
        bodySize: Math.max(request.bodySize ?? 0, 0) || bytes.length,
      }),
    );
    if (!response) return;

    const at = since + answered;
    const status = Math.max(response.status ?? 0, 0);
    const headers = rawHeaders(response.headers);
    const event = this.#recorder.response(seen, {
      id,
      at,
      wallClock: at,
      status,
      headers,
      source: "upstream",
      body: preset.reader.needsBody(seen, new SeenResponse(status, headers))
        ? responseBodyOf(entry)
        : undefined,
      size: Math.max(response.content?.size ?? 0, 0),
    });
    if (status === 0) event.error = typeof response._error === "string" ? response._error : "No response";
    this.#foreign.push(event);
  }
}
