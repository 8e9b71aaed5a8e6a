import { BlockList, isIP } from "node:net";
import { compileGlob } from "../../core/presets/glob";
import { splitUrl } from "../../core/url";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"];

/** Lower case, without port or brackets. */
function bareHost(host: string): string {
  const name = isIP(host) ? host : host.replace(/:[\d*]+$/, "");
  return name.replace(/^\[|\]$|\.$/g, "").toLowerCase();
}

function watchedHostGlobs(urls: string[]): string[] {
  return urls
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => bareHost(splitUrl(glob.includes("://") ? glob : `*://${glob}`).host));
}

function rangeHolds(range: string, address: string): boolean {
  const [network = "", bits] = range.split("/");
  const version = isIP(network);
  if (version === 0 || isIP(address) !== version || !(Number(bits) <= (version === 4 ? 32 : 128)))
    return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}

/** Clients read NO_PROXY in different ways. This takes the widest: an entry hides every name that ends with it. */
function hides(entry: string, hostGlob: string): boolean {
  if (entry.includes("/")) return rangeHolds(entry, hostGlob);
  const suffix = bareHost(entry).replace(/^\*?\.?/, "");
  if (LOOPBACK_NAMES.includes(suffix) && LOOPBACK_NAMES.includes(hostGlob)) return true;
  const globTail = hostGlob.slice(hostGlob.lastIndexOf("*") + 1);
  return (
    compileGlob(`*${suffix}`)(hostGlob) ||
    compileGlob(hostGlob)(suffix) ||
    (globTail !== hostGlob && globTail !== "" && suffix.endsWith(globTail))
  );
}

/** The entries of a NO_PROXY list that would not lead a watched request around the proxy. */
export function harmlessExemptions(noProxy: string, urls: string[]): string[] {
  const hosts = watchedHostGlobs(urls);
  const entries = new Set(noProxy.split(/[\s,]+/).filter(Boolean));
  return [...entries].filter((entry) => !hosts.some((host) => hides(entry, host)));
}

export function watchesLoopback(urls: string[]): boolean {
  return harmlessExemptions("localhost", urls).length === 0;
}
