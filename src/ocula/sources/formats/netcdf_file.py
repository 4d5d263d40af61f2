"""Opening a NetCDF file, which Exodus files are too."""

from math import prod
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from ocula.sources.binary import check_holds


def open_netcdf(path: Path) -> Any:
    """With values as stored. Refuses a truncated file, whose lost end would read as zeros."""
    with path.open("rb") as start:
        if not start.read(4).startswith((b"CDF", b"\x89HDF")):
            raise ValueError("it does not begin as such a file does; is its suffix right?")
    try:
        file = netCDF4.Dataset(path)
    except OSError as error:
        raise ValueError(f"it is damaged or truncated ({error.strerror})") from error
    file.set_auto_maskandscale(False)
    try:
        if file.disk_format == "NETCDF3":
            check_holds(path, _classic_size(file))
    except ValueError:
        file.close()
        raise
    return file


def attributes_of(item: Any) -> dict[str, Any]:
    return {name: item.getncattr(name) for name in item.ncattrs()}


def _classic_size(file: Any) -> int:
    """The least that a classic file takes, by the grammar in the format's specification."""
    count = 8 if file.data_model == "NETCDF3_64BIT_DATA" else 4
    offset = 4 if file.data_model == "NETCDF3_CLASSIC" else 8

    def entry(value: Any) -> int:
        size = len(value) if isinstance(value, str | bytes) else np.asarray(value).nbytes
        return count + size + -size % 4

    def attributes(item: Any) -> int:
        pairs = attributes_of(item).items()
        return 4 + count + sum(entry(name) + 4 + entry(value) for name, value in pairs)

    size = 12 + 3 * count + attributes(file) + sum(entry(name) + count for name in file.dimensions)
    for name, variable in file.variables.items():
        size += entry(name) + count * (variable.ndim + 2) + attributes(variable) + 4 + offset
        size += prod(variable.shape) * variable.dtype.itemsize
    return size
