"""The values along a line between two places."""

from functools import partial
from typing import Any

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.climate.base import is_on_map, mapped_grid
from ocula.actions.scene.base import OnData
from ocula.actions.scene.quantities import at_level
from ocula.analysis.climate.areas import (
    Area,
    Array,
    area_of,
    eastward,
    is_mapped,
    line_of,
    lonlat,
    place,
)
from ocula.analysis.climate.crops import cells_near
from ocula.analysis.measuring.distances import distances
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render.transects import Transect, write_transect
from ocula.state.maps import Latitude, Longitude
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from ocula.wording import plural, roughly, span

_LEAST_POINTS = 200


class GetTransect(OnData):
    """Chart the values between two places, at every level: along a parallel or a meridian, or else
    along the great circle."""

    examples = ("section from 35N 75W to 45N 10W",)

    start: tuple[Longitude, Latitude]
    end: tuple[Longitude, Latitude]

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return is_on_map(scene, workspace)

    def select(self, scene: Scene, workspace: Workspace) -> Selection:
        """A range of levels stays, but not a region, nor the one level of a map."""
        data = super().select(scene, workspace)
        grid = mapped_grid(data, scene, workspace)
        start, stop = (data.region or grid.whole)[2]
        is_layer = 1 < stop - start < grid.shape[2]
        return data.but(region=(*grid.whole[:2], (start, stop)) if is_layer else None, box=None)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        grid = block.grid
        assert is_mapped(grid)
        axis, points = self._path(max(2 * max(lonlat(grid)[0].shape), _LEAST_POINTS))
        title = f"{place(*self.start)} to {place(*self.end)}"
        if axis == 0:
            title = str(Area(points[0, 0], points[-1, 0], self.start[1], self.start[1]))
        ends = f"{'at' if axis == 0 else 'from'} {title}"
        along = np.cumsum([0, *distances(points[1:], points[:-1], on_globe=True)])
        columns, rows, is_near = cells_near(grid, points)
        values = np.where(is_near, block.values[:, rows, columns], np.nan)
        if not along[-1] or np.isnan(values).all():
            raise Refusal(f"There are no values {ends}; the data covers {area_of(grid)}.")
        stamp = block.time_label * bool(block.source.describe().time_labels)
        chart = Transect(values, points, along, axis, grid, block.caption, title, stamp)
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        level, how = at_level(block)
        way = ("its parallel", "its meridian", "the great circle")[2 if axis is None else axis]
        depth = f" through {plural(len(line_of(grid, 2)), 'level')}" * (len(values) > 1)
        says = (
            f"Drew {block.short_name} {ends}{depth}, {roughly(along[-1], 'km')} along {way}, from "
            f"the nearest cells; the values run from {span(low, high, block.field.units)}.{how}"
        )
        numbers = {"min": low, "max": high, "distance": float(along[-1])} | level
        files: dict[str, Any] = {"transect": partial(write_transect, chart)}
        return Outcome(scene, says, values=numbers, files=files)

    def _path(self, count: int) -> tuple[int | None, Array]:
        """The coordinate that changes, if only one does, and the points' longitude and latitude."""
        from pyproj import Geod

        (lon, lat), (last_lon, last_lat) = self.start, self.end
        if lat == last_lat:
            west, east = eastward(lon, last_lon)
            return 0, np.linspace((west, lat), (east, lat), count)
        if (lon - last_lon) % 360 == 0:
            return 1, np.linspace((lon, lat), (lon, last_lat), count)
        circle = Geod(ellps="WGS84").npts(
            *self.start, *self.end, count, initial_idx=0, terminus_idx=0
        )
        return None, np.array(circle)
