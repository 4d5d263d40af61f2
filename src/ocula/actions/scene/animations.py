"""Moving pictures of the scene as it stands."""

from dataclasses import replace
from functools import partial

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction, has_times, inventory
from ocula.actions.scene.data import reselected
from ocula.analysis.budgets import MOST_FRAMES
from ocula.analysis.climate.planes import coloring_of
from ocula.analysis.coloring import color_range
from ocula.analysis.levels import default_transfer
from ocula.analysis.needs import Need, needs_of, supplying
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render import movies
from ocula.state.layers import Layer, Selection
from ocula.state.scene import Scene
from ocula.wording import number, plural

MOST_PIXELS = 2 * 10**9
"""In all the frames together, which are held in memory at a byte each."""


class Animation(SceneAction):
    fps: float | None = Field(default=None, ge=0.1, le=50)

    def require_room(self, scene: Scene, frames: int) -> None:
        if not scene.shown:
            raise Refusal(f"There is nothing to animate. {inventory(scene)}")
        width, height = scene.page.pixels
        most = min(MOST_FRAMES, MOST_PIXELS // (width * height))
        if frames > most:
            raise Refusal(f"At this size an animation can have {most} frames, not {frames:,}.")


class Turntable(Animation):
    """Make an animated GIF in which the scene turns about its vertical."""

    words = ("turntable", "turn table", "turnaround", "fly around", "flyaround")
    examples = ("make a turntable animation with 24 frames",)

    frames: int = Field(default=36, ge=2)
    degrees: float = 360

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        self.require_room(scene, self.frames)
        fps = self.fps or min(max(self.frames / 4, 2), 25)
        write = partial(movies.write_turntable, scene, workspace, self.frames, self.degrees, fps)
        says = f"Made a turntable of {plural(self.frames, 'frame')} over {number(self.degrees)}°."
        return Outcome(scene, says, files={"animation": write})


class AnimateTime(Animation):
    """Make an animated GIF of the time steps, with colours that mean the same throughout."""

    words = ("time lapse", "timelapse")
    examples = ("animate over time",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_times(scene, workspace)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        source = scene.chosen.source
        if len(workspace.describe(scene, source).times) == 1:
            return []
        needs = needs_of(scene.layers)
        moving = [n for n in needs if n.data.source == source]
        series = (replace(need, data=need.data.but(time=0), is_series=True) for need in moving)
        return [*needs, *dict.fromkeys(series)]

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        description = workspace.describe(scene, scene.chosen.source)
        count = len(description.times)
        if count == 1:
            raise Refusal(f'{description.name} has only one time step; try "make a turntable".')
        supplied = supplying(self.needs(scene, workspace), scene.reads).items()
        reads = dict.fromkeys(read for need, read in supplied if read and need.is_series)
        times = next(iter(reads)).steps if reads else range(count)
        self.require_room(scene, len(times))
        others = [read for read in scene.reads if read.data.source != scene.chosen.source]
        moving = scene.but(reads=(*(frame for read in reads for frame in read.frames), *others))
        steps = [reselected(moving, partial(_at, step)) for step in times]
        steady = moving.with_layers(
            _steadied(layer, [step.layers[place] for step in steps], scene, moving, workspace)
            for place, layer in enumerate(scene.layers)
        )
        frames = [reselected(steady, partial(_at, step), None, workspace) for step in times]
        fps = self.fps or min(max(len(times) / 5, 1), 12)
        write = partial(movies.write_series, frames, workspace, fps)
        of = f" of {count:,}, evenly spread to fit the budget" * (len(times) < count)
        says = f"Animated {plural(len(times), 'time step')}{of}, on one colour scale."
        return Outcome(scene, says, files={"animation": write})


def _at(step: int, data: Selection) -> Selection:
    return data.but(time=step)


def _steadied(
    layer: Layer, steps: list[Layer], scene: Scene, moving: Scene, workspace: Workspace
) -> Layer:
    if layer.kind == "volume" and layer.transfer is None:
        layer = layer.but(transfer=default_transfer(workspace.load(scene, layer.data)))
    if layer.kind == "module" and not (layer.color_range or layer.color_by):
        from ocula.render.modules.running import run

        made = (run(one, moving, workspace) for one in steps if one.kind == "module")
        if ends := [end for one in made for end in one.color_ends]:
            return layer.but(color_range=(min(ends), max(ends)))
    if layer.color_range or not (layer.colormap or layer.kind in ("slice", "volume")):
        return layer
    ranges = [color_range(one, coloring_of(one, moving, workspace)) for one in steps]
    return layer.but(color_range=(min(r[0] for r in ranges), max(r[1] for r in ranges)))
