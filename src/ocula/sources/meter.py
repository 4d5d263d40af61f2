"""What one read moves, and the means to stop it."""

import time
from dataclasses import dataclass, field
from threading import Event, Lock

from ocula.errors import OculaError


class TooSlow(OculaError):
    """A read passed its deadline or its requests timed out; a smaller one may succeed."""


class Cancelled(OculaError):
    """A read was stopped on purpose."""


@dataclass
class Meter:
    """A reader's threads report to it, and call `check` between requests and while they wait."""

    deadline: float | None = None
    """On the clock of `time.monotonic`."""
    cancel: Event = field(default_factory=Event)
    moved: int = 0
    """Bytes that crossed the network or came off the disk, as stored; none from the cache."""
    requests: int = 0
    chunks: int = 0
    """Chunks that the read needed, whether fetched, cached or absent."""
    absent: int = 0
    """Chunks that the store does not have, which read as the fill value."""
    latency: float | None = None
    """Seconds that the quickest request took."""
    _lock: Lock = field(default_factory=Lock, repr=False, compare=False)

    def count(
        self,
        *,
        moved: int = 0,
        requests: int = 0,
        chunks: int = 0,
        absent: int = 0,
        latency: float | None = None,
    ) -> None:
        with self._lock:
            self.moved += moved
            self.requests += requests
            self.chunks += chunks
            self.absent += absent
            if latency is not None and (self.latency is None or latency < self.latency):
                self.latency = latency

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled("The read was cancelled.")
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise TooSlow("The read took too long.")
