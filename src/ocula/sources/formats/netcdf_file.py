"""Opening a NetCDF file, which Exodus files are too."""

from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any, BinaryIO

import netCDF4

from ocula.sources.binary import check_holds
from ocula.sources.links import admit_links

_TYPE_BYTES = dict(enumerate((1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8), start=1))


def open_netcdf(path: Path) -> Any:
    """With values as stored. Refuses a truncated file, whose lost end would read as zeros."""
    with path.open("rb") as start:
        signature = start.read(4)
        if signature in (b"CDF\x01", b"CDF\x02", b"CDF\x05"):
            try:
                check_holds(path, _classic_size(start, signature[3], path.stat().st_size))
            except LookupError as error:
                raise ValueError("its header is damaged") from error
        elif signature != b"\x89HDF":
            raise ValueError("it does not begin as such a file does; is its suffix right?")
    admit_links(path)
    try:
        file = netCDF4.Dataset(path)
    except OSError as error:
        raise ValueError(f"it is damaged or truncated ({error.strerror})") from error
    file.set_auto_maskandscale(False)
    return file


def attributes_of(item: Any) -> dict[str, Any]:
    return {name: item.getncattr(name) for name in item.ncattrs()}


def _classic_size(file: BinaryIO, version: int, length: int) -> int:
    """Where a classic file's last value ends, which only its header says and no library asks."""
    width = 8 if version == 5 else 4

    def number(size: int = width) -> int:
        if file.tell() + size > length:
            raise EOFError
        return int.from_bytes(file.read(size))

    def skip(itemsize: int = 1) -> None:
        size = min(number() * itemsize, length)
        file.seek(size + -size % 4, 1)

    def named_items() -> Iterator[None]:
        number(4)
        for _ in range(number()):
            skip()
            yield

    def skip_attributes() -> None:
        for _ in named_items():
            skip(_TYPE_BYTES[number(4)])

    records = number()
    dimensions = [number() for _ in named_items()]
    skip_attributes()
    fixed, growing = [0], []
    for _ in named_items():
        shape = [dimensions[number()] for _ in range(number())]
        skip_attributes()
        size = _TYPE_BYTES[number(4)] * prod(count or 1 for count in shape)
        number()
        end = number(4 if version == 1 else 8) + size
        if shape[:1] == [0]:
            growing.append((end, size))
        else:
            fixed.append(end)
    # A record is padded unless it has only one variable.
    stride = sum(size + -size % 4 * (len(growing) > 1) for _, size in growing)
    return max(fixed + [end + (records - 1) * stride for end, _ in growing if records])
