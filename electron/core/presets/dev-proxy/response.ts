import { HEADER_NAME } from "../schema";
import { FRAMING_HEADER, literal } from "../template";
import type { FaultInput } from "./draft";
import type { DevProxyResponse } from "./format";

export interface ResponseDefaults {
  status: number;
  /** The header that states the wait. */
  waitHeader: string;
  /** What `@dynamic` stands for. Left out for the refusal of a limit, where it is the rest of the window. */
  seconds?: number;
}

export function faultOf(response: DevProxyResponse, defaults: ResponseDefaults): FaultInput {
  const fault: FaultInput = { status: response.statusCode ?? defaults.status };
  const waitHeaders = [defaults.waitHeader.toLowerCase(), "retry-after"];
  // A random error's fixed wait becomes a template too, so that an early retry is told the time left.
  const liveWait = defaults.seconds === undefined ? /^@dynamic/i : /^(?:@dynamic|\d+$)/i;
  const headers = new Map<string, [string, string]>();
  for (const { name, value } of response.headers) {
    const key = name.toLowerCase();
    // A date from the day the sample was copied would look like clock skew. `:status` comes from HTTP/2 dumps.
    if (key === "date" || FRAMING_HEADER.test(key) || !HEADER_NAME.test(key)) continue;
    if (waitHeaders.includes(key) && liveWait.test(value)) {
      const stated = /^(?:@dynamic=)?(\d+)$/i.exec(value)?.[1];
      fault.retryAfter = stated === undefined ? defaults.seconds : Number(stated);
      fault.blocksScope = fault.status === 429 && value.startsWith("@");
      headers.set(key, [name, "{{retryAfter}}"]);
    } else {
      const earlier = headers.get(key)?.[1];
      headers.set(key, [name, earlier === undefined ? literal(value) : `${earlier}, ${literal(value)}`]);
    }
  }
  if (headers.size > 0) fault.headers = Object.fromEntries(headers.values());
  if (response.body !== undefined)
    fault.body = JSON.parse(literal(JSON.stringify(response.body))) as FaultInput["body"];
  return fault;
}

export const GRAPH_HOSTS = ["*graph.microsoft.*", "microsoftgraph.*"];

export function graphError(code: string, message: string): FaultInput["body"] {
  return { error: { code, message, innerError: { "request-id": "{{uuid}}", date: "{{now.iso}}" } } };
}
