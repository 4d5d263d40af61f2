"""Who may use the server: whoever has its token, at its own address, from its own page."""

import re
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ocula.server.places import API

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Plotly and vtk.js set styles as they draw.
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "worker-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
FOR_GOOD = {"cache-control": "private, max-age=31536000, immutable"}
"""For what is named by its content."""
_NO_TOKEN = "This needs the server's token. Open the whole URL that `ocula serve` printed."
_REFUSAL = """<!doctype html>
<html lang="en">
<meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ocula</title>
<main style="font: 1rem/1.5 system-ui, sans-serif; max-width: 30rem; margin: 30vh auto 0">
<h1 style="font-size: 1.25rem">Ocula is locked</h1>
<p>{why}</p>
</main>
"""


@dataclass(frozen=True)
class Access:
    token: str
    hosts: tuple[str, ...] = ()
    """Names, besides loopback's, by which a proxy's users know the server."""
    prefix: str = ""
    """The path under which a proxy shows it, as in /user/ada/proxy/8765."""


class Gate:
    """A request passes with or without the prefix, since some proxies take it off."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, prefix, path = Request(scope), self._access.prefix, scope["path"]
        if prefix and path.startswith(f"{prefix}/"):
            scope, path = {**scope, "root_path": prefix}, path.removeprefix(prefix)
        is_api = path.startswith(f"/{API}/")
        is_asset = path.startswith("/assets/")
        is_new = not is_api and self._is_token(request.query_params.get("token"))

        async def dressed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_asset and message["status"] == 200:
                    headers.update(FOR_GOOD)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_new:
                    # With no Path, a browser keeps it to the page's folder, whatever the prefix.
                    cookie = f"{_cookie(request)}={self._access.token}; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        app: ASGIApp = self._app
        if refusal := self._refusal(request):
            app = _refused(*refusal, is_api)
        elif prefix and path == prefix:
            is_new = False
            query = scope["query_string"].decode("latin-1")
            app = RedirectResponse(f"{prefix}/?{query}".removesuffix("?"))
        return await app(scope, receive, dressed)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # Any port will do: a tunnel has its own.
        if _name(f"//{host}") not in (*LOOPBACK, *self._access.hosts):
            return 403, "This server does not answer to that name; `--allow-host NAME` adds one."
        is_own = origin is None or origin.partition("://")[2].lower() == host.lower()
        if not (is_own or _name(origin or "") in self._access.hosts):
            return 403, "This server does not answer the pages of other sites."
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        offered = (
            request.query_params.get("token"),
            bearer.strip() if scheme.lower() == "bearer" else None,
            request.cookies.get(_cookie(request)),
        )
        return None if any(map(self._is_token, offered)) else (401, _NO_TOKEN)

    def _is_token(self, offered: str | None) -> bool:
        given = (offered or "").encode(errors="replace")
        return secrets.compare_digest(given, self._access.token.encode())


def _refused(status: int, why: str, is_api: bool) -> Response:
    headers = {"www-authenticate": "Bearer"} if status == 401 else None
    if is_api:
        return JSONResponse({"error": why}, status, headers)
    marked = re.sub("`(.*?)`", r"<code>\1</code>", why)
    return HTMLResponse(_REFUSAL.format(why=marked), status, headers)


def _name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _cookie(request: Request) -> str:
    """Cookies know nothing of ports, and two servers may share a host."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"ocula-{port}" if port.isdecimal() else "ocula"
