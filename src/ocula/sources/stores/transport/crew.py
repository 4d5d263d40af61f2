"""The threads of one read."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Condition, Event, Semaphore, Thread
from time import monotonic
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ocula.sources.meter import Cancelled, Meter

T = TypeVar("T")
Task = Callable[[], "Iterable[Task] | None"]
"""May hand back further tasks, as one that reads an index does for the chunks that it lists."""

CORES = min(os.cpu_count() or 1, 8)
_PULSE = 0.05
_jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
_idle = Semaphore(0)


def _hire(job: Callable[[], None]) -> None:
    """Threads are kept between reads, since starting them one by one delays a small read.

    They are daemons, which an executor's are not: one that waits on a silent server must hold up
    neither a cancelled read nor the end of the process.
    """
    _jobs.put(job)
    if not _idle.acquire(blocking=False):
        Thread(target=_serve, daemon=True).start()


def _serve() -> None:
    while True:
        _jobs.get()()
        _idle.release()


class Crew:
    """Runs tasks side by side until all are done, one fails, or the meter says to stop."""

    def __init__(self, meter: Meter | None = None, hands: int = 16, decoders: int = CORES) -> None:
        self.meter = meter or Meter()
        self._scratch: SimpleQueue[NDArray[np.uint8]] = SimpleQueue()
        for _ in range(decoders):
            self._scratch.put(np.empty(0, np.uint8))
        self._hands = hands
        self._stopped = Event()
        self._state = Condition()
        self._waiting: deque[Task] = deque()
        self._working = 0
        self._error: BaseException | None = None

    def check(self) -> None:
        self.meter.check()
        if self._stopped.is_set():
            raise Cancelled("The read was cancelled.")

    def pause(self, seconds: float) -> None:
        end = monotonic() + seconds
        while (left := end - monotonic()) > 0:
            self.check()
            self._stopped.wait(min(left, _PULSE))

    @contextmanager
    def decoding(self, size: int) -> Iterator[NDArray[np.uint8]]:
        """A buffer for one decoded chunk. There are few, and a thread waits its turn for one."""
        scratch = self._scratch.get()
        try:
            scratch = scratch if len(scratch) == size else np.empty(size, np.uint8)
            yield scratch
        finally:
            self._scratch.put(scratch)

    def run(self, tasks: Iterable[Task]) -> None:
        try:
            self.meter.check()
            self._add(tasks)
            with self._state:
                while not self._state.wait_for(lambda: self._error or not self._working, _PULSE):
                    self.meter.check()
            if self._error:
                raise self._error
        except BaseException:
            self._stopped.set()
            raise

    def map(self, function: Callable[[str], T], keys: Sequence[str]) -> dict[str, T]:
        results: dict[str, T] = {}

        def call(key: str) -> None:
            results[key] = function(key)

        self.run(partial(call, key) for key in keys)
        return {key: results[key] for key in keys}

    def _add(self, tasks: Iterable[Task]) -> None:
        tasks = list(tasks)
        with self._state:
            # At the front, so that a file that has been begun is finished before others are.
            self._waiting.extendleft(reversed(tasks))
            hired = min(len(tasks), self._hands - self._working)
            self._working += hired
        for _ in range(hired):
            _hire(self._work)

    def _work(self) -> None:
        while task := self._next():
            try:
                self.check()
                if further := task():
                    self._add(further)
            except BaseException as error:
                with self._state:
                    self._error = self._error or error
                    self._state.notify()
                self._stopped.set()

    def _next(self) -> Task | None:
        with self._state:
            if self._waiting and not self._stopped.is_set():
                return self._waiting.popleft()
            self._working -= 1
            if not self._working:
                self._state.notify()
            return None
