import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { buildReport } from "../../../electron/core/report/report";
import { UserError } from "../../../electron/core/user-error";
import { JournalWriter } from "../../../electron/engine/sessions/journal-writer";
import {
  deleteSession,
  listSessions,
  openSession,
  renameSession,
} from "../../../electron/engine/sessions/store";
import { clientOf, rulesOf, startTestCapture } from "../../support/capture";
import { scratchFolder, startCli } from "../../support/cli";

const FIXTURE = path.join(import.meta.dirname, "../../fixtures/session-v1.jsonl");
const journal = readFileSync(FIXTURE, "utf8");
const THROTTLING = { watch: ["api.test"], failureRate: 100, retryAfter: 60, latencyMs: 0 };
const scratchFile = path.join(scratchFolder(), "session.jsonl");

function openText(text) {
  writeFileSync(scratchFile, text);
  return openSession(scratchFile);
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test("a session in format 1 opens whole", async () => {
  const session = await openSession(FIXTURE);
  expect(session.state.summary()).toMatchObject({
    requests: 5,
    throttled: 3,
    violations: 1,
    verdict: "fail",
  });
  expect(session.state.notices()).toMatchObject([{ kind: "unwatched", host: "other.test" }]);
  expect(await session.detail(0)).toMatchObject({
    url: "https://api.openai.com/v1/chat/completions",
    status: 429,
    requestBody: { text: '{"model":"m"}' },
    responseHeaders: expect.arrayContaining(["retry-after"]),
  });
});

test("a stored session replays to what was shown live", async () => {
  const capture = await startTestCapture({ ...THROTTLING, failureRate: 50 });
  const call = clientOf(capture);
  await Promise.all(
    Array.from({ length: 60 }, (_, i) =>
      call(`https://api.test/${i % 7}`).then(() => call(`https://api.test/${i % 7}`)),
    ),
  );
  await capture.stop({ appEnded: true });
  const { state } = await openSession(capture.session.file);
  expect(state.summary().violations).toBeGreaterThan(0);
  expect(buildReport(state)).toEqual(buildReport(capture.session.state));
  expect(state.attempts()).toEqual(capture.session.state.attempts());
});

test("the journal is written during the capture, and opens after kill -9", async () => {
  const running = await startCli(["start", "--offline", "--watch", "api.test", "--failure-rate", "100"]);
  for (const name of "abc") await clientOf(running)(`https://api.test/${name}`);
  await vi.waitUntil(() => readFileSync(running.session, "utf8").match(/"response"/g)?.length === 3, 20_000);
  running.child.kill("SIGKILL");
  await running.child;
  expect((await openSession(running.session)).state.summary()).toMatchObject({ requests: 3, throttled: 3 });
});

test("a journal that is cut anywhere after its header opens", async () => {
  const cut = fc.integer({ min: journal.indexOf("\n"), max: journal.length });
  const opens = async (length) => {
    const kept = journal.slice(0, length);
    const wholeRequests = kept.match(/^\{"type":"request".*\}\n/gm)?.length ?? 0;
    expect((await openText(kept)).state.rowCount).toBeGreaterThanOrEqual(wholeRequests);
  };
  await fc.assert(fc.asyncProperty(cut, opens), { seed: 1 });
});

test.each([
  ["a BOM", `\uFEFF${journal}`],
  ["CRLF", journal.replaceAll("\n", "\r\n")],
  ["blank lines", journal.replaceAll("\n", "\n\n")],
])("a journal saved with %s opens as it was", async (_, text) => {
  const [saved, clean] = [await openText(text), await openSession(FIXTURE)];
  expect(saved.state.findings()).toEqual(clean.state.findings());
  expect(await saved.detail(3)).toEqual(await clean.detail(3));
});

test.each([
  [journal.replace('"version":1', '"version":7'), /session format 7.*Update Retryscope/],
  [journal.replace('"type":"response"', '"type":"junk"'), /line \d+ is not the next event/],
  ["", /not a Retryscope session/],
])("a journal that cannot be opened says why (%#)", async (text, message) => {
  await expect(openText(text)).rejects.toThrow(message);
});

test("a damaged journal gives a session or a clear error", async () => {
  const values = [...journal.matchAll(/(?<=":)(?:"[^"]*"|[\d.]+|true|false)/g)];
  const junk = fc.oneof(fc.json({ maxDepth: 1 }), fc.constantFrom("0", "-1", "1e300", '""', "true", "\n"));
  const survives = async (edits) => {
    let text = journal;
    for (const [place, value] of edits.toSorted(([a], [b]) => b - a))
      text =
        text.slice(0, values[place].index) +
        value +
        text.slice(values[place].index + values[place][0].length);
    const outcome = await openText(text).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(UserError);
    else expect(buildReport(outcome.state).verdict).toMatch(/pass|fail|inconclusive/);
  };
  const edits = fc.array(fc.tuple(fc.nat(values.length - 1), junk), { minLength: 1, maxLength: 2 });
  await fc.assert(fc.asyncProperty(edits, survives), { seed: 1, numRuns: 500 });
});

test("sessions are listed, renamed and deleted", async () => {
  vi.stubEnv("RETRYSCOPE_HOME", scratchFolder());
  const capture = await startTestCapture(THROTTLING, { title: "node app.js" });
  await clientOf(capture)("https://api.test/");
  await capture.stop();
  const { id, file } = capture.session;
  expect(await listSessions()).toMatchObject([
    { id, name: "node app.js", bytes: readFileSync(file).length, summary: { requests: 1 } },
  ]);
  await renameSession(id, " Before the fix ");
  expect(await listSessions()).toMatchObject([{ name: "Before the fix", summary: { requests: 1 } }]);
  await expect(deleteSession("../ca/ca")).rejects.toThrow(/not the id/);
  await deleteSession(id);
  expect(await listSessions()).toEqual([]);
});

test("where no session can be written, the user is told and judging goes on", async () => {
  const home = path.join(scratchFolder(), "home");
  mkdirSync(home);
  // Stands in for a read-only disk, which root could still write to.
  writeFileSync(path.join(home, "sessions"), "");
  vi.stubEnv("RETRYSCOPE_HOME", home);
  const onProblem = vi.fn();
  const capture = await startTestCapture(THROTTLING, { onProblem });
  for (let i = 0; i < 2; i++) expect((await clientOf(capture)("https://api.test/")).status).toBe(429);
  expect(rulesOf(capture)).toEqual(["early-retry"]);
  expect(onProblem.mock.calls).toMatchObject([[{ message: expect.stringContaining("not being saved") }]]);
});

test.runIf(process.platform === "linux")("a full disk is reported once, and stops nothing", async () => {
  const onError = vi.fn();
  const writer = new JournalWriter("/dev/full", onError);
  for (let i = 0; i < 3; i++) {
    writer.append("line");
    await writer.flush();
  }
  await writer.close();
  expect(onError.mock.calls).toEqual([[expect.stringContaining("ENOSPC")]]);
});
