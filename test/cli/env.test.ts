import { once } from "node:events";
import { createServer } from "node:http";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { CLI, runCli, scratchFolder, startCli } from "../support/cli";
import { has } from "../support/requirements";
import { startUpstream } from "../support/upstream";

const FETCH = `fetch(process.argv[1]).then((response) => console.log(response.status))`;

async function freePort() {
  const { port, server } = await startUpstream(() => {}, { secure: false });
  await once(server.close(), "close");
  return String(port);
}

test.for([
  ["bash", (env) => `eval "$(${env})"`],
  ["zsh", (env) => `eval "$(${env})"`],
  ["fish", (env) => `${env} --shell fish | source`],
  ["pwsh", (env) => `${env} --shell powershell | Invoke-Expression`],
])("in %s, the documented line leads Node to a running proxy", async ([shell, apply], { skip }) => {
  skip(!has(shell));
  const env = { RETRYSCOPE_HOME: `${scratchFolder()}/with space`, SHELL: shell };
  const { proxy } = await startCli(
    ["start", "--watch", "https://api.example.test/*", "--offline", "--failure-rate", "100"],
    { env },
  );
  const script = `${apply(`node '${CLI}' env --port ${new URL(proxy).port}`)}; node -e '${FETCH}' https://api.example.test/a`;
  expect(await execa(shell, ["-c", script], { env })).toMatchObject({ stdout: "429", stderr: "" });
});

test("variables printed before the capture work, even for a proxy started from that same shell", async () => {
  const tunnels = [];
  const corporate = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(corporate.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void corporate.close());
  const port = await freePort();
  const env = {
    RETRYSCOPE_HOME: scratchFolder(),
    https_proxy: `http://127.0.0.1:${corporate.address().port}`,
  };

  const printed = await runCli(["env", "--shell", "bash", "--port", port], { env });
  expect(printed).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`Nothing is capturing on port ${port}`),
  });
  const run = `node '${CLI}' run --port ${port} --watch 'https://api.example.test/*' --failure-rate 0`;
  const script = `${printed.stdout}\n${run} -- node -e '${FETCH}' https://api.example.test/a`;
  expect((await execa("sh", ["-c", script], { env, reject: false })).stdout).toContain("502");
  expect(tunnels).toEqual(["api.example.test:443"]);
});

test("a port that belongs to another program is refused, with nothing to evaluate", async () => {
  const { port } = await startUpstream((_request, response) => response.end("<html>"), { secure: false });
  expect(await runCli(["env", "--port", String(port)])).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining("belongs to another program"),
  });
});
