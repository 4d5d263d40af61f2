"""Requests that follow redirects, try again, and wait when they are told to."""

import random
import socket
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from email.utils import parsedate_to_datetime
from time import monotonic, time
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

from ocula.sources.meter import TooSlow
from ocula.sources.stores.transport.connections import host_of
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.exchange import Reply
from ocula.sources.stores.transport.files import Damaged, Forbidden

T = TypeVar("T")

FIRST_WAIT = 0.2
"""Seconds before the second try; each further wait is twice the last."""
TRIES = 4
_TIME_OUTS = 2
_TOLD_WAITS = 10
_LONGEST_WAIT = 120
_REDIRECTS = 8


class _Busy(Damaged):
    def __init__(self, status: int, wait: float | None) -> None:
        super().__init__(f"drew the error {status} from the server")
        self.wait = wait


class _Silent(Damaged):
    pass


class Client:
    """The requests to one store."""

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
            except Damaged as error:
                if isinstance(error, _Busy) and error.wait and waits < _TOLD_WAITS:
                    if error.wait > _LONGEST_WAIT:
                        told = f"the server is busy, and asks for a wait of {error.wait:,.0f} s"
                        raise ValueError(told) from None
                    self._calm_until = max(self._calm_until, monotonic() + error.wait)
                    waits += 1
                    continue
                tries += 1
                time_outs += isinstance(error, _Silent)
                if time_outs == _TIME_OUTS or (tries == TRIES and isinstance(error, _Silent)):
                    raise TooSlow(f"the request for {name} timed out ({tries} tries)") from None
                if tries == TRIES:
                    raise ValueError(f"{name} {error} ({tries} tries)") from None
            crew.pause(FIRST_WAIT * 2 ** (tries - 1) * random.uniform(1, 1.5))


@contextmanager
def get(url: str, headers: Mapping[str, str], crew: Crew) -> Iterator[Reply]:
    """A reply whose body is yet to be read, with a status of 200, 206, 304, 404 or 410."""
    for _ in range(_REDIRECTS):
        before = urlsplit(url)
        try:
            reply = Reply.get(before, headers, crew)
        except OSError as error:
            raise _fault(error) from None
        with closing(reply):
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                _check_status(reply)
                try:
                    yield reply
                except (ConnectionError, TimeoutError, ssl.SSLError) as error:
                    raise _fault(error) from None
                return
        after = urlsplit(urljoin(url, reply.headers["location"]))
        if after.scheme not in ("http", "https") or not after.hostname:
            raise ValueError("the server redirects to an address that is not on the web")
        # A password is part of its URL, and so follows a redirect only within the server.
        is_within = (after.scheme, after.netloc) == (before.scheme, host_of(before))
        url = (after._replace(netloc=before.netloc) if is_within else after).geturl()
    raise ValueError("the server redirects without end")


def _check_status(reply: Reply) -> None:
    status = reply.status
    if status in (200, 206, 304, 404, 410):
        return
    if status in (408, 429) or status >= 500:
        wait = _seconds(reply.headers.get("retry-after", ""))
        raise _Busy(status, wait or (5 * FIRST_WAIT if status == 429 else None))
    if status == 416:
        raise Damaged("is truncated")
    if status in (401, 403):
        raise Forbidden(f"the server refuses access (error {status})")
    if status == 301 and (region := reply.headers.get("x-amz-bucket-region")):
        raise ValueError(f"its bucket is in another region; set AWS_REGION={region[:40]}")
    raise ValueError(f"the server answers with the error {status}")


def _seconds(retry_after: str) -> float:
    """It is a count of them, or a date."""
    try:
        if retry_after.replace(".", "", 1).isdecimal():
            return float(retry_after)
        return max(parsedate_to_datetime(retry_after).timestamp() - time(), 0)
    except ValueError:
        return 0


def _fault(error: OSError) -> ValueError:
    if isinstance(error, TimeoutError):
        return _Silent()
    if isinstance(error, ssl.SSLCertVerificationError):
        return ValueError(f"its server cannot be trusted ({error.verify_message})")
    if isinstance(error, socket.gaierror):
        return Damaged("is on a host whose name is not known")
    if isinstance(error, ConnectionResetError | ConnectionAbortedError | BrokenPipeError):
        return Damaged("was cut short by a broken connection")
    return Damaged(f"is on a server that cannot be reached: {error.strerror or error}")
