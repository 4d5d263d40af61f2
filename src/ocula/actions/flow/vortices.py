"""Vortices, as the surfaces within which rotation outweighs strain."""

from dataclasses import replace

from ocula.actions.base import Outcome
from ocula.actions.derived.defining import defined
from ocula.actions.scene.adding import require_depth
from ocula.actions.scene.base import OnData, description_of
from ocula.actions.scene.style import Styling
from ocula.actions.scene.surfaces import AddIsosurface
from ocula.analysis.derived.flows import velocity_of
from ocula.analysis.flow.vortices import rotation_sign, vortex_level
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.derived import call
from ocula.state.scene import Scene

NAME = "vortices"


class AddVortices(Styling, OnData):
    """Draw a flow's vortices: an isosurface of the Q-criterion, coloured by speed."""

    words = ("vortices", "vortex cores", "vortex tubes", "vortex surfaces", "vortical structures")
    examples = ("show the vortices",)

    value: float | None = None
    """Of Q. Without one, its mean where it is positive."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        found = description_of(scene, workspace)
        return bool(found and velocity_of(found.fields))

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.select(scene, workspace)
        field = workspace.field(scene, data)
        flow = name = data.field
        is_criterion = bool(self.field and rotation_sign(field))
        if is_criterion or not self.field:
            scene, flow = with_velocity(scene, workspace, data.source, "Finding vortices")
        elif field.components not in (2, 3):
            raise Refusal(f"Vortices are those of a velocity, which {data.field} is not.")
        if not is_criterion:
            scene, name = defined(scene, workspace, data.source, call("q_criterion", flow))
        given = self.parameters | {"field": name}
        block = workspace.load(scene, data.but(field=name, component=None))
        if block.flat_axis is None:
            require_depth(block, "vortices")
        if not vortex_level(block):
            raise Refusal(f"{flow} has no vortices here: nowhere does rotation outweigh strain.")
        if not (self.color or self.color_by):
            given["color_by"] = flow
        outcome = AddIsosurface(**given).apply(scene, workspace)
        after = outcome.state
        assert isinstance(after, Scene)
        named = (one.but(name=one.name or NAME) for one in after.layers if one.id in after.focus)
        says = outcome.says.replace(" an ", f" the {NAME}: an ", 1)
        return replace(outcome, state=after.with_layers(named), says=says)


def with_velocity(scene: Scene, workspace: Workspace, source: str, use: str) -> tuple[Scene, str]:
    """The velocity's name, in a scene that has it as one vector."""
    description = workspace.describe(scene, source)
    flow = velocity_of(description.fields)
    if flow is None:
        raise Refusal(f"{use} needs a velocity, and {description.name} has no vector field.")
    return (scene, flow) if isinstance(flow, str) else defined(scene, workspace, source, flow)
