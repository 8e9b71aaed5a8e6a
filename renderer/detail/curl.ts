import { shellWord } from "../../electron/core/report/repeat";
import { printable } from "../../electron/core/report/wording";
import type { ExchangeDetail } from "../../electron/core/session/types";
import { headerPairs } from "./header-pairs";

/** curl sets these itself, and the body that is kept has been decompressed. */
const LEFT_OUT = /^(?::|host$|content-length$|connection$|(?:transfer|accept|content)-encoding$|proxy-)/i;

/** Control characters are spelled out, so that pasting the command cannot act on the terminal. */
function quote(text: string): string {
  if (printable(text) === text) return shellWord(text);
  const escaped = printable(text.replace(/['\\]/g, "\\$&"));
  // The bash of macOS knows \x but not \u.
  return `$'${escaped.replace(/\\\\|\\u00([0-7][\da-f])/g, (whole, hex?: string) => (hex ? `\\x${hex}` : whole))}'`;
}

/** The request as a command for bash or zsh. */
export function curlCommand({ method, url, requestHeaders, requestBody }: ExchangeDetail): string {
  const body = requestBody && !requestBody.binary && !requestBody.truncated ? requestBody.text : "";
  const parts = [`curl --globoff ${quote(url)}`];
  if (method === "HEAD") parts.push("--head");
  else if (method !== (body ? "POST" : "GET")) parts.push(`-X ${quote(method)}`);
  for (const [name, value] of headerPairs(requestHeaders)) {
    if (!LEFT_OUT.test(name)) parts.push(`-H ${quote(value === "" ? `${name};` : `${name}: ${value}`)}`);
  }
  if (body) parts.push(`--data-raw ${quote(body)}`);
  return parts.join(" \\\n  ");
}
