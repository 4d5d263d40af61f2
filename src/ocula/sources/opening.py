"""From what the user typed to a file, and from a file to its reader."""

import re
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

from ocula.errors import OculaError
from ocula.settings import Settings, load_settings
from ocula.sources import fence
from ocula.sources.addresses import is_url, name_of, public, remember
from ocula.sources.base import RawLayout, Source
from ocula.sources.names import (
    DATA_SUFFIXES,
    PLUGGED,
    READERS,
    is_case,
    is_dicom,
    is_store,
    is_tiff_folder,
    kind_of,
    stem_of,
    suffix_of,
    visible_entries,
)
from ocula.sources.patterns import is_pattern, matching
from ocula.sources.reader import Reader
from ocula.sources.samples import sample_path
from ocula.wording import listing

SCHEMES = ("http", "https", "s3", "gs")
_OPTIONS = "--shape 64x64x64 --dtype uint8"


def address_of(typed: str) -> str:
    """How a study names a source: by its absolute path, or by its URL with no password."""
    if not is_url(typed.strip()):
        return str(locate(typed))
    typed = typed.strip()
    scheme = typed.partition("://")[0].lower()
    if scheme not in SCHEMES:
        raise OculaError(
            f"Cannot open a {scheme}:// address; a URL starts with {listing(SCHEMES, 'or')}."
        )
    url = remember(scheme + typed[len(scheme) :])
    try:
        parts = urlsplit(url)
        is_sound = parts.hostname and parts.port != 0 and typed.isprintable()
    except ValueError:
        is_sound = False
    if not is_sound:
        raise OculaError(f"{scheme}://… is not a valid URL: check its host and port.")
    return url


def locate(address: str) -> Path:
    """The absolute path of `sample:NAME`, or of a file or folder that exists."""
    if not address.strip():
        raise OculaError("Name a file, a folder, a URL or a sample, such as sample:frog.")
    scheme, colon, name = address.partition(":")
    if colon and scheme.lower() == "sample":
        return sample_path(name.strip().lower())
    if is_url(address):
        raise OculaError(f"{public(address)} is a URL, and only a file or a folder will do here.")
    try:
        path = Path(address).expanduser().absolute()
        if ".." in path.parts:
            # A study keeps this path, so it must not lead through a folder that may go.
            path = path.resolve() if path.name == ".." else path.parent.resolve() / path.name
        if fence.admit(path).exists() or (is_pattern(path) and matching(path)):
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


def open_source(
    address: Path | str,
    raw: RawLayout | None = None,
    memory: int | None = None,
    settings: Settings | None = None,
) -> Source:
    """Open a volume or mesh, by its path or URL, and check its header; no voxel is read.

    `memory` overrides the setting of that name.
    """
    address = address_of(str(address.absolute()) if isinstance(address, Path) else address)
    settings = settings or load_settings()
    memory = memory or settings.memory
    settings = settings.model_copy(update={"memory": memory})
    if is_url(address):
        from ocula.sources.urls import open_url

        source = open_url(address, raw, settings, lambda copy: _open_file(copy, raw, memory))
    elif is_store(Path(address)):
        from ocula.sources.stores import open_store

        if raw:
            name = name_of(address)
            raise OculaError(f"{name} has a header of its own; leave out --shape and --dtype.")
        source = open_store(address, settings)
    else:
        source = _open_file(Path(address), raw, memory)
    source.describe()
    return source


def _open_file(path: Path, raw: RawLayout | None, memory: int) -> Reader:
    known = _reader_of(path, raw)
    if suffix_of(path) in PLUGGED and not raw:
        from ocula.sources.plugged import converted

        return _open_file(converted(path), None, memory).standing_for(path)
    module, name = known.split(".")
    reader = getattr(import_module(f"ocula.sources.formats.{module}"), name)
    opened: Reader = reader(path, memory, raw) if raw else reader(path, memory)
    return opened


def _reader_of(path: Path, raw: RawLayout | None) -> str:
    kind, suffix = kind_of(path), suffix_of(path)
    if kind == "collection":
        raise OculaError(f"{path.name} is a folder, and not one image's slices; name a file in it.")
    if is_pattern(path) and not raw:
        return "netcdf_series.NetCdfSeries"
    if not (path.is_file() or path.is_dir()):
        raise OculaError(f"{path.name} is not an ordinary file.")
    known = "dicom.Dicom" if path.is_dir() or is_dicom(path) else DATA_SUFFIXES.get(suffix)
    known = "openfoam.OpenFoam" if path.is_dir() and is_case(path) else known
    known = "tiff_folder.TiffFolder" if path.is_dir() and is_tiff_folder(path) else known
    if raw and known not in (None, "raw.Raw"):
        raise OculaError(f"{path.name} has a header of its own; leave out --shape and --dtype.")
    if raw or known:
        return known or "raw.Raw"
    if kind == "table":
        raise OculaError(f"{path.name} is a table, not a volume or mesh.")
    if re.search(r"\d+x\d+.*(int|float)\d+", path.name.lower()) and suffix in (".bin", ".dat"):
        return "raw.Raw"
    suffixes = [*(suffixes[0] for suffixes in READERS.values()), ".zarr", ".idx"]
    usual = listing(suffixes, most=len(suffixes))
    raise OculaError(
        f"The format of {path.name} is not known from its name. Volumes and meshes end in "
        f"{usual}, among others, and a plugin can add more. "
        f"For bare voxels, give their layout, as in {_OPTIONS}."
    )
