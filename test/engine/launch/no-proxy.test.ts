import { expect, test } from "vitest";
import { harmlessExemptions, watchesLoopback } from "../../../electron/engine/launch/no-proxy";

test.each([
  ["api.github.com", "https://api.github.com/*"],
  [".github.com", "https://api.github.com/*"],
  ["*.GitHub.com", "https://api.github.com/*"],
  ["github.com:443", "api.github.com"],
  ["*", "https://api.github.com/*"],
  ["eu.openai.azure.com", "https://*.openai.azure.com/*"],
  ["azure.com", "https://*.openai.azure.com/*"],
  ["corp.test", "*"],
  ["localhost", "http://localhost:3000/*"],
  ["localhost", "http://127.0.0.1:*/*"],
  ["127.0.0.0/8", "http://127.0.0.1:3000/*"],
  ["::1", "http://[::1]:3000/*"],
])("%s is dropped while %s is watched", (entry, url) => {
  expect(harmlessExemptions(entry, [url])).toEqual([]);
});

test("entries for other hosts stay, however the list is spaced", () => {
  const urls = ["https://api.github.com/*", "!https://corp.test/*", "http://192.168.1.5/*"];
  expect(
    harmlessExemptions(" localhost, .corp.test,,10.0.0.0/8 github.com,localhost,1.2.3.4/99", urls),
  ).toEqual(["localhost", ".corp.test", "10.0.0.0/8", "1.2.3.4/99"]);
});

test("tells whether a loopback URL is watched", () => {
  expect(watchesLoopback(["http://127.0.0.1:3000/*"])).toBe(true);
  expect(watchesLoopback(["https://api.github.com/*"])).toBe(false);
});
