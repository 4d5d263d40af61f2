"""Derivatives in world space: by differences on a grid, and on a mesh's own cells."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ocula.analysis.derived import units
from ocula.analysis.derived.nodes import Array, Node, Part, as_new
from ocula.analysis.derived.stencils import Stencil
from ocula.analysis.measuring.distances import KM_PER_DEGREE, is_globe
from ocula.errors import Refusal
from ocula.sources.grid import Grid

if TYPE_CHECKING:
    import pyvista as pv

_RADIUS = KM_PER_DEGREE * 1000 * 180 / np.pi
_PARTIALS = {"d/dx": 0, "d/dy": 1, "d/dz": 2}
_OF_SCALARS = ("gradient", "laplacian", *_PARTIALS)
_SQUARED = ("q_criterion", "lambda2")


class Derivative(Stencil):
    def __init__(
        self, op: str, of: Node, mesh: Callable[[int], "pv.DataSet"], lengths: str
    ) -> None:
        """`lengths` is the unit of a mesh's positions."""
        field, grid = of.field, of.grid() if of.field.grid else None
        if op not in _OF_SCALARS and field.components not in (2, 3):
            raise Refusal(f"That needs a vector field, such as a velocity; {field.name} is none.")
        if op in _PARTIALS and grid and _is_flat_along(grid, _PARTIALS[op]):
            raise Refusal(f"{field.name} has no extent along {op[-1]}, so it has no {op}.")
        if grid and grid.places and op != "d/dz":
            raise Refusal(f"{field.name} is on a curvilinear grid, where I take no derivatives.")
        self._op, self._mesh = op, mesh
        is_level = is_globe(grid) or bool(grid and _is_flat_along(grid, 2))
        self._is_plane = is_level or (field.components == 2 and op != "gradient")
        """Whether only x and y count, so that a curl is one number."""
        self._scales = np.ones(3)
        if grid:
            lengths, self._scales = _lengths(grid, _PARTIALS.get(op))
        factors = (field.units, 2 if op in _SQUARED else 1), (lengths, -1)
        if op in (*_SQUARED, "laplacian"):
            factors = factors[0], (lengths, -2)
        self._scale, unit = units.product(*factors)
        count = {"gradient": 3 - is_level, "curl": 1 if self._is_plane else 3}.get(op, 1)
        super().__init__(of, **as_new(components=count, units=unit, is_difference=True))
        self.weight += 10 if op in _OF_SCALARS else 36
        if is_globe(grid) and op != "d/dz":
            self.remark("Derivatives are horizontal, in metres on a sphere of the Earth's size.")
        elif grid and self._is_plane and not is_level:
            self.remark("With two components, it is of the x–y plane alone.")
        elif grid and not lengths and grid.spacing == (1, 1, 1) and not grid.coordinates:
            self.remark("Derivatives are per voxel, since the samples are 1 apart.")

    def reach(self, grid: Grid) -> list[int]:
        """At an edge, a difference of the second order looks two samples inward."""
        is_nested = self._op == "laplacian" and not _is_square(grid)
        return [4 if is_nested else 2] * 3

    def read(self, part: Part) -> Array:
        if part.window:
            return super().read(part)
        mesh, values = self._mesh(part.time), self.of.read(part)
        slopes = _on_mesh(mesh, values, self.field.location)
        if self._op == "laplacian":
            found = np.trace(_on_mesh(mesh, slopes, self.field.location), axis1=-2, axis2=-1)
        else:
            found = self._from_slopes(slopes)
        return np.asarray(found * self._scale, self.field.dtype)

    def compute(self, values: Array, grid: Grid, wraps: bool) -> Array:
        lattice = _Lattice(grid, wraps, self._scales)
        if self._op == "laplacian":
            found = lattice.laplacian(values)
        else:
            found = self._from_slopes(lattice.slopes(values))
        known = np.isfinite(values) if values.ndim == 3 else np.isfinite(values).all(axis=-1)
        found[~known] = np.nan
        found[np.isinf(found)] = np.nan
        return found * self._scale

    def _from_slopes(self, slopes: Array) -> Array:
        """`slopes[..., i, j]` is the derivative of component i along the world's axis j."""
        if self._op in _OF_SCALARS:
            return slopes[..., _PARTIALS.get(self._op, slice(self.field.components))]
        if self._is_plane:
            slopes = slopes[..., :2, :2]
        if self._op == "divergence":
            return np.asarray(np.trace(slopes, axis1=-2, axis2=-1))
        if self._op == "curl":
            pairs = ((1, 0),) if self._is_plane else ((2, 1), (0, 2), (1, 0))
            turns = [slopes[..., i, j] - slopes[..., j, i] for i, j in pairs]
            return turns[0] if self._is_plane else np.stack(turns, axis=-1)
        if self._op == "q_criterion":
            return np.asarray(-0.5 * np.einsum("...ij,...ji->...", slopes, slopes))
        if self._op == "strain_rate":
            twice = slopes + slopes.swapaxes(-1, -2)
            return np.asarray(np.sqrt(0.5 * np.einsum("...ij,...ij->...", twice, twice)))
        return _lambda2(slopes)


def _lambda2(slopes: Array) -> Array:
    """The middle eigenvalue of S² + Ω², which is the symmetric part of the gradient's square."""
    square = np.zeros((*slopes.shape[:-2], 3, 3))
    square[..., : slopes.shape[-1], : slopes.shape[-1]] = slopes @ slopes
    known = np.isfinite(square).all(axis=(-1, -2))
    square[~known] = 0
    return np.where(known, np.linalg.eigvalsh(square + square.swapaxes(-1, -2))[..., 1] / 2, np.nan)


class _Lattice:
    def __init__(self, grid: Grid, wraps: bool, scales: Array) -> None:
        self._grid, self._wraps = grid, wraps
        self._to_world = np.linalg.inv(np.array(grid.axes) * scales).T
        """From derivatives along the grid's axes to those along the world's."""
        rows = np.stack(np.broadcast_arrays(0, np.arange(grid.shape[1]), 0), axis=-1)
        latitude = np.radians(grid.to_world(rows)[:, 1:2])
        self._cos = np.where(np.abs(np.cos(latitude)) > 1e-6, np.cos(latitude), np.nan)
        self._bend = np.sin(latitude) / self._cos / _RADIUS

    def slopes(self, values: Array) -> Array:
        if values.ndim == 4:
            found = np.stack([self.slopes(one) for one in np.moveaxis(values, -1, 0)], axis=-2)
            if is_globe(self._grid):
                # East and north turn as one goes along a parallel.
                found[..., 0, 0] -= values[..., 1] * self._bend
                found[..., 1, 0] += values[..., 0] * self._bend
            return found
        found = np.zeros((*values.shape, 3), values.dtype)
        for axis in range(3):
            along = self._first(values, axis)
            for world in np.flatnonzero(self._to_world[axis]):
                found[..., world] += along * float(self._to_world[axis, world])
        if is_globe(self._grid):
            found[..., 0] /= self._cos
        return found

    def laplacian(self, values: Array) -> Array:
        if not _is_square(self._grid):
            return np.asarray(np.trace(self.slopes(self.slopes(values)), axis1=-2, axis2=-1))
        weights = (self._to_world**2).sum(axis=1)
        x, y, z = (self._second(values, axis) * float(weights[axis]) for axis in range(3))
        if is_globe(self._grid):
            return np.asarray(x / self._cos**2 + y - self.slopes(values)[..., 1] * self._bend)
        return np.asarray(x + y + z)

    def _first(self, values: Array, axis: int) -> Array:
        grid, count = self._grid, self._grid.shape[axis]
        if count == 1:
            return np.zeros_like(values)
        if axis == 0 and self._wraps:
            across = np.roll(values, -1, 2) - np.roll(values, 1, 2)
            return np.asarray(across / (2 * grid.spacing[0]))
        steps = grid.offsets(axis) if grid.coordinates else grid.spacing[axis]
        return np.asarray(
            np.gradient(values, steps, axis=2 - axis, edge_order=2 if count > 2 else 1)
        )

    def _second(self, values: Array, axis: int) -> Array:
        if self._grid.shape[axis] < 3:
            return np.zeros_like(values)
        if axis == 0 and self._wraps:
            around = np.roll(values, -1, 2) + np.roll(values, 1, 2)
            return np.asarray((around - 2 * values) / self._grid.spacing[0] ** 2)
        steps, values = np.diff(self._grid.offsets(axis)), np.moveaxis(values, 2 - axis, -1)
        inner = 2 * np.diff(np.diff(values) / steps) / (steps[1:] + steps[:-1])
        return np.moveaxis(np.pad(inner, ((0, 0), (0, 0), (1, 1)), "edge"), -1, 2 - axis)


def _on_mesh(mesh: "pv.DataSet", values: Array, location: str) -> Array:
    own = mesh.copy(deep=False)
    arrays = own.point_data if location == "point" else own.cell_data
    arrays["values"] = np.array(values, float)
    found = own.compute_derivative("values", preference=location)  # type: ignore[arg-type]
    return np.array(found["gradient"]).reshape(*values.shape, 3)


def _is_flat_along(grid: Grid, world: int) -> bool:
    return all(
        n == 1 or abs(own[world]) < 1e-9 for n, own in zip(grid.shape, grid.axes, strict=True)
    )


def _is_square(grid: Grid) -> bool:
    return bool(np.allclose(np.array(grid.axes) @ np.transpose(grid.axes), np.eye(3), atol=1e-4))


def _lengths(grid: Grid, only: int | None) -> tuple[str, Array]:
    """The unit that derivatives are per, and each world axis's own unit in that one."""
    if is_globe(grid) and only != 2:
        return "m", np.array([KM_PER_DEGREE * 1000, KM_PER_DEGREE * 1000, 1])
    axes = [axis for axis in range(3) if only in (None, axis) and not _is_flat_along(grid, axis)]
    own = dict.fromkeys(grid.units[axis] for axis in axes)
    first, scales = next(iter(own), ""), np.ones(3)
    if len(own) > 1 and not all(units.are_alike(first, other) for other in own):
        said = " and ".join(unit or "no unit" for unit in own)
        raise Refusal(f'The axes are in {said}, so take one at a time: "the derivative along x".')
    for axis in axes if len(own) > 1 else ():
        scales[axis] = units.converted(1, grid.units[axis], first)
    return first, scales
