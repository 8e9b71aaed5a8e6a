import type { RawHeaders } from "../../core/session/events";
import { withoutHeaders } from "../../core/session/headers";
import type { Incoming } from "./connection";
import { decodeHeaders, upstreamHeaders } from "./forward";
import type { Upstream } from "./upstream";

export interface WholeResponse {
  status: number;
  headers: RawHeaders;
  text: string;
}

/** Sends a request on with another body, and reads the response as text instead of relaying it. */
export function fetchWhole(upstream: Upstream, incoming: Incoming, body: string): Promise<WholeResponse> {
  const { origin, path } = incoming;
  const isAboutBytes = (name: string): boolean =>
    /^(?:content-length|accept-encoding|transfer-encoding|connection|keep-alive)$/.test(name);
  const headers = withoutHeaders(upstreamHeaders(incoming), isAboutBytes);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let head = { status: 0, headers: [] as RawHeaders };
    upstream.dispatch({ origin, path, method: "POST", headers, body }, false, {
      onConnect: (abort) => incoming.response.on("close", () => abort()),
      onHeaders(status, raw) {
        head = { status, headers: withoutHeaders(decodeHeaders(raw), isAboutBytes) };
        return true;
      },
      onData: (chunk) => chunks.push(chunk) > 0,
      onComplete: () => resolve({ ...head, text: Buffer.concat(chunks).toString() }),
      onError: reject,
    });
  });
}
