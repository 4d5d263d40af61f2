"""What is drawn around the data, and how its height is stretched."""

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction
from ocula.analysis.climate.planes import may_be_map
from ocula.analysis.sides import convention_of, stated
from ocula.analysis.viewpoint import Compass
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Scene
from ocula.wording import listing, number, quantity

_NAMES = {
    "colorbar": "colour bar", "legend": "legend", "scalebar": "scale bar",
    "timestamp": "time stamp", "axes": "axes", "outline": "outline", "grid": "coordinate grid",
    "sides": "side markers", "coastlines": "coastlines", "borders": "borders",
}  # fmt: skip


def require_sides(scene: Scene, workspace: Workspace) -> Compass:
    compass = Compass(scene, workspace)
    if not compass.is_anatomical:
        name = compass.block.source.describe().name
        raise Refusal(f"{name} does not say how the patient lies, so left and right are not known.")
    return compass


class Annotate(SceneAction):
    """Show or hide the colour bar, legend, scale bar, time stamp, axes, outline, grid or sides."""

    examples = ("add a scale bar", "hide the colour bar and show the axes")

    colorbar: bool | None = None
    colorbar_title: str | None = Field(default=None, max_length=200)
    legend: bool | None = None
    scalebar: bool | None = None
    scalebar_length: float | None = Field(default=None, gt=0)
    timestamp: bool | None = None
    axes: bool | None = None
    outline: bool | None = None
    grid: bool | None = None
    sides: bool | None = None
    """The letters of a patient's sides: L, R, A, P, S and I."""
    coastlines: bool | None = None
    borders: bool | None = None
    """On a map. Natural Earth is downloaded, once, where they need it."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if (self.coastlines or self.borders) and not may_be_map(scene, workspace):
            raise Refusal("Coastlines and borders are drawn on a map, and this is not one.")
        changes = self.model_dump(exclude_none=True)
        changes |= {"colorbar": True} if self.colorbar_title else {}
        changes |= {"scalebar": True} if self.scalebar_length else {}
        description = workspace.describe(scene, scene.chosen.source)
        if self.timestamp and len(description.times) == 1 and not description.time_labels:
            raise Refusal(f"{description.name} has only one time step, so no time to stamp.")
        says, warnings = [], []
        for verb, state in (("Showed", True), ("Hid", False)):
            if names := [
                f"the {name}" for key, name in _NAMES.items() if changes.get(key) is state
            ]:
                says.append(f"{verb} {listing(names)}.")
        if self.sides:
            compass = require_sides(scene, workspace)
            convention = convention_of(compass.viewpoint(), compass.frame or "")
            says += [stated(convention)] if convention else []
        if changes.get("scalebar"):
            block = workspace.load(scene, scene.chosen)
            if (self.scalebar_length or 0) > 2 * block.diagonal:
                across = quantity(block.diagonal, block.length_units)
                raise Refusal(f"The data is only {across} across; choose a shorter scale bar.")
            scene = scene.but(camera=scene.camera.but(projection="parallel"))
            says.append("The projection is parallel, so that it is true at every depth.")
            if not block.length_units:
                warnings.append('The data has no unit of length; say "the lengths are in mm".')
        annotated = scene.but(annotations=scene.annotations.but(**changes))
        return Outcome(annotated, " ".join(says) or "Nothing was changed.", warnings)


class SetExaggeration(SceneAction):
    """Stretch the picture along z. Measurements are not affected."""

    words = ("exaggeration", "vertical exaggeration", "exaggerate", "stretch")
    examples = ("exaggerate the vertical 3 times",)

    factor: float = Field(ge=1e-6, le=1e9)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if workspace.load(scene, scene.chosen).flat_axis == 2:
            raise Refusal("This field is 2-D, so it has no height to stretch.")
        says = f"The vertical exaggeration is {number(self.factor)}×."
        return Outcome(scene.but(exaggeration=self.factor), says)
