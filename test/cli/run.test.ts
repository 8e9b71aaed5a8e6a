import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../support/cli";

const URLS = {
  github: "https://api.github.com/repos/o/r",
  openai: "https://api.openai.com/v1/models",
  anthropic: "https://api.anthropic.com/v1/models",
  "microsoft-graph": "https://graph.microsoft.com/v1.0/me",
};
const ONE_FAULT = ["--offline", "--failure-rate", "100", "--max-faults", "1"];
const WATCH = ["--watch", "https://api.test/*"];

const run = (options, script) => runCli(["run", ...options, "--", "sh", "-c", script]);
const hasty = (url) => `curl -s ${url}; curl -s ${url}`;
const patient = (url) => `sleep $(curl -so /dev/null -w '%header{retry-after}' ${url}) && curl -sf ${url}`;

describe.each(Object.entries(URLS))("on %s", (preset, url) => {
  test("a hasty curl exits 1, with its violation in the report", async () => {
    const file = path.join(scratchFolder(), "report.json");
    const options = ["--preset", preset, ...ONE_FAULT, "--retry-after", "30", "--report", file];
    expect(await run(options, hasty(url))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("early-retry"),
    });
    const report = JSON.parse(readFileSync(file, "utf8"));
    expect(report).toMatchObject({
      version: 1,
      verdict: "fail",
      summary: { requests: 2, throttled: 2, violations: 1, warnings: 0 },
    });
    expect(report.findings[0]).toMatchObject({
      rule: "early-retry",
      severity: "violation",
      url,
      earlyByMs: expect.any(Number),
    });
  });

  test("a patient curl exits 0", async () => {
    expect((await run(["--preset", preset, ...ONE_FAULT, "--retry-after", "1"], patient(url))).exitCode).toBe(
      0,
    );
  });
});

test.each([
  ["a finding comes before the command's failure", 1, ONE_FAULT, `${hasty("https://api.test/")}; exit 9`],
  ["--fail-on never", 0, [...ONE_FAULT, "--fail-on", "never"], hasty("https://api.test/")],
  ["a warning", 0, ONE_FAULT, "curl -s https://api.test/a; curl -s https://api.test/b"],
  [
    "--fail-on warning",
    1,
    [...ONE_FAULT, "--fail-on", "warning"],
    "curl -s https://api.test/a; curl -s https://api.test/b",
  ],
  ["the command failed", 4, ONE_FAULT, "exit 9"],
  ["no request", 3, ONE_FAULT, "true"],
  [
    "faults asked for and none injected",
    3,
    ["--offline", "--failure-rate", "0.001", "--seed", "1"],
    "curl -s https://api.test/",
  ],
  ["no faults asked for", 0, ["--offline", "--failure-rate", "0"], "curl -s https://api.test/"],
])("%s: exit code %i", async (_, exitCode, options, script) => {
  expect((await run([...WATCH, "--retry-after", "30", ...options], script)).exitCode).toBe(exitCode);
});

test.each([
  [["--preset", "opnai"], /opnai.*openai/],
  [["--failure-rate", "250"], /--failure-rate.*0 to 100/],
  [["--preset", "openai", "--fault", "nope"], /nope.*rate-limit/],
  [["--limit", "lots"], /N\/DURATION/],
  [["--report", "report.pdf"], /\.html/],
  [["--upstream-ca", "missing.pem"], /missing\.pem/],
  [["--ofline"], /--offline/],
])("%j is refused in one line, before the command runs", async (options, message) => {
  const { exitCode, stdout, stderr } = await run(options, "echo ran");
  expect({ exitCode, stdout, lines: stderr.split("\n") }).toEqual({
    exitCode: 2,
    stdout: "",
    lines: [expect.stringMatching(message)],
  });
});

test.each([["start"], ["run", "true"]])(
  "%s on a port in use says so in one line",
  async (command, ...rest) => {
    const server = net.createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address();
    const { exitCode, stderr } = await runCli([command, "--port", String(port), ...rest]);
    expect({ exitCode, lines: stderr.split("\n") }).toEqual({
      exitCode: 2,
      lines: [expect.stringMatching(`${port}.*in use`)],
    });
  },
);

test("--json gives the report a line of its own, and an API that is down is named", async () => {
  const { stdout, stderr } = await run(
    ["--watch", "http://127.0.0.1:1/*", "--failure-rate", "0", "--json"],
    "curl -s http://127.0.0.1:1/; printf unfinished",
  );
  expect(JSON.parse(stdout.split("\n").at(-1)).summary).toMatchObject({ requests: 1, throttled: 0 });
  expect(stderr).toMatch(/127\.0\.0\.1:1.*ECONNREFUSED/);
});

test("a seed repeats its faults", async () => {
  const statuses = async (seed) => {
    const script = "curl -s -o /dev/null -w '%{http_code} ' 'https://api.test/[1-20]'";
    return (await run([...WATCH, "--offline", "--latency", "0", "--seed", seed], script)).stdout;
  };
  const [first, again, other] = await Promise.all(["7", "7", "8"].map(statuses));
  expect(first).toMatch(/429.*200|200.*429/);
  expect([again === first, other === first]).toEqual([true, false]);
});
