"""The walls around a program: no network, a few folders to read and one to write.

bubblewrap builds them on Linux. Elsewhere, and where the kernel refuses user namespaces, a
`Sandbox` says that it does not confine, and its caller decides whether to go on. For a single
run, macOS has `seatbelt`.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime.conda import Environment

BUBBLEWRAP = Environment(name="bubblewrap", title="The sandbox (bubblewrap)", specs=("bubblewrap",))

# Programs, libraries and fonts. Nothing here belongs to a user.
_SYSTEM = (
    "/usr",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/fonts",
    "/var/cache/fontconfig",
)


@dataclass(frozen=True)
class Sandbox:
    bwrap: Path | None = None
    obstacle: str = ""
    """Why it does not confine."""

    @property
    def confines(self) -> bool:
        return self.bwrap is not None

    def wrap(
        self,
        command: Sequence[str],
        *,
        readable: Iterable[Path],
        writable: Path,
        seen_as: Path | None = None,
    ) -> list[str]:
        """The command line that runs `command` inside, with `writable` at the path `seen_as`.

        Start it with `ocula.runtime.process.Process`, which gives it no terminal and none of the
        user's variables, holds it to limits, and ends it when Ocula ends.
        """
        if self.bwrap is None:
            return list(command)
        walls = _walls(self.bwrap, readable)
        inside = str(seen_as or writable)
        walls += ["--bind", str(writable), inside, "--chdir", inside]
        return [*walls, "--remount-ro", "/", "--", *command]


def find_sandbox() -> Sandbox:
    """The best that this machine offers without a download. Trying one takes about 20 ms."""
    if sys.platform != "linux":
        return Sandbox(obstacle="bubblewrap runs only on Linux")
    obstacle = "bubblewrap is not installed"
    for bwrap in _candidates():
        obstacle = _obstacle(bwrap)
        if not obstacle:
            return Sandbox(bwrap)
    return Sandbox(obstacle=obstacle)


def sandbox_is_missing() -> bool:
    """Whether a download could help."""
    return sys.platform == "linux" and not _candidates()


def get_sandbox() -> Sandbox:
    """As `find_sandbox`, but first downloads bubblewrap if it is missing and that is allowed."""
    if sandbox_is_missing():
        try:
            BUBBLEWRAP.require()
        except OculaError as error:
            return Sandbox(obstacle=str(error))
    return find_sandbox()


def _candidates() -> list[Path]:
    # The machine's comes first: where AppArmor restricts user namespaces, only it has a profile.
    found = [Path(path)] if (path := shutil.which("bwrap")) else []
    return [*found, BUBBLEWRAP.prefix / "bin" / "bwrap"] if BUBBLEWRAP.installed else found


def _walls(bwrap: Path, readable: Iterable[Path]) -> list[str]:
    walls = [str(bwrap), "--unshare-all", "--cap-drop", "ALL"]
    walls += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    bound: list[Path] = []
    for path in [*map(Path, _SYSTEM), *sorted(readable)]:
        if not any(path.is_relative_to(folder) for folder in bound):
            walls += ["--ro-bind-try", str(path), str(path)]
            bound.append(path)
    return walls


def _obstacle(bwrap: Path) -> str:
    try:
        trial = subprocess.run(
            [*_walls(bwrap, []), "--", "/bin/sh", "-c", ":"],
            env={"PATH": os.defpath},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start: {error}"
    return f"bubblewrap is refused here: {trial.stderr.strip()}" if trial.returncode else ""
