"""The server's end of one worker."""

import asyncio
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ocula.errors import OculaError
from ocula.server.errors import STATUSES, Crashed, Stopped
from ocula.server.workers.messages import HEAD, Context, Signal, Work, packed

Listener = Callable[[dict[str, Any]], None]

_TO_NOTICE = 1
"""Seconds. Compiled code notices no signal, and the process is then ended instead."""
_TO_FINISH = 60
"""Seconds for an exploration to come to its end and write its report."""


class Absent(Crashed):
    """It had ended before it was given the work."""


class Worker:
    def __init__(self) -> None:
        self.studies: list[str] = []
        """Those that it may still have open, the latest last."""
        self.idle_since = time.monotonic()
        self.is_ended = False
        self._process: asyncio.subprocess.Process | None = None
        self._has_started = self._must_stop = self._is_gentle = False
        self._deadline: asyncio.TimerHandle | None = None

    async def start(self, scratch: Path) -> None:
        """Its temporary files go under `scratch`, since it may be ended with no time to tidy."""
        # -P keeps the served folder's files out of the imports. In a session of its own, the
        # worker does not get the terminal's Ctrl-C.
        self._process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "ocula.server.workers",
            stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE, start_new_session=True,
            env=os.environ | {"TMPDIR": str(scratch)},
        )  # fmt: skip
        if self.is_ended:
            self.end()
        await self._heard()

    @property
    def is_alive(self) -> bool:
        return not self.is_ended and bool(self._process and self._process.returncode is None)

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(psutil.Process(self._process.pid).memory_info().rss) if self._process else 0
        return 0

    async def run(self, context: Context, work: Work, listen: Listener) -> Any:
        """Raises what the work raised, `Stopped` or `Crashed`."""
        assert self._process and self._process.stdin
        self._process.stdin.write(packed((context, work)))
        try:
            while True:
                match await self._heard():
                    case "started", _:
                        self._has_started = True
                        if self._must_stop:
                            self._interrupt()
                    case "event", event:
                        listen(event)
                    case "result", result:
                        return result
                    case "error", (kind, message):
                        raise (kind if kind in STATUSES else OculaError)(message)
                    case "stopped", _:
                        raise Stopped("Stopped.")
        finally:
            self._has_started = self._must_stop = False
            self.idle_since = time.monotonic()
            if self._deadline:
                self._deadline.cancel()

    def stop(self, gently: bool = False) -> None:
        """The work at hand; `gently` where it has something to keep."""
        if not self._must_stop:
            self._must_stop, self._is_gentle = True, gently
            if self._has_started:
                self._interrupt()

    def end(self) -> None:
        """Its R sessions and sandboxes end with it."""
        self.is_ended = True
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def ended(self) -> None:
        self.end()
        if self._process and self._process.stdin:
            self._process.stdin.close()
            await self._process.communicate()

    def _interrupt(self) -> None:
        assert self._process
        # Windows has no such signal to send.
        with suppress(ProcessLookupError, ValueError):
            self._process.send_signal(signal.SIGINT)
        seconds = _TO_FINISH if self._is_gentle else _TO_NOTICE
        self._deadline = asyncio.get_running_loop().call_later(seconds, self.end)

    async def _heard(self) -> tuple[Signal, Any]:
        assert self._process and self._process.stdout
        read = self._process.stdout.readexactly
        try:
            message: tuple[Signal, Any] = pickle.loads(await read(int.from_bytes(await read(HEAD))))
        except asyncio.IncompleteReadError:
            was_meant, self.is_ended = self.is_ended, True
            status = await self._process.wait()
            if was_meant or self._must_stop:
                raise Stopped("Stopped.") from None
            raise (Crashed if self._has_started else Absent)(_last_words(status)) from None
        return message


def _last_words(status: int) -> str:
    how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    guess = ", perhaps for want of memory" * (status == -9)
    return (
        f"The process that was doing this ended ({(how or '').lower()}){guess}. "
        "Finished turns are kept."
    )
