"""Grids from what file headers say: step vectors, or one coordinate array for each axis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocula.sources.grid import Grid, PerAxis, Vector

_LENGTHS = {
    "m": ("meter", "meters", "metre", "metres"),
    "km": ("kilometer", "kilometers", "kilometre", "kilometres"),
    "cm": ("centimeter", "centimeters", "centimetre", "centimetres"),
    "mm": ("millimeter", "millimeters", "millimetre", "millimetres"),
    "µm": ("um", "μm", r"\u00b5m", "micron", "microns", "micrometer", "micrometre"),
    "nm": ("nanometer", "nanometers", "nanometre", "nanometres"),
    "Å": ("angstrom", "angstroms"),
    "": ("unknown", "pixel", "pixels", "none", "???"),
}
_SYMBOLS = {word: symbol for symbol, words in _LENGTHS.items() for word in words}


def unit_symbol(spelling: str) -> str:
    return _SYMBOLS.get(spelling.strip().lower(), spelling.strip())


def vector(values: ArrayLike) -> Vector:
    x, y, z = (np.asarray(values, dtype=float) + 0.0).tolist()
    return x, y, z


def decimal(value: float) -> float:
    """The number that was meant by one stored in single precision: 0.7, not 0.699999988."""
    return float(str(np.float32(value)))


def stepped(shape: Sequence[int], steps: ArrayLike, origin: ArrayLike = (0, 0, 0)) -> Grid:
    """The grid in which a step along index axis `i` moves by the world vector `steps[i]`."""
    steps = np.array(steps, dtype=float)
    if min(shape) < 1:
        raise ValueError("it holds no samples")
    for axis in range(3):
        if shape[axis] == 1 and not steps[axis].any():
            normal = np.cross(steps[axis - 2], steps[axis - 1])
            steps[axis] = normal / np.linalg.norm(normal) if normal.any() else np.eye(3)[axis]
    spacing = np.linalg.norm(steps, axis=1)
    if not (np.isfinite(spacing).all() and spacing.all() and np.isfinite(origin).all()):
        raise ValueError("its header gives a spacing of zero, or a position that is not a number")
    axes = steps / spacing[:, None]
    if abs(np.linalg.det(axes)) < 1e-6:
        raise ValueError("its header gives axes that lie in one plane")
    nx, ny, nz = map(int, shape)
    a, b, c = map(vector, axes)
    return Grid((nx, ny, nz), vector(spacing), vector(origin), (a, b, c))


def is_monotonic(line: NDArray[Any]) -> bool:
    steps = np.diff(line.astype(float))
    return bool(np.isfinite(line).all() and ((steps > 0).all() or (steps < 0).all()))


def is_even(line: NDArray[Any]) -> bool:
    """Whether no sample is further than a thousandth of a step, or its own rounding, from even."""
    if len(line) < 3:
        return True
    even, step = np.linspace(float(line[0]), float(line[-1]), len(line), retstep=True)
    rounding = 2 * float(np.spacing(np.abs(line).max())) if line.dtype.kind == "f" else 0.0
    return bool(np.abs(line - even).max() <= max(1e-3 * abs(step), rounding))


def rectilinear(lines: Sequence[NDArray[Any]]) -> Grid:
    """The grid whose samples lie at these x, y and z coordinates, ascending or descending."""
    if not all(is_monotonic(line) for line in lines):
        raise ValueError("its coordinates neither only rise nor only fall")
    exact = [line.astype(float) for line in lines]
    steps = [(line[-1] - line[0]) / (len(line) - 1) if len(line) > 1 else 1.0 for line in exact]
    grid = stepped([len(line) for line in lines], np.diag(steps), [line[0] for line in exact])
    if all(is_even(line) for line in lines):
        return grid
    return replace(grid, coordinates=per_axis([np.abs(line - line[0]) for line in exact]))


def cell_centres(points: Grid) -> Grid:
    """The grid of the cells that lie between another grid's samples."""
    nx, ny, nz = (max(count - 1, 1) for count in points.shape)
    first = points.to_world([0.5 * (count > 1) for count in points.shape])
    grid = replace(points, shape=(nx, ny, nz), origin=vector(first))
    if not points.coordinates:
        return grid
    edges = [points.offsets(axis) for axis in range(3)]
    widths = [
        np.diff(line) if len(line) > 1 else np.array([step])
        for line, step in zip(edges, points.spacing, strict=True)
    ]
    centres = [np.cumsum(width) - (width + width[0]) / 2 for width in widths]
    spacing = [
        line[-1] / (len(line) - 1) if len(line) > 1 else width[0]
        for line, width in zip(centres, widths, strict=True)
    ]
    return replace(
        grid, spacing=vector(spacing), coordinates=per_axis(centres), widths=per_axis(widths)
    )


def per_axis(lines: Sequence[NDArray[Any]]) -> PerAxis:
    x, y, z = (tuple(line.astype(float).tolist()) for line in lines)
    return x, y, z
