"""One GET request and its reply.

The reply is parsed by httptools. A read makes thousands of requests, and with urllib3 or
http.client each costs more processor time than decoding its chunk does.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import SplitResult, quote

import httptools

from ocula.sources.stores.transport import connections
from ocula.sources.stores.transport.connections import Connection, credentials, host_of
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import Damaged

T = TypeVar("T")

TIME_OUT = 15.0
"""Seconds of silence."""
_PULSE = 0.25
_PIECE = 2**16
_LONGEST_HEAD = 2**20
_ENCODINGS = {"content-encoding", "transfer-encoding"}
_AS_TYPED = "/?&=%:@!$'()*+,;~"


class Reply:
    """Its head has arrived; its body is read by `body` or `pieces`."""

    def __init__(self, connection: Connection, crew: Crew) -> None:
        self.status = 0
        self.headers: dict[str, str] = {}
        """With names in lower case."""
        self.latency = 0.0
        self.keeps_alive = False
        self._connection, self._crew = connection, crew
        self._parser: httptools.HttpResponseParser | None = httptools.HttpResponseParser(self)
        self._body: list[bytes] = []
        self._is_whole = False
        self._received = self._moved = 0

    @classmethod
    def get(cls, url: SplitResult, headers: Mapping[str, str], crew: Crew) -> "Reply":
        server = url.scheme, host_of(url)
        kept = connections.reuse(server)
        while True:
            reply = cls(kept or connections.connect(server, TIME_OUT), crew)
            try:
                reply._ask(url, headers)
                return reply
            except BaseException as error:
                reply.close()
                # A server may close a kept connection at any time, and that is no fault.
                is_stale = isinstance(error, OSError) and not isinstance(error, TimeoutError)
                if not (kept and is_stale and not reply._received):
                    raise
            kept = None

    @property
    def length(self) -> int | None:
        said = self.headers.get("content-length")
        return int(said) if said else None

    def body(self, most: int) -> bytearray:
        """Given up soon after `most` bytes. One of a stated length is received in place."""
        length = self.length
        if length is None or length > most or _ENCODINGS & self.headers.keys():
            return bytearray().join(self.pieces(most))
        body, start = bytearray(length), b"".join(self._body)
        self._body.clear()
        body[: len(start)] = start
        with memoryview(body) as view:
            while self._moved < length:
                rest = view[self._moved :]
                if not (count := self._wait(self._connection.socket.recv_into, rest)):
                    raise ConnectionResetError
                self._moved += count
        self._is_whole = True
        return body

    def pieces(self, most: int) -> Iterator[bytes]:
        """The body, given up soon after `most` bytes."""
        # A bucket sends what was uploaded zipped as it is, whatever the request accepts.
        is_zipped = self.headers.get("content-encoding", "").lower() == "gzip"
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 16) if is_zipped else None
        while most >= 0 and (self._body or not self._is_whole):
            if not self._body:
                self._receive()
                continue
            piece = self._body.pop() if len(self._body) == 1 else b"".join(self._body)
            self._body.clear()
            try:
                piece = inflater.decompress(piece, most + 1) if inflater else piece
            except zlib.error as error:
                raise Damaged("is corrupt") from error
            most -= len(piece)
            yield piece
        if inflater and most >= 0 and not inflater.eof:
            raise Damaged("is truncated")

    def close(self) -> None:
        self._crew.meter.count(moved=self._moved)
        self._parser = None
        if self._is_whole and self.keeps_alive:
            connections.keep(self._connection)
        else:
            self._connection.socket.close()

    def _ask(self, url: SplitResult, headers: Mapping[str, str]) -> None:
        (scheme, host), link = self._connection.server, self._connection.socket
        host = host if host.isascii() else host.encode("idna").decode()
        target = quote((url.path or "/") + (url.query and f"?{url.query}"), _AS_TYPED)
        said = {"Host": host, "User-Agent": "ocula", "Accept-Encoding": "identity"}
        said |= {**credentials(url), **headers}
        if (forwarding := self._connection.forwarding) is not None:
            target, said = f"{scheme}://{host}{target}", said | forwarding
        lines = "".join([f"{name}: {value}\r\n" for name, value in said.items()])
        if link.gettimeout() != (pulse := min(_PULSE, TIME_OUT)):
            link.settimeout(pulse)
        started = monotonic()
        link.sendall(f"GET {target} HTTP/1.1\r\n{lines}\r\n".encode("latin-1"))
        while not self.status:
            if self._received > _LONGEST_HEAD:
                raise Damaged("came with headers that have no end")
            self._receive()
        self.latency = monotonic() - started
        self._crew.meter.count(requests=1, latency=self.latency)

    def _wait(self, receive: Callable[[Any], T], argument: Any) -> T:
        limit = monotonic() + TIME_OUT
        while True:
            self._crew.check()
            try:
                return receive(argument)
            except TimeoutError:
                if monotonic() > limit:
                    raise

    def _receive(self) -> None:
        data = self._wait(self._connection.socket.recv, _PIECE)
        self._received += len(data)
        if data and self._parser:
            try:
                self._parser.feed_data(data)
            except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
                self.keeps_alive = False
                if not self._is_whole:
                    raise Damaged("came in a form that is not HTTP") from error
        elif not self.status or {"content-length", "transfer-encoding"} & self.headers.keys():
            raise ConnectionResetError
        else:
            self._is_whole = True

    # What the parser calls.

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.decode("latin-1").lower()] = value.decode("latin-1").strip()

    def on_headers_complete(self) -> None:
        if self._parser and (status := self._parser.get_status_code()) >= 200:
            self.status, self.keeps_alive = status, self._parser.should_keep_alive()
        else:
            self.headers.clear()

    def on_body(self, piece: bytes) -> None:
        self._body.append(piece)
        self._moved += len(piece)

    def on_message_complete(self) -> None:
        self._is_whole = bool(self.status)
