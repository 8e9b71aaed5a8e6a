/** A running proxy, as an app needs to know it. */
export interface LaunchTarget {
  /** `http://127.0.0.1:8429` */
  proxy: string;
  caFile: string;
  /** The watched URL globs. */
  urls: string[];
}

export type Variables = Record<string, string>;

/** The proxy answers this itself and does not record it. */
export const CHECK_URL = "https://check.retryscope.test/";

/** Where the Node hook leaves the function that switches it off. */
export const UNHOOK = Symbol.for("retryscope.unhook");

export const PROXY_VARIABLES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"];
