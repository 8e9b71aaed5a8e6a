import type { RawHeaders } from "./events";

/** Values by lower-case name; repeated headers are joined with commas. */
export function indexHeaders(headers: RawHeaders): Map<string, string> {
  const index = new Map<string, string>();
  for (let i = 0; i < headers.length; i += 2) {
    const name = headers[i]!.toLowerCase();
    const earlier = index.get(name);
    index.set(name, earlier === undefined ? headers[i + 1]! : `${earlier}, ${headers[i + 1]}`);
  }
  return index;
}

export function headerPairs(headers: RawHeaders): [name: string, value: string][] {
  return headers.flatMap((name, i) => (i % 2 === 0 ? [[name, headers[i + 1] ?? ""]] : []));
}

export function findHeader(headers: RawHeaders, lowerCaseName: string): string | undefined {
  for (let i = 0; i < headers.length; i += 2) {
    const name = headers[i]!;
    if (name.length === lowerCaseName.length && name.toLowerCase() === lowerCaseName) return headers[i + 1];
  }
  return undefined;
}

export function withoutHeaders(headers: RawHeaders, drop: (lowerCaseName: string) => boolean): RawHeaders {
  const kept: RawHeaders = [];
  for (let i = 0; i < headers.length; i += 2) {
    if (!drop(headers[i]!.toLowerCase())) kept.push(headers[i]!, headers[i + 1]!);
  }
  return kept;
}

/** Appends those of `extra` whose names `headers` does not have. */
export function addMissingHeaders(headers: RawHeaders, extra: RawHeaders): RawHeaders {
  for (let i = 0; i < extra.length; i += 2) {
    if (findHeader(headers, extra[i]!.toLowerCase()) === undefined) headers.push(extra[i]!, extra[i + 1]!);
  }
  return headers;
}
