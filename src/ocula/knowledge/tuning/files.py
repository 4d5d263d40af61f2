"""One run at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ocula.errors import OculaError
from ocula.sources.atomic import writing


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    with writing(folder):
        try:
            held = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise OculaError(f"Another run is at work in {folder}; wait for it to end.") from None
    with held:
        yield
