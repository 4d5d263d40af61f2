"""Addresses such as tos_*.nc, which name a series of NetCDF files."""

from glob import has_magic
from pathlib import Path

from ocula.sources import fence
from ocula.sources.names import DATA_SUFFIXES, READERS, suffix_of, visible_entries

_SUFFIXES = READERS["netcdf.NetCdf"]


def is_pattern(path: Path) -> bool:
    return has_magic(str(path)) and suffix_of(path) in _SUFFIXES and not path.exists()


def matching(pattern: Path) -> list[Path]:
    """A folder that exists is meant as it is written, though its name has brackets."""
    root = next(folder for folder in pattern.parents if folder.is_dir())
    found = sorted(root.glob(str(pattern.relative_to(root))))
    return [path for path in found if path.name[0] != "." and fence.allows(path) and path.is_file()]


def series_in(folder: Path, memory: int) -> Path | None:
    """The pattern of a folder's files, if they are one series in time and its only data."""
    entries = visible_entries(folder)
    suffixes = {suffix_of(path) for path in entries} & DATA_SUFFIXES.keys()
    if len(suffixes) != 1 or (suffix := suffixes.pop()) not in _SUFFIXES:
        return None
    from ocula.sources.formats.netcdf_series import is_series

    pattern = folder / f"*{suffix}"
    return pattern if not any(map(Path.is_dir, entries)) and is_series(pattern, memory) else None
