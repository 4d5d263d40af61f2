"""Work done on the main thread of another process, where VTK is at home and a crash costs nothing
else. A Dask worker may not have children by `multiprocessing`, so these are plain subprocesses."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from ocula.errors import OculaError, cause_of

T = TypeVar("T")

_IDLE_SECONDS = 20
_LIFE = 50
"""Pieces of work. Whatever a library leaks goes with the process."""

_idle: dict["_Aide", threading.Timer] = {}
_lock = threading.Lock()


def aside(work: Callable[[], T]) -> T:
    """`work` and its result are pickled. Every failure is an `OculaError`."""
    with _lock:
        aide, timer = _idle.popitem() if _idle else (_Aide(), None)
    if timer:
        timer.cancel()
    try:
        result, failure = aide.run(work)
    except BaseException:
        aide.end()
        raise
    if aide.done < _LIFE:
        timer = threading.Timer(_IDLE_SECONDS, dismiss, [aide])
        timer.daemon = True
        with _lock:
            _idle[aide] = timer
        timer.start()
    else:
        aide.end()
    if failure:
        raise OculaError(failure)
    done: T = result
    return done


def dismiss(*only: "_Aide") -> None:
    """Ends the processes that wait for more work."""
    with _lock:
        leaving = {aide: _idle.pop(aide) for aide in only or [*_idle] if aide in _idle}
    for aide, timer in leaving.items():
        timer.cancel()
        aide.end()


class _Aide:
    def __init__(self) -> None:
        self.done = 0
        # In a session of its own, it does not get the terminal's Ctrl-C.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True,
        )  # fmt: skip

    def run(self, work: Callable[[], Any]) -> Any:
        assert self._process.stdin and self._process.stdout
        self.done += 1
        try:
            pickle.dump(pickle.dumps(work), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self._process.wait()
            how = (signal.strsignal(-status) or "").lower() if status < 0 else f"status {status}"
            guess = ", perhaps for want of memory" * (status == -9)
            raise OculaError(f"The process that worked on it crashed ({how}){guess}.") from None

    def end(self) -> None:
        with suppress(OSError, ValueError):
            self._process.communicate()


def _serve() -> None:
    # Libraries print, and child processes read: the messages get descriptors of their own.
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    inbox, busy = SimpleQueue[bytes](), threading.Event()

    def listen() -> None:
        """The end of the stream is the end of the parent, however it came."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                order = pickle.load(orders)
                busy.set()
                inbox.put(order)
        os._exit(0) if busy.is_set() else inbox.put(b"")

    # Importing makes a great many objects that last, so collecting waits until a piece is done.
    gc.set_threshold(200_000, 20, 20)
    threading.Thread(target=listen, daemon=True).start()
    while order := inbox.get():
        try:
            answer = pickle.loads(order)(), ""
        except Exception as error:
            answer = None, cause_of(error)
        busy.clear()
        pickle.dump(answer, answers)
        answers.flush()
        gc.collect()


if __name__ == "__main__":
    _serve()
