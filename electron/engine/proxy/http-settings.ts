import type { Server } from "node:http";

export const LARGEST_HEAD = 256 * 1024;

/** No timeout of ours may cut a slow upload, or a connection that idles through a long wait. */
export function removeTimeouts(server: Server): void {
  Object.assign(server, {
    keepAliveTimeout: 0,
    requestTimeout: 0,
    headersTimeout: 0,
    maxHeaderSize: LARGEST_HEAD,
  });
}
