"""A plugin's reader gives an object in memory, and Ocula reads a copy of that as its own."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ocula.entry_points import Plugin, said
from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources import fence
from ocula.sources.names import PLUGGED, kind_of, stem_of, suffix_of
from ocula.sources.snapshots import snapshot


def copies_folder() -> Path:
    return load_settings().cache / "plugged"


def reader_of(plugin: Plugin) -> Callable[[Path], object]:
    def checked(found: Any) -> Callable[[Path], object]:
        if PLUGGED.get(plugin.name.lower()) != plugin:
            raise TypeError("its name must be a suffix, such as .xyz, that no other reader has")
        if not callable(found):
            raise TypeError(f"{plugin.target} is not a function")
        read: Callable[[Path], object] = found
        return read

    return plugin.load(checked)


def converted(path: Path) -> Path:
    """It is read afresh each time, since only the plugin knows what other files it looks at."""
    plugin = PLUGGED[suffix_of(fence.admit(path))]
    read = reader_of(plugin)
    folder = copies_folder() / hashlib.sha256(bytes(path.absolute())).hexdigest()[:16]
    try:
        copy = snapshot(read(path), folder, stem_of(path))
    except (Exception, SystemExit) as error:
        why = str(error).rstrip(".") if isinstance(error, OculaError | ValueError) else said(error)
        raise OculaError(f"The {plugin.title} cannot read {path.name}: {why}.") from error
    if kind_of(copy) != kind_of(path):
        wanted = "a table" if plugin.kind == "table reader" else "a volume or mesh"
        raise OculaError(f"The {plugin.title} did not give {wanted}.")
    for earlier in folder.glob("[!.]*"):
        if earlier != copy.parent:
            shutil.rmtree(earlier, ignore_errors=True)
    return copy
