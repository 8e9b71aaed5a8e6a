import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGlob } from "../../../electron/core/presets/glob";
import { UrlPatterns } from "../../../electron/core/presets/url-patterns";

test.each([
  [["API.acme.test"], "http://api.acme.test/a?b", true],
  [["https://api.acme.test:443/v1/*"], "https://api.acme.test/V1/a", true],
  [["https://api.acme.test/*"], "https://api.acme.test:8443/a", false],
  [["https://api.acme.test/items"], "https://api.acme.test/items?page=2", true],
  [["https://api.acme.test/items?page=1"], "https://api.acme.test/itemsXpage=1", false],
  [["https://*.acme.test/*"], "https://other.test/.acme.test/", false],
  [["https://api*.sandbox.acme.test/v*"], "https://api-m.sandbox.acme.test/v2/a", true],
  [["https://*.acme.*/*_api/*"], "https://a.acme.test/sites/b/_api/web", true],
  [["*/graphql"], "https://api.acme.test/v2/graphql", true],
  [["!*/health", "api.acme.test"], "https://api.acme.test/health", false],
  [["api.acme.test", "!*/health"], "https://api.acme.test/health", true],
])("%j against %s is %s", (globs, url, expected) => {
  expect(new UrlPatterns(globs).matches(url)).toBe(expected);
});

test("a host is decrypted unless all of it is excluded", () => {
  const patterns = new UrlPatterns(["!a.acme.test", "!b.acme.test/health", "*.acme.test"]);
  const hosts = ["a.acme.test", "b.acme.test", "other.test"];
  expect(hosts.map((host) => patterns.matchesHost("https", host, 443))).toEqual([false, true, false]);
});

test("a glob matches what the same regular expression does", () => {
  const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  const agrees = (glob: string, text: string) =>
    compileGlob(glob)(text) === new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(text);
  fc.assert(fc.property(textOf("a", "b", "*"), textOf("a", "b"), agrees), { seed: 1, numRuns: 5000 });
});

test("a pattern on which a backtracking matcher would never finish is answered", () => {
  const patterns = new UrlPatterns([`https://acme.test/${"*a".repeat(5000)}*b*`]);
  expect(patterns.matches(`https://acme.test/${"a".repeat(16_000)}`)).toBe(false);
});
