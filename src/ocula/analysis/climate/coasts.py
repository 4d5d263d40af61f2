"""Whether a field's missing values are the other side of a coast."""

import numpy as np

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import Array
from ocula.analysis.workspace import Workspace
from ocula.state.scene import Scene
from ocula.state.selection import Selection


def has_own_coast(data: Selection, level: int, scene: Scene, workspace: Workspace) -> bool:
    """The gaps of a satellite's record move, and those at a pressure level are mountains."""
    grid = workspace.field(scene, data).grid
    if grid is None or (levels.is_pressure(grid) and levels.surface_of(grid)):
        return False
    steps = len(workspace.describe(scene, data.source).times)

    def missing(time: int) -> Array:
        own = workspace.load(scene, data.but(time=time % steps))
        if not own.read:
            region = (*grid.whole[:2], (level, level + 1))
            own = workspace.load(scene, own.selection.but(region=region, box=None))
        return np.asarray(~np.isfinite(own.scalars))

    now = missing(data.time)
    if not 0.002 < now.mean() < 1:
        return False
    if steps == 1 or workspace.load(scene, data).read:
        return True
    later = missing(data.time + 1)
    return bool((now & later).sum() > 0.95 * (now | later).sum())
