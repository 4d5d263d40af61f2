"""The browser's copy of each field, thinned where all would not fit the budget."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.analysis.budgets import usual_transfer
from ocula.analysis.views import View
from ocula.render.datasets import Datasets, is_image
from ocula.render.script import value
from ocula.server.viewing.description import Lattice, Voxels
from ocula.server.viewing.packing import Coding, Parcel, columns, span_of
from ocula.sources import Grid
from ocula.state.layers import Selection
from ocula.wording import dimensions

MOST_BYTES = 2**29
"""Whatever the budget: a tab holds the copy, and its GPU a wider one."""
_MOST_SIDE, _MOST_FLAT_SIDE = 2048, 4096
"""Of the textures that every desktop's WebGL2 can make."""
_QUICK_BYTES = 2**20
"""What arrives too soon to need a coarse copy before it."""
_COARSE_SAMPLES = 2**17

Stride = tuple[int, ...]
_resampled: WeakKeyDictionary[Block, "Original"] = WeakKeyDictionary()


def budget_of(datasets: Datasets) -> int:
    """Local data too may be crossing a tunnel, so it has the default of remote data."""
    given = View(datasets.scene, datasets.workspace).given
    return min(given or usual_transfer(datasets.workspace.memory), MOST_BYTES)


def has_copy(block: Block) -> bool:
    """Only a solid is resampled to an even grid."""
    return is_image(block) or block.flat_axis is None


def widest(datasets: Datasets, data: Selection) -> Datasets | None:
    """Those with the whole of a selection. Where the scene reads only slabs of it, a first coarse
    look may still be at hand; nothing is read for the browser's sake."""
    read = datasets.block(data).read
    if read is None or read.across is None:
        return datasets
    unread = replace(datasets, scene=datasets.scene.but(reads=()))
    glance = unread.block(data).read
    return unread if glance and datasets.workspace.holdings.has(glance) else None


@dataclass(frozen=True)
class Original:
    values: NDArray[Any]
    """Indexed z, y, x, and then by any colour."""
    matrix: NDArray[np.float64]
    block: Block | None = None
    """None for what a module made."""
    caveat: str = ""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape[2::-1]

    @cached_property
    def span(self) -> tuple[float, float]:
        if self.block is None or self.values.ndim > 3 or self.block.summary.empty:
            return span_of(self.values)
        low, high = self.block.summary.min, self.block.summary.max
        return (min(low, 0), high) if self.block.is_labels else (low, high)

    @cached_property
    def coding(self) -> Coding:
        return Coding(self.values.dtype, self.span)

    def bytes(self, stride: Stride = (1, 1, 1)) -> int:
        samples = prod(-(-count // step) for count, step in zip(self.shape, stride, strict=True))
        return samples * prod(self.values.shape[3:]) * self.coding.dtype.itemsize

    def stride(self, room: float) -> Stride:
        """The most finely spaced axis is thinned first."""
        side = _MOST_FLAT_SIDE if 1 in self.shape else _MOST_SIDE
        stride = [-(-count // side) for count in self.shape]
        spacing = np.linalg.norm(self.matrix[:3, :3], axis=0)
        if self.block and self.block.grid and len(set(self.block.grid.units)) > 1:
            spacing = 1 / np.array(self.shape)
        while self.bytes(tuple(stride)) > room:
            axes = [axis for axis in range(3) if stride[axis] < self.shape[axis] - 1]
            if not axes:
                break
            stride[min(axes, key=lambda axis: spacing[axis] * stride[axis])] += 1
        return tuple(stride)

    def plane(self, axis: int, index: int) -> "Original":
        matrix = self.matrix.copy()
        matrix[:, 3] += index * matrix[:, axis]
        return replace(self, values=self.values.take([index], 2 - axis), matrix=matrix)

    def lattice(self, stride: Stride, parcel: Parcel) -> Lattice:
        x, y, z = stride
        values = self.values[::z, ::y, ::x]
        nz, ny, nx = values.shape[:3]
        return Lattice(
            values=parcel.add(self.coding(values)),
            shape=(nx, ny, nz),
            matrix=columns(self.matrix * (*stride, 1)),
        )


class Copies:
    def __init__(self) -> None:
        self.originals: list[Original] = []
        self._places: dict[Any, int] = {}

    def of(self, datasets: Datasets, data: Selection, in_color: bool = False) -> int:
        """The place of a field's copy among the view's voxels."""
        block = datasets.block(data)
        key = data, block.read, in_color
        if key not in self._places:
            self._places[key] = self.add(_original(datasets, block, in_color))
        return self._places[key]

    def add(self, original: Original) -> int:
        self.originals.append(original)
        return len(self.originals) - 1

    def strides(self, room: int) -> list[Stride]:
        """Equal shares, but what a small field leaves goes to the larger ones."""
        found: dict[int, Stride] = {}
        for place, one in sorted(enumerate(self.originals), key=lambda pair: pair[1].bytes()):
            found[place] = one.stride(room / (len(self.originals) - len(found)))
            room -= one.bytes(found[place])
        return [found[place] for place in sorted(found)]

    def voxels(self, parcel: Parcel, budget: int) -> list[Voxels]:
        pairs = list(zip(self.originals, self.strides(budget - parcel.bytes), strict=True))
        sharps = [original.lattice(stride, parcel) for original, stride in pairs]
        found = []
        for (original, _), sharp in zip(pairs, sharps, strict=True):
            stride = original.stride(original.bytes() / prod(original.shape) * _COARSE_SAMPLES)
            is_wanted = sharp.values.bytes > _QUICK_BYTES
            has_room = parcel.bytes + original.bytes(stride) <= budget
            coarse = original.lattice(stride, parcel) if is_wanted and has_room else None
            found.append(_described(original, sharp, coarse))
        return found


def of_image(image: Any, field: str) -> Original:
    matrix = image.index_to_physical_matrix.copy()
    matrix[:3, 3] = image.GetPoint(0)
    return Original(np.asarray(image[field]).reshape(image.dimensions[::-1]), matrix)


def _original(datasets: Datasets, block: Block, in_color: bool) -> Original:
    if block.grid and is_image(block):
        values = block.stored if in_color else block.scalars
        return Original(values, _matrix(block.grid), block, block.caveat)
    if block not in _resampled:
        _resampled[block] = of_image(value(datasets.image(block.selection)), block.name)
    return replace(_resampled[block], block=block, caveat="resampled to an even grid")


def _matrix(grid: Grid) -> NDArray[np.float64]:
    matrix = np.eye(4)
    matrix[:3] = np.c_[np.transpose(grid.axes) * grid.spacing, grid.origin]
    return matrix


def _described(original: Original, sharp: Lattice, coarse: Lattice | None) -> Voxels:
    block, values = original.block, original.values
    caveats = [original.caveat] * bool(original.caveat)
    if sharp.shape != original.shape:
        caveats.append(f"thinned to {dimensions(sharp.shape)} of {dimensions(original.shape)}")
    is_own = block is not None and is_image(block)
    has_gaps = values.dtype.kind == "f" and bool(
        block.summary.missing if block and is_own else not np.isfinite(values).all()
    )
    is_labels, grid = bool(block and block.is_labels), block and block.field.grid
    return Voxels(
        name=block.short_name if block else "value",
        units=block.field.units if block else "",
        sharp=sharp,
        coarse=coarse,
        components=prod(values.shape[3:]),
        offset=original.coding.offset,
        factor=original.coding.factor,
        range=original.span,
        has_gaps=has_gaps,
        as_cells=is_labels or has_gaps or bool(block and block.field.location == "cell"),
        labels=dict(block.field.labels) if block and is_labels else None,
        indices=columns(np.linalg.inv(_matrix(grid))) if grid and is_own else None,
        caveat=", ".join(caveats),
    )
