import { FRAMING_HEADER, literal } from "../template";
import type { FaultInput } from "./draft";
import type { DevProxyResponse } from "./format";

export interface ResponseDefaults {
  status: number;
  /** The header that states the wait, and the seconds that `@dynamic` stands for. */
  waitHeader: string;
  seconds?: number;
}

export function faultOf(response: DevProxyResponse, defaults: ResponseDefaults): FaultInput {
  const fault: FaultInput = { status: response.statusCode ?? defaults.status };
  const headers = new Map<string, [string, string]>();
  for (const { name, value } of response.headers) {
    const key = name.trim().toLowerCase();
    // A date from the day the sample was copied would look like clock skew.
    if (key === "date" || FRAMING_HEADER.test(key)) continue;
    const isWait = key === defaults.waitHeader.toLowerCase() || key === "retry-after";
    if (isWait && /^(?:@dynamic|\d+$)/i.test(value.trim())) {
      // A fixed wait becomes a template too, so that an early retry is told the time left.
      const stated = /^(?:@dynamic=)?(\d+)$/i.exec(value.trim())?.[1];
      fault.retryAfter = stated === undefined ? defaults.seconds : Number(stated);
      fault.blocksScope = fault.status === 429 && value.includes("@");
      headers.set(key, [name.trim(), "{{retryAfter}}"]);
    } else {
      const earlier = headers.get(key)?.[1];
      headers.set(key, [
        name.trim(),
        earlier === undefined ? literal(value) : `${earlier}, ${literal(value)}`,
      ]);
    }
  }
  if (headers.size > 0) fault.headers = Object.fromEntries(headers.values());
  if (response.body !== undefined)
    fault.body = JSON.parse(JSON.stringify(response.body), (_key, value: unknown) =>
      typeof value === "string" ? literal(value) : value,
    ) as FaultInput["body"];
  return fault;
}

export const GRAPH_HOSTS = ["*graph.microsoft.*", "microsoftgraph.*"];

export function graphError(code: string, message: string): FaultInput["body"] {
  return { error: { code, message, innerError: { "request-id": "{{uuid}}", date: "{{now.iso}}" } } };
}
