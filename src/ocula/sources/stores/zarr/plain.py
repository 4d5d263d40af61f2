"""Zarr with no OME metadata. An array that names its dimensions, as xarray's do, is read by the
CF conventions, like NetCDF; one that does not is indexed z, y, x."""

import base64
import struct
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from posixpath import dirname, join
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Field
from ocula.sources.formats.bare import VALUES, Axes
from ocula.sources.formats.netcdf import flags, member, places
from ocula.sources.formats.netcdf_axes import Axis, clock_of, grid_of, read_axis
from ocula.sources.geometry import is_monotonic
from ocula.sources.packing import declared_packing
from ocula.sources.reader import NO_SPACING, counted, on_grid
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.zarr.array import Array
from ocula.sources.stores.zarr.hierarchy import Hierarchy, Node, inside
from ocula.sources.stores.zarr.views import Contents, View
from ocula.wording import listing

_FLAT = Axis("", 1)
_MOST_MEMBERS = 256
_LONGEST_AXIS = 10**7
_MOST_COORDINATE_CHUNKS = 4096


@dataclass(frozen=True)
class _Found:
    fields: list[tuple[Field, tuple[View, ...]]]
    clock: Axis
    notes: list[str]

    @property
    def rank(self) -> tuple[bool, int, int]:
        """What fills space and time comes before masks and cell areas."""
        field, (view,) = self.fields[0]
        return self.clock.size == 1, -sum(size > 1 for size in view.grid.shape), -field.samples


def read_plain(store: Hierarchy, name: str) -> Contents:
    """`name` is the store's own, which an array at its root takes."""
    if store.root.metadata:
        array = store.array(store.root)
        # The coordinates of one array of a group lie beside it.
        beside = store.nodes(join("..", inside("", dimension)) for dimension in array.names)
        reader = _Plain(store, [node for node in beside.values() if node.metadata])
        named = array.names and not name.endswith(".zarr")
        only = reader.examine(array, name if named else VALUES, "..")
        return Contents(only.fields, clock_of(only.clock), only.notes)
    if (nodes := store.all_arrays()) is None:
        raise ValueError(
            "it is a group with no consolidated metadata, so its arrays cannot be listed; add the "
            "name of one to the address"
        )
    reader, contents, found = _Plain(store, nodes), Contents(), []
    for node in _data_variables(nodes):
        try:
            found.append(reader.examine(store.array(node), node.path, dirname(node.path)))
        except ValueError as error:
            contents.left_out.append(f"{node.path} ({error})")
    if not found:
        reasons = f": {listing(contents.left_out, most=3)}" if contents.left_out else ""
        raise ValueError(f"it holds no array on two or more axes that can be drawn{reasons}")
    first, *_ = found = sorted(found, key=lambda one: one.rank)
    for one in found:
        if one.clock.size == 1 or (one.clock.name, one.clock.size) == (
            first.clock.name,
            first.clock.size,
        ):
            contents.fields += one.fields
        else:
            contents.left_out.append(f"{one.fields[0][0].name} (it has other times)")
    return replace(contents, clock=clock_of(first.clock), notes=first.notes)


def _data_variables(nodes: list[Node]) -> list[Node]:
    """Arrays on two or more axes, apart from coordinates and their cells' edges."""
    auxiliary = {
        join(dirname(node.path), word)
        for node in nodes
        for key in ("bounds", "climatology", "coordinates")
        for word in str(node.attributes.get(key, "")).split()
    }
    return [
        node
        for node in nodes
        if node.metadata
        and sum(size > 1 for size in node.metadata["shape"]) >= 2
        and node.path not in auxiliary
        and not node.path.endswith(("_bnds", "_bounds"))
    ]


class _Plain:
    def __init__(self, store: Hierarchy, nodes: list[Node]) -> None:
        self._store, self._nodes = store, {node.path: node for node in nodes}
        self._axes: dict[tuple[str, str, int], Axis] = {}

    def examine(self, array: Array, name: str, group: str) -> _Found:
        # Five axes with no names are most likely one level of an OME-Zarr image.
        names = array.names or (tuple("tczyx") if len(array.shape) == 5 else ())
        if not array.names and (not names or array.shape[-1] <= 3):
            return _bare(array, name)
        keys = [(group, *pair) for pair in zip(names, array.shape, strict=True)]
        Crew().map(lambda dimension: self._axis(*keys[names.index(dimension)]), names)
        axes = tuple(self._axis(*key) for key in keys)
        space, time = places(axes)
        if sum(place is not None and axes[place].size > 1 for place in space) < 2:
            raise ValueError("it is not an image or a volume")
        further = [place for place in range(len(axes)) if place not in (*space, time)]
        if prod(axes[place].size for place in further) > _MOST_MEMBERS:
            raise ValueError(f"it has over {_MOST_MEMBERS} members beside space and time")
        xyz = [_FLAT if place is None else _in_order(axes[place]) for place in space]
        clock, said = _FLAT if time is None else axes[time], _attributes(array)
        view = View(
            array,
            grid_of(*xyz),
            space,
            time,
            steps=tuple(clock.order.tolist()),
            descending=tuple(bool(axis.order[0]) for axis in xyz),
            packing=declared_packing(said, array.dtype),
        )
        field = on_grid(
            name,
            view.packing.dtype(array.dtype),
            view.grid,
            units=str(said.get("units", "")).strip(),
            long_name=str(said.get("long_name") or said.get("standard_name", "")).strip(),
            role="labels" if flags(said) else "value",
            labels=flags(said),
        )
        fields: list[tuple[Field, tuple[View, ...]]] = []
        for indices in product(*(range(axes[place].size) for place in further)):
            fixed = dict(zip(further, indices, strict=True))
            members = ", ".join(member(axes[p], at) for p, at in fixed.items() if axes[p].size > 1)
            named = replace(field, name=f"{name} ({members})") if members else field
            fields.append((named, (replace(view, fixed=fixed),)))
        bare = [axis.name for axis in xyz if axis.size > 1 and axis.line is None]
        note = f"There is no spacing along {listing(bare)}, so samples are taken to be 1 apart."
        return _Found(fields, clock, [note] if bare else [])

    def _axis(self, group: str, name: str, size: int) -> Axis:
        if not 0 < size <= _LONGEST_AXIS:
            raise ValueError(f"it claims {size:,} samples along {name}")
        if (group, name, size) not in self._axes:
            line = self._variable(join(group, name), (size,))
            bounds = str(line.attributes.get("bounds", "")) if line else ""
            beside = {name: line, bounds: self._variable(join(group, bounds), (size, 2))}
            self._axes[group, name, size] = read_axis(_Dimension(name, size, beside))
        return self._axes[group, name, size]

    def _variable(self, path: str, shape: tuple[int, ...]) -> "_Variable | None":
        node = self._nodes.get(path)
        if not (node and node.metadata) or tuple(node.metadata["shape"]) != shape:
            return None
        try:
            array = self._store.array(node)
        except ValueError:
            return None  # Names, such as those of bands, are no coordinates.
        cost = array.cost(list(map(range, shape)))
        is_cheap = cost.chunks <= _MOST_COORDINATE_CHUNKS and cost.bytes <= 16 * _LONGEST_AXIS
        return _Variable(array) if is_cheap else None


def _in_order(axis: Axis) -> Axis:
    is_usable = axis.line is None or is_monotonic(axis.line)
    return axis if is_usable else Axis(axis.name, axis.size, axis.direction)


def _bare(array: Array, name: str) -> _Found:
    axes, kept = Axes.of(array.shape), list(range(len(array.shape)))
    while len(kept) > 3 and 1 in (array.shape[kept[0]], array.shape[kept[-1]]):
        kept.pop(0 if array.shape[kept[0]] == 1 else -1)
    vector = kept.pop() if axes.components > 1 else None
    time, *zyx = [None, None, *kept][-4:]
    view = View(
        array, axes.grid(), tuple(zyx[::-1]), time, vector=vector, components=axes.components
    )
    field = on_grid(name, array.dtype, view.grid, components=axes.components)
    clock = Axis("", len(counted(axes.steps)))
    return _Found([(field, (view,))], clock, [NO_SPACING, *axes.notes(name)])


def _attributes(array: Array) -> dict[str, Any]:
    """xarray keeps the mark of a missing value as the fill value in version 2, and in version 3
    as an attribute, with a float's bytes in base 64. Other writers leave the fill value at 0."""
    said = dict(array.attributes)
    if array.version == 2 and array.fill:
        said.setdefault("_FillValue", array.fill)
    if isinstance(mark := said.get("_FillValue"), str) and len(mark) == 12:
        (said["_FillValue"],) = struct.unpack("<d", base64.b64decode(mark))
    return {key: value for key, value in said.items() if value is not None}


class _Variable:
    """A small array, with what `read_axis` uses of a NetCDF variable."""

    def __init__(self, array: Array) -> None:
        self._array, self.attributes = array, _attributes(array)
        self.dimensions, self.shape = array.names, array.shape
        self.dtype = self.datatype = array.dtype
        self.ncattrs, self.getncattr = self.attributes.keys, self.attributes.__getitem__

    def __getitem__(self, window: slice) -> NDArray[Any]:
        values = np.empty(self.shape, self.dtype)
        self._array.read(list(map(range, self.shape)), values, Crew())
        return values[window]


@dataclass(frozen=True)
class _Dimension:
    """With what `read_axis` uses of a NetCDF dimension and of its group."""

    name: str
    size: int
    variables: dict[str, _Variable | None]

    def __len__(self) -> int:
        return self.size

    def group(self) -> "_Dimension":
        return self
