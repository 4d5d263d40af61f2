"""Slices that take more than picking a plane of the grid."""

import warnings
from typing import Any

import numpy as np
import pyvista as pv


def resampled_onto(lattice: Any, data: Any, field: str, nearest: bool) -> Any:
    """The field at a lattice's points, linearly or from the nearest sample; beyond the data it is
    NaN."""
    source = data.copy(deep=False)
    source.clear_data()
    source[field] = data[field] if nearest else data[field].astype(np.float32)
    points = pv.PointSet(lattice.points)
    found = points.sample(source, categorical=nearest, mark_blank=False)
    lattice = lattice.copy()
    lattice[field] = np.where(found["vtkValidPointMask"], found[field], np.nan)
    return lattice


def projected(data: Any, field: str, axis: int, planes: Any, how: str, gain: float = 1) -> Any:
    """Of the planes (first, at, last), the middle one with the maximum, minimum, mean or sum."""
    (first, at, last), values = planes, np.asarray(data[field]).reshape(data.dimensions[::-1])
    values = np.moveaxis(values, 2 - axis, 0)[first : last + 1]
    with warnings.catch_warnings(action="ignore"):  # A ray may meet only missing values.
        flat = {"maximum": np.nanmax, "minimum": np.nanmin}.get(how, np.nanmean)(values, 0)
    if how == "sum":
        flat = flat * np.isfinite(values).sum(0) * gain
    starts = data.offset if isinstance(data, pv.ImageData) else (0, 0, 0)
    extent = [
        end for low, n in zip(starts, data.dimensions, strict=True) for end in (low, low + n - 1)
    ]
    extent[2 * axis] = extent[2 * axis + 1] = extent[2 * axis] + at
    plane = data.extract_subset(extent)
    plane.clear_data()
    plane[field] = flat.ravel()
    return plane


def with_background(plane: Any, field: str) -> Any:
    """Whole labels, with 0 where there were none."""
    plane = plane.copy(deep=False)
    plane[field] = np.nan_to_num(plane[field]).astype(np.int64)
    return plane


def known_part(plane: Any, field: str, least: float | None = None) -> Any:
    """The part of a slice that has values, and from the least of them up."""
    sheet = plane.extract_surface(algorithm="dataset_surface")
    if not np.isfinite(sheet[field]).all():
        sheet = sheet.remove_nan_cells(scalars=field)
    if least is None or not sheet.n_cells:
        return sheet
    if field in sheet.cell_data:
        return sheet.extract_cells(sheet.cell_data[field] >= least)
    sheet[field] = sheet[field].astype(float)
    return sheet.clip_scalar(scalars=field, value=least, invert=False)


def lay_flat(plotter: Any, props: list[int], matrix: Any) -> None:
    """Turn and move these of the plotter's props, counted in the order that they were added."""
    added = list(plotter.renderer.GetViewProps())
    for place in props:
        added[place].user_matrix = np.vstack([matrix, [0, 0, 0, 1]])
