"""Any block as an even array of numbers, for measuring the shapes in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block

_PAIRS = 2**18
_MESH_SIDE = 48


@dataclass(frozen=True)
class Voxels:
    values: NDArray[Any]
    spacing: tuple[float, ...]
    """In the order of the array's axes: z, y, x."""

    def thinned(self, side: int) -> "Voxels":
        """With at most so many samples along each axis, as floats."""
        steps = [-(-count // side) for count in self.values.shape]
        values = self.values[tuple(slice(None, None, step) for step in steps)].astype(float)
        return Voxels(values, tuple(np.multiply(self.spacing, steps)))

    @cached_property
    def neighbours(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Pairs of finite samples that lie side by side, along the most finely sampled axis."""
        axis = 2 - int(np.argmin(self.spacing[::-1]))
        rows = np.moveaxis(self.values, axis, -1)
        step = int(np.ceil((rows.size / _PAIRS) ** 0.5))
        rows = (
            rows[step // 2 :: step, step // 2 :: step]
            if min(rows.shape) > step
            else rows[:, ::step]
        )
        left, right = rows[..., :-1].astype(float).ravel(), rows[..., 1:].astype(float).ravel()
        known = np.isfinite(left + right) & (np.minimum(left, right) >= self.floor)
        return left[known], right[known]

    @cached_property
    def floor(self) -> float:
        """The least value that was measured. A CT scanner fills the corners outside its field of
        view, the same on every slice, with a value far below that of air."""
        values = self.thinned(64).values
        known = np.unique(values[np.isfinite(values)])
        if len(known) < 50 or known[1] - known[0] < 0.1 * (known[-1] - known[1]):
            return -np.inf
        filled = values == known[0]
        is_padding = any((filled.any(axis) == filled.all(axis)).all() for axis in range(3))
        return float(known[1]) if is_padding and filled[0, 0, 0] else -np.inf

    @cached_property
    def background(self) -> float:
        """The usual value on the faces of the box."""
        values = self.thinned(64).values
        faces = np.concatenate([np.take(values, [0, -1], axis).ravel() for axis in range(3)])
        known = faces[np.isfinite(faces) & (faces >= self.floor)]
        return float(np.median(known) if known.size else np.nanmedian(values))


def voxels_of(block: Block) -> Voxels:
    """A mesh is sampled; what lies outside it is NaN."""
    if block.grid:
        # Degrees and metres cannot be compared, so each axis then counts alike.
        is_comparable = len(set(block.grid.units)) == 1
        spacing = block.grid.spacing[::-1] if is_comparable else 1 / np.array(block.values.shape)
        return Voxels(block.values, tuple(spacing))
    if block.flat_axis is not None:
        return Voxels(np.zeros((1, 1, 1)), (1, 1, 1))
    import pyvista as pv

    mesh = block.mesh.copy(deep=False)
    mesh.clear_data()
    (mesh.point_data if block.field.location == "point" else mesh.cell_data)["v"] = block.scalars
    steps = (block.bounds[1] - block.bounds[0]) / _MESH_SIDE
    grid = pv.ImageData(
        dimensions=[_MESH_SIDE] * 3, spacing=steps, origin=block.bounds[0] + steps / 2
    )
    found = grid.sample(mesh, mark_blank=False)
    values = np.where(found["vtkValidPointMask"], found["v"], np.nan)
    return Voxels(values.reshape([_MESH_SIDE] * 3), tuple(steps[::-1]))
