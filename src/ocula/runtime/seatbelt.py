"""The walls on macOS, by the system's `sandbox-exec`. They have not been tried on a Mac."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

_PROGRAM = Path("/usr/bin/sandbox-exec")
_SYSTEM = ("/usr/lib", "/usr/bin", "/usr/share", "/bin", "/System/Library", "/Library/Fonts")
_RULES = (
    "(version 1)",
    "(deny default)",
    "(allow process-fork process-exec sysctl-read file-read-metadata)",
    "(allow signal (target same-sandbox))",
    '(allow file-read* (literal "/") (literal "/dev/urandom") (literal "/dev/random"))',
    '(allow file-read* file-write-data (literal "/dev/null"))',
    '(allow file-read* file-write* (subpath (param "WRITABLE")))',
)


def is_available() -> bool:
    return sys.platform == "darwin" and _PROGRAM.exists()


def wrap(command: Sequence[str], readable: Iterable[Path], writable: Path) -> list[str]:
    """Paths go in as parameters, so that no name can change the rules."""
    folders = [*_SYSTEM, *(path.resolve() for path in readable)]
    named = {f"READABLE_{number}": folder for number, folder in enumerate(folders)}
    rules = [*_RULES, *(f'(allow file-read* (subpath (param "{name}")))' for name in named)]
    values = (f"-D{name}={path}" for name, path in (named | {"WRITABLE": writable}).items())
    return [str(_PROGRAM), "-p", "\n".join(rules), *values, *command]
