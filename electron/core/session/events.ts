import type { Settings } from "../settings";

/*
 * A session is its header and these events, one JSON line each. They hold no credentials, and they hold what a
 * preset made of each message, so a session replays to the same findings whatever becomes of that preset.
 * `at` is milliseconds since the session began, on a monotonic clock.
 */

export const SESSION_FORMAT = "retryscope-session";
export const SESSION_VERSION = 1;

export interface SessionHeader {
  format: typeof SESSION_FORMAT;
  version: number;
  /** Milliseconds since 1970 at `at` 0. */
  startedAt: number;
  origin: "capture" | "har";
  /** The command, or the imported file's name. */
  title?: string;
  settings: Settings;
}

/** Name, value, name, value, ... in the order and letter case received. */
export type RawHeaders = string[];

/** What tells one request from another. */
export interface Identity {
  method: string;
  url: string;
  /** Salted hash of the credentials; absent when there are none. */
  credential?: string;
  /** Salted hash of the body; absent when it is empty. */
  bodyHash?: string;
  /** The chunks of one download or upload differ in this alone. */
  range?: string;
}

export interface RequestEvent extends Identity {
  type: "request";
  /** Exchanges count from 0 without gaps. */
  id: number;
  at: number;
  /** When its connection began to be set up, if this request is what the connection was opened for. */
  since?: number;
  connection?: number;
  httpVersion: string;
  headers: RawHeaders;
  preset: string;
  /** Requests with one scope share a throttle, unless it is empty. */
  scope: string;
  bodySize?: number;
  /** The body was still arriving; an `upload` event completes the identity. */
  uploading?: true;
  /** The client's own count of retries: 0 on a first attempt. */
  counter?: number;
  /** Hash of an id that the client keeps across the retries of one call. */
  callId?: string;
  idempotencyKey?: string;
  items?: (Identity & { item: string })[];
}

export interface UploadEvent {
  type: "upload";
  id: number;
  at: number;
  bodyHash?: string;
  bodySize: number;
}

/** What a response tells the client to do. */
export interface Throttle {
  /** `permanent`: waiting will not help. */
  kind: "retryable" | "permanent";
  reason?: string;
  /** Absent: no hint. */
  waitMs?: number;
  /** Where the wait was read, as sent: `retry-after: 2`. Without `waitMs`, a value that could not be read. */
  signal?: string;
  /** The wait was a moment in time, not a length. */
  absolute?: true;
  /** Browser code could not read the signal, because CORS did not expose it. */
  hidden?: true;
  /** The batch item that was throttled, and its status. */
  item?: string;
  itemStatus?: number;
  /** After a redirect: the request that is the retry. */
  retryAs?: Identity;
}

export interface Budget {
  name: string;
  remaining: number;
  limit?: number;
  /** With nothing remaining: how long until a request can pass. */
  blockedMs?: number;
}

/** `proxy`: Retryscope's own error, never taken for the API's answer. */
export type ResponseSource = "injected" | "offline" | "upstream" | "proxy";

export interface ResponseEvent {
  type: "response";
  id: number;
  /** Just before the head was written. */
  at: number;
  /** 0: the connection broke without a response. */
  status: number;
  source: ResponseSource;
  headers: RawHeaders;
  fault?: string;
  /** Why it was injected. */
  trigger?: "random" | "forced" | "limit" | "early-retry";
  /** Until when the same request is throttled again. */
  enforcedUntil?: number;
  throttles?: Throttle[];
  /** The body may yet hold a throttle; the `end` event says. */
  undecided?: true;
  budgets?: Budget[];
  /** Of throttles only. */
  body?: string;
  /** Present when the response was complete at once; no `end` event follows. */
  size?: number;
  error?: string;
}

export interface EndEvent {
  type: "end";
  id: number;
  at: number;
  size: number;
  throttles?: Throttle[];
  body?: string;
  error?: string;
}

export interface Body {
  /** Decompressed; base64 when `binary`. */
  text: string;
  binary?: true;
  truncated?: true;
}

/** Written only under `storeBodies`. */
export interface BodiesEvent {
  type: "bodies";
  id: number;
  at: number;
  request?: Body;
  response?: Body;
}

/** Traffic that never became an exchange. Repeats are counted, not listed. */
export interface NoticeEvent {
  type: "notice";
  at: number;
  kind: "unwatched" | "certificate-rejected" | "malformed-request" | "unreachable";
  host: string;
  detail?: string;
}

export interface SettingsEvent {
  type: "settings";
  at: number;
  settings: Settings;
}

/** Time passed without traffic, and the judge had something to conclude from that. */
export interface TickEvent {
  type: "tick";
  at: number;
}

/** The user refilled the limits, which lifts every wait stated so far. */
export interface ResetEvent {
  type: "reset";
  at: number;
}

export interface StopEvent {
  type: "stop";
  at: number;
  /** The app is known to have ended, so a call that is still waiting gave up. */
  appEnded: boolean;
}

export type SessionEvent =
  | RequestEvent
  | UploadEvent
  | ResponseEvent
  | EndEvent
  | BodiesEvent
  | NoticeEvent
  | SettingsEvent
  | TickEvent
  | ResetEvent
  | StopEvent;
