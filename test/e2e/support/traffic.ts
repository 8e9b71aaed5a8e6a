type Entry = [second: number, status: number, url: string, posted?: string];

const MODELS = "https://api.openai.com/v1/models";
const CHAT = "https://api.openai.com/v1/chat/completions";
const ISSUES = "https://api.github.com/issues";
const PROMPT = '{"model":"gpt-4o"}';

/** Each 429 asks for 2 s. */
function har(...entries: Entry[]) {
  const entryOf = ([second, status, url, posted]: Entry) => ({
    startedDateTime: new Date(Date.UTC(2026, 4, 1) + second * 1000).toISOString(),
    time: 50,
    request: { method: posted ? "POST" : "GET", url, headers: [], postData: { text: posted ?? "" } },
    response: { status, headers: status === 429 ? [{ name: "Retry-After", value: "2" }] : [], content: {} },
    timings: { send: 0, wait: 50, receive: 0 },
  });
  const log = { version: "1.2", creator: { name: "WebInspector" }, entries: entries.map(entryOf) };
  return JSON.stringify({ log }, null, 2);
}

export const hastyHar = () => har([0, 429, MODELS], [0.5, 200, MODELS]);

export const patientHar = () => har([0, 429, MODELS], [2.1, 200, MODELS]);

/** Seven requests to two hosts in a minute: a hasty call, a patient one, a plain request and another hasty call. */
export const mixedHar = () =>
  har(
    [0, 429, MODELS],
    [0.5, 200, MODELS],
    [20, 429, CHAT, PROMPT],
    [22.1, 200, CHAT, PROMPT],
    [40, 404, "https://api.github.com/user"],
    [60, 429, ISSUES],
    [60.5, 200, ISSUES],
  );
