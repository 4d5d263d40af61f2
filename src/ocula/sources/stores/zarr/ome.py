"""OME-Zarr 0.1 to 0.5: each channel and each label image is a field."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Field
from ocula.sources.geometry import stepped, unit_symbol
from ocula.sources.grid import Grid
from ocula.sources.reader import INTENSITY, NO_SPACING, clocked, counted, on_grid
from ocula.sources.stores.zarr import extension
from ocula.sources.stores.zarr.array import Array
from ocula.sources.stores.zarr.hierarchy import Hierarchy, Node, inside
from ocula.sources.stores.zarr.views import Contents, View

MOST_CHANNELS = 4096
_MOST_LEVELS = 64
_KINDS = {"t": "time", "c": "channel", "x": "space", "y": "space", "z": "space"}
_SECONDS = {"second": "s", "millisecond": "ms", "microsecond": "µs", "minute": "min", "hour": "h"}


def ome_of(node: Node) -> dict[str, Any]:
    """From 0.5 on, the metadata lies under a key of its own."""
    said: dict[str, Any] = node.attributes.get("ome", node.attributes)
    return said


def is_ome(node: Node) -> bool:
    return bool({"multiscales", "bioformats2raw.layout", "plate", "well"} & ome_of(node).keys())


def read_ome(store: Hierarchy) -> Contents:
    contents, root = Contents(), store.root
    if plate := ome_of(root).get("plate"):
        well = plate["wells"][0]["path"]
        raise ValueError(f"it is a plate; add one of its wells to the address, such as /{well}")
    if "multiscales" not in ome_of(root):
        first = inside(
            "", ome_of(root).get("well", {"images": [{"path": "0"}]})["images"][0]["path"]
        )
        found = store.nodes([first, "1"])
        if first not in found:
            raise ValueError(f"its image {first} is missing")
        if len(found) > 1:
            contents.notes.append("This is its first image; add /1 to the address for the next.")
        root = found[first]
    listing = inside(root.path, "labels")
    listed = store.nodes([listing, *_paths(root)]).get(listing)
    image = _Image(store, root)
    contents.fields, contents.clock = image.fields(), image.clock()
    contents.notes += [] if image.has_spacing else [NO_SPACING]
    names = ome_of(listed).get("labels", []) if listed else []
    nodes = store.nodes(inside(listing, name) for name in names)
    store.nodes(path for node in nodes.values() if is_ome(node) for path in _paths(node))
    for name in map(str, names):
        try:
            if (node := nodes.get(inside(listing, name))) is None or not is_ome(node):
                raise ValueError("it is missing")
            labels = _Image(store, node)
            if labels.steps not in (1, image.steps):
                raise ValueError("it has another number of time steps")
            contents.fields += labels.fields(f"labels {name}" if name.isdigit() else name)
        except ValueError as error:
            contents.left_out.append(f"the labels {name} ({error})")
    return contents


def _paths(node: Node) -> list[str]:
    datasets = ome_of(node)["multiscales"][0]["datasets"]
    if not 0 < len(datasets) <= _MOST_LEVELS:
        raise ValueError(f"it lists {len(datasets):,} levels, and 1 to {_MOST_LEVELS} are read")
    return [inside(node.path, dataset["path"]) for dataset in datasets]


class _Image:
    def __init__(self, store: Hierarchy, node: Node) -> None:
        self._said, self._extra = ome_of(node), node.attributes.get(extension.KEY, {})
        self._scales = scales = self._said["multiscales"][0]
        found = store.nodes(paths := _paths(node))
        if missing := [path for path in paths if path not in found]:
            raise ValueError(f"its level {missing[0]} is missing")
        # These versions nest their chunks, and their first writers did not say so in the arrays.
        separator = "/" if scales.get("version") in ("0.2", "0.3") else None
        self._arrays = [store.array(found[path], separator) for path in paths]
        self._shape = shape = self._arrays[0].shape
        axes = scales.get("axes") or list("tczyx"[-len(shape) :])
        self._axes = [{"name": axis} if isinstance(axis, str) else axis for axis in axes]
        if any(len(array.shape) != len(axes) for array in self._arrays):
            raise ValueError("its arrays do not have the axes that it lists")
        names = [axis["name"].lower() for axis in self._axes]
        kinds = [a.get("type") or _KINDS.get(n) for a, n in zip(self._axes, names, strict=True)]
        space = [place for place, kind in enumerate(kinds) if kind == "space"][::-1]
        if len(space) not in (2, 3):
            raise ValueError("it has neither two nor three axes in space")
        if sorted(names[place] for place in space) == list("xyz"[: len(space)]):
            space.sort(key=names.__getitem__)
        self._space: tuple[int | None, ...] = (*space, None)[:3]
        self._time = kinds.index("time") if "time" in kinds else None
        others = [p for p, size in enumerate(shape) if p not in (*space, self._time) and size > 1]
        if len(others) > 1:
            raise ValueError("it has more than one axis beside space and time")
        self._channel = others[0] if others else None
        for array in self._arrays:
            if any(array.shape[p] != shape[p] for p in range(len(shape)) if p not in space):
                raise ValueError("its levels differ in their channels or time steps")
        self.steps = 1 if self._time is None else shape[self._time]
        self.has_spacing = "coordinateTransformations" in scales["datasets"][0]

    def clock(self) -> dict[str, Any]:
        if self._time is None:
            return extension.clock(self._extra, 1)
        scale, shift = (row[self._time] for row in self._placement(0))
        unit = str(self._axes[self._time].get("unit", ""))
        times = (float(shift + (scale or 1) * step) for step in counted(self.steps))
        stated = clocked(times, _SECONDS.get(unit.removesuffix("s"), unit))
        return stated | extension.clock(self._extra, self.steps)

    def fields(self, labels: str | None = None) -> list[tuple[Field, tuple[View, ...]]]:
        """`labels` is the name of a label image."""
        if (count := 1 if self._channel is None else self._shape[self._channel]) > MOST_CHANNELS:
            raise ValueError(f"it claims {count:,} channels, over the limit of {MOST_CHANNELS:,}")
        views = [
            View(array, self._grid(array, level), self._space, self._time)
            for level, array in enumerate(self._arrays)
        ]
        plain = on_grid("", views[0].array.dtype, views[0].grid)
        found, start = [], 0
        for field in extension.fields(self._extra, plain, count) or self._named(
            plain, count, labels
        ):
            fixed = {} if self._channel is None else {self._channel: start}
            place = {"fixed": fixed, "vector": self._channel, "components": field.components}
            found.append((field, tuple(replace(view, **place) for view in views)))  # type: ignore[arg-type]
            start += field.components
        return found

    def _named(self, plain: Field, count: int, labels: str | None) -> list[Field]:
        if labels or "image-label" in self._said:
            rows = self._said.get("image-label", {}).get("properties", [])
            named = {row["label-value"]: row.get("name") or row.get("class") for row in rows}
            known = {int(value): str(name) for value, name in named.items() if name}
            plain, labels = replace(plain, role="labels", labels=known), labels or "labels"
            ends = [f" channel {place + 1}" * (count > 1) for place in range(count)]
            return [replace(plain, name=labels + end) for end in ends]
        said = self._said.get("omero", {}).get("channels", [])
        given = [str(channel.get("label") or "").strip() for channel in said]
        if count == 1 and not any(given):
            return [replace(plain, name=INTENSITY)]
        codes = (re.fullmatch("#?([0-9a-f]{6})", str(one.get("color")).lower()) for one in said)
        colors = [*(f"#{code[1]}" if code else "" for code in codes), *[""] * count]
        return [
            replace(plain, name=name or f"channel {place + 1}", role="channel", color=colors[place])
            for place, name in enumerate([*given, *[""] * count][:count])
        ]

    def _placement(self, level: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The scale and the translation along each dimension."""
        scale, shift = np.ones(len(self._shape)), np.zeros(len(self._shape))
        own = self._scales["datasets"][level].get("coordinateTransformations")
        if not own:
            # Before 0.4 only the shapes tell, and a coarse sample stands for those that it covers.
            ratio = np.divide(self._shape, self._arrays[level].shape)
            whole = 2 ** np.round(np.log2(ratio))
            is_whole = np.abs(self._shape / whole - self._arrays[level].shape) < 1
            scale = np.where(is_whole, whole, ratio)
            shift = (scale - 1) / 2
        for step in [*(own or []), *self._scales.get("coordinateTransformations", [])]:
            if step["type"] == "identity":
                continue
            if step["type"] not in ("scale", "translation") or len(
                vector := np.array(step.get(step["type"], ()), float)
            ) != len(scale):
                raise ValueError("it is placed by other means than a scale and a translation")
            is_scale = step["type"] == "scale"
            scale, shift = (scale * vector, shift * vector) if is_scale else (scale, shift + vector)
        return scale, shift

    def _grid(self, array: Array, level: int) -> Grid:
        if 0 in array.shape:
            raise ValueError("it holds no samples")
        scale, shift = self._placement(level)
        rows = [
            (1, 1.0, 0.0, "")
            if p is None
            else (array.shape[p], scale[p], shift[p], unit_symbol(self._axes[p].get("unit") or ""))
            for p in self._space
        ]
        shape, steps, origin, (x, y, z) = zip(*rows, strict=True)
        grid = replace(stepped(shape, np.diag(steps), origin), units=(x, y, z), frame="image")
        return extension.placed(self._extra, grid)
