"""A child process that is held to limits, and that ends, with all it started, when Ocula does."""

import os
import signal
import stat
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ocula.wording import byte_size, number

_WATCH_EVERY = 0.1
_LINGER = 5


class Stopped(Exception):
    """The process was ended early. The message completes "The program ..."."""

    def __init__(self, reason: str, output: str) -> None:
        super().__init__(reason)
        self.output = output


@dataclass(frozen=True)
class Limits:
    memory: int = 8 * 2**30
    """Bytes, for each process and for all together."""
    processes: int = 64
    files: int = 2 * 2**30
    """Bytes in the writable folder."""
    output: int = 8 * 2**20
    """Bytes printed."""

    def impose(self, command: Sequence[str]) -> list[str]:
        """`command` under the limits that the kernel can hold for a single process."""
        if sys.platform == "win32":
            return list(command)
        # macOS refuses -d. The unit of -d is 1024 bytes, and that of -f is 512.
        settings = [f"-d {self.memory // 1024}", f"-f {self.files // 512}", "-c 0"]
        script = "".join(f"ulimit {setting} 2>/dev/null; " for setting in settings)
        return ["/bin/sh", "-c", script + 'exec "$@"', "sh", *command]


class Process:
    """Standard output and standard error arrive as one stream, through `read`."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        folder: Path,
        environment: Mapping[str, str],
        limits: Limits,
    ) -> None:
        self._folder = folder
        self._limits = limits
        self._printed = bytearray()
        self._ended = False
        self._news = threading.Condition()
        self._child = subprocess.Popen(
            command,
            bufsize=0,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._guardian = _guard(self._child.pid)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._ended

    def send(self, line: str) -> None:
        assert self._child.stdin
        with suppress(BrokenPipeError):  # `read` reports the end
            self._child.stdin.write(line.encode() + b"\n")

    def read(self, *, until: str | None = None, seconds: float) -> str:
        """What it prints before the text `until`, or else before it ends.

        Raises `Stopped`, having ended the process, when it breaks a limit or ends too soon.
        """
        start = time.monotonic()
        watch_at = start + _WATCH_EVERY
        mark = until.encode() if until else None
        with self._news:
            while True:
                if mark and mark in self._printed:
                    before, _, self._printed = self._printed.partition(mark)
                    return before.decode(errors="replace")
                now = time.monotonic()
                if len(self._printed) > self._limits.output:
                    raise self._stop(f"printed more than {byte_size(self._limits.output)}")
                if self._ended:
                    if mark:
                        raise self._stop("ended unexpectedly")
                    return self._printed.decode(errors="replace")
                if now - start > seconds:
                    raise self._stop(f"took more than {number(seconds)} s")
                if now >= watch_at:
                    if excess := self._excess():
                        raise self._stop(excess)
                    watch_at = time.monotonic() + _WATCH_EVERY
                self._news.wait(_WATCH_EVERY)

    def family(self) -> list[int]:
        """It and all its descendants. Only Linux tells; elsewhere, just itself."""
        pids = [self._child.pid]
        for pid in pids:
            with suppress(OSError):
                for task in Path(f"/proc/{pid}/task").iterdir():
                    pids += map(int, (task / "children").read_bytes().split())
        return pids

    def wait(self) -> int | None:
        """Its exit status, which follows the end of its output; None if it goes on regardless."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_LINGER)
        status = self._child.returncode
        self._kill()
        return status

    def end(self) -> int:
        """End it and all that it started, and give its exit status."""
        if self._child.returncode is None:
            self._kill()
        if self._guardian:
            self._guardian.kill()
            self._guardian.communicate()
            self._guardian = None
        assert self._child.stdin
        self._child.stdin.close()
        return self._child.wait()

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._child.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)

    def _stop(self, reason: str) -> Stopped:
        self.end()
        return Stopped(reason, self._printed[: self._limits.output].decode(errors="replace"))

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            while len(self._printed) <= self._limits.output and (chunk := stream.read(2**16)):
                with self._news:
                    self._printed += chunk
                    self._news.notify()
        with self._news:
            self._ended = True
            self._news.notify()

    def _excess(self) -> str:
        """The limits on totals, which the kernel holds only with cgroups, and so with root."""
        limits, family = self._limits, self.family()
        if len(family) > limits.processes:
            return f"started more than {limits.processes} processes"
        if sum(map(_resident_bytes, family)) > limits.memory:
            return f"used more than {byte_size(limits.memory)} of memory"
        if sum(status.st_size for _, status in contents(self._folder)) > limits.files:
            return f"wrote more than {byte_size(limits.files)}"
        return ""


def contents(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Everything under a folder. Links are not followed."""
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with suppress(OSError):
                yield Path(parent, name), Path(parent, name).lstat()


def remove_links(folder: Path) -> None:
    """Leave only files and folders, so that reading a result cannot lead out of the sandbox."""
    for path, status in list(contents(folder)):
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            path.unlink()


def _resident_bytes(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGESIZE")
    except OSError:
        return 0


def _guard(group: int) -> subprocess.Popen[bytes] | None:
    """A shell that ends the process group when our end of its pipe closes, however we die.

    bubblewrap's --die-with-parent would fire when the starting thread ends, and only on Linux.
    """
    if sys.platform == "win32":
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -s KILL -- -{group}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
