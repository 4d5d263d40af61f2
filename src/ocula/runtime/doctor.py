"""What works on this machine, and the fix for what does not."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime import seatbelt
from ocula.runtime.opengl import MESA, SYSTEM_FIX, find_opengl, require_opengl
from ocula.runtime.r.installation import MANAGED_R, find_r, require_r, versions
from ocula.runtime.sandbox import BUBBLEWRAP, find_sandbox, sandbox_is_missing
from ocula.settings import load_settings

_INSTALL = "Run `ocula doctor --install`"


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    fix: str = ""
    """Empty when all is well."""


def checks() -> list[Check]:
    """Each part, tried for real. Nothing is downloaded."""
    settings = load_settings()
    return [
        _opengl(),
        _r(),
        _sandbox(),
        _folder("Home folder", settings.home, "OCULA_HOME"),
        _folder("Cache folder", settings.cache, "OCULA_CACHE"),
    ]


def install(*further: Callable[[], object]) -> None:
    """Download now whatever a first use would. One part's failure does not stop the others."""
    steps = [require_opengl, require_r, *([BUBBLEWRAP.require] if sandbox_is_missing() else [])]
    failures = []
    for step in (*steps, *further):
        try:
            step()
        except OculaError as error:
            failures.append(str(error))
    if failures:
        raise OculaError("\n".join(failures))


def _opengl() -> Check:
    if found := find_opengl():
        return Check("OpenGL", True, found.renderer + (", Ocula's own" if found.library else ""))
    if sys.platform != "linux":
        fix = "Install or update the graphics driver."
    elif MESA.installed:
        fix = f"Ocula's own Mesa fails too; {SYSTEM_FIX}."
    else:
        fix = f"{_INSTALL}, or {SYSTEM_FIX}."
    return Check("OpenGL", False, "No OpenGL library works, and 3-D views need one.", fix)


def _r() -> Check:
    r = find_r()
    if not r:
        detail = "No R has ggplot2 4 and the other packages that figures need."
        return Check("R", False, detail, f"{_INSTALL}, or let the first figure do so.")
    if found := versions(r):
        return Check("R", True, f"{found}, at {r.rscript}")
    if r.rscript.is_relative_to(MANAGED_R.prefix):
        fix = f"Delete {MANAGED_R.prefix}. {_INSTALL}."
    else:
        fix = "Mend that R, or take it off PATH so that Ocula sets up its own."
    return Check("R", False, f"{r.rscript} cannot load the packages that figures need.", fix)


def _sandbox() -> Check:
    sandbox = find_sandbox()
    if sandbox.confines:
        return Check("Sandbox", True, f"bubblewrap, at {sandbox.bwrap}")
    if sandbox_is_missing():
        fix = f"{_INSTALL}, or let the first figure do so."
    elif sys.platform == "linux":
        fix = (
            "Install the system's bubblewrap package, or have an administrator allow "
            "unprivileged user namespaces."
        )
    else:
        fix = "None is possible here. Figures are still drawn, under a time limit."
    code = "runs under sandbox-exec" if seatbelt.is_available() else "is refused"
    detail = f"There is no sandbox for R: {sandbox.obstacle}. A model's code {code}."
    return Check("Sandbox", False, detail, fix)


def _folder(name: str, path: Path, variable: str) -> Check:
    nearest = next(folder for folder in (path, *path.parents) if os.path.lexists(folder))
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return Check(name, True, str(path))
    return Check(name, False, f"{path} cannot be written to.", f"Set {variable} to another folder.")
