"""A new R for one script that a model wrote, so that it can leave nothing for the next."""

from pathlib import Path

from ocula.runtime.confined import run_confined
from ocula.runtime.r.fonts import font_folders, provide_fonts
from ocula.runtime.r.installation import require_r
from ocula.runtime.r.warm import RResult
from ocula.settings import Settings


def run_apart(script: Path, seconds: float, settings: Settings) -> RResult:
    r = require_r()
    provide_fonts(script.parent, r.environment)
    ran = run_confined(
        [*r.command, "--encoding=UTF-8", script.name],
        script.parent,
        settings,
        readable=[*r.folders, *font_folders(), Path(__file__).parent],
        environment=r.environment | {"OPENBLAS_NUM_THREADS": "1"},
        seconds=seconds,
    )
    error = ran.output[max(ran.output.find("Error"), 0) :]
    for trailer in ("Backtrace:", "Calls:", "Execution halted"):
        error = error.partition(trailer)[0]
    if ran.failure != "failed":
        error = f"R {ran.failure}." * bool(ran.failure)
    return RResult(not ran.failure, ran.output, error.strip())
