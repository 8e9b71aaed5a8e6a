import { splitUrl } from "../url";
import { compileGlob, type TextTest } from "./glob";

interface UrlPattern {
  excludes: boolean;
  scheme: TextTest;
  host: TextTest;
  /** Matches the path with its query. */
  rest: TextTest;
  wholeHost: boolean;
}

/**
 * Reads a URL glob as people type it: the scheme and path may be left out, and a default port spelled out.
 * The host is matched by itself, so `https://*.api.test/*` never matches `https://evil.test/.api.test/`.
 */
function compilePattern(glob: string): UrlPattern {
  const excludes = glob.startsWith("!");
  const text = glob.slice(excludes ? 1 : 0).trim();
  const url = text.includes("://") ? text : `*://${text}`;
  const { origin, host } = splitUrl(url);
  const scheme = url.slice(0, url.indexOf("://")).toLowerCase();
  const typedRest = url.slice(origin.length);
  // A star that ends the host runs on into the path, as in `*/api/*`.
  const rest = typedRest === "" || typedRest === "/" ? "*" : host.endsWith("*") ? `*${typedRest}` : typedRest;
  return {
    excludes,
    scheme: compileGlob(scheme),
    host: compileGlob(host.replace(scheme === "http" ? /:80$/ : /:443$/, "")),
    rest: compileGlob(rest),
    wholeHost: /^\*?\/?\*$/.test(rest),
  };
}

/** An ordered list of URL globs, in any letter case. A leading `!` excludes, and the first match decides. */
export class UrlPatterns {
  readonly #patterns: UrlPattern[];

  constructor(globs: readonly string[]) {
    this.#patterns = globs.map(compilePattern);
  }

  matches(url: string): boolean {
    return this.#firstMatch(url)?.excludes === false;
  }

  excludes(url: string): boolean {
    return this.#firstMatch(url)?.excludes === true;
  }

  #firstMatch(url: string): UrlPattern | undefined {
    if (this.#patterns.length === 0) return undefined;
    const text = url.toLowerCase();
    const { origin, host, path, query } = splitUrl(text);
    const scheme = origin.slice(0, -host.length - 3);
    for (const pattern of this.#patterns) {
      if (!pattern.host(host) || !pattern.scheme(scheme)) continue;
      if (pattern.rest(path + query) || (query !== "" && pattern.rest(path))) return pattern;
    }
    return undefined;
  }

  /** Whether any URL on this host can match: what decides if a connection is decrypted. */
  matchesHost(scheme: "http" | "https", hostname: string, port: number): boolean {
    const host = authority(scheme, hostname, port);
    const decisive = this.#patterns.find(
      (pattern) => pattern.host(host) && pattern.scheme(scheme) && (!pattern.excludes || pattern.wholeHost),
    );
    return decisive !== undefined && !decisive.excludes;
  }
}

/** The host as a URL spells it: lower case, IPv6 in brackets, no trailing dot and no default port. */
export function authority(scheme: "http" | "https", hostname: string, port: number): string {
  const name = hostname.toLowerCase().replace(/\.$/, "");
  const host = name.includes(":") && !name.startsWith("[") ? `[${name}]` : name;
  return port === (scheme === "https" ? 443 : 80) ? host : `${host}:${port}`;
}
