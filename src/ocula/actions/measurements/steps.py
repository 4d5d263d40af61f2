"""What the measurements over time share: which steps are read, and on what budget."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from ocula.actions.scene.base import checked_step, has_times
from ocula.actions.scene.parts import OnPart
from ocula.actions.scene.quantities import Numbers
from ocula.analysis.needs import Need, supplying
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.progress import progress
from ocula.sources import Description
from ocula.state.scene import Scene


class OverSteps(OnPart):
    steps: tuple[int, ...] | None = None
    """All of them, if not given; -1 is the last."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_times(scene, workspace)

    def settled(self, scene: Scene, workspace: Workspace) -> Self:
        """Pieces that are left out by their rank are those of one step."""
        self._steps(scene, workspace)
        found = (own := super().settled(scene, workspace)).found
        if found and found.pieces and found.pieces.without:
            found = found.but(pieces=found.pieces.but(without=()))
            return type(self)(**own.parameters | {"found": found})
        return own

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        steps = self._steps(scene, workspace)
        if self.steps and len(steps) == 2:
            each = (OnPart.needs(self.but(time=step), scene, workspace) for step in steps)
            return list(dict.fromkeys(need for some in each for need in some))
        needs = OnPart.needs(self.but(time=0), scene, workspace)
        return [
            replace(need, is_series=len(workspace.describe(scene, need.data.source).times) > 1)
            for need in needs
        ]

    def series(self, scene: Scene, workspace: Workspace) -> Description:
        return workspace.describe(scene, self.selections(scene, workspace)[0].source)

    def frames(self, scene: Scene, workspace: Workspace) -> Iterator[tuple[Self, Scene, Numbers]]:
        """Itself at each step that is read, the scene that reads it, and the start of its row."""
        description = self.series(scene, workspace)
        reads = list(filter(None, supplying(self.needs(scene, workspace), scene.reads).values()))
        moving = scene.but(reads=(*(one for read in reads for one in read.frames), *scene.reads))
        steps = [
            step
            for step in self._steps(scene, workspace)
            if all(step in read.steps for read in reads if read.steps)
        ]
        if len(steps) < 2:
            raise Refusal('Too few of those steps fit the budget; raise it, as in "use 500 MB".')
        is_dated = description.time_label(0)[:4].isdigit() and "-" in description.time_label(0)
        with progress("Measuring", len(steps)) as advance:
            for step in steps:
                time = description.time_label(step) if is_dated else description.times[step]
                yield self.but(time=step), moving, {"step": step, "time": time}
                advance(1)

    def skipped(self, count: int, scene: Scene, workspace: Workspace) -> str:
        asked = len(self._steps(scene, workspace))
        return f" Only {count:,} of the {asked:,} steps fit the budget." * (count < asked)

    def _steps(self, scene: Scene, workspace: Workspace) -> list[int]:
        source, description = self._whole(scene, workspace).source, self.series(scene, workspace)
        if len(description.times) == 1:
            raise Refusal(f"{description.name} has only one time step.")
        asked = self.steps or range(len(description.times))
        steps = list(dict.fromkeys(checked_step(one, scene, workspace, source) for one in asked))
        if len(steps) < 2:
            raise Refusal("That is one time step, and a change takes two.")
        return steps
