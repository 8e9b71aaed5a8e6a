export interface UrlParts {
  origin: string;
  /** With its port, if that is not the default. */
  host: string;
  path: string;
  /** With its `?`, or empty. */
  query: string;
}

/** Splits an absolute URL without normalising it, and several times faster than `new URL`. */
export function splitUrl(url: string): UrlParts {
  const hostStart = url.indexOf("://") + 3;
  const mark = url.indexOf("?", hostStart);
  const queryStart = mark < 0 ? url.length : mark;
  const slash = url.indexOf("/", hostStart);
  const pathStart = slash < 0 ? queryStart : Math.min(slash, queryStart);
  return {
    origin: url.slice(0, pathStart),
    host: url.slice(hostStart, pathStart),
    path: url.slice(pathStart, queryStart) || "/",
    query: url.slice(queryStart),
  };
}

const ID_SEGMENT = /^(?:\d+|[\da-f-]{16,}|(?=.*\d)[\w-]{20,})$/i;

/** `GET api.github.com/repos/o/r/issues/{id}`: what requests are grouped by. */
export function endpointOf(method: string, url: string): string {
  const { host, path } = splitUrl(url);
  const segments = path.split("/").map((segment) => (ID_SEGMENT.test(segment) ? "{id}" : segment));
  return `${method} ${host}${segments.join("/")}`;
}
