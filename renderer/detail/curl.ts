import { shellWord } from "../../electron/core/report/repeat";
import { printable } from "../../electron/core/report/wording";
import { headerPairs } from "../../electron/core/session/headers";
import type { ExchangeDetail } from "../../electron/core/session/types";

/** curl sets these itself, and the body that is kept has been decompressed. */
const LEFT_OUT = /^(?:host$|content-length$|connection$|(?:transfer|accept|content)-encoding$|proxy-)/i;
/** Not HTTP/2's `:path`, nor an `@name` from an imported file, which curl would take for a file to send. */
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** Control characters are spelled out, so that pasting the command cannot act on the terminal. */
function quote(text: string): string {
  if (printable(text) === text) return shellWord(text);
  const escaped = printable(text.replace(/['\\]/g, "\\$&"));
  // The bash of macOS knows \x but not \u.
  return `$'${escaped.replace(/\\\\|\\u00([0-7][\da-f])/g, (whole, hex?: string) => (hex ? `\\x${hex}` : whole))}'`;
}

/** The request as a command for bash or zsh. A body that was not kept whole as text is read from a file `body`. */
export function curlCommand({
  method,
  url,
  requestHeaders,
  requestBody,
  requestSize,
}: ExchangeDetail): string {
  const body = requestBody && !requestBody.binary && !requestBody.truncated ? requestBody.text : "";
  const parts = [`curl --globoff ${quote(url)}`];
  if (method === "HEAD") parts.push("--head");
  else if (method !== (body || requestSize > 0 ? "POST" : "GET")) parts.push(`-X ${quote(method)}`);
  for (const [name, value] of headerPairs(requestHeaders)) {
    if (TOKEN.test(name) && !LEFT_OUT.test(name))
      parts.push(`-H ${quote(value === "" ? `${name};` : `${name}: ${value}`)}`);
  }
  if (body) parts.push(`--data-raw ${quote(body)}`);
  else if (requestSize > 0) parts.push("--data-binary @body");
  return parts.join(" \\\n  ");
}
