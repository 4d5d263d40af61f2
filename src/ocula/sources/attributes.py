"""The single numbers and words that a file records about itself, such as a run's parameters."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ocula.sources.names import READERS, suffix_of

_BOOKKEEPING = {"history", "conventions", "title", "comment", "source", "references", "institution"}


def attributes(path: Path) -> dict[str, str]:
    """Those of NetCDF and HDF5, and the field data of VTK XML. None of a damaged file."""
    found: dict[str, Any] = {}
    with suppress(Exception):  # The libraries meet damage with nearly every kind of exception.
        if suffix_of(path) in READERS["netcdf.NetCdf"]:
            from ocula.sources.formats.netcdf_file import attributes_of, open_netcdf

            with open_netcdf(path) as file:
                found = attributes_of(file)
        elif suffix_of(path) in READERS["hdf5.Hdf5"]:
            import h5py

            with h5py.File(path) as file:
                found = dict(file.attrs)
        elif suffix_of(path) in READERS["vtk_xml.VtkXml"]:
            found = _field_data(path)
    singles = {name: np.ravel(value)[0] for name, value in found.items() if np.size(value) == 1}
    return {
        name: value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        for name, value in singles.items()
        if name.lower() not in _BOOKKEEPING and not name.startswith("_")
    }


def _field_data(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        if b"<FieldData" not in file.read(2**12):
            return {}
    import pyvista as pv

    from ocula.sources.formats.vtk_data import vtk_errors

    with vtk_errors():
        reader = pv.get_reader(path)  # type: ignore[no-untyped-call]
        reader.disable_all_point_arrays()
        reader.disable_all_cell_arrays()
        return dict(reader.read().field_data)
