"""Sockets to web servers: TLS, proxies, and keeping them for the next request."""

import base64
import os
import re
import socket
import ssl
from collections import deque
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPSConnection
from threading import Lock
from time import monotonic
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi

CONNECTIONS = 64
_IDLE_SECONDS = 30
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")

Server = tuple[str, str]
"""A scheme, and a host with its port."""


@dataclass
class Connection:
    server: Server
    socket: socket.socket
    forwarding: dict[str, str] | None = None
    """The headers for a proxy, where it leads to one that takes whole URLs."""
    last_used: float = 0.0


_idle: deque[Connection] = deque()
_lock = Lock()


def reuse(server: Server) -> Connection | None:
    with _lock:
        # A router forgets a quiet connection and tells neither end.
        while _idle and monotonic() - _idle[0].last_used > _IDLE_SECONDS:
            _idle.popleft().socket.close()
        for place in range(len(_idle) - 1, -1, -1):
            if (found := _idle[place]).server == server:
                del _idle[place]
                return found
    return None


def keep(connection: Connection) -> None:
    connection.last_used = monotonic()
    with _lock:
        _idle.append(connection)
        if len(_idle) > CONNECTIONS:
            _idle.popleft().socket.close()


def connect(server: Server, timeout: float) -> Connection:
    scheme, host = server
    target = urlsplit(f"{scheme}://{host}")
    proxy = None if target.hostname in _LOCAL_HOSTS else _proxy(scheme, host)
    passes = credentials(proxy, "Proxy-Authorization") if proxy else {}
    first = host_of(proxy) if proxy else host
    if not re.fullmatch(r"[\w.\-\[\]:]+", host) or target.port == 0:
        raise ValueError("its host is not a valid name")
    link: HTTPConnection
    if scheme == "https":
        with _lock:
            context = _trust(os.environ.get("SSL_CERT_FILE"))
        link = HTTPSConnection(first, timeout=timeout, context=context)
        if proxy:
            link.set_tunnel(host, headers=passes)
    else:
        link = HTTPConnection(first, timeout=timeout)
    try:
        link.connect()
    except BaseException:
        link.close()
        raise
    return Connection(server, link.sock, passes if proxy and scheme == "http" else None)


def host_of(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2]


def credentials(url: SplitResult, header: str = "Authorization") -> dict[str, str]:
    if "@" not in url.netloc:
        return {}
    pair = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
    return {header: f"Basic {base64.b64encode(pair.encode()).decode()}"}


def _proxy(scheme: str, host: str) -> SplitResult | None:
    if not (named := getproxies().get(scheme)) or proxy_bypass(host):
        return None
    return urlsplit(named if "://" in named else f"http://{named}")


@cache
def _trust(named: str | None) -> ssl.SSLContext:
    """The named authorities or else the system's, and certifi's for a Python that finds none."""
    context = ssl.create_default_context(cafile=named)
    context.load_verify_locations(certifi.where())
    return context
