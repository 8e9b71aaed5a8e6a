import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { openTraffic } from "../../electron/engine/har/open-traffic";
import { reportChunks } from "../../electron/engine/reports/write";
// For its scratch RETRYSCOPE_HOME.
import "./capture";

export const START = Date.UTC(2026, 4, 1, 12, 0, 0, 120);

const listOf = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

/** An entry that starts `at` ms into the recording and is answered 50 ms later. `more` replaces whole fields. */
export function harEntry(at, answer = {}, more = {}) {
  const {
    url = "https://api.example.test/items",
    status = 200,
    headers = {},
    body = "",
    sent = {},
    posted = "",
  } = answer;
  return {
    startedDateTime: new Date(START + at).toISOString(),
    time: 50,
    request: { method: posted ? "POST" : "GET", url, headers: listOf(sent), postData: { text: posted } },
    response: { status, headers: listOf(headers), content: { size: body.length, text: body } },
    timings: { send: 0, wait: 50, receive: 0 },
    ...more,
  };
}

export const throttled = (seconds, answer = {}) => ({
  status: 429,
  headers: { "Retry-After": `${seconds}` },
  ...answer,
});

/** A throttle that asks for 2 s, and a retry after 450 ms. */
export const hastyCall = (answer = {}, at = 0) => [
  harEntry(at, throttled(2, answer)),
  harEntry(at + 500, answer),
];

export const harText = (entries, creator = "WebInspector") =>
  JSON.stringify({ log: { version: "1.2", creator: { name: creator }, entries } }, null, 2);

export function scratchFile(content, name = "traffic.har") {
  const file = path.join(mkdtempSync(path.join(process.env.RETRYSCOPE_HOME, "file-")), name);
  writeFileSync(file, content);
  return file;
}

export const importEntries = (entries, { creator = "WebInspector", ...options } = {}) =>
  openTraffic(scratchFile(harText(entries, creator)), options);

export async function textOf(chunks) {
  let text = "";
  for await (const chunk of chunks) text += chunk;
  return text;
}

export const exported = (session, format, includeBodies = false) =>
  textOf(reportChunks(session, format, { includeBodies }));
