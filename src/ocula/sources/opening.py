"""From what the user typed to a file, and from a file to its reader."""

import re
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources.base import RawLayout, Source
from ocula.sources.names import (
    DATA_SUFFIXES,
    READERS,
    is_dicom,
    kind_of,
    stem_of,
    suffix_of,
    visible_entries,
)
from ocula.sources.samples import sample_path
from ocula.wording import listing

_OPTIONS = "--shape 64x64x64 --dtype uint8"


def locate(address: str) -> Path:
    """The absolute path of `sample:NAME`, or of a file or folder that exists."""
    if not address.strip():
        raise OculaError("Name a file, a folder or a sample, such as sample:frog.")
    scheme, colon, name = address.partition(":")
    if colon and scheme.lower() == "sample":
        return sample_path(name.strip().lower())
    if colon and scheme.lower() == "catalog":
        raise OculaError("The catalog is not supported yet; name a file, a folder or a sample.")
    if re.match(r"[a-z][a-z0-9+.-]+://", address, re.IGNORECASE):
        raise OculaError("URLs are not supported yet; download the file and give its path.")
    try:
        path = Path(address).expanduser().absolute()
        if ".." in path.parts:
            # A study keeps this path, so it must not lead through a folder that may go.
            path = path.resolve() if path.name == ".." else path.parent.resolve() / path.name
        if path.exists():
            return path
    except (OSError, RuntimeError) as error:
        raise OculaError(f"Cannot open {address}: {getattr(error, 'strerror', error)}.") from error
    raise OculaError(f"There is no file or folder {address}.{_suggestion(Path(address), path)}")


def _suggestion(typed: Path, path: Path) -> str:
    beside = visible_entries(path.parent)
    names = {other.name.lower(): other.name for other in beside}
    near = [other.name for other in beside if stem_of(other).lower() == stem_of(path).lower()]
    near = near or [names[name] for name in get_close_matches(path.name.lower(), names, 1, 0.75)]
    return f" Did you mean {typed.with_name(near[0])}?" if near else ""


def open_source(path: Path, raw: RawLayout | None = None, memory: int | None = None) -> Source:
    """Open a volume or mesh and check its header. `memory` overrides the setting of that name."""
    path = locate(str(path.absolute()))
    memory = memory or load_settings().memory
    module, name = _reader_of(path, raw).split(".")
    reader = getattr(import_module(f"ocula.sources.formats.{module}"), name)
    source: Source = reader(path, memory, raw) if raw else reader(path, memory)
    source.describe()
    return source


def _reader_of(path: Path, raw: RawLayout | None) -> str:
    kind, suffix = kind_of(path), suffix_of(path)
    if kind == "collection":
        raise OculaError(f"{path.name} is a folder, and not a DICOM series; name a file in it.")
    if not (path.is_file() or path.is_dir()):
        raise OculaError(f"{path.name} is not an ordinary file.")
    known = "dicom.Dicom" if path.is_dir() or is_dicom(path) else DATA_SUFFIXES.get(suffix)
    if raw and known not in (None, "raw.Raw"):
        raise OculaError(f"{path.name} has a header of its own; leave out --shape and --dtype.")
    if raw or known:
        return known or "raw.Raw"
    if kind == "table":
        raise OculaError(f"{path.name} is a table, not a volume or mesh.")
    if re.search(r"\d+x\d+.*(int|float)\d+", path.name.lower()) and suffix in (".bin", ".dat"):
        return "raw.Raw"
    usual = listing((suffixes[0] for suffixes in READERS.values()), most=len(READERS))
    raise OculaError(
        f"The format of {path.name} is not known from its name. Volumes and meshes end in "
        f"{usual}, among others. For bare voxels, give their layout, as in {_OPTIONS}."
    )
