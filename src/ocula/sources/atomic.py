"""Files and folders that appear whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from ocula.errors import OculaError


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Makes the folder, and puts a failure to write there into words."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise OculaError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def write_whole(path: Path, content: bytes | memoryview) -> None:
    """Another process sees all of it or none."""
    draft = path.with_name(f".{uuid4().hex}")
    with writing(path.parent):
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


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
