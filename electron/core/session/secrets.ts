import { splitUrl } from "../url";
import type { RawHeaders } from "./events";

/** A short digest under a salt that is never stored, so that it tells secrets apart and reveals none. */
export type SaltedHash = (data: string | Uint8Array) => string;

export const MASK = "REDACTED";

/** `credential`: says who is calling. `secret`: hidden, but may differ between the tries of one call. */
type Sensitivity = "credential" | "cookie" | "secret" | "urls" | "none";

const HARMLESS_NAME =
  /^(?:access-control-|sec-|www-auth|proxy-authenticate|:|x-(?:accepted-)?oauth-)|rate-?limit|idempotency|tokens\b|(?:page|skip|delta|next|continuation|sync)[-_]?token|author(?!iz|is)|expir/;
const PER_REQUEST_SECRET =
  /signature|(?:^|[-_])(?:sig|hmac|nonce)$|[cx]srf|^set-cookie$|^proxy-authorization$|^dpop$/;
const CREDENTIAL_NAME =
  /auth|token|secret|passw|credential|session|jwt|assertion|(?:^|[-_]|api|access|app|client|private|subscription)key|^(?:code|pwd|pass|appid)$/;
const URL_HEADER = /^(?:referer|location|content-location|link|:path|x-original-ur[il]|x-forwarded-uri)$/;

function sensitivityOf(name: string): Sensitivity {
  if (URL_HEADER.test(name)) return "urls";
  if (name === "cookie") return "cookie";
  // Browsers can set no other header on a WebSocket, so keys travel in this one.
  if (name === "sec-websocket-protocol") return "secret";
  if (HARMLESS_NAME.test(name) || name.startsWith("keyword")) return "none";
  if (PER_REQUEST_SECRET.test(name)) return "secret";
  return CREDENTIAL_NAME.test(name) ? "credential" : "none";
}

/** What masking one request turned up. */
export class FoundSecrets {
  /** As sent, so that an echo of them can be masked too. */
  readonly values: string[] = [];
  credential = "";
  cookie = "";
}

const MEMO_SIZE = 2000;
const SHORTEST_ECHO = 8;

function memoised<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      if (known.size >= MEMO_SIZE) known.clear();
      known.set(text, (value = compute(text)));
    }
    return value;
  };
}

/** Replaces credentials with `REDACTED-<salted hash>`. */
export class Masker {
  readonly digest: (text: string) => string;
  readonly #sensitivity = memoised((name) =>
    sensitivityOf(name.toLowerCase().replace(/%[\da-f]{2}|[[.]/g, "_")),
  );
  readonly #credential;

  constructor(hash: SaltedHash) {
    this.digest = memoised((text) => hash(text).slice(0, 12));
    this.#credential = memoised((value) => {
      const scheme = /^(?:bearer|basic|token|bot) /i.exec(value)?.[0] ?? "";
      const secret = value.slice(scheme.length);
      // A signed header is new on every try; only its key id says who is calling.
      const digest = this.digest(/(?:Credential=|oauth_token=")([^/",]+)/.exec(secret)?.[1] ?? secret);
      return { secret, digest, masked: `${scheme}${MASK}-${digest}` };
    });
  }

  url(url: string, secretPaths: string[][], found: FoundSecrets): string {
    const { origin, host, path, query } = splitUrl(url);
    const userEnd = host.lastIndexOf("@");
    if (userEnd < 0 && query === "" && secretPaths.length === 0) return url;
    let maskedOrigin = origin;
    if (userEnd >= 0) {
      this.#take(host.slice(0, userEnd), found);
      maskedOrigin = origin.slice(0, -host.length) + host.slice(userEnd + 1);
    }
    const maskedPath = this.#path(path, secretPaths, found);
    const maskedQuery = this.#parameters(query, found);
    return userEnd < 0 && maskedPath === path && maskedQuery === query
      ? url
      : maskedOrigin + maskedPath + maskedQuery;
  }

  /** `echoes` are the secrets of the request, when these are the headers of its response. */
  headers(
    headers: RawHeaders,
    secretPaths: string[][],
    found: FoundSecrets,
    echoes: readonly string[] = [],
  ): RawHeaders {
    let masked = headers;
    for (let i = 1; i < headers.length; i += 2) {
      const value = headers[i]!;
      const replacement = this.#headerValue(
        this.#sensitivity(headers[i - 1]!),
        value,
        secretPaths,
        found,
        echoes,
      );
      if (replacement === value) continue;
      if (masked === headers) masked = headers.slice();
      masked[i] = replacement;
    }
    return masked;
  }

  #headerValue(
    kind: Sensitivity,
    value: string,
    paths: string[][],
    found: FoundSecrets,
    echoes: readonly string[],
  ): string {
    switch (kind) {
      case "credential":
        return this.#take(value, found);
      case "cookie":
        found.values.push(...value.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1)));
        found.cookie += this.digest(value);
        return `${MASK}-${this.digest(value)}`;
      case "secret":
        found.values.push(value);
        return MASK;
      case "urls": {
        // Another URL's key does not say who is calling.
        const theirs = new FoundSecrets();
        const masked = value.replace(/[^\s<>]+/g, (url) => this.#reference(url, paths, theirs));
        return maskEchoes(masked, echoes);
      }
      case "none":
        return maskEchoes(value, echoes);
    }
  }

  #reference(url: string, secretPaths: string[][], found: FoundSecrets): string {
    const [address = "", fragment] = url.split("#", 2);
    const base = /^\w+:\/\//.test(address) ? "" : "relative://";
    const masked = this.url(base + address, secretPaths, found).slice(base.length);
    return fragment === undefined ? masked : masked + this.#parameters(`#${fragment}`, found);
  }

  #path(path: string, secretPaths: string[][], found: FoundSecrets): string {
    if (secretPaths.length === 0) return path;
    const segments = path.split("/");
    const pattern = secretPaths.find((steps) =>
      steps.every(
        (step, i) => i < segments.length && ["*", "{secret}", segments[i]!.toLowerCase()].includes(step),
      ),
    );
    if (!pattern) return path;
    return segments
      .map((segment, i) => (pattern[i] === "{secret}" ? this.#take(segment, found) : segment))
      .join("/");
  }

  #parameters(query: string, found: FoundSecrets): string {
    return query.replace(/([?&#][^=&?#]{1,100}=)([^&]+)/g, (whole, start: string, value: string) => {
      const kind = this.#sensitivity(start.slice(1, -1));
      if (kind === "credential" || kind === "cookie") return start + this.#take(value, found);
      if (kind !== "secret") return whole;
      found.values.push(value);
      return start + MASK;
    });
  }

  #take(value: string, found: FoundSecrets): string {
    const { secret, digest, masked } = this.#credential(value);
    found.values.push(secret);
    found.credential += digest;
    return masked;
  }
}

/** Servers quote keys back in error messages. Very short values are left: they would match by chance. */
export function maskEchoes(text: string, secrets: readonly string[]): string {
  let masked = text;
  for (const secret of secrets) {
    if (secret.length >= SHORTEST_ECHO && masked.length >= secret.length)
      masked = masked.replaceAll(secret, MASK);
  }
  return masked;
}
