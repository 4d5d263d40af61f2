"""Data given from memory, kept as a file so that a study of it can be replayed."""

import shutil
import warnings
from collections.abc import Callable
from numbers import Number
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ocula.errors import OculaError
from ocula.sources.atomic import write_once
from ocula.sources.fingerprints import fingerprint
from ocula.wording import byte_size

_VTK_SUFFIXES = {
    "vtkImageData": ".vti",
    "vtkRectilinearGrid": ".vtr",
    "vtkStructuredGrid": ".vts",
    "vtkPolyData": ".vtp",
}


def snapshot(obj: object, folder: Path, stem: str = "") -> Path:
    """The file under `folder` that holds a copy of `obj`; equal data gives the same file."""
    write = _writer(obj)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_room(obj, folder)
        with TemporaryDirectory(dir=folder, prefix=".writing-") as scratch:
            with warnings.catch_warnings(action="ignore"):
                draft = write(obj, Path(scratch))
            name = (stem or draft.stem) + draft.suffix
            return write_once(folder.absolute() / fingerprint([draft]) / name, draft.replace)
    except OSError as error:
        raise OculaError(f"Cannot write to {folder}: {error.strerror or error}.") from error
    except (TypeError, ValueError, NotImplementedError) as error:
        why = str(error).rstrip(".")
        raise OculaError(f"Cannot use this {type(obj).__name__}: {why}.") from error


def _check_room(obj: object, folder: Path) -> None:
    """A lazy array can be far larger than any disk."""
    if (size := getattr(obj, "nbytes", 0)) > (free := shutil.disk_usage(folder).free):
        raise OculaError(
            f"A study keeps a copy of this data, which takes {byte_size(size)}, and {folder} has "
            f"{byte_size(free)} free. Select a part of it, or open its file or URL instead."
        )


def _writer(obj: object) -> Callable[[Any, Path], Path]:
    """By the names of its classes, so that no library is imported to ask."""
    writers = {
        ("numpy", "ndarray"): _array,
        ("dask", "Array"): _array,
        ("pandas", "DataFrame"): _table,
        ("pandas", "Series"): _table,
        ("xarray", "DataArray"): _labelled,
        ("xarray", "Dataset"): _labelled,
        ("vtkmodules", "vtkDataObject"): _mesh,
    }
    for kind in type(obj).__mro__:
        if writer := writers.get((kind.__module__.partition(".")[0], kind.__name__)):
            return writer
    if hasattr(obj, "to_pandas"):  # Polars and Arrow
        return lambda table, folder: _table(table.to_pandas(), folder)
    if hasattr(obj, "__array__"):  # h5py, Zarr and PyTorch
        return lambda array, folder: _array(np.asarray(array), folder)
    raise OculaError(
        f"Cannot use a {type(obj).__name__}. Give a path, a NumPy array, an xarray object, "
        "a PyVista mesh or a pandas DataFrame."
    )


def _array(array: Any, folder: Path) -> Path:
    if array.dtype.kind not in "biuf":
        raise ValueError(f"its values are of the type {array.dtype}, not real numbers")
    if not 2 <= array.ndim <= 5 or not array.size:
        raise ValueError(f"its shape is {array.shape}, and an image or volume is needed")
    path, floats = folder / "array.npy", np.result_type(array.dtype, np.float32)
    if not isinstance(array, np.ndarray):
        import dask.array as da

        array = array.compute_chunk_sizes() if np.isnan(array.size) else array
        if isinstance(array._meta, np.ma.MaskedArray):
            array = da.ma.filled(array.astype(floats), np.nan)
        # Computed by threads of this process, since a cluster's workers would fill copies.
        file = np.lib.format.open_memmap(path, "w+", array.dtype, array.shape)
        array.store(file, lock=False, scheduler="threads")
        file.flush()
        return path
    if isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
        array = np.ma.filled(array.astype(floats), np.nan)
    np.save(path, np.ascontiguousarray(array))
    return path


def _labelled(data: Any, folder: Path) -> Path:
    if not hasattr(data, "data_vars"):
        data = data.to_dataset(name="values" if data.name is None else str(data.name))
    data = data.unstack()
    if not data.sizes:
        raise ValueError("it is a single value, with no dimension")
    if len(data.sizes) == 1:
        return _table(data.reset_coords(_constants(data), drop=True).to_dataframe(), folder)
    # The encoding is the old file's: it would round new values to that file's packing.
    data = data.drop_encoding()
    for name, variable in list(data.variables.items()):
        if variable.dtype == np.float16:
            data[name] = variable.astype(np.float32)
    for item in (data, *data.variables.values()):
        item.attrs = {key: value for key, value in item.attrs.items() if _is_storable(value)}
    path = folder / "dataset.nc"
    data.to_netcdf(path, engine="netcdf4")
    return path


def _constants(data: Any) -> list[Any]:
    return [name for name, coordinate in data.coords.items() if not coordinate.ndim]


def _is_storable(attribute: object) -> bool:
    if isinstance(attribute, Number | np.ndarray | list | tuple):
        values = np.asarray(attribute)
        return values.dtype.kind in "iuf" and values.ndim <= 1
    return isinstance(attribute, str)


def _mesh(data: Any, folder: Path) -> Path:
    import pyvista as pv

    mesh: Any = pv.wrap(data)
    if isinstance(mesh, pv.MultiBlock):
        mesh = mesh.combine()
    if not (isinstance(mesh, pv.DataSet) and mesh.n_points):
        raise ValueError("it has no points")
    suffix = next((suffix for kind, suffix in _VTK_SUFFIXES.items() if mesh.IsA(kind)), ".vtu")
    path = folder / f"mesh{suffix}"
    (mesh.cast_to_unstructured_grid() if suffix == ".vtu" else mesh).save(path)
    return path


def _table(frame: Any, folder: Path) -> Path:
    from pandas.api.types import infer_dtype, is_integer_dtype

    frame = frame.to_frame(frame.name or "value") if frame.ndim == 1 else frame
    frame = frame.set_axis([_title(label) for label in frame.columns], axis="columns")
    if hasattr(frame.index, "to_timestamp"):
        frame = frame.set_axis(frame.index.to_timestamp())
    index = frame.index
    # Whole numbers with no name are taken for row numbers, unless they are all that a value has.
    is_key = frame.shape[1] == 1 and list(index) != list(range(len(index)))
    if index.names != [None] or not is_integer_dtype(index) or is_key:
        unnamed = {"M": "date", "m": "time", "i": "index", "f": "index"}.get(index.dtype.kind, "ID")
        titles = [unnamed if name is None else str(name) for name in index.names]
        # An index that was made from a column which is still there adds nothing.
        fresh = [
            level
            for level, title in enumerate(titles)
            if title not in frame or list(frame[title]) != list(index.get_level_values(level))
        ]
        for place, level in enumerate(fresh):
            title = titles[level] if titles[level] not in frame else f"{titles[level]} (index)"
            frame.insert(place, title, index.get_level_values(level))
    if frame.columns.has_duplicates:
        raise ValueError(f"two columns are named {frame.columns[frame.columns.duplicated()][0]}")
    for title, column in frame.items():
        if column.dtype == "category" and column.cat.categories.dtype == "interval":
            frame[title] = column.cat.rename_categories(str)
        elif column.dtype.name.startswith("period"):
            frame[title] = column.dt.to_timestamp()
        elif infer_dtype(column) in ("mixed", "mixed-integer"):
            frame[title] = column.map(str, na_action="ignore")
    path = folder / "table.parquet"
    frame.to_parquet(path, index=False)
    return path


def _title(label: object) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)
