"""What a URL leads to: a store of chunks, bare voxels, or a file that is fetched whole."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources import stores
from ocula.sources.addresses import name_of, public, with_secrets
from ocula.sources.atomic import write_once
from ocula.sources.base import RawLayout, Source
from ocula.sources.fingerprints import fingerprint
from ocula.sources.links import linked_names
from ocula.sources.names import DATA_SUFFIXES, READERS, TABLE_SUFFIXES, suffix_of
from ocula.sources.reader import Reader

_HEADERS = (".mhd", ".nhdr", ".pvd", ".foam", ".openfoam", *READERS["vtk_multiblock.Multiblock"])


def suffix_at(url: str) -> str:
    path = urlsplit(url).path
    return "" if "mod_visus" in path else suffix_of(Path(path))


def is_table(url: str) -> bool:
    return suffix_at(url) in TABLE_SUFFIXES


def kept_table(url: str, settings: Settings) -> Path:
    """A copy that stays with the study, as a table from memory does."""
    copy = stores.download(with_secrets(url), settings, _most(settings))
    target = settings.home / "data" / fingerprint([copy]) / copy.name
    return write_once(target, lambda draft: draft.write_bytes(copy.read_bytes()))


def open_url(
    url: str, raw: RawLayout | None, settings: Settings, open_file: Callable[[Path], Reader]
) -> Source:
    whole, suffix, name = with_secrets(url), suffix_at(url), name_of(url)
    if suffix in TABLE_SUFFIXES:
        raise OculaError(f"{name} is a table, not a volume or mesh.")
    if suffix in _HEADERS:
        raise OculaError(f"{name} only names other files; download it with them, and open that.")
    if suffix == ".raw" or (raw and suffix not in (*DATA_SUFFIXES, ".idx", ".zarr")):
        if found := _in_parts(whole, raw, settings):
            return found
    elif raw:
        raise OculaError(f"{name} has a header of its own; leave out --shape and --dtype.")
    elif suffix not in DATA_SUFFIXES:
        return stores.open_store(whole, settings)
    copy = stores.download(whole, settings, _most(settings))
    refusal = OculaError(f"{public(url)} refers to other files, which a remote file may not.")
    if linked_names(copy):
        raise refusal
    reader = open_file(copy)
    reader.is_a_copy = True
    if reader.files != (copy,):
        raise refusal
    return reader


def _most(settings: Settings) -> int:
    return settings.transfer or settings.memory


def _in_parts(url: str, raw: RawLayout | None, settings: Settings) -> Source | None:
    from ocula.sources.formats.raw import layout_in_name
    from ocula.sources.formats.raw_remote import RemoteRaw

    if not (layout := raw or layout_in_name(name_of(url))):
        raise OculaError(
            f"{name_of(url)} has no header. Give its layout, as in --shape 64x64x64 --dtype uint8."
        )
    file = stores.PartedFile(url, settings)
    return RemoteRaw(url, settings, layout, file) if file.size else None
