"""Runs code that a model wrote: each run in a new sandbox, and never outside one unasked."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime import seatbelt
from ocula.runtime.process import Limits, Process, Stopped, remove_links
from ocula.runtime.sandbox import get_sandbox
from ocula.settings import Settings

LIMITS = Limits()


class NoSandbox(OculaError):
    pass


@dataclass(frozen=True)
class Run:
    output: str
    failure: str
    """Completes "The code ..."; empty if it ended well."""


def require_walls(settings: Settings) -> None:
    sandbox = get_sandbox()
    if not (sandbox.confines or seatbelt.is_available() or settings.allow_unsandboxed):
        raise NoSandbox(
            f"A model's code runs only in a sandbox, and there is none: "
            f"{sandbox.obstacle.rstrip('.')}. `ocula doctor` says more; OCULA_ALLOW_UNSANDBOXED=1 "
            "runs it all the same, with your own rights."
        )


def run_confined(
    command: Sequence[str],
    folder: Path,
    settings: Settings,
    *,
    readable: Iterable[Path],
    environment: Mapping[str, str],
    seconds: float,
) -> Run:
    """`folder` is all that it can write to, and holds only files and folders afterwards."""
    require_walls(settings)
    command, folder = LIMITS.impose(command), folder.resolve()
    if seatbelt.is_available():
        command = seatbelt.wrap(command, readable, folder)
    else:
        command = get_sandbox().wrap(command, readable=readable, writable=folder)
    own = {"HOME": str(folder), "TMPDIR": str(folder)}
    process = Process(command, folder=folder, environment={**environment, **own}, limits=LIMITS)
    try:
        output = process.read(seconds=seconds)
        status = process.wait()
    except Stopped as stop:
        return Run(stop.output, str(stop))
    finally:
        process.end()
        remove_links(folder)
    return Run(output, "" if status == 0 else "failed" if status == 1 else "crashed")


def run_python(script: Path, folder: Path, settings: Settings, seconds: float) -> Run:
    """With this Python and its packages, and with none of the folders that a user's PYTHONPATH,
    `.pth` files or editable installs would add."""
    python = Path(sys.executable).resolve()
    specs = (find_spec(name) for name in ("vtkmodules", "numpy", "scipy", "matplotlib", "pyvista"))
    sites = dict.fromkeys(Path(spec.origin).parents[1] for spec in specs if spec and spec.origin)
    library = Path(sysconfig.get_path("stdlib"))
    environment = {"PATH": os.defpath, "LANG": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1"}
    environment["PYTHONPATH"] = os.pathsep.join(map(str, sites))
    if sys.platform == "win32":
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    return run_confined(
        [str(python), "-S", "-P", "-B", str(script)],
        folder,
        settings,
        readable=[python, library.parent, script.parent, *sites],
        environment=environment,
        seconds=seconds,
    )
