import type { Answer } from "../presets/answer";
import type { SeenRequest } from "../presets/seen-request";
import type { RawHeaders } from "../session/events";
import { addMissingHeaders } from "../session/headers";

function allowOrigin(request: SeenRequest): RawHeaders {
  const origin = request.header("origin");
  return origin === undefined
    ? ["access-control-allow-origin", "*"]
    : ["access-control-allow-origin", origin, "access-control-allow-credentials", "true"];
}

/** Lets browser code read the answer and its headers. Names are listed because `*` is void with credentials. */
export function exposeToBrowsers(request: SeenRequest, { headers }: Answer): void {
  let names = "";
  for (let i = 0; i < headers.length; i += 2) names += i === 0 ? headers[i] : `, ${headers[i]}`;
  addMissingHeaders(headers, [...allowOrigin(request), "access-control-expose-headers", names]);
}

export function preflightAnswer(request: SeenRequest): Answer {
  const allowed = ["method", "headers"].flatMap((asked) => [
    `access-control-allow-${asked === "method" ? "methods" : asked}`,
    request.header(`access-control-request-${asked}`) ?? "*",
  ]);
  return { status: 204, headers: [...allowOrigin(request), ...allowed], body: [] };
}
