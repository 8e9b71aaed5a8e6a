import { describe, expect, test } from "vitest";
import { has } from "../../support/requirements";
import { startUpstream } from "../../support/upstream";
import { API, folderWith, runThrough, startCalmCapture, urlsSeenBy } from "./support";

const PRELUDE = `import asyncio, http.client, ssl
import aiohttp, certifi, httpx, requests, urllib3
async def with_aiohttp(url, **options):
    async with aiohttp.ClientSession(**options) as session: await session.get(url)
async def with_async_httpx(url):
    async with httpx.AsyncClient(transport=httpx.AsyncHTTPTransport()) as client: await client.get(url)
async def with_certifi(url):
    await with_aiohttp(url, connector=aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=certifi.where())))
`;

const CLIENTS = {
  "http-client": `c = http.client.HTTPSConnection("api.example.test"); c.request("GET", path); c.getresponse().read(); c.close()`,
  "urllib3-pool": `urllib3.HTTPSConnectionPool("api.example.test", ca_certs=certifi.where()).request("GET", path)`,
  "requests-without-env": `s = requests.Session(); s.trust_env = False; s.get(url)`,
  "httpx-transport": `with httpx.Client(transport=httpx.HTTPTransport(retries=2)) as c: c.get(url)`,
  "httpx-async-transport": `asyncio.run(with_async_httpx(url))`,
  "aiohttp-base-url": `asyncio.run(with_aiohttp(path, base_url="${API}"))`,
  "aiohttp-with-env": `asyncio.run(with_aiohttp(url, trust_env=True))`,
  "aiohttp-certifi": `asyncio.run(with_certifi(url))`,
};

describe.skipIf(!has("python3", ["-c", "import aiohttp, certifi, httpx, requests"]))("Python", () => {
  const run = (capture, script, env = {}) => runThrough(capture, ["python3", "-c", script], { env });

  test("clients that ignore the variables reach the proxy, once", async () => {
    const capture = await startCalmCapture();
    const script = Object.entries(CLIENTS).map(
      ([name, client]) => `path = "/${name}"; url = "${API}" + path\n${client}`,
    );
    expect(await run(capture, PRELUDE + script.join("\n"))).toEqual({ code: 0, output: "" });
    expect(urlsSeenBy(capture)).toEqual(Object.keys(CLIENTS).map((name) => `${API}/${name}`));
  });

  test("hosts in the user's NO_PROXY stay direct", async () => {
    const { url } = await startUpstream((_request, response) => response.end(), { secure: false });
    const capture = await startCalmCapture();
    await capture.stop();
    const script = `${PRELUDE}url = "${url}"
urllib3.PoolManager().request("GET", url); asyncio.run(with_aiohttp(url)); asyncio.run(with_async_httpx(url))`;
    expect(await run(capture, script, { NO_PROXY: "localhost" })).toEqual({ code: 0, output: "" });
  });

  test("the user's PYTHONPATH and sitecustomize still apply, and no client is imported for nothing", async () => {
    const PYTHONPATH = folderWith({ "sitecustomize.py": `NAME = "theirs"; print("started")`, "own.py": "" });
    const script = `import sys, own, sitecustomize; print(sitecustomize.NAME, "ssl" in sys.modules)`;
    expect(await run(await startCalmCapture(), script, { PYTHONPATH })).toEqual({
      code: 0,
      output: "started\ntheirs False\n",
    });
  });
});
