"""Values along a line, and by distance from a place."""

from functools import partial
from typing import Any

import numpy as np
from pydantic import PositiveFloat

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnData
from ocula.actions.scene.parts import around, scope_of, when
from ocula.actions.scene.quantities import at_level, require_even
from ocula.analysis.block import Block
from ocula.analysis.measuring.distances import distances, is_globe, radial_profile
from ocula.analysis.measuring.sizes import slice_means
from ocula.analysis.statistics import profile
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal, Unsupported
from ocula.render import charts, curves
from ocula.state.layers import AXES, Axis, Selection, Vector
from ocula.state.scene import Scene
from ocula.wording import number, point, quantity, span


class GetProfile(OnData):
    """Plot the values along a line or an axis, or their mean by distance from a centre."""

    words = ("profile", "line profile", "line plot", "plot over line", "line scan", "transect")
    examples = ("line profile along x", "profile from 0, 64, 46 to 127, 64, 46", "radial profile")

    axis: Axis | None = None
    through: tuple[float | None, float | None, float | None] = (None, None, None)
    """Where a line along an axis lies; the middle, where not given."""
    start: Vector | None = None
    end: Vector | None = None
    center: Vector | None = None
    """Of a radial profile; with `axis`, distances are from that line."""
    radius: PositiveFloat | None = None
    averaged: bool = False
    """The mean of each slice along `axis`, in place of the values on one line."""

    def select(self, scene: Scene, workspace: Workspace) -> Selection:
        data = super().select(scene, workspace)
        grid = workspace.field(scene, data).grid
        if grid and self.center and self.radius and not (self.axis or is_globe(grid)):
            return data.but(region=around(self.center, self.radius, grid, data.region))
        return data

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        if self.center:
            return self._radial(self.center, block, scene)
        if self.averaged:
            return self._averaged(self.axis or "z", block, scene)
        start, end = self._ends(block)
        points, values = profile(block, start, end)
        if not np.isfinite(values).any() or (start == end).all():
            raise Refusal(
                f"No data lies on that line; the box is {' to '.join(map(point, block.bounds))}."
            )
        moving = np.flatnonzero(np.ptp(points, axis=0) > 1e-9 * block.diagonal)
        name, along = "distance", np.linalg.norm(points - start, axis=1)
        if len(moving) == 1:
            name, along = AXES[moving[0]], points[:, moving[0]]
        name += f" ({block.length_units})" * bool(block.length_units)
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        level, how = at_level(block)
        length = float(distances(end, start, is_globe(block.grid)))
        unit = "km" if is_globe(block.grid) else block.length_units
        says = (
            f"Drew the profile of {block.short_name} from {point(start)} to {point(end)}; "
            f"it is {quantity(length, unit)} long, and along it the values run "
            f"from {span(low, high, block.field.units)}.{how}"
        )
        answer = {"min": low, "max": high, "mean": float(np.nanmean(values))} | level
        answer["distance"] = length
        write = partial(charts.write_profile, along, values, name, block.caption)
        return Outcome(scene, says, values=answer, files={"profile": write})

    def _ends(self, block: Block) -> Any:
        if self.start and self.end:
            return np.array([self.start, self.end])
        axis = AXES.index(self.axis or "x")
        middle = block.center
        if block.grid:
            middle = block.grid.to_world(np.array(block.grid.shape) // 2)
        through = [
            m if given is None else given for m, given in zip(middle, self.through, strict=True)
        ]
        ends = np.array([through, through], dtype=float)
        ends[:, axis] = block.bounds[:, axis]
        return ends

    def _averaged(self, axis: Axis, block: Block, scene: Scene) -> Outcome:
        grid, at = block.grid, AXES.index(axis)
        if grid is None or block.is_labels or grid.shape[at] == 1:
            raise Refusal(
                f"A mean for each slice takes a grid of values with several along {axis}."
            )
        means = slice_means(block.values, grid, at)
        if np.isnan(means).all():
            raise Refusal(f"Every value of {block.short_name} is missing.")
        places = grid.to_world(np.outer(np.arange(len(means)), np.eye(3)[at]))
        along = places[:, np.ptp(places, axis=0).argmax()]
        low, high, units = np.nanargmin(means), np.nanargmax(means), block.field.units
        level, how = at_level(block)
        name = ("longitude", "latitude", "z")[at] if is_globe(grid) else axis
        says = (
            f"Drew the mean of {block.short_name}{scope_of(block)} in each slice along {name}. It "
            f"is highest ({quantity(means[high], units)}) at {name} = {number(along[high])}, and "
            f"lowest ({quantity(means[low], units)}) at {name} = {number(along[low])}.{how}"
        )
        answer = {"min": float(means[low]), "max": float(means[high])} | level
        answer["positions"] = along.tolist()
        answer["means"] = [None if np.isnan(mean) else float(mean) for mean in means]
        name += f" ({grid.units[at]})" * bool(grid.units[at])
        write = partial(charts.write_profile, along, means, name, f"mean {block.caption}")
        return Outcome(scene, says, values=answer, files={"profile": write})

    def _radial(self, center: Vector, block: Block, scene: Scene) -> Outcome:
        if block.grid is None:
            raise Unsupported("A radial profile is taken on a grid, and this is a mesh.")
        if block.is_labels:
            raise Refusal("Labels have no mean, so they have no radial profile.")
        on_globe, axis = is_globe(block.grid), AXES.index(self.axis) if self.axis else None
        if not on_globe:
            require_even(block)
        shells = radial_profile(block.values, block.grid, center, axis, self.radius)
        if len(shells.radius) < 2:
            box = " to ".join(map(point, block.bounds))
            raise Refusal(f"Too little data lies around {point(center)}; the box is {box}.")
        length, units = "km" if on_globe else block.length_units, block.field.units
        low, high = shells.mean.argmin(), shells.mean.argmax()
        level, how = at_level(block)
        about = f"the line along {self.axis} through " * bool(self.axis) + point(center)
        says = (
            f"Drew the mean of {block.short_name}{when(block)} by distance from {about}, out to "
            f"{quantity(shells.radius[-1], length)}. It is {quantity(shells.mean[0], units)} at "
            f"the centre, and highest ({quantity(shells.mean[high], units)}) at "
            f"{quantity(shells.radius[high], length)}."
        )
        if not on_globe:
            sides = np.abs(block.bounds - center)
            wide = [a for a in range(3) if a not in (block.flat_axis, axis)]
            if (whole := sides[:, wide].min()) < 0.95 * shells.radius[-1]:
                says += f" Beyond {quantity(whole, length)}, the shells reach outside the data."
        answer = {"min": float(shells.mean[low]), "max": float(shells.mean[high])} | level
        answer |= {"center": center, "peak_radius": float(shells.radius[high])}
        answer |= {"radii": shells.radius.tolist(), "means": shells.mean.tolist()}
        name = "radius" + f" ({length})" * bool(length)
        write = partial(curves.write_radial_profile, shells, name, block.caption)
        return Outcome(scene, says + how, values=answer, files={"profile": write})
