"""Files that an interruption or a second run never leaves half written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ocula.errors import OculaError


def replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    with writing(path.parent):
        draft.write_bytes(content)
        draft.replace(path)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise OculaError(f"Cannot write to {folder}: {error.strerror or error}.") from error


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    with writing(folder):
        try:
            held = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise OculaError(f"Another run is at work in {folder}; wait for it to end.") from None
    with held:
        yield
