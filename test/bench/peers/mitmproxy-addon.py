"""Forwards, or answers 429, and prints the proxy's address first as the other peers do."""

import json
import os

from mitmproxy import ctx, http


def load(loader):
    loader.add_option("inject", bool, False, "Answer every request with 429")


def running():
    port = ctx.master.addons.get("proxyserver").listen_addrs()[0][1]
    ca_file = os.path.join(ctx.options.confdir, "mitmproxy-ca-cert.pem")
    print(json.dumps({"proxy": f"http://127.0.0.1:{port}", "caFile": ca_file}), flush=True)


def request(flow):
    if ctx.options.inject:
        headers = {"retry-after": "2", "content-type": "application/json"}
        flow.response = http.Response.make(429, b'{"error":"Too many requests"}', headers)


def responseheaders(flow):
    if flow.response.headers.get("content-type") == "text/event-stream":
        flow.response.stream = True
