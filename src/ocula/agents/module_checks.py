"""Whether a module meets its requirements, judged from the datasets that its pipeline made.

The code is not read, and its word is not taken: the data is sampled where the geometry lies.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyvista as pv
from matplotlib import colormaps

from ocula.agents.plans import Needs
from ocula.analysis.coloring import colormap_names
from ocula.analysis.workspace import Workspace
from ocula.render.modules.running import input_of, run
from ocula.state.layers import Module
from ocula.state.scene import Scene
from ocula.wording import listing, number

_MOST_POINTS = 2000
_LEVEL = 0.03
"""How far a surface's median value may lie from its isovalue, as a share of the field's span.
Smoothing moves a surface a little."""
_COLOR = 20


class ModuleChecks:
    def __init__(self, layer: Module, scene: Scene, workspace: Workspace) -> None:
        self.layer, self.scene, self.workspace = layer, scene, workspace
        self.parts = run(layer, scene, workspace).parts
        self.meshes = [data for part, data in self.parts if part.kind == "mesh"]

    def unmet(self, needs: Needs, fields: list[str], painted: list[str]) -> Iterator[str]:
        """`fields` are those that the request names, and `painted` those that may give colours."""
        has_volume = any(part.kind == "volume" for part, _ in self.parts)
        if needs.shows == "volume" and not has_volume:
            yield "A volume rendering was asked for, and the module adds no vtkVolume."
        if needs.shows in ("isosurface", "slice") and not self.meshes:
            yield f"The module adds no {needs.shows}."
        if needs.isovalue is not None:
            yield from self._isovalue(needs.isovalue, needs.field)
        if needs.axis or needs.shows == "slice":
            yield from self._plane(needs.axis)
        if needs.colormap:
            yield from self._colormap(needs.colormap)
        yield from self._fields(fields, painted)

    @cached_property
    def _data(self) -> Any:
        return input_of(self.layer, self.scene, self.workspace)

    def _sampled(self, mesh: Any) -> Any:
        points = mesh.points[:: 1 + mesh.n_points // _MOST_POINTS]
        found = pv.PolyData(np.asarray(points)).sample(self._data)
        return found.extract_points(found["vtkValidPointMask"] > 0, include_cells=False)

    def _isovalue(self, wanted: float, field: str | None) -> Iterator[str]:
        name = field or self.workspace.load(self.scene, self.layer.data).name
        if name not in self._data.point_data:
            return
        span, levels = float(np.ptp(_sizes(self._data[name]))), []
        for found in map(self._sampled, self.meshes):
            if found.n_points:
                values = _sizes(found[name])
                levels.append(float(np.median(values)))
                # On an unsmoothed surface the value is exact, so a near miss is a miss.
                spread = float(np.subtract(*np.quantile(values, [0.75, 0.25])))
                if abs(levels[-1] - wanted) <= min(_LEVEL * span, 1e-3 * span + 2 * spread):
                    return
        drawn = (
            f"its surfaces lie near {listing(map(number, levels))}" if levels else "there is none"
        )
        yield f"An isosurface at {name} = {number(wanted)} was asked for, but {drawn}."

    def _plane(self, axis: str | None) -> Iterator[str]:
        for mesh in (one for one in self.meshes if one.n_points > 2):
            points = np.asarray(mesh.points[:: 1 + mesh.n_points // _MOST_POINTS], dtype=float)
            spreads, ways = np.linalg.eigh(np.cov(points.T))
            is_across = axis is None or abs(ways["xyz".index(axis), 0]) > 0.95
            # Several parallel slices are often one dataset.
            is_stack = (
                axis and 4 * len(set(points[:, "xyz".index(axis)].round(6))) < len(points) ** 0.5
            )
            if (spreads[0] < 1e-6 * spreads[2] and is_across) or (
                is_stack and spreads[0] > 1e-6 * spreads[2]
            ):
                return
        if axis:
            yield f"A slice across {axis} was asked for, and nothing drawn lies in such a plane."

    def _colormap(self, name: str) -> Iterator[str]:
        known = colormap_names().get(name.lower())
        tables = [np.array(part.colors.table)[:, :3] for part, _ in self.parts if part.colors]
        for table in tables if known else ():
            wanted = colormaps[str(known)](np.linspace(0, 1, len(table)), bytes=True)[:, :3]
            if min(np.abs(own - wanted).mean() for own in (table, table[::-1])) < _COLOR:
                return
        if known and self.layer.colormap != known:
            yield f"The colormap {known} was asked for, and nothing is coloured with it."

    def _fields(self, named: list[str], painted: list[str]) -> Iterator[str]:
        own = self.workspace.load(self.scene, self.layer.data)
        given = {own.field.name, *self.layer.fields}
        if missing := [name for name in named if name not in given]:
            yield f"The request names the field {listing(missing)}, which the module does not use."
        shown = {part.colors.name for part, _ in self.parts if part.colors} & given
        if painted and (others := shown - set(painted)):
            yield f"It is coloured by {listing(others)}, and not by {listing(painted, 'or')}."


def _sizes(values: Any) -> Any:
    sizes = np.linalg.norm(values, axis=1) if values.ndim > 1 else np.asarray(values, dtype=float)
    return sizes[np.isfinite(sizes)] if np.isfinite(sizes).any() else np.zeros(1)
