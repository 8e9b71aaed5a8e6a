import type { BodiesEvent, RawHeaders } from "../../core/session/events";
import { previewOf } from "./body-text";

/** An exchange as it was really sent. It stays in memory and is never written anywhere. */
export interface KeptExchange {
  url: string;
  secrets: readonly string[];
  requestHeaders: RawHeaders;
  responseHeaders: RawHeaders;
  /** Of the whole bodies. */
  requestSize: number;
  responseSize: number;
  /** Their starts. */
  requestBody: Buffer;
  responseBody: Buffer;
}

export function bodiesOf(kept: KeptExchange, reveal: boolean): Pick<BodiesEvent, "request" | "response"> {
  const secrets = reveal ? [] : kept.secrets;
  return {
    request: previewOf(kept.requestBody, kept.requestSize, kept.requestHeaders, secrets),
    response: previewOf(kept.responseBody, kept.responseSize, kept.responseHeaders, secrets),
  };
}
