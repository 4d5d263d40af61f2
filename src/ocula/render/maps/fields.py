"""A plane as an xarray DataArray, and as the lines of a script that select it from its file."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import xarray as xr

from ocula.analysis.climate.areas import area_of, line_of, lonlat
from ocula.analysis.climate.planes import Plane
from ocula.render.script import Script, Term, item, stand_in, value
from ocula.render.shipped import maps
from ocula.sources.formats.netcdf_axes import Stored

XR = Term("xr", lambda: xr)
_NAMES = ("lon", "lat", "level")


@dataclass(frozen=True)
class Array:
    """A DataArray in the script."""

    term: Term
    names: tuple[str, str, str]
    """Of its coordinates along x, y and z."""
    plane: Plane

    def along(self, axis: int) -> Term:
        term: Term = getattr(self.term, self.names[axis])
        return term


@dataclass
class Fields:
    script: Script
    is_exported: bool
    """Whether the script will be read. If not, no file is opened for its sake."""
    companions: dict[str, Any] = field(default_factory=dict)
    """What xarray alone cannot select, by the name of the file that is saved beside the script."""
    _known: dict[Any, Array] = field(default_factory=dict)

    def of(self, plane: Plane) -> Array:
        key = plane.selection, plane.grid
        if key not in self._known:
            self._known[key] = self._in_box(self._read(plane) or self._copy(plane))
        return self._known[key]

    def _read(self, plane: Plane) -> Array | None:
        """From the file itself, where xarray is seen to give the very same values."""
        data, locate = plane.selection, getattr(plane.source, "stored_at", None)
        stored: Stored | None = locate(data.field, data.time) if locate else None
        if not (stored and self.is_exported) or plane.whole.read:
            return None
        try:
            with warnings.catch_warnings(action="error", category=xr.SerializationWarning):
                opened = xr.open_dataset(stored.path)
            with opened:
                steps = _steps(stored, plane, opened[stored.variable])
                found = value(_selected(Term("", lambda: opened), stored, steps)).load()
            if not _is_same(found, _array(plane, stored.names), stored.names):
                return None
        except (ValueError, KeyError, TypeError, OverflowError, xr.SerializationWarning):
            return None
        term = stand_in(XR.open_dataset(str(stored.path)), lambda: None, str(stored.path))
        dataset = self.script.let("dataset", term)
        term = stand_in(_selected(dataset, stored, steps), lambda: found, repr((data, plane.grid)))
        return Array(self.script.new(plane.name, term), stored.names, plane)

    def _copy(self, plane: Plane) -> Array:
        name = f"scene_data{f'_{len(self.companions) + 1}' * bool(self.companions)}.nc"
        self.companions[name] = array = _array(plane, _NAMES)
        term = Term(f'xr.open_dataarray(HERE / "{name}")', lambda: array)
        return Array(self.script.new(plane.name, term), _NAMES, plane)

    def _in_box(self, array: Array) -> Array:
        grid, box = array.plane.grid, array.plane.selection.box
        if not (grid and box) or grid.places:
            return array
        area, between = area_of(grid, box), self.script.shipped(maps.between_longitudes)
        term = between(array.term, array.names[0], area.west, area.east)
        return replace(array, term=self.script.new("region", term))


def _array(plane: Plane, names: tuple[str, str, str]) -> Any:
    grid = plane.grid
    assert grid
    values = plane.scalars if plane.scalars.dtype.kind == "f" else plane.scalars.astype(float)
    values = np.where(np.isfinite(values), values, np.nan)
    said = {"units": plane.field.units, "long_name": plane.field.long_name or plane.name}
    if grid.places:
        places = {n: (("y", "x"), own) for n, own in zip(names, lonlat(grid), strict=False)}
        return xr.DataArray(values[0], places, ("y", "x"), "values", said)
    lines = {names[axis]: line_of(grid, axis) for axis in (2, 1, 0)}
    return xr.DataArray(values, lines, name="values", attrs=said).squeeze(drop=True)


_Steps = list[tuple[str, tuple[Any, ...], dict[str, Any]]]
"""Calls of a DataArray's methods."""


def _steps(stored: Stored, plane: Plane, variable: Any) -> _Steps:
    grid, whole = plane.grid, plane.field.grid
    assert grid and whole
    by_index: dict[str, Any] = dict(stored.picks)
    ranges, nearest, falling = {}, {}, []
    for axis, name in enumerate(stored.dimensions):
        if name is None:
            continue
        line = line_of(grid, axis)
        if grid.places and axis < 2:
            own = (grid.places.columns, grid.places.rows)[axis]
            by_index |= {name: slice(own.start, own.stop)} if len(own) < whole.shape[axis] else {}
        elif whole.shape[axis] == 1:
            by_index[name] = 0
        elif len(line) == 1:
            nearest[name] = float(f"{line[0]:.7g}")
        else:
            falling += [name] * (not variable[name].to_index().is_monotonic_increasing)
            if len(line) < whole.shape[axis]:
                margin = np.diff(line_of(whole, axis)).min() / 2
                ranges[name] = slice(
                    *(float(f"{e:.7g}") for e in line[[0, -1]] + (-margin, margin))
                )
    order = [name for name in stored.dimensions[::-1] if name and name not in nearest]
    order = [name for name in order if not isinstance(by_index.get(name), int)]
    steps: _Steps = [
        ("isel", (), by_index),
        ("sel", (), nearest and nearest | {"method": "nearest"}),
        ("sortby", (falling,) * bool(falling), {}),
        ("sel", (), ranges),
        ("transpose", tuple(order) * ([d for d in variable.dims if d in order] != order), {}),
    ]
    return [step for step in steps if step[1] or step[2]]


def _selected(dataset: Term, stored: Stored, steps: _Steps) -> Term:
    term = item(dataset, stored.variable)
    for method, args, named in steps:
        term = getattr(term, method)(*args, **named)
    return term


def _is_same(found: Any, own: Any, names: tuple[str, str, str]) -> bool:
    pairs = [(found, own), *((found[name], own[name]) for name in names if name in own.coords)]
    return all(
        a.shape == b.shape and np.allclose(a, b, 1e-6, 1e-6 * float(abs(b).max()), equal_nan=True)
        for a, b in pairs
    )
