import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { startTestCapture } from "../../support/capture";
import { connectHttp2, connectTo, exchange, openRequest } from "../../support/raw-client";
import { startCli } from "../../support/cli";
import { startUpstream } from "../../support/upstream";

const sha = (bytes) => createHash("sha256").update(bytes).digest("hex");
const pairsOf = (raw) => raw.flatMap((name, i) => (i % 2 ? [] : [[name, raw[i + 1]]]));
const endToEnd = (raw) =>
  pairsOf(raw).filter(([name]) => !/^(?:connection|keep-alive|transfer-encoding)$/i.test(name));

async function proxied(handler, options, settings) {
  const upstream = await startUpstream(handler, options);
  const capture = await startTestCapture({ ...upstream.settings, ...settings });
  return { upstream, capture, url: upstream.url };
}

const header = fc.tuple(
  fc.constantFrom("X-One", "x-one", "X-TWO", "Set-Cookie", "Accept", "Cookie", "ETag"),
  fc.oneof(fc.stringMatching(/^[!-~][ -~]{0,20}[!-~]$/), fc.constant("x".repeat(3000))),
);
const scripts = fc.record({
  method: fc.constantFrom("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"),
  path: fc.constantFrom("/", "/a%2Fb/%7E", "//double", "/q?x=1&x=2&y=%20+", "/q?"),
  requestHeaders: fc.array(header, { maxLength: 4 }),
  requestSize: fc.constantFrom(0, 1, 70_000),
  chunkedRequest: fc.boolean(),
  status: fc.constantFrom(200, 201, 204, 301, 304, 404, 429, 500),
  responseHeaders: fc.array(header, { maxLength: 4 }),
  responseSize: fc.constantFrom(0, 1, 200_000),
  encoding: fc.constantFrom("identity", "gzip", "br"),
  trailers: fc.boolean(),
});

test.each([true, false])("an exchange through the proxy equals a direct one (TLS: %s)", async (secure) => {
  const payload = randomBytes(200_000);
  let script, seen;
  const { upstream, capture, url } = await proxied(
    async (request, response) => {
      const body = sha(Buffer.concat(await request.toArray()));
      // The client library under the proxy writes these two itself, in lower case.
      const headers = endToEnd(request.rawHeaders).filter(
        ([name]) => !/^(?:host|content-length)$/i.test(name),
      );
      seen = { method: request.method, url: request.url, host: request.headers.host, headers, body };
      const encode = {
        identity: (bytes) => bytes,
        gzip: gzipSync,
        br: (bytes) => brotliCompressSync(bytes.subarray(0, 999)),
      };
      const bytes = encode[script.encoding](payload.subarray(0, script.responseSize));
      const framing = script.trailers ? [] : ["Content-Length", String(bytes.length)];
      response.sendDate = false;
      response.writeHead(script.status, "As Said", [
        ...script.responseHeaders.flat(),
        "Content-Encoding",
        script.encoding,
        ...framing,
      ]);
      if (script.trailers) response.addTrailers({ "x-sum": "42" });
      response.end(bytes);
    },
    { secure },
  );
  const observe = async (via) => {
    const body = script.method.startsWith("P") ? payload.subarray(0, script.requestSize) : undefined;
    const framing = body
      ? script.chunkedRequest
        ? ["Transfer-Encoding", "chunked"]
        : ["Content-Length", String(body.length)]
      : [];
    const got = await exchange(url + script.path, via, {
      method: script.method,
      headers: [...script.requestHeaders.flat(), ...framing],
      body,
    });
    return {
      seen,
      status: got.status,
      text: got.statusMessage,
      headers: endToEnd(got.rawHeaders),
      trailers: got.trailers,
      body: sha(got.bytes),
    };
  };
  const same = async (next) => {
    script = next;
    expect(await observe(capture)).toEqual(await observe(upstream));
  };
  await fc.assert(fc.asyncProperty(scripts, same), { seed: 8, numRuns: 80 });
  expect(capture.session.state.summary().requests).toBe(80);
});

test("a stream arrives event by event, and its head before any event", async () => {
  const responses = [];
  const { capture, url } = await proxied((_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    responses.push(response);
  });
  const [response] = await once((await openRequest(url, capture)).end(), "response");
  for (const event of ["data: 1\n\n", "data: 2\n\n"]) {
    responses[0].write(event);
    expect(String(await once(response, "data"))).toBe(event);
  }
});

test("an upload streams: the API reads its start before the client has sent its end", async () => {
  const { capture, url } = await proxied((request, response) => request.pipe(response));
  const request = await openRequest(url, capture, {
    method: "POST",
    headers: ["Transfer-Encoding", "chunked"],
  });
  request.write("start");
  const [response] = await once(request, "response");
  expect(String(await once(response, "data"))).toBe("start");
  request.end("end");
  expect(String(await once(response, "data"))).toBe("end");
});

test("a client that stops reading stops the API from sending", async () => {
  let sent = 0;
  const { capture, url } = await proxied(async (_, response) => {
    for (; sent < 400; sent++) if (!response.write(Buffer.alloc(2 ** 20))) await once(response, "drain");
  });
  await once((await openRequest(url, capture)).end(), "response");
  await sleep(1000);
  expect(sent).toBeLessThan(60);
});

test("Expect: 100-continue gets its go-ahead", async () => {
  const { capture, url } = await proxied((request, response) => request.pipe(response));
  const request = await openRequest(url, capture, {
    method: "PUT",
    headers: ["Expect", "100-continue", "Content-Length", "4"],
  });
  request.flushHeaders();
  await once(request, "continue");
  const [response] = await once(request.end("body"), "response");
  expect(String(await response.toArray())).toBe("body");
});

test("HTTP/2 stays HTTP/2, with bodies, repeated cookies and trailers", async () => {
  const { capture, url } = await proxied(async (request, response) => {
    response.writeHead(200, {
      "set-cookie": ["a=1", "b=2"],
      "x-version": request.httpVersion,
      "x-te": request.headers.te,
    });
    response.addTrailers({ "grpc-status": "0" });
    response.end(Buffer.concat(await request.toArray()));
  });
  const session = await connectHttp2(url, capture);
  const stream = session.request({ ":method": "POST", ":path": "/", te: "trailers" }).end("ping");
  const [[headers], [trailers], body] = await Promise.all([
    once(stream, "response"),
    once(stream, "trailers"),
    stream.toArray(),
  ]);
  expect(headers).toMatchObject({ "set-cookie": ["a=1", "b=2"], "x-version": "2.0", "x-te": "trailers" });
  expect([trailers["grpc-status"], String(body)]).toEqual(["0", "ping"]);
  session.close();
});

test("over HTTP/2, a slow reader gets the whole body before the trailers, and a cut stream is an error", async () => {
  const { capture, url } = await proxied((request, response) => {
    response.addTrailers({ done: "yes" });
    if (request.url === "/cut") response.write("part", () => response.stream.close(2));
    else response.end(Buffer.alloc(3_000_000));
  });
  const session = await connectHttp2(url, capture);
  const stream = session.request({ ":path": "/" });
  await sleep(200);
  expect(Buffer.concat(await stream.toArray()).length).toBe(3_000_000);
  await expect(session.request({ ":path": "/cut" }).toArray()).rejects.toThrow(/NGHTTP2/);
  session.close();
});

test("over HTTP/2, every answer of a busy session keeps its status and body", async () => {
  const { url, caFile } = await startUpstream((request, response) =>
    response.writeHead(201).end(request.url),
  );
  // In a process of its own, where it reads heads and data while it is writing.
  const capture = await startCli([
    "start",
    "--watch",
    `${url}/*`,
    "--upstream-ca",
    caFile,
    "--failure-rate",
    "0",
  ]);
  const work = async (_, worker) => {
    const session = await connectHttp2(url, capture);
    for (let i = 0; i < 100; i++) {
      const stream = session.request({ ":path": `/${worker}/${i}` });
      const [[head], body] = await Promise.all([once(stream, "response"), stream.toArray()]);
      expect([head[":status"], body.join("")]).toEqual([201, `/${worker}/${i}`]);
    }
    session.close();
  };
  await Promise.all(Array.from({ length: 16 }, work));
});

test("an HTTP/2 client reaches an API that has only HTTP/1", async () => {
  const { capture, url } = await proxied((request, response) => response.end(request.httpVersion), {
    http2: false,
  });
  const session = await connectHttp2(url, capture);
  expect(String(await session.request({ ":path": "/" }).toArray())).toBe("1.1");
  session.close();
});

test.each([true, false])(
  "a WebSocket works, and its handshake can be throttled (TLS: %s)",
  async (secure) => {
    const { upstream, capture, url } = await proxied((_, response) => response.end(), { secure });
    new WebSocketServer({ server: upstream.server }).on("connection", (socket) =>
      socket.on("message", (data) =>
        socket.send(Buffer.concat([Buffer.from("echo "), data]), { binary: false }),
      ),
    );
    const open = async () => {
      const socket = await connectTo(url, capture);
      return new WebSocket(url.replace("http", "ws"), { createConnection: () => socket });
    };
    const socket = await open();
    await once(socket, "open");
    socket.send("hi");
    expect(String((await once(socket, "message"))[0])).toBe("echo hi");
    socket.close();
    capture.throttleNext(1);
    await expect(once(await open(), "open")).rejects.toThrow("429");
  },
);

test("Upgrade: h2c is declined, and the request goes through with its body", async () => {
  const { capture, url } = await proxied((request, response) => request.pipe(response), { secure: false });
  for (const tunnel of [[], ["--proxytunnel"]]) {
    const { stdout } = await execa("curl", [
      "-sS",
      "--http2",
      "--noproxy",
      "",
      "-x",
      capture.proxy,
      ...tunnel,
      "-d",
      "body",
      url,
    ]);
    expect(stdout).toBe("body");
  }
  expect(capture.session.state.summary().requests).toBe(2);
});

const hasIpv6 = await once(net.createServer().unref().listen(0, "::1"), "listening").then(
  Boolean,
  () => false,
);

test.each(hasIpv6 ? ["127.0.0.1", "::1"] : ["127.0.0.1"])(
  "the address %s is decrypted with a certificate that names it",
  async (host) => {
    const { capture, url } = await proxied((_, response) => response.end("real"), { host });
    expect(String((await exchange(url, capture)).bytes)).toBe("real");
    expect(capture.session.state.row(0).url).toBe(`${url}/`);
  },
);

test("a host that is not watched is tunnelled with its own certificate, until it is watched", async () => {
  const { upstream, capture, url } = await proxied((_, response) => response.end("real"), {}, { watch: [] });
  const untouched = { proxy: capture.proxy, caFile: upstream.caFile };
  expect(String((await exchange(url, untouched)).bytes)).toBe("real");
  expect(capture.session.state.notices()).toMatchObject([{ kind: "unwatched", host: new URL(url).host }]);
  const kept = await connectTo(url, untouched);
  await capture.update({ watch: [url] });
  await new Promise((resolve) =>
    kept
      .on("error", () => {})
      .on("close", resolve)
      .resume(),
  );
  await exchange(url, capture);
  expect(capture.session.state.summary().requests).toBe(1);
});

test.each(["before", "after"])("a client's cancel %s the head reaches the API", async (when) => {
  const closings = [];
  const { capture, url } = await proxied((_, response) => {
    if (when === "after") response.write("part");
    closings.push(once(response, "close"));
  });
  const request = (await openRequest(url, capture)).on("error", () => {}).end();
  await (when === "after" ? once(request, "response") : vi.waitUntil(() => closings.length > 0, 10_000));
  request.destroy();
  await Promise.all(closings);
  expect(capture.session.state.row(0).error).toMatch(/client closed/);
});

test.each(["before", "after"])("the API's reset %s the head reaches the client", async (when) => {
  const { capture, url } = await proxied(
    (request, response) => {
      if (when === "before") request.socket.resetAndDestroy();
      else response.write("part", () => setTimeout(() => request.socket.resetAndDestroy(), 50));
    },
    { secure: false },
  );
  await expect(exchange(url, capture)).rejects.toMatchObject({ code: "ECONNRESET" });
  expect(capture.session.state.row(0).error).toMatch(/server broke off/);
});

test("no timeout of ours cuts a slow answer or an idle connection", async () => {
  const { capture, url } = await proxied((request, response) =>
    setTimeout(() => response.end("late"), request.url === "/slow" ? 7000 : 0),
  );
  const idle = await connectTo(url, capture);
  const ask = async () => {
    idle.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
    return String(await once(idle, "data"));
  };
  expect(await ask()).not.toMatch(/timeout=/);
  expect(String((await exchange(`${url}/slow`, capture)).bytes)).toBe("late");
  expect(await ask()).toMatch(/^HTTP\/1.1 200/);
});

test("requests go on through the proxy that our own environment names", async () => {
  const upstream = await startUpstream((request, response) => response.end(request.headers.host), {
    host: "api.test",
  });
  const asked = [];
  const corporate = await startUpstream((request, response) => response.end(`plain ${request.url}`), {
    secure: false,
  });
  corporate.server.on("connect", (request, socket) => {
    asked.push([request.url, request.headers["proxy-authorization"]]);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .on("error", () => {})
      .pipe(net.connect(upstream.port, "127.0.0.1").on("error", () => {}))
      .pipe(socket);
  });
  for (const name of ["https_proxy", "http_proxy"])
    vi.stubEnv(name, `http://me:p%40ss@127.0.0.1:${corporate.port}`);
  const capture = await startTestCapture({ ...upstream.settings, watch: ["api.test"] });
  try {
    expect(String((await exchange("https://api.test/", capture)).bytes)).toBe("api.test");
    const [plain] = await once(
      http.get(capture.proxy, { path: "http://api.test/x", headers: { host: "api.test" } }),
      "response",
    );
    expect(String(await plain.toArray())).toBe("plain http://api.test/x");
    await exchange("https://api.test:8443/", { proxy: capture.proxy, caFile: upstream.caFile });
  } finally {
    vi.unstubAllEnvs();
  }
  const login = `Basic ${btoa("me:p@ss")}`;
  expect(asked).toEqual([
    ["api.test:443", login],
    ["api.test:8443", login],
  ]);
});
