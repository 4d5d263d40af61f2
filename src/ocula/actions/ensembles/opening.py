"""Going from one run to another, with the picture that has been made."""

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction, titles
from ocula.actions.scene.data import OpenDataset, reselected
from ocula.analysis.ensembles.runs import Over, has_runs, runs_of
from ocula.analysis.workspace import Workspace
from ocula.state.scene import Scene


class OpenRun(SceneAction):
    """Go to one run or time step of an ensemble, and draw it as the last one was drawn."""

    examples = ("open run 3",)

    run: str
    over: Over | None = None

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return scene.ensemble is not None and has_runs(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        runs = runs_of(scene, workspace, self.over)
        run = runs.named(self.run)
        source, says = runs.series or run.source, f"Opened {runs.title(run)}"
        if scene.data and scene.shown and _is_alike(source, scene, workspace):
            after = reselected(scene, lambda data: data.but(source=source))
            says += f", with {titles(scene.shown)}"
        else:
            spoken = (one.field for one in (scene.ensemble.quantities if scene.ensemble else ()))
            own = {field.name for field in workspace.describe(scene, source).fields}
            field = next((name for name in spoken if name in own), None)
            opened = OpenDataset(source=source, field=field).apply(scene, workspace).state
            assert isinstance(opened, Scene)
            after = opened.but(ensemble=scene.ensemble)
        if runs.series:
            after = reselected(after, lambda data: data.but(time=run.step))
        return Outcome(after, f"{says}.", values={"runs": [run.name]})


def _is_alike(source: str, scene: Scene, workspace: Workspace) -> bool:
    """Whether the scene's layers would do for this source too."""
    old, new = (workspace.describe(scene, one) for one in (scene.chosen.source, source))
    shapes = [
        {f.name: (f.components, f.grid and f.grid.shape) for f in d.fields} for d in (old, new)
    ]
    return shapes[0] == shapes[1] and scene.chosen.time < len(new.times)
