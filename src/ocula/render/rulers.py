"""The coordinate grid: numbered axes along the edges of the data's box that face the viewer."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from matplotlib.ticker import MaxNLocator

from ocula.analysis.viewpoint import Array, Compass, Viewpoint, unit
from ocula.render.script import rounded

_EMS_PER_TICK = 4.5


@dataclass(frozen=True)
class Ruler:
    axis: int
    title: str
    corner: tuple[float, ...]
    """Any point of the edge that it lies along."""
    ticks: list[float]
    outward: tuple[float, float]
    """The side on which its numbers stand, as a direction in the picture."""


def rulers(box: Array, compass: Compass, view: Viewpoint, scale: Array, em: float) -> list[Ruler]:
    """`em` is the font's size as a displayed length. An axis seen end on gets no ruler."""
    onto_picture = np.array([view.right, view.up]) * scale
    corners = np.array(list(product(*box.T)))
    seen = (corners - box.mean(axis=0)) @ onto_picture.T
    found = []
    for axis, (low, high) in enumerate(box.T):
        along = onto_picture[:, axis] * (high - low)
        if np.linalg.norm(along) < 2 * em:
            continue
        outward = unit([along[1], -along[0]])
        # Below the box or, for an upright axis, to its left.
        outward *= -np.sign(outward[1] if abs(outward[1]) > 0.2 else outward[0])
        corner = corners[(seen @ outward).argmax()]
        room = np.linalg.norm(along) / em / (_EMS_PER_TICK if abs(outward[1]) > 0.2 else 2.5)
        is_degrees = _units(compass)[axis] == "°" and high - low > 90
        locator = MaxNLocator(int(np.clip(room, 1, 7)), steps=[3, 6] if is_degrees else [2, 5])
        ticks = [
            float(f"{t:.9g}") + 0.0 for t in locator.tick_values(low, high) if low <= t <= high
        ]
        side = round(float(outward[0]), 2) + 0.0, round(float(outward[1]), 2) + 0.0
        found.append(Ruler(axis, _title(axis, compass), rounded(corner, 7), ticks, side))
    return found


def _units(compass: Compass) -> tuple[str, ...]:
    return compass.block.grid.units if compass.block.grid else (compass.block.length_units,) * 3


def _title(axis: int, compass: Compass) -> str:
    units = _units(compass)[axis]
    if compass.frame == "geographic" and axis < 2:
        return ("longitude (°E)", "latitude (°N)")[axis]
    return "xyz"[axis] + f" ({units})" * bool(units)
