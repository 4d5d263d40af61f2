"""Real R, kept warm and run in the sandbox."""

from ocula.runtime.r.apart import run_apart
from ocula.runtime.r.installation import require_r
from ocula.runtime.r.runner import RUNNER
from ocula.runtime.r.warm import RResult

__all__ = ["RResult", "rscript", "run_apart", "run_r", "warm_up", "work_folder"]

run_r = RUNNER.run
warm_up = RUNNER.warm_up
work_folder = RUNNER.work_folder


def rscript() -> tuple[list[str], dict[str, str]]:
    """The command and environment of a plain, cold Rscript, outside the sandbox."""
    r = require_r()
    return r.command, r.environment
