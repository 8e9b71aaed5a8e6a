"""Leads the Python clients that ignore HTTPS_PROXY to Retryscope.

Python runs this at start-up because its folder is on PYTHONPATH. It imports no client itself: each one is
patched if and when the app imports it.
"""

import os
import sys

PROXY = os.environ.get("RETRYSCOPE_PROXY")
CA_FILE = os.environ.get("RETRYSCOPE_CA_FILE")


def proxy_address():
    host, port = PROXY.split("//")[1].split(":")
    return host, int(port)


def goes_direct(host, port):
    from urllib.request import proxy_bypass_environment

    return (host, port) == proxy_address() or proxy_bypass_environment("%s:%s" % (host, port))


def tunnelling(create_connection):
    """Wraps a function like socket.create_connection. Pools, retries and TLS above it stay as they are."""

    def create_tunnel(address, *args, **kwargs):
        host, port = address
        if goes_direct(host, port):
            return create_connection(address, *args, **kwargs)
        target = ("[%s]:%d" if ":" in host and "[" not in host else "%s:%d") % (host, port)
        sock = create_connection(proxy_address(), *args, **kwargs)
        try:
            sock.sendall(("CONNECT %s HTTP/1.1\r\nHost: %s\r\n\r\n" % (target, target)).encode())
            reply = b""
            while not reply.endswith(b"\r\n\r\n"):
                byte = sock.recv(1)
                if not byte:
                    break
                reply += byte
            if reply.split()[1:2] != [b"200"]:
                raise ConnectionRefusedError("Retryscope could not connect to " + target)
        except BaseException:
            sock.close()
            raise
        return sock

    return create_tunnel


def patch_urllib3(connection):
    connection.create_connection = tunnelling(connection.create_connection)


def patch_http_client(client):
    init = client.HTTPConnection.__init__

    def init_with_tunnel(self, *args, **kwargs):
        init(self, *args, **kwargs)
        self._create_connection = tunnelling(self._create_connection)

    client.HTTPConnection.__init__ = init_with_tunnel


def patch_aiohttp(aiohttp):
    from yarl import URL

    request = aiohttp.ClientSession._request

    def request_through_proxy(self, method, str_or_url, *args, **kwargs):
        try:
            url = (getattr(self, "_base_url", None) or URL()).join(URL(str_or_url))
            over_tcp = isinstance(self.connector, aiohttp.TCPConnector)
            if over_tcp and url.host and not goes_direct(url.host, url.port):
                kwargs["proxy"] = kwargs.get("proxy") or PROXY
        except (TypeError, ValueError):
            pass  # aiohttp reports a bad URL in its own way.
        return request(self, method, str_or_url, *args, **kwargs)

    aiohttp.ClientSession._request = request_through_proxy


def patch_httpx(httpx):
    """A client that is given a transport, as retrying ones are, no longer reads the proxy variables."""

    def patch_transport(transport):
        init = transport.__init__

        def init_with_both_pools(self, *args, **kwargs):
            if kwargs.get("proxy") or kwargs.get("uds"):
                return init(self, *args, **kwargs)
            init(self, *args, **dict(kwargs, proxy=httpx.Proxy(PROXY)))
            proxied = self._pool
            init(self, *args, **kwargs)
            self._pool = PoolRouter(self._pool, proxied)

        transport.__init__ = init_with_both_pools

    patch_transport(httpx.HTTPTransport)
    patch_transport(httpx.AsyncHTTPTransport)


class PoolRouter:
    """Stands where an httpx transport keeps its connection pool, and picks one of two for each request."""

    def __init__(self, direct, proxied):
        self.direct, self.proxied = direct, proxied

    def __getattr__(self, name):
        return getattr(object.__getattribute__(self, "direct"), name)

    def pool_for(self, request):
        origin = request.url.origin
        return self.direct if goes_direct(origin.host.decode(), origin.port) else self.proxied

    def handle_request(self, request):
        return self.pool_for(request).handle_request(request)

    def handle_async_request(self, request):
        return self.pool_for(request).handle_async_request(request)

    def __enter__(self):
        return self

    async def __aenter__(self):
        return self

    def close(self, *_error, **_named):
        self.direct.close()
        self.proxied.close()

    async def aclose(self, *_error, **_named):
        await self.direct.aclose()
        await self.proxied.aclose()

    __exit__, __aexit__ = close, aclose


def patch_ssl(ssl):
    """SSL_CERT_FILE does not reach a client that names its own CA file, such as certifi's."""
    load = ssl.SSLContext.load_verify_locations

    def load_with_our_ca(self, *args, **kwargs):
        load(self, *args, **kwargs)
        if os.path.exists(CA_FILE):
            load(self, CA_FILE)

    ssl.SSLContext.load_verify_locations = load_with_our_ca


class PatchOnImport:
    def __init__(self, patches):
        self.patches = patches
        self.finding = set()

    def find_spec(self, name, path=None, target=None):
        if name not in self.patches or name in self.finding:
            return None
        from importlib.util import find_spec

        self.finding.add(name)
        try:
            spec = find_spec(name)
        finally:
            self.finding.discard(name)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = PatchingLoader(spec.loader, self.patches[name])
        return spec


class PatchingLoader:
    def __init__(self, loader, patch):
        self.loader, self.patch = loader, patch

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        apply_patch(self.patch, module)


def apply_patch(patch, module):
    try:
        patch(module)
    except (AttributeError, ImportError) as error:
        sys.stderr.write("Retryscope cannot hook this version of %s: %s\n" % (module.__name__, error))


def install():
    patches = {
        "urllib3.util.connection": patch_urllib3,
        "http.client": patch_http_client,
        "aiohttp": patch_aiohttp,
        "httpx": patch_httpx,
        "ssl": patch_ssl,
    }
    for name in patches.keys() & sys.modules.keys():
        apply_patch(patches[name], sys.modules[name])
    sys.meta_path.insert(0, PatchOnImport(patches))


def run_hidden_sitecustomize():
    """Python imports only the first module of this name, and ours has taken the place of the user's."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    ours = sys.modules.pop(__name__)
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


if PROXY and CA_FILE:
    install()
run_hidden_sitecustomize()
