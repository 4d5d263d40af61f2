"""Which OpenGL draws the scenes: the machine's if one works, or else Ocula's own Mesa.

Without OpenGL, VTK does not raise an error: it crashes. So each kind is tried in another process.
"""

import ctypes
import os
import platform
import subprocess
import sys
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime.conda import Environment
from ocula.runtime.memo import Memo, stamps, variables

# Later releases have no OSMesa.
MESA = Environment(name="mesa", title="Software OpenGL (Mesa)", specs=("mesalib<25.1",))

SYSTEM_FIX = "install Mesa's EGL (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri)"

_WINDOW = "VTK_DEFAULT_OPENGL_WINDOW"
_EGL, _OSMESA, _X = "vtkEGLRenderWindow", "vtkOSOpenGLRenderWindow", "vtkXOpenGLRenderWindow"
_PROBE = Path(__file__).with_name("opengl_probe.py")


@dataclass(frozen=True)
class OpenGL:
    window: str = ""
    """VTK's class of render window; empty for the platform's own."""
    library: str = ""
    """To load first, where the system's loader would not find it."""
    renderer: str = ""
    """What the driver calls itself."""


@cache
def ensure_opengl() -> OpenGL:
    """Make this process able to draw off screen. Call it before making any render window."""
    opengl = require_opengl()
    if opengl.library:
        ctypes.CDLL(opengl.library, ctypes.RTLD_GLOBAL)
    if opengl.window:
        # Told which window to make, VTK does not first try X and warn of a "bad X server".
        os.environ[_WINDOW] = opengl.window
    return opengl


def require_opengl() -> OpenGL:
    if found := find_opengl():
        return found
    if sys.platform != "linux":
        raise OculaError("OpenGL 3.2 does not work here. Install or update the graphics driver.")
    try:
        MESA.require()
    except OculaError as error:
        raise OculaError(
            f"This machine has no working OpenGL library (libEGL or libOSMesa). {error} "
            f"Or {SYSTEM_FIX}."
        ) from error
    if found := find_opengl():
        return found
    raise OculaError(
        "This machine has no working OpenGL library (libEGL or libOSMesa), and the Mesa in "
        f"{MESA.prefix} fails too: {_probe(_own_mesa())}. To draw in 3-D, {SYSTEM_FIX}."
    )


def find_opengl() -> OpenGL | None:
    """The first kind that draws, without downloading one."""
    candidates = _candidates()
    memo = Memo("opengl", [candidates, *_facts()])
    if answer := memo.recall():
        return OpenGL(**answer)
    for candidate in candidates:
        if isinstance(found := _probe(candidate), OpenGL):
            if found.window != _X:  # an X server may be gone by the next run
                memo.remember(asdict(found))
            return found
    return None


def _candidates() -> list[OpenGL]:
    chosen = [os.environ[_WINDOW]] if os.environ.get(_WINDOW) else []
    if sys.platform != "linux":
        return [OpenGL(window) for window in (*chosen, "")]
    display = [_X] if os.environ.get("DISPLAY") else []
    found = [OpenGL(window) for window in dict.fromkeys([*chosen, _EGL, _OSMESA, *display])]
    return [*found, _own_mesa()] if MESA.installed else found


def _own_mesa() -> OpenGL:
    return OpenGL(_OSMESA, str(MESA.prefix / "lib" / "libOSMesa.so.8"))


def _facts() -> list[object]:
    """What, on changing, may change the answer."""
    vtk = find_spec("vtkmodules")
    watched = [(vtk and vtk.origin) or sys.executable, "/etc/ld.so.cache", "/dev/dri"]
    settings = variables("LD_", "VTK_", "EGL_", "__EGL_", "LIBGL_", "MESA_", "GALLIUM_", "CUDA_V")
    return [platform.node(), platform.release(), watched, stamps(watched), settings]


def _probe(candidate: OpenGL) -> OpenGL | str:
    """The candidate with its renderer's name, or why it does not draw."""
    environment = {name: value for name, value in os.environ.items() if name != _WINDOW}
    try:
        trial = subprocess.run(
            [sys.executable, "-P", str(_PROBE), candidate.library],
            env=environment | ({_WINDOW: candidate.window} if candidate.window else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if trial.returncode:
        return trial.stderr.strip().rpartition("\n")[2] or "it crashed"
    return replace(candidate, renderer=trial.stdout.strip().rpartition("\n")[2])
