import { readBatchResponses } from "../presets/batch";
import { SeenResponse } from "../presets/message";
import { isRedirect } from "../presets/response-reader";
import type { SeenRequest } from "../presets/seen-request";
import type { Identity, RawHeaders, RequestEvent, ResponseEvent, Throttle } from "./events";
import { FoundSecrets, maskEchoes, Masker, type SaltedHash } from "./secrets";

/** How SDKs announce a retry, and the value that a first attempt has. */
const COUNTER_HEADERS = [
  { name: "x-stainless-retry-count", first: 0 },
  { name: "retry-attempt", first: 0 },
  { name: "amz-sdk-request", first: 1 },
];
const CALL_ID_HEADERS = [
  "client-request-id",
  "x-ms-client-request-id",
  "amz-sdk-invocation-id",
  "idempotency-key",
];

const LONGEST_STORED_BODY = 16_384;

export type RequestFacts = Pick<
  RequestEvent,
  "id" | "at" | "since" | "connection" | "httpVersion" | "bodyHash" | "bodySize" | "uploading"
>;

export interface ResponseFacts extends Pick<ResponseEvent, "id" | "at" | "status" | "source" | "size"> {
  /** Milliseconds since 1970 at `at`. */
  wallClock: number;
  headers: RawHeaders;
  body?: string;
}

/** Turns messages into events: takes the credentials out, and notes what the preset makes of them. */
export class Recorder {
  readonly #hash: SaltedHash;
  readonly #masker: Masker;

  constructor(hash: SaltedHash) {
    this.#hash = hash;
    this.#masker = new Masker(hash);
  }

  request(request: SeenRequest, facts: RequestFacts): RequestEvent {
    const { preset } = request;
    const found = new FoundSecrets();
    const url = this.#masker.url(request.url, preset.secretPaths, found);
    const headers = this.#masker.headers(request.headers, preset.secretPaths, found);
    // Cookies come and go between tries, so they identify a caller only when nothing else does.
    request.credential = found.credential || found.cookie || undefined;
    request.secrets = found.values;
    request.bodyHash = facts.bodyHash;
    request.bodySize = facts.bodySize ?? 0;
    const scope = preset.scopeOf(request);
    return {
      type: "request",
      id: facts.id,
      at: facts.at,
      since: facts.since,
      connection: facts.connection,
      method: request.method,
      url,
      httpVersion: facts.httpVersion,
      headers,
      preset: preset.data.id,
      scope: scope && this.#masker.digest(scope),
      credential: request.credential,
      bodyHash: facts.bodyHash,
      range: rangeOf(request),
      bodySize: facts.bodySize,
      uploading: facts.uploading,
      counter: counterOf(request),
      callId: this.#headerDigest(request, CALL_ID_HEADERS),
      idempotencyKey: this.#headerDigest(request, ["idempotency-key"]),
      items: request.items?.map(({ id, body, request: item }) => {
        item.credential = request.credential;
        item.bodySize = body.length;
        item.bodyHash = body === "" ? undefined : this.#hash(body);
        return { item: id, ...this.#identity(item, item.method, item.url) };
      }),
    };
  }

  response(request: SeenRequest, facts: ResponseFacts): ResponseEvent {
    const { preset, secrets } = request;
    const { status, source, wallClock, body } = facts;
    const response = new SeenResponse(status, facts.headers, () => body ?? "");
    const throttles = source === "proxy" ? undefined : this.#throttles(request, response, wallClock);
    return {
      type: "response",
      id: facts.id,
      at: facts.at,
      status,
      source,
      headers: this.#masker.headers(facts.headers, preset.secretPaths, new FoundSecrets(), secrets),
      throttles,
      budgets: preset.reader.budgets(response, wallClock),
      // A throttle inside a 200 can share its body with the user's data.
      body:
        throttles && body && status >= 300
          ? maskEchoes(body, secrets).slice(0, LONGEST_STORED_BODY)
          : undefined,
      size: facts.size,
    };
  }

  #throttles(request: SeenRequest, response: SeenResponse, wallClock: number): Throttle[] | undefined {
    const { reader } = request.preset;
    const throttle = reader.throttle(request, response, wallClock);
    if (throttle) {
      if (isRedirect(response.status)) throttle.retryAs = this.#redirected(request, response);
      return [throttle];
    }
    if (!request.items) return undefined;
    const responses = readBatchResponses(response);
    const throttles = request.items.flatMap(({ id, request: item }): Throttle[] => {
      const answer = responses.get(id);
      const itemThrottle = answer && reader.throttle(item, answer, wallClock);
      return itemThrottle
        ? [{ ...itemThrottle, hidden: undefined, item: id, itemStatus: answer.status }]
        : [];
    });
    return throttles.length > 0 ? throttles : undefined;
  }

  #redirected(request: SeenRequest, response: SeenResponse): Identity | undefined {
    const location = response.header("location");
    if (location === undefined || !URL.canParse(location, request.url)) return undefined;
    const target = new URL(location, request.url);
    const keepsMethod = response.status >= 307 || (response.status !== 303 && request.method !== "POST");
    const identity = this.#identity(
      request,
      keepsMethod ? request.method : "GET",
      target.href.split("#", 1)[0]!,
    );
    identity.range = rangeOf(request);
    if (!keepsMethod) identity.bodyHash = undefined;
    if (target.origin !== request.parts.origin) identity.credential = undefined;
    return identity;
  }

  #identity({ preset, credential, bodyHash }: SeenRequest, method: string, url: string): Identity {
    return {
      method,
      url: this.#masker.url(url, preset.secretPaths, new FoundSecrets()),
      credential,
      bodyHash,
    };
  }

  #headerDigest(request: SeenRequest, names: string[]): string | undefined {
    for (const name of names) {
      const value = request.header(name);
      if (value) return this.#hash(value);
    }
    return undefined;
  }
}

const rangeOf = (request: SeenRequest): string | undefined =>
  request.header("range") ?? request.header("content-range");

function counterOf(request: SeenRequest): number | undefined {
  for (const { name, first } of COUNTER_HEADERS) {
    const value = request.header(name);
    const digits = value && /\d{1,6}/.exec(value)?.[0];
    if (digits) return Math.max(0, Number(digits) - first);
  }
  return undefined;
}
