import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { ExchangeDetail } from "../../electron/core/session/types";
import { curlCommand } from "../../renderer/detail/curl";
import { explainHeader } from "../../renderer/detail/explain-header";
import { indentJson } from "../../renderer/detail/indent-json";
import { rowOf } from "./traffic";

describe("a rate-limit header in words", () => {
  const sentAt = Date.parse("2030-01-01T00:00:00Z");

  test.for([
    ["Retry-After", "2", "Wait at least 2 s before sending this again."],
    ["retry-after", "Tue, 01 Jan 2030 00:00:30 GMT", "Wait at least 30 s before sending this again."],
    ["retry-after", "Mon, 01 Jan 2029 00:00:00 GMT", "No wait is needed."],
    ["retry-after", "soon", "Not a wait that can be read, so back off as if there were none."],
    ["retry-after-ms", "250", "Wait at least 250 ms before sending this again."],
    [
      "X-RateLimit-Reset",
      String(sentAt / 1000 + 60),
      "The budget of requests resets 60 s after this response.",
    ],
    ["x-ratelimit-reset-tokens", "6m0s", "The budget of tokens resets 6 min after this response."],
    [
      "anthropic-ratelimit-input-tokens-reset",
      "2030-01-01T00:00:05Z",
      "The budget of input tokens resets 5 s after this response.",
    ],
    ["x-ratelimit-remaining", "0", "No requests are left for now."],
    ["x-rate-limit-limit", "60", "The limit is 60 requests in each period."],
    ["RateLimit", '"default";r=3;t=9', "3 left; more in 9 s."],
    ["RateLimit-Policy", '"default";q=5;w=10', "The limit is 5 every 10 s."],
    ["x-shopify-shop-api-call-limit", "32/40", "32 of 40 requests in the bucket are used."],
    ["x-should-retry", "false", "The API says not to retry."],
    ["content-type", "text/plain", undefined],
  ])("%s: %s", ([name, value, words]) => {
    expect(explainHeader(name, value, sentAt)).toBe(words);
  });
});

describe("a pretty body", () => {
  test("is indented as JSON.stringify would", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), fc.nat(4), (value, indent) => {
        expect(indentJson(JSON.stringify(value, null, indent))).toBe(JSON.stringify(value, null, 2));
      }),
      { seed: 1 },
    );
  });

  test.for([
    ['{"id":12345678901234567890,"id":1.0}', '{\n  "id": 12345678901234567890,\n  "id": 1.0\n}'],
    ['["cut, sho', '[\n  "cut, sho'],
    ["[1]\n[2]\n", "[\n  1\n]\n[\n  2\n]"],
    ["[warn] not JSON", "[\n  warn\n] not JSON"],
  ])("loses nothing of %j", ([text, pretty]) => {
    expect(indentJson(text)).toBe(pretty);
  });

  test("grows in proportion, however deep", () => {
    expect(indentJson("[".repeat(100_000)).length).toBeLessThan(100_000 * 60);
  });
});

describe.skipIf(process.platform === "win32")("Copy as cURL", () => {
  const commandFor = (fields: Partial<ExchangeDetail>): string =>
    curlCommand({
      ...rowOf(0),
      httpVersion: "1.1",
      requestHeaders: [],
      responseHeaders: [],
      requestSize: 0,
      revealable: false,
      ...fields,
    });

  /** What bash hands to curl, after `--globoff` and the URL. */
  function argumentsOf(command: string): string[] {
    const script = `curl() { printf '%s\\0' "$@"; }\n${command}`;
    return execFileSync("bash", ["-c", script], { encoding: "utf8" }).split("\0").slice(2, -1);
  }

  test("a body and a header reach curl as they were, and no control character reaches the terminal", () => {
    const pieces = [
      "'",
      '"',
      "\\",
      "\\u001b",
      "$(echo x)",
      "`echo x`",
      "!",
      "\n",
      "\r",
      "\u001b[2J",
      "é",
      "@",
      " ",
      "a",
    ];
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 }), (text) => {
        const command = commandFor({
          method: "POST",
          requestHeaders: ["x-note", text],
          requestBody: { text },
        });
        expect(argumentsOf(command)).toEqual(["-H", `x-note: ${text}`, "--data-raw", text]);
        expect(command.replaceAll(" \\\n", "")).not.toMatch(/\p{Cc}/u);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test.for<[string, Partial<ExchangeDetail>, string[]]>([
    ["HEAD", { method: "HEAD" }, ["--head"]],
    ["a POST without a body", { method: "POST" }, ["-X", "POST"]],
    ["an empty header", { requestHeaders: ["x-empty", ""] }, ["-H", "x-empty;"]],
    ["headers that curl sets", { requestHeaders: [":path", "/", "Host", "a", "Content-Length", "0"] }, []],
    ["a header name that curl would read as a file", { requestHeaders: ["@secrets", "x"] }, []],
    [
      "a body that was cut short",
      { method: "PUT", requestSize: 1e6, requestBody: { text: "a", truncated: true } },
      ["-X", "PUT", "--data-binary", "@body"],
    ],
  ])("%s", ([, fields, expected]) => {
    expect(argumentsOf(commandFor(fields))).toEqual(expected);
  });
});
