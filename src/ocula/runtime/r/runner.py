"""One warm R for the whole program, started on demand and again whenever it is lost."""

import atexit
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime.process import Limits, Process, Stopped
from ocula.runtime.r.fonts import provide_fonts
from ocula.runtime.r.installation import find_r, require_r
from ocula.runtime.r.warm import RResult, WarmR
from ocula.runtime.sandbox import get_sandbox, sandbox_is_missing

_CAN_FORK = sys.platform != "win32"


class Runner:
    """Safe to call from any thread; scripts run one at a time."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._warm: WarmR | None = None
        self._turn = threading.Lock()
        self._root: Path | None = None
        self._making_root = threading.Lock()

    @contextmanager
    def work_folder(self) -> Iterator[Path]:
        """A new, empty folder for one script and its files, removed afterwards."""
        with tempfile.TemporaryDirectory(dir=self._wings(), ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def warm_up(self) -> None:
        """Start R, without waiting for it. A download is left to the first script."""

        def start() -> None:
            with self._turn, suppress(OculaError):
                if find_r() and not sandbox_is_missing():
                    self._started()

        if _CAN_FORK:
            threading.Thread(target=start).start()

    def run(self, script: Path, seconds: float = 120) -> RResult:
        """Run a script that lies in a `work_folder()`, with that as its working directory."""
        if script.parent.parent != self._wings():
            raise ValueError(f"{script} is not in a work_folder()")
        if not _CAN_FORK:
            _say_unconfined(get_sandbox().obstacle)
            return self._run_cold(script, seconds)
        with self._turn:
            provide_fonts(script.parent, require_r().environment)
            warm = self._started()
            if not warm.sandbox.confines:
                _say_unconfined(warm.sandbox.obstacle)
            return warm.run(script, seconds)

    def close(self) -> None:
        self._stop()
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)
        self._root = None

    def _stop(self) -> None:
        if self._warm:
            self._warm.close()
        self._warm = None

    def _wings(self) -> Path:
        with self._making_root:
            self._root = self._root or Path(tempfile.mkdtemp(prefix="ocula-r-")).resolve()
            wings = self._root / "work"
            wings.mkdir(parents=True, exist_ok=True)
            return wings

    def _started(self) -> WarmR:
        if self._warm and not self._warm.usable:
            self._stop()
        if not self._warm:
            self._warm = WarmR(require_r(), get_sandbox(), self._wings(), self._limits)
        return self._warm

    def _run_cold(self, script: Path, seconds: float) -> RResult:
        r = require_r()
        process = Process(
            self._limits.impose([*r.command, "--encoding=UTF-8", script.name]),
            folder=script.parent,
            environment=r.environment,
            limits=self._limits,
        )
        try:
            output = process.read(seconds=seconds)
        except Stopped as stop:
            return RResult(False, stop.output, f"R {stop}.")
        finally:
            status = process.end()
        if status == 0:
            return RResult(True, output, "")
        return RResult(False, output, output[max(output.rfind("Error"), 0) :].strip())


@cache
def _say_unconfined(obstacle: str) -> None:
    print(
        f"R runs without a sandbox: {obstacle.rstrip('.')}. `ocula doctor` says more.",
        file=sys.stderr,
    )


RUNNER = Runner(Limits())
atexit.register(RUNNER.close)
