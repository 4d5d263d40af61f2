"""A point on a map, in words."""

import numpy as np

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import is_mapped, lonlat, place
from ocula.analysis.climate.coasts import has_own_coast
from ocula.analysis.climate.crops import nearest_cell
from ocula.analysis.workspace import Workspace
from ocula.sources.grid import Grid, Vector
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from ocula.wording import point, roughly


def spot(position: Vector, grid: Grid | None) -> str:
    if not is_mapped(grid):
        return point(position)
    level = f", {levels.level_name(grid, position[2])}" * (grid.shape[2] > 1)
    return place(*_lonlat(position, grid)) + level


def _lonlat(position: Vector, grid: Grid) -> tuple[float, float]:
    if not grid.places:
        return position[:2]
    column, row, _ = grid.to_index(position).round().astype(int)
    lon, lat = lonlat(grid)
    return float(lon[row, column]), float(lat[row, column])


def on_land(position: Vector, data: Selection, scene: Scene, workspace: Workspace) -> str:
    """Why a point has no value, and where the nearest is; empty where that is not known."""
    grid = workspace.field(scene, data).grid
    if not is_mapped(grid):
        return ""
    level = round(grid.to_index(position)[2])
    plane = workspace.load(scene, data.but(region=(*grid.whole[:2], (level, level + 1)), box=None))
    if plane.read or not has_own_coast(plane.selection, level, scene, workspace):
        return ""
    known = np.isfinite(plane.values[0])
    column, row, away = nearest_cell(grid, *_lonlat(position, grid), among=known)
    lon, lat = (own[row, column] for own in np.broadcast_arrays(*lonlat(grid)))
    # A field of the land has the sea for its mask.
    where = "on land" if known.mean() > 0.45 else "masked"
    where += " or below the sea floor" * (level != levels.surface_of(grid))
    nearest = f"{roughly(away, 'km')} away, at {place(lon, lat)}"
    return f": the point is {where}, and the nearest value is {nearest}"
