"""NetCDF, classic and 4, by the CF conventions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from keyword import iskeyword
from math import prod
from typing import Any

import numpy as np
from netCDF4 import default_fillvals
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import ANY_RATIO, check_holds
from ocula.sources.formats.netcdf_axes import (
    Axis,
    Stored,
    clock_of,
    grid_of,
    is_numeric,
    read_axis,
    read_places,
)
from ocula.sources.formats.netcdf_file import attributes_of, open_netcdf
from ocula.sources.grid import Shape
from ocula.sources.packing import Packing, declared_packing
from ocula.sources.places import Places
from ocula.sources.reader import Reader, on_grid
from ocula.sources.tiles import TileReader, Window
from ocula.wording import listing

_FLAT = Axis("", 1)
_MOST_MEMBERS = 256
_SLAB_BYTES = 2**24
_LONGEST_AXIS = 10**8


@dataclass(frozen=True)
class _Layout:
    """Which of a variable's dimensions is which, by position."""

    variable: str
    axes: tuple[Axis, ...]
    space: tuple[int | None, ...]
    """x, y and z."""
    time: int | None
    stored: np.dtype[Any]
    packing: Packing
    chunks: tuple[int, ...]
    fixed: dict[int, int]
    """The index along each further dimension, such as an ensemble's members."""

    @property
    def xyz(self) -> list[Axis]:
        return [_FLAT if place is None else self.axes[place] for place in self.space]

    @property
    def clock(self) -> Axis:
        return _FLAT if self.time is None else self.axes[self.time]


class NetCdf(Reader):
    format = "NetCDF"

    def _describe(self) -> Description:
        self._layouts: dict[str, _Layout] = {}
        self._axes: dict[tuple[str, str], Axis] = {}
        self._places: dict[tuple[Axis, Axis], tuple[tuple[str, str], Places] | None] = {}
        fields, left_out = [], []
        with open_netcdf(self.path) as file:
            for name, variable in _data_variables(file):
                try:
                    fields += self._fields(name, variable)
                except ValueError as error:
                    left_out.append(f"{name} ({error})")
        if left_out and not fields:
            raise ValueError(f"no variable can be drawn: {listing(left_out, most=3)}")
        if not fields:
            return self._described()
        fields.sort(key=self._rank)
        first = self._layouts[fields[0].name]
        for field in list(fields):
            clock = self._layouts[field.name].clock
            if clock.size > 1 and clock is not first.clock:
                fields.remove(field)
                left_out.append(f"{field.name} (it has other times than {fields[0].name})")
        notes = []
        unplaced = first.xyz[2:] if fields[0].grid and fields[0].grid.places else first.xyz
        if bare := [axis.name for axis in unplaced if axis.size > 1 and axis.line is None]:
            notes.append(
                f"The file has no single row of coordinates along {listing(bare)}, so samples "
                "are taken to be 1 apart, and to weigh the same."
            )
        if left_out:
            notes.append(f"Left out: {listing(left_out, most=5)}.")
        return self._described(*fields, notes=tuple(notes), **clock_of(first.clock))

    @property
    def clock(self) -> Axis:
        name = self.describe().fields[0].name
        return self._layouts[name].clock

    def stored_at(self, field: str, time: int) -> Stored | None:
        """None where a script could not count on the file, or could not spell its names."""
        layout = self._layouts.get(field)
        if layout is None or self.is_a_copy or "/" in layout.variable:
            return None
        if not all(axis.name.isidentifier() and not iskeyword(axis.name) for axis in layout.axes):
            return None
        x, y, z = layout.xyz
        picks = {layout.axes[place].name: index for place, index in layout.fixed.items()}
        if layout.time is not None:
            picks[layout.clock.name] = int(layout.clock.order[min(time, layout.clock.size - 1)])
        curved = self._places.get((x, y))
        names = (*(curved[0] if curved else (x.name, y.name)), z.name or "level")
        dimensions = tuple(axis.name or None for axis in layout.xyz)
        return Stored(self.path, layout.variable, dimensions, names, picks)

    def _rank(self, field: Field) -> tuple[bool, bool, int]:
        """What fills space and time comes before sections, masks and cell areas."""
        layout = self._layouts[field.name]
        is_section = any(axis.direction == "t" for axis in layout.xyz)
        return is_section, layout.clock.size == 1, -sum(axis.size > 1 for axis in layout.xyz)

    def _axis(self, dimension: Any) -> Axis:
        key = dimension.group().path, dimension.name
        if len(dimension) > _LONGEST_AXIS:
            raise ValueError(f"its header claims {len(dimension):,} samples along {key[1]}")
        if key not in self._axes:
            self._axes[key] = read_axis(dimension)
        return self._axes[key]

    def _fields(self, name: str, variable: Any) -> list[Field]:
        check_holds(self.path, prod(variable.shape) * variable.dtype.itemsize, ANY_RATIO)
        axes = tuple(map(self._axis, variable.get_dims()))
        space, time = places(axes)
        further = [place for place in range(len(axes)) if place not in (*space, time)]
        if prod(axes[place].size for place in further) > _MOST_MEMBERS:
            raise ValueError(f"it has over {_MOST_MEMBERS} members beside space and time")
        said = attributes_of(variable)
        stored = variable.dtype.newbyteorder("=")
        if str(said.get("_Unsigned")).lower() == "true" and stored.kind == "i":
            stored = np.dtype(f"u{stored.itemsize}")
        packing = _packing(variable, stored)
        layout = _Layout(name, axes, space, time, stored, packing, _chunks(variable), {})
        labels, (x, y, z) = flags(said), layout.xyz
        if not (x.is_geographic and y.is_geographic) and (x, y) not in self._places:
            self._places[x, y] = read_places(variable.group(), x, y)
        curved = self._places.get((x, y))
        field = on_grid(
            name,
            layout.packing.dtype(stored),
            replace(grid_of(x, y, z), places=curved[1] if curved else None),
            units=str(said.get("units", "")).strip(),
            long_name=str(said.get("long_name") or said.get("standard_name", "")).strip(),
            role="labels" if labels else "value",
            labels=labels,
        )
        fields = []
        for indices in product(*(range(axes[place].size) for place in further)):
            fixed = dict(zip(further, indices, strict=True))
            members = [member(axes[p], index) for p, index in fixed.items() if axes[p].size > 1]
            fields.append(
                replace(field, name=f"{name} ({', '.join(members)})" if members else name)
            )
            self._layouts[fields[-1].name] = replace(layout, fixed=fixed)
        return fields

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        layout = self._layouts[field.name]
        window: list[Any] = [layout.fixed.get(p, slice(None)) for p in range(len(layout.axes))]
        if layout.time is not None:
            window[layout.time] = layout.clock.order[time] if layout.clock.size > 1 else 0
        zyx = [place for place in layout.space[::-1] if place is not None]
        values = np.empty([layout.axes[place].size for place in zyx], field.dtype)
        # The result, seen with its axes in the file's order, is filled a slab at a time.
        target = values.transpose(np.argsort(zyx))
        outer, *inner = sorted(zyx)
        destinations = np.argsort(layout.axes[outer].order)
        with open_netcdf(self.path) as file:
            variable = file[layout.variable]
            chunk = layout.chunks[outer]
            rows = max(_SLAB_BYTES // (target[0].nbytes * chunk), 1) * chunk
            for start in range(0, len(target), rows):
                window[outer] = slice(start, start + rows)
                slab = variable[tuple(window)].astype(layout.stored, copy=False)
                for position, place in enumerate(inner, start=1):
                    if (np.diff(order := layout.axes[place].order) < 0).any():
                        slab = slab.take(order, axis=position)
                target[destinations[window[outer]]] = layout.packing.unpack(slab)
        return values

    def _chunk(self, field: Field) -> Shape:
        layout = self._layouts[field.name]
        x, y, z = (1 if place is None else layout.chunks[place] for place in layout.space)
        return x, y, z

    @contextmanager
    def _tiles(self, field: Field, time: int) -> Iterator[TileReader]:
        layout = self._layouts[field.name]
        box: list[Any] = [layout.fixed.get(place) for place in range(len(layout.axes))]
        if layout.time is not None:
            box[layout.time] = layout.clock.order[time] if layout.clock.size > 1 else 0
        zyx = [place for place in layout.space[::-1] if place is not None]
        orders = {place: layout.axes[place].order for place in zyx}
        with open_netcdf(self.path) as file:
            variable = file[layout.variable]

            def read(window: Window) -> NDArray[Any]:
                picks = {}
                for place, part in zip(layout.space[::-1], window, strict=True):
                    if place is not None:
                        stored = orders[place][part]
                        box[place] = slice(stored.min(), stored.max() + 1)
                        picks[place] = stored - stored.min()
                tile = variable[tuple(box)].astype(layout.stored, copy=False)
                tile = tile.transpose([sorted(zyx).index(place) for place in zyx])
                return layout.packing.unpack(tile[np.ix_(*picks.values())])

            yield read


def _chunks(variable: Any) -> tuple[int, ...]:
    if isinstance(chunks := variable.chunking(), list):
        return tuple(chunks)
    return (*[1] * (variable.ndim - 1), variable.shape[-1])


def _data_variables(group: Any) -> Iterator[tuple[str, Any]]:
    """Numeric variables on two or more axes, apart from coordinates and their cells' edges."""
    auxiliary = {
        word
        for item in (group, *group.variables.values())
        for key, value in attributes_of(item).items()
        if key in ("bounds", "climatology", "coordinates")
        for word in str(value).split()
    }
    for name, variable in group.variables.items():
        is_edges = name.endswith(("_bnds", "_bounds"))
        is_wide = sum(size > 1 for size in variable.shape) >= 2 and 0 not in variable.shape
        if is_numeric(variable) and is_wide and name not in auxiliary and not is_edges:
            yield f"{group.path}/{name}".lstrip("/"), variable
    for child in group.groups.values():
        yield from _data_variables(child)


def places(axes: tuple[Axis, ...]) -> tuple[tuple[int | None, ...], int | None]:
    """Which dimensions are x, y, z and time. Unnamed ones are taken to be t, z, y, x."""
    found: dict[str, int] = {a.direction: place for place, a in enumerate(axes) if a.direction}
    if "t" in found and sum(a.size > 1 for p, a in enumerate(axes) if p != found["t"]) < 2:
        del found["t"]
    spare = [p for p, axis in enumerate(axes) if p not in found.values() and axis.size > 1]
    for direction in "xyzt":
        is_member = spare and direction in "zt" and _is_member(axes[spare[-1]])
        if spare and direction not in found and not is_member:
            found[direction] = spare.pop()
    return tuple(found.get(direction) for direction in "xyz"), found.get("t")


def _is_member(axis: Axis) -> bool:
    words = (
        "member",
        "ensemble",
        "realization",
        "number",
        "channel",
        "band",
        "component",
        "expver",
    )
    return axis.name.lower() == "c" or axis.name.lower().startswith(words)


def member(axis: Axis, index: int) -> str:
    return f"{axis.name} {index if axis.line is None else format(axis.line[index], '.10g')}"


def _packing(variable: Any, stored: np.dtype[Any]) -> Packing:
    """Where no fill is declared, the library's default marks what was never written."""
    packing = declared_packing(attributes_of(variable), stored)
    # The default of a byte or an unsigned type is too likely a value.
    if "_FillValue" in variable.ncattrs() or stored.kind == "u" or stored.itemsize == 1:
        return packing
    default = stored.type(default_fillvals[stored.str[1:]])
    if stored.kind == "i" and packing == Packing() and not _holds(variable, default):
        return packing
    return replace(packing, missing=(*packing.missing, default))


def _holds(variable: Any, value: Any) -> bool:
    """Asked so that whole numbers stay whole. A large variable is assumed to, and is not read."""
    size = prod(variable.shape) * variable.dtype.itemsize
    return size > 4 * _SLAB_BYTES or bool((variable[:] == value).any())


def flags(said: dict[str, Any]) -> dict[int, str]:
    values, meanings = np.ravel(said.get("flag_values", ())), str(said.get("flag_meanings", ""))
    names = [word.replace("_", " ") for word in meanings.split()]
    if values.dtype.kind not in "iuf" or len(values) != len(names):
        return {}
    return dict(zip(map(int, values), names, strict=True))
