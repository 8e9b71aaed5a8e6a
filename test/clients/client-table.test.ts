import { describe, test } from "vitest";
import { library, python, runClient, sdk } from "./run-client";

const URL = "https://api.example.test/items";
const HOSTS = [
  "api.example.test",
  "api.openai.com",
  "api.anthropic.com",
  "api.github.com",
  "graph.microsoft.com",
];

/** Plain HTTP throttles, with nothing in the body or in a vendor's header for an SDK to go by. */
const plain = (settings) => ({ presets: ["generic"], watch: HOSTS, ...settings });
const HINTS = {
  seconds: { faults: ["rate-limit"] },
  date: { faults: ["rate-limit"], retryAfterFormat: "date" },
  503: { faults: ["unavailable"] },
};
const ALL = Object.keys(HINTS);

/** The table in docs/clients.md. `tries` is how often the client sends a request that is always refused. */
const CLIENTS = [
  { name: "openai", command: sdk("openai"), obeys: ALL, tries: 3 },
  { name: "Python openai", command: python("openai"), obeys: ALL, tries: 3 },
  { name: "Anthropic", command: sdk("anthropic"), obeys: ALL, tries: 3 },
  { name: "octokit", command: sdk("octokit"), ignores: ALL, tries: 4 },
  // Its dates and axios-retry's lack of a delay are in retry-timing.test.ts.
  { name: "Graph", command: sdk("graph"), obeys: ["seconds", "503"], tries: 4, retryAfter: 5 },
  { name: "axios-retry", command: library("axios-retry"), obeys: ALL },
  { name: "undici", command: library("undici"), obeys: ALL, tries: 6 },
  { name: "got", command: library("got"), obeys: ALL, tries: 3 },
  { name: "ky", command: library("ky"), obeys: ALL, tries: 3 },
  { name: "urllib3", command: python("urllib3"), obeys: ALL, tries: 1 },
  { name: "curl", command: ["curl", "--silent", "--fail", "--retry", "3", URL], obeys: ALL, tries: 4 },
  {
    name: "wget",
    command: ["wget", "-q", "-O-", "--tries=4", "--retry-on-http-error=429,503", URL],
    ignores: ALL,
    tries: 4,
  },
];

const withEachHint = (list: "obeys" | "ignores") =>
  CLIENTS.flatMap((client) => (client[list] ?? []).map((hint) => ({ ...client, hint })));

describe.concurrent("plain HTTP throttles", () => {
  test.for(CLIENTS.filter(({ tries }) => tries))(
    "$name, told no wait, stops after $tries and is accused of nothing",
    async ({ command, tries }, context) => {
      const run = await runClient(context, command, plain({ faults: ["no-header"], maxFaults: null }));
      context.expect(run.statuses).toEqual(Array(tries).fill(429));
      context.expect(run.rules).toEqual(tries === 1 ? ["gave-up"] : []);
    },
  );

  // The wait is longer than the client's own first delay, so it cannot pass by chance.
  test.for(withEachHint("obeys"))(
    "$name waits as asked: $hint",
    async ({ command, hint, retryAfter = 2 }, context) => {
      const run = await runClient(context, command, plain({ ...HINTS[hint], retryAfter }));
      context.expect(run).toMatchObject({ statuses: [context.expect.any(Number), 200], rules: [] });
      context.expect(run.askedMs).toBeGreaterThan(retryAfter * 1000 - 100);
    },
  );

  test.for(withEachHint("ignores"))(
    "$name is caught retrying early: $hint",
    async ({ command, hint }, context) => {
      const run = await runClient(context, command, plain({ ...HINTS[hint], retryAfter: 90 }), 2);
      context.expect(run.rules).toEqual(["early-retry"]);
      context.expect(run.findings[0].earlyByMs).toBeCloseTo(run.askedMs - run.gapMs, -1);
    },
  );
});
