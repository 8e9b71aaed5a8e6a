import type { RawHeaders } from "../../electron/core/session/events";

export function headerPairs(headers: RawHeaders): [name: string, value: string][] {
  return headers.flatMap((name, index) =>
    index % 2 ? [] : [[name, headers[index + 1] ?? ""] as [string, string]],
  );
}
