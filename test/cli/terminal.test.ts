import { afterEach, expect, test, vi } from "vitest";
import { followSession, printSummary } from "../../electron/cli/terminal";
import { SessionState } from "../../electron/core/session/session-state";
import { clientOf, startTestCapture } from "../support/capture";
import { harEntry, hastyCall, importEntries, throttled } from "../support/har";

afterEach(() => vi.unstubAllEnvs());

/** Plays the entries as if they were live, and gives all that was printed. */
async function play(entries, isTTY = false) {
  const session = await importEntries(entries);
  const state = new SessionState(session.state.header);
  let text = "";
  const stream = { isTTY, write: (more) => (text += more) };
  const { flush } = followSession(state, stream);
  for await (const event of session.events()) {
    state.apply(event);
    flush();
  }
  printSummary(state, stream);
  return text;
}

test("prints each throttle, retry and finding once, then the cause and the verdict", async () => {
  const text = await play([...hastyCall(), harEntry(5000, throttled(1)), harEntry(6100)]);
  expect(text.split("\n").slice(0, 4)).toEqual([
    "   0.05 s  ‖ GET api.example.test/items  429 from the API, asks for 2 s",
    "   0.50 s  ✗ GET api.example.test/items  Early retry: 1.55 s too soon",
    "   5.05 s  ‖ GET api.example.test/items  429 from the API, asks for 1 s",
    "   6.10 s  ✓ GET api.example.test/items  retried after 1.05 s",
  ]);
  expect(text).toMatch(/Cause .*\n +Fix .*\n\nFAIL {2}1 violation in 4 requests/);
});

test("says that a broken connection gave no response", async () => {
  const capture = await startTestCapture({ watch: ["a.test"], faults: ["reset"], failureRate: 100 });
  await expect(clientOf(capture)("https://a.test/")).rejects.toThrow();
  await capture.stop({ appEnded: true });
  let text = "";
  followSession(capture.session.state, { write: (more) => (text += more) }).flush();
  expect(text).toContain("GET a.test/  no response\n");
});

test("says when a finding that it printed is withdrawn", async () => {
  const attempt = (count) => ({ sent: { "x-stainless-retry-count": `${count}` } });
  const text = await play([
    harEntry(0, throttled(2, attempt(0))),
    harEntry(500, attempt(0)),
    harEntry(2100, attempt(1)),
  ]);
  expect(text).toMatch(/✗ .*Early retry.*withdrawn.*Early retry.*PASS/s);
});

test("stays short under heavy traffic", async () => {
  const text = await play(
    Array.from({ length: 1000 }, (_, n) => hastyCall({ url: `https://host${n}.test/` }, n * 10)).flat(),
  );
  expect(text.split("\n").length).toBeLessThan(160);
  expect(text).toContain("too much to list");
  expect(text).toContain("1,000 violations in 2,000 requests");
});

test("uses colour only on a terminal, and not under NO_COLOR", async () => {
  vi.stubEnv("TERM", "xterm");
  vi.stubEnv("NO_COLOR", "");
  expect(await play(hastyCall(), true)).toContain("\u001b[31m");
  expect(await play(hastyCall(), false)).not.toContain("\u001b");
  vi.stubEnv("NO_COLOR", "1");
  expect(await play(hastyCall(), true)).not.toContain("\u001b");
});

test("spells out escape codes in captured text", async () => {
  const text = await play(hastyCall({ url: "https://a.test/\u001b[2J\u009b\r" }));
  expect(text).toContain("a.test/\\u001b[2J\\u009b\\u000d");
  expect(text).not.toContain("\u001b");
});
