"""Folders that appear whole or not at all."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from ocula.errors import OculaError


def write_once(target: Path, write: Callable[[Path], object]) -> Path:
    """Unless `target` exists, make it and its companions by `write`, which is given the path to
    write to. They have their folder to themselves. Another process may be doing the same."""
    if target.exists():
        return target
    folder = target.parent
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix=".writing-") as scratch:
            draft = Path(scratch, target.name)
            write(draft)
            folder.mkdir(exist_ok=True)
            # The target goes last, so that whoever sees it finds its companions too.
            for path in sorted(Path(scratch).iterdir(), key=lambda path: path == draft):
                path.replace(folder / path.name)
    except OSError as error:
        raise OculaError(f"Cannot write to {folder}: {error.strerror or error}.") from error
    return target
