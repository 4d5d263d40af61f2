"""Which R draws the figures: the machine's if it has the packages, or else Ocula's own."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ocula.runtime.conda import Environment
from ocula.runtime.memo import Memo, stamps, variables
from ocula.runtime.r.fonts import font_variables

PACKAGES = (
    "ggplot2",
    "dplyr",
    "tidyr",
    "readr",
    "forcats",
    "stringr",
    "scales",
    "ggrepel",
    "ggridges",
    "ggdist",
    "ggsignif",
    "ggvenn",
    "ggdendro",
    "ggrastr",
    "patchwork",
    "survival",
    "ragg",
    "svglite",
    "systemfonts",
    "jsonlite",
)

MANAGED_R = Environment(
    name="r",
    title="R with ggplot2",
    specs=("r-ggplot2>=4,<5", *(f"r-{name}" for name in PACKAGES[1:]), "fonts-conda-forge"),
    # R depends on the compilers that build packages from source: over half of the download.
    omit=(
        "gcc_*",
        "gxx_*",
        "gfortran_*",
        "binutils_*",
        "ld_impl_*",
        "sysroot_*",
        "kernel-headers_*",
        "*-devel_linux-*",
        "libsanitizer",
    ),
)

_WHERE = "writeLines(c('', '<libraries>', R.home(), .libPaths()))"
_FIT = (
    "stopifnot(packageVersion('ggplot2') >= '4.0.0', capabilities('cairo'));"
    "for (name in commandArgs(TRUE)) loadNamespace(name);"
    "cat('<versions>R', format(getRversion()), 'with ggplot2', format(packageVersion('ggplot2')))"
)
_UTF8 = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


@dataclass(frozen=True)
class Installation:
    rscript: Path
    folders: tuple[Path, ...]
    """All that this R reads, beyond the system's own programs and fonts."""
    environment: dict[str, str]
    """The whole of it: none of the user's variables reach R."""

    @property
    def command(self) -> list[str]:
        return [str(self.rscript), "--vanilla"]


def find_r() -> Installation | None:
    """An R that has the packages, without downloading one."""
    return _machine_r() or (_managed_r() if MANAGED_R.installed else None)


def require_r() -> Installation:
    if found := find_r():
        return found
    MANAGED_R.require()
    return _managed_r()


def versions(r: Installation) -> str:
    """Those of R and ggplot2; empty unless every package loads."""
    output = _output([*r.command, "-e", _FIT, *PACKAGES], r.environment) or ""
    return output.partition("<versions>")[2].strip()


def _managed_r() -> Installation:
    prefix = MANAGED_R.prefix
    if sys.platform == "win32":
        rscript = prefix / "lib" / "R" / "bin" / "Rscript.exe"
        return Installation(rscript, (prefix,), _environment([prefix / "Library" / "bin"]))
    return Installation(prefix / "bin" / "Rscript", (prefix,), _environment([prefix / "bin"]))


def _machine_r() -> Installation | None:
    found = shutil.which("Rscript")
    if not found:
        return None
    rscript = Path(found).resolve()
    memo = Memo("r", [rscript, stamps([rscript]), PACKAGES, variables("R_", "HOME")])
    answer = memo.recall()
    # Installing, updating or removing a package changes its library's time.
    if not answer or answer["stamps"] != stamps(answer["folders"]):
        folders = _folders(rscript)
        fit = bool(folders and versions(_installation(rscript, folders)))
        answer = {"folders": folders, "stamps": stamps(folders), "fit": fit}
        memo.remember(answer)
    return _installation(rscript, answer["folders"]) if answer["fit"] else None


def _folders(rscript: Path) -> list[str]:
    """R's home and then its libraries, as the user's own start-up files choose them."""
    output = _output([str(rscript), "-e", _WHERE], environment=None) or ""
    return output.partition("<libraries>")[2].strip().splitlines()


def _output(command: list[str], environment: dict[str, str] | None) -> str | None:
    try:
        done = subprocess.run(
            command,
            env=environment,
            cwd=Path(__file__).parent,  # not the data's folder, where R would run any .Rprofile
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout)


def _installation(rscript: Path, folders: list[str]) -> Installation:
    environment = _environment([rscript.parent]) | {"R_LIBS": os.pathsep.join(folders[1:])}
    readable = [rscript, *map(Path, folders)]
    if (rscript.parents[1] / "conda-meta").is_dir():
        readable.append(rscript.parents[1])
    return Installation(rscript, tuple(readable), environment)


def _environment(programs: list[Path]) -> dict[str, str]:
    environment = {
        "PATH": os.pathsep.join([*map(str, programs), os.defpath]),
        "LANG": _UTF8,
        "LANGUAGE": "en",
        "TZ": "UTC",
        **font_variables(),
    }
    if sys.platform == "win32":
        for name in ("SYSTEMROOT", "WINDIR", "COMSPEC", "TEMP", "TMP"):
            environment[name] = os.environ.get(name, "")
    return environment
