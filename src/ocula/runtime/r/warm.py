"""The R that stays loaded between turns, and runs each script in a fork of itself."""

import json
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ocula.runtime.process import Limits, Process, Stopped, remove_links
from ocula.runtime.r.fonts import CJK_FONTS, font_folders
from ocula.runtime.r.installation import Installation
from ocula.runtime.sandbox import Sandbox

_HERE = Path(__file__).parent
_START_SECONDS = 300

_TUNING = {
    # Threads do not survive a fork.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "CLI_NO_THREAD": "1",
    # What a fork compiles is thrown away with it.
    "R_ENABLE_JIT": "0",
    # A collection in a fork copies every page that it marks, so collect seldom.
    "R_NSIZE": "5M",
    "R_VSIZE": "256M",
}


@dataclass(frozen=True)
class RResult:
    ok: bool
    output: str
    """All that the script printed, with its messages and warnings."""
    error: str
    """Why it failed; empty when it did not."""


class WarmR:
    """Not safe for two threads at once. Once `usable` is false, close it and start another.

    The sandbox writes to one folder, the stage. A script's own folder is moved there for its run,
    and the sandbox sees the stage at the path of `wings`, where work folders wait: so a script
    finds its folder at the usual path, and no other script's.
    """

    def __init__(self, r: Installation, sandbox: Sandbox, wings: Path, limits: Limits) -> None:
        self.sandbox = sandbox
        self._has_cjk = CJK_FONTS.installed  # R lists the fonts once, as it starts
        self._stage = Path(tempfile.mkdtemp(dir=wings.parent)) if self.sandbox.confines else wings
        self._scratch = Path(tempfile.mkdtemp(dir=self._stage))
        scratch = str(wings / self._scratch.name)
        command = [*r.command, str(_HERE / "server.R"), str(_HERE / "rehearsal.R")]
        self._process = Process(
            sandbox.wrap(
                limits.impose(command),
                readable=[*r.folders, *font_folders(), _HERE],
                writable=self._stage,
                seen_as=wings,
            ),
            folder=self._stage,
            environment=r.environment | _TUNING | {"HOME": scratch, "TMPDIR": scratch},
            limits=limits,
        )
        self._healthy = True

    @property
    def usable(self) -> bool:
        return self._healthy and self._process.running and self._has_cjk == CJK_FONTS.installed

    def run(self, script: Path, seconds: float) -> RResult:
        mark = secrets.token_hex(16)
        self._healthy = False  # until the answer has been read to its end
        with self._staged(script.parent):
            try:
                self._process.send(json.dumps({"script": str(script), "mark": mark}))
                self._process.read(until=mark, seconds=_START_SECONDS)
                output = self._process.read(until=mark, seconds=seconds)
                answer = json.loads(self._process.read(until=mark, seconds=seconds))
                self._healthy = answer["healthy"]
            except Stopped as stop:
                return RResult(False, stop.output, f"R {stop}.")
            finally:
                if not self._healthy:
                    self._process.end()
        return RResult(answer["ok"], output, answer["error"])

    def close(self) -> None:
        self._process.end()
        shutil.rmtree(self._stage if self.sandbox.confines else self._scratch, ignore_errors=True)

    @contextmanager
    def _staged(self, folder: Path) -> Iterator[None]:
        if not self.sandbox.confines:
            yield
            return
        staged = folder.rename(self._stage / folder.name)
        try:
            yield
        finally:
            remove_links(self._stage)
            if staged.is_dir():
                staged.rename(folder)
