"""HTTP requests: connections, redirects, and trying again."""

import random
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from time import monotonic
from typing import TypeVar
from urllib.parse import SplitResult, unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import urllib3
from urllib3 import BaseHTTPResponse, HTTPConnectionPool
from urllib3 import exceptions as faults

from ocula.sources.meter import TooSlow
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import Damaged, Forbidden

T = TypeVar("T")

CONNECTIONS = 64
TIME_OUT = 15.0
"""Seconds of silence."""
FIRST_WAIT = 0.2
"""Seconds before the second try; each further wait is twice the last."""
TRIES = 4
_TIME_OUTS = 2
_TOLD_WAITS = 10
_LONGEST_WAIT = 120
_REDIRECTS = 8
_PIECE = 2**23
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


class _Busy(Damaged):
    def __init__(self, status: int, wait: float | None) -> None:
        super().__init__(f"drew the error {status} from the server")
        self.wait = wait


class Client:
    def __init__(self) -> None:
        self._calm_until = 0.0

    def insist(self, attempt: Callable[[], T], name: str, crew: Crew) -> T:
        """Try again while the fault may pass. When one request is told to wait, all do."""
        tries = time_outs = waits = 0
        while True:
            while (wait := self._calm_until - monotonic()) > 0:
                crew.pause(wait)
            crew.check()
            try:
                return attempt()
            except (Damaged, faults.HTTPError) as error:
                if isinstance(error, _Busy) and error.wait and waits < _TOLD_WAITS:
                    if error.wait > _LONGEST_WAIT:
                        told = f"the server is busy, and asks for a wait of {error.wait:,.0f} s"
                        raise ValueError(told) from None
                    self._calm_until = max(self._calm_until, monotonic() + error.wait)
                    waits += 1
                    continue
                tries += 1
                time_outs += _is_time_out(error)
                if time_outs == _TIME_OUTS or (tries == TRIES and _is_time_out(error)):
                    raise TooSlow(f"the request for {name} timed out ({tries} tries)") from None
                if tries == TRIES:
                    raise ValueError(f"{name} {_cause(error)} ({tries} tries)") from None
            crew.pause(FIRST_WAIT * 2 ** (tries - 1) * random.uniform(1, 1.5))

    @contextmanager
    def get(self, url: str, headers: Mapping[str, str], crew: Crew) -> Iterator[BaseHTTPResponse]:
        """A reply whose body is yet to be read, with a status of 200, 206, 304, 404 or 410."""
        for _ in range(_REDIRECTS):
            started = monotonic()
            response = _send(urlsplit(url), headers)
            crew.meter.count(requests=1, latency=monotonic() - started)
            try:
                if not (location := response.get_redirect_location()):
                    _check_status(response)
                    yield response
                    return
            finally:
                _release(response)
            # A password is part of its URL, and so follows a redirect only within the server.
            before, after = urlsplit(url), urlsplit(urljoin(url, location))
            if after.scheme not in ("http", "https"):
                raise ValueError("the server redirects to an address that is not on the web")
            is_within = (after.scheme, after.netloc) == (before.scheme, _host(before))
            url = (after._replace(netloc=before.netloc) if is_within else after).geturl()
        raise ValueError("the server redirects without end")


def _send(url: SplitResult, headers: Mapping[str, str]) -> BaseHTTPResponse:
    pool, is_forwarded = _pool(url.scheme, _host(url))
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    return pool.urlopen(
        "GET",
        f"{url.scheme}://{_host(url)}{target}" if is_forwarded else target,
        headers={"User-Agent": "ocula", **_credentials(url), **headers},
        retries=False,
        redirect=False,
        assert_same_host=False,
        timeout=TIME_OUT,
        preload_content=False,
    )


def pieces(response: BaseHTTPResponse, most: int, crew: Crew) -> Iterator[bytes]:
    """A reply's body, given up soon after `most` bytes."""
    size, is_encoded = response.length_remaining, "Content-Encoding" in response.headers
    try:
        if size is not None and size <= min(most, _PIECE) and not is_encoded:
            yield response.read()  # With no amount named, it is not copied.
            return
        while most >= 0 and (piece := response.read(min(most + 1, _PIECE))):
            most -= len(piece)
            yield piece
            crew.check()
    finally:
        crew.meter.count(moved=response.tell())


def _host(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2]


def _credentials(url: SplitResult, header: str = "Authorization") -> dict[str, str]:
    if "@" not in url.netloc:
        return {}
    pair = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
    return {header: urllib3.make_headers(basic_auth=pair)["authorization"]}


@cache
def _trust() -> ssl.SSLContext:
    """The system's authorities, and certifi's for a Python that finds none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


@lru_cache(maxsize=8)
def _pool(scheme: str, host: str) -> tuple[HTTPConnectionPool, bool]:
    """With whether it leads to a proxy that forwards whole URLs."""
    context = _trust() if scheme == "https" else None
    proxy = getproxies().get(scheme)
    is_local = urlsplit(f"//{host}").hostname in _LOCAL_HOSTS
    if not proxy or is_local or proxy_bypass(host):
        manager = urllib3.PoolManager(maxsize=CONNECTIONS, ssl_context=context)
        return manager.connection_from_url(f"{scheme}://{host}"), False
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    passes = _credentials(urlsplit(proxy), "Proxy-Authorization")
    manager = urllib3.ProxyManager(
        proxy, proxy_headers=passes, maxsize=CONNECTIONS, ssl_context=context
    )
    return manager.connection_from_url(f"{scheme}://{host}"), scheme == "http"


def _release(response: BaseHTTPResponse) -> None:
    """A connection serves again only once its reply has been read to the end."""
    if not response.closed:
        is_short = response.length_remaining is not None and response.length_remaining < 2**16
        response.drain_conn() if is_short else response.close()
    response.release_conn()


def _check_status(response: BaseHTTPResponse) -> None:
    status = response.status
    if status in (200, 206, 304, 404, 410):
        return
    if status in (408, 429) or status >= 500:
        try:
            wait = urllib3.Retry().get_retry_after(response)
        except faults.InvalidHeader:
            wait = None
        raise _Busy(status, wait or (5 * FIRST_WAIT if status == 429 else None))
    if status == 416:
        raise Damaged("is truncated")
    if status in (401, 403):
        raise Forbidden(f"the server refuses access (error {status})")
    if status == 301 and (region := response.headers.get("x-amz-bucket-region")):
        raise ValueError(f"its bucket is in another region; set AWS_REGION={region[:40]}")
    raise ValueError(f"the server answers with the error {status}")


def _is_time_out(error: Exception) -> bool:
    # urllib3 files a refused connection under time-outs too.
    return isinstance(error, faults.TimeoutError) and not isinstance(
        error, faults.NewConnectionError
    )


def _cause(error: Exception) -> str:
    """In words of our own, as the library's hold the URL with its secrets."""
    if isinstance(error, Damaged):
        return str(error)
    if isinstance(error, faults.NameResolutionError):
        return "is on a host whose name is not known"
    if isinstance(error, faults.NewConnectionError):
        return "is on a server that cannot be reached"
    if isinstance(error, faults.SSLError):
        reason = getattr(error.args[0], "verify_message", "no secure connection could be made")
        return f"is on a server that cannot be trusted: {reason}"
    if isinstance(error, faults.ProxyError):
        return "is behind a proxy that fails"
    return "was cut short by a broken connection"
