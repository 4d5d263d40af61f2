"""HDF5 of no particular convention: each numeric dataset on two or more axes is a field."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import ANY_RATIO, check_holds, companion
from ocula.sources.formats.bare import Axes
from ocula.sources.geometry import decimal, unit_symbol
from ocula.sources.grid import Shape
from ocula.sources.links import admit_links
from ocula.sources.packing import Packing, declared_packing
from ocula.sources.reader import NO_SPACING, Reader, counted, on_grid
from ocula.sources.tiles import TileReader, Window, bounding, stepping
from ocula.wording import listing

_SPACING = "element_size_um"
"""The attribute in which Fiji and ilastik keep a voxel's size, as z, y, x."""


class Hdf5(Reader):
    format = "HDF5"

    def _open(self) -> Any:
        if not h5py.is_hdf5(self.path):
            raise ValueError("it does not begin as such a file does (HDF4 is another format)")
        return h5py.File(self.path, "r", locking=False)

    def _describe(self) -> Description:
        self._layouts: dict[str, tuple[Axes, Packing]] = {}
        self._chunks: dict[str, Shape] = {}
        fields, left_out, notes = [], [], []
        admit_links(self.path)
        with self._open() as file:
            for name, dataset in _arrays(file).items():
                try:
                    fields.append(self._as_field(name, dataset))
                except ValueError as error:
                    left_out.append(f"{name} ({error})")
        if left_out and not fields:
            raise ValueError(f"no dataset can be drawn: {listing(left_out, most=3)}")
        if not fields:
            return self._described()
        fields.sort(key=self._rank)
        first = self._layouts[fields[0].name][0]
        for field in list(fields):
            if self._layouts[field.name][0].steps not in (1, first.steps):
                fields.remove(field)
                left_out.append(f"{field.name} (it has another number of time steps)")
        if fields[0].grid and not fields[0].grid.units[0]:
            notes.append(NO_SPACING)
        notes += first.notes(fields[0].name)
        if left_out:
            notes.append(f"Left out: {listing(left_out, most=5)}.")
        return self._described(*fields, times=counted(first.steps), notes=tuple(notes))

    def _rank(self, field: Field) -> tuple[bool, int]:
        """Volumes before images and lists of points, and large before small."""
        axes = self._layouts[field.name][0]
        return min(axes.shape) == 1, -field.samples * axes.steps

    def _as_field(self, name: str, dataset: Any) -> Field:
        if dataset.is_virtual:
            for source in dataset.virtual_sources():
                if source.file_name != ".":
                    self._files.append(companion(self.path, source.file_name))
        elif dataset.external:
            raise ValueError("its values lie in a raw file")
        elif not dataset.id.get_storage_size():
            raise ValueError("its values were never written")
        else:
            check_holds(self.path, dataset.nbytes, ANY_RATIO)
        axes = Axes.of(dataset.shape)
        attributes = {key: dataset.attrs[key] for key in dataset.attrs if key in _ATTRIBUTES}
        packing = declared_packing(attributes, dataset.dtype)
        if dataset.fillvalue and dataset.fillvalue == dataset.fillvalue:
            packing = replace(packing, missing=(*packing.missing, dataset.fillvalue))
        self._layouts[name] = axes, packing
        self._chunks[name] = _chunk_of(dataset, axes)
        grid = axes.grid()
        if _SPACING in attributes:
            spacing = [*map(decimal, np.ravel(attributes[_SPACING])[::-1]), 1.0][:3]
            grid = replace(axes.grid(tuple(spacing)), units=("µm", "µm", "µm"))
        return on_grid(
            name,
            packing.dtype(dataset.dtype),
            grid,
            components=axes.components,
            units=unit_symbol(_text(attributes, "units", "Units", "unit")),
            long_name=_text(attributes, "long_name"),
        )

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        axes, packing = self._layouts[field.name]
        with self._open() as file:
            dataset = file[field.name]
            window: tuple[int, ...] = ()
            if axes.steps > 1:
                window = (*[0] * dataset.shape.index(axes.steps), time)
            return packing.unpack(dataset[window])

    def _chunk(self, field: Field) -> Shape:
        return self._chunks[field.name]

    @contextmanager
    def _tiles(self, field: Field, time: int) -> Iterator[TileReader]:
        axes, packing = self._layouts[field.name]
        with self._open() as file:
            dataset = file[field.name]

            def read(window: Window) -> NDArray[Any]:
                # HDF5 is far slower than NumPy at stepping.
                box = np.asarray(dataset[axes.index(dataset.shape, time, bounding(window))])
                box = box.reshape(*(part.stop - part.start for part in window), -1)
                return packing.unpack(np.ascontiguousarray(box[stepping(window)]))

            yield read


def _chunk_of(dataset: Any, axes: Axes) -> Shape:
    if dataset.chunks is None:
        return axes.shape[0], 1, 1
    sides = dict(zip(map(str, axes.index(dataset.shape, 0, "zyx")), dataset.chunks, strict=True))
    return sides.get("x", 1), sides.get("y", 1), sides.get("z", 1)


_ATTRIBUTES = {
    _SPACING, "units", "Units", "unit", "long_name", "scale_factor", "add_offset",
    "_FillValue", "missing_value", "valid_range", "valid_min", "valid_max",
}  # fmt: skip


def _arrays(file: Any) -> dict[str, Any]:
    found = {}

    def visit(name: str, item: Any) -> None:
        is_numeric = isinstance(item, h5py.Dataset) and item.dtype.kind in "biufc"
        if is_numeric and sum(size > 1 for size in item.shape or ()) >= 2:
            found[name] = item

    file.visititems(visit)
    return found


def _text(attributes: dict[str, Any], *names: str) -> str:
    values = [value for name in names for value in np.ravel(attributes.get(name, ()))]
    first = values[0] if values else ""
    return (first.decode(errors="replace") if isinstance(first, bytes) else str(first)).strip()
