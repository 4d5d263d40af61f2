"""What the actions on maps require."""

from ocula.actions.scene.base import SceneAction
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.grid import Grid
from ocula.state.scene import Scene
from ocula.state.selection import Selection


def is_on_map(scene: Scene, workspace: Workspace) -> bool:
    return bool(scene.data and is_mapped(workspace.field(scene, scene.data).grid))


def mapped_grid(data: Selection, scene: Scene, workspace: Workspace) -> Grid:
    grid = workspace.field(scene, data).grid
    if not is_mapped(grid):
        raise Refusal(f"{data.field} is not on latitude and longitude, so it has no map.")
    return grid


class MapAction(SceneAction):
    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return is_on_map(scene, workspace)
