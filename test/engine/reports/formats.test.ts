import { readFileSync } from "node:fs";
import path from "node:path";
import Ajv from "ajv/dist/2020";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { har as validateHar } from "har-validator";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { compareSessions } from "../../../electron/core/report/compare";
import { buildReport } from "../../../electron/core/report/report";
import { reportSchema } from "../../../electron/core/report/schema";
import { REPORT_FORMATS } from "../../../electron/core/report/types";
import { openTraffic } from "../../../electron/engine/har/open-traffic";
import { formatOfFile, reportChunks, writeReport } from "../../../electron/engine/reports/write";
import { clientOf, startTestCapture } from "../../support/capture";
import { exported, harEntry, hastyCall, importEntries, scratchFile, throttled } from "../../support/har";

const SCHEMA_FILE = path.join(import.meta.dirname, "../../../docs/report.schema.json");
const parseXml = (xml) =>
  new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    isArray: (name) => name === "testcase",
  }).parse(xml);
const suiteOf = (xml) => parseXml(xml).testsuites.testsuite;

/** A real capture: one early retry, and the same request with another body and with another key. */
async function capturedSession(settings = {}) {
  const capture = await startTestCapture(
    { presets: ["openai"], failureRate: 100, maxFaults: 1, retryAfter: 60, seed: 7, ...settings },
    { title: "node app.js" },
  );
  const send = clientOf(capture);
  const post = (prompt, key = "SECRET-KEY-ONE") =>
    send("https://api.openai.com/v1/chat/completions?api_key=SECRET-IN-QUERY&tags[]=a|b", {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, cookie: "id=SECRET-COOKIE" },
      body: JSON.stringify({ model: "gpt-4o", prompt }),
    });
  await post("PRIVATE-PROMPT");
  await post("another prompt");
  await post("PRIVATE-PROMPT", "SECRET-KEY-TWO");
  await post("PRIVATE-PROMPT");
  await capture.stop({ appEnded: true });
  return capture.session;
}

test("the published schema is the model's", async () => {
  // As input, so that it admits the fields that later versions add.
  const schema = z.toJSONSchema(reportSchema, { io: "input" });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(SCHEMA_FILE);
});

test("JSON follows the published schema, and is the same whole as in pieces", async () => {
  const session = await capturedSession();
  const report = JSON.parse(await exported(session, "json"));
  const validate = new Ajv({ validateFormats: false }).compile(JSON.parse(readFileSync(SCHEMA_FILE, "utf8")));
  expect(validate(report) || validate.errors).toBe(true);
  expect(reportSchema.parse(report)).toEqual(report);
  expect(report).toEqual(buildReport(session.state));
  expect(report).toMatchObject({
    version: 1,
    verdict: "fail",
    summary: { requests: 4, throttled: 2, violations: 1 },
    repeat:
      "retryscope run --preset openai --offline --failure-rate 100 --max-faults 1 --retry-after 60 --seed 7 -- node app.js",
  });
  expect(report.findings.find(({ rule }) => rule === "early-retry").earlyByMs).toBeGreaterThan(0);
});

test("HTML has the verdict, then findings, timeline and seed", async () => {
  const html = await exported(await capturedSession(), "html");
  expect(html).toMatch(/<h1>Fail<\/h1>.*early-retry.*<h2>Timeline.*class="mark violation".*--seed 7/s);
  expect(html).not.toMatch(/<script|<link|src=|url\(/);
});

test("JUnit has a case for each tested endpoint, and skips when nothing was tested", async () => {
  const patient = { url: "https://api.example.test/users/42" };
  const xml = await exported(
    await importEntries([...hastyCall(), harEntry(3000, throttled(1, patient)), harEntry(4100, patient)]),
    "xml",
  );
  expect(suiteOf(xml)).toMatchObject({ tests: "2", failures: "1" });
  expect(suiteOf(xml).testcase.map(({ name, failure }) => [name, failure?.type])).toEqual([
    ["GET api.example.test/items", "early-retry"],
    ["GET api.example.test/users/{id}", undefined],
  ]);
  expect(suiteOf(await exported(await importEntries([]), "xml"))).toMatchObject({ tests: "1", skipped: "1" });
});

describe("HAR", () => {
  test("validates, and carries the verdicts", async () => {
    const har = JSON.parse(await exported(await capturedSession(), "har"));
    expect(await validateHar(har).catch(({ errors }) => errors)).toBe(har);
    expect(har.log._retryscope.verdict).toBe("fail");
    expect(har.log.entries[3]._retryscope.findings).toContainEqual(
      expect.objectContaining({ rule: "early-retry" }),
    );
  });

  test("is judged back to the same report", async () => {
    const session = await capturedSession();
    const reopened = await openTraffic(scratchFile(await exported(session, "har")));
    expect(buildReport(reopened.state)).toEqual(buildReport(session.state));
    expect(await reopened.detail(0)).toEqual(await session.detail(0));
  });

  test("holds bodies only on request", async () => {
    const session = await capturedSession({ storeBodies: true });
    expect(await exported(session, "har")).not.toContain("PRIVATE-PROMPT");
    expect(await exported(session, "har", true)).toContain("PRIVATE-PROMPT");
  });
});

test.for(REPORT_FORMATS)("%s holds no credential and no prompt", async (format) => {
  const imported = await importEntries(
    hastyCall({
      url: "https://me:SECRET-PASSWORD@a.test/?token=SECRET-TOKEN",
      sent: { "X-Api-Key": "SECRET-KEY" },
      posted: "PRIVATE-PROMPT",
    }),
  );
  for (const session of [imported, await capturedSession()]) {
    const text = await exported(session, format);
    expect(text).toContain("early-retry");
    expect(text).not.toMatch(/SECRET|PRIVATE/);
  }
});

describe("captured text stays text", () => {
  const MARKUP =
    "<img src=x>\"'`a``|[b](//c.test) ![d](e) **f** @g https://h.test ]]>&amp;\u001b[2J\u0000\ud800\n# i";
  const session = () =>
    importEntries(
      [
        ...hastyCall({ url: `https://a.test/${MARKUP.replace("#", "")}` }),
        ...[3000, 3060, 3120, 3180].map((at) =>
          harEntry(at, { status: 429, headers: { "Retry-After": MARKUP } }),
        ),
      ],
      { name: MARKUP },
    );

  test("in HTML", async () => {
    const html = await exported(await session(), "html");
    expect(html).toContain("&lt;img src=x&gt;&quot;&apos;");
    for (const raw of ["<img", "\u001b", "\u0000"]) expect(html).not.toContain(raw);
  });

  test("in XML", async () => {
    const xml = await exported(await session(), "xml");
    expect(XMLValidator.validate(xml)).toBe(true);
    expect(suiteOf(xml).name).toContain(
      "<img src=x>\"'`a``|[b](//c.test) ![d](e) **f** @g https://h.test ]]>&amp;\\u001b",
    );
  });

  test("in Markdown", async () => {
    const html = new MarkdownIt({ html: true }).render(await exported(await session(), "md"));
    expect(html).toContain("retry-after: &lt;img src=x&gt;");
    expect(html).not.toMatch(/<img|<a |<strong>f|<h1/);
    expect(html.replaceAll(/<code>.*?<\/code>/g, "")).not.toMatch(/@g|https:/);
  });
});

describe("a large session", () => {
  const large = () =>
    importEntries(
      Array.from({ length: 1500 }, (_, n) =>
        hastyCall({ url: `https://host${n}.test/${"page-".repeat(40)}` }, n * 10),
      ).flat(),
    );

  test("fits a pull request comment and a small page", async () => {
    const session = await large();
    expect((await exported(session, "md")).length).toBeLessThan(65_536);
    expect((await exported(session, "html")).length).toBeLessThan(500_000);
  });

  test.for(["json", "har"])("lets other work run while it is exported as %s", async (format) => {
    const chunks = reportChunks(await large(), format, { includeBodies: false });
    let turn = 0;
    const turnsSeen = new Set();
    for await (const _ of chunks) {
      turnsSeen.add(turn);
      setImmediate(() => turn++);
    }
    expect(turnsSeen.size).toBeGreaterThan(1);
  });
});

test("a file's extension picks its format", async () => {
  const file = path.join(path.dirname(scratchFile("")), "new folder", "Report.MD");
  await writeReport(await importEntries(hastyCall()), file);
  expect(readFileSync(file, "utf8")).toMatch(/^## .*Fail/);
  expect(() => formatOfFile("report.txt")).toThrow(/\.html, \.json, \.md, \.har, \.xml/);
});

test("comparing sessions shows what a fix removed, added and left", async () => {
  const hastyAt = (...hosts) =>
    importEntries(hosts.flatMap((host, n) => hastyCall({ url: `https://${host}.test/${n}` }, n * 5000)));
  const { removed, added, remaining } = compareSessions(
    (await hastyAt("fixed", "left", "left")).state,
    (await hastyAt("left", "new")).state,
  );
  expect(removed).toMatchObject([
    { rule: "early-retry", endpoint: "GET fixed.test/{id}", before: 1, after: 0 },
  ]);
  expect(added).toMatchObject([{ endpoint: "GET new.test/{id}", before: 0, after: 1 }]);
  expect(remaining).toMatchObject([{ endpoint: "GET left.test/{id}", before: 2, after: 1 }]);
});
