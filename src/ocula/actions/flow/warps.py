"""The deformed shape."""

from math import floor, log10

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction, has_vectors, with_field
from ocula.actions.scene.surfaces import AddSurface
from ocula.analysis.block import Block
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources import Description
from ocula.state.scene import Scene
from ocula.state.warp import Warp
from ocula.wording import listing, number, quantity

_VISIBLE = 0.1
"""Of the data's diagonal: about how far a chosen factor moves the point that moves farthest."""
_DISPLACEMENTS = ("disp", "deform", "deflect")


class WarpByVector(SceneAction):
    """Draw the deformed shape: each point is moved by a vector field, times a factor."""

    examples = ("warp by the velocity, factor 2", "deformed shape with the undeformed outline")

    field: str | None = None
    """Without one, the displacement."""
    factor: float | None = None
    """0 ends the warp. Without one, it stays, or is chosen so that the deformation shows."""
    outline: bool | None = None
    """Draw the edges of the undeformed shape too."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_vectors(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        old = scene.warp
        if old is None and (self.factor == 0 or self.parameters == {"outline": False}):
            raise Refusal('Nothing is warped; try "show the deformed shape".')
        if self.factor == 0:
            return Outcome(scene.but(warp=None), "The shape is no longer warped.")
        description = workspace.describe(scene, scene.chosen.source)
        name = self.field or (old.field if old else _displacement(description, scene.chosen.field))
        block = workspace.load(scene, with_field(scene.chosen, name, scene, workspace))
        if block.field.components not in (2, 3):
            raise Refusal(f"A warp needs a vector field, which {block.field.name} is not.")
        is_kept = old is not None and old.field == block.field.name
        factor = self.factor or (old.factor if old and is_kept else _showing(block))
        outline = bool(old and old.outline) if self.outline is None else self.outline
        scene, added = _with_a_shape(scene, workspace, block)
        says = f"{added}Warped the shape by {block.field.name} × {number(factor)}"
        says += " (chosen so that it shows)" * (not (self.factor or is_kept))
        says += ", with the undeformed outline" * outline
        says += f". Its largest true value is {quantity(block.summary.max, block.field.units)}."
        says += " It is stored by cell, and is averaged to the points." * (
            block.field.location == "cell"
        )
        warp = Warp(field=block.field.name, factor=factor, outline=outline)
        return Outcome(scene.but(warp=warp), says, values={"factor": factor})


def _displacement(description: Description, chosen: str) -> str:
    vectors = [f.name for f in description.fields if f.components in (2, 3) and f.role != "rgb"]
    named = [name for name in vectors if any(map(name.lower().count, _DISPLACEMENTS))]
    # Finite-element codes call it U.
    named = named or [
        name for name in vectors if name in ("U", "u") and not description.length_units
    ]
    if not named:
        others = f'say "warp by {listing(vectors, "or")}"' if vectors else "it has no vector field"
        raise Refusal(f"{description.name} has no displacement; {others}.")
    return chosen if chosen in named else named[0]


def _showing(block: Block) -> float:
    """A round factor. A displacement that shows as it is keeps its true size."""
    if not block.summary.max > 0:
        raise Refusal(f"{block.field.name} is zero everywhere here, so nothing would move.")
    wanted = _VISIBLE * block.diagonal / block.summary.max
    if wanted < 1 and any(map(block.field.name.lower().count, _DISPLACEMENTS)):
        return 1.0
    decade = 10.0 ** floor(log10(wanted))
    return float(f"{max(step for step in (1, 2, 5) if step * decade <= wanted) * decade:.1g}")


def _with_a_shape(scene: Scene, workspace: Workspace, block: Block) -> tuple[Scene, str]:
    drawn = scene.without(scene.stand_ins).shown
    if block.grid and any(layer.kind == "volume" for layer in drawn):
        raise Refusal("A volume rendering of a grid cannot be warped; use a slice or a surface.")
    if drawn:
        return scene, ""
    outcome = AddSurface(field=block.field.name).apply(scene, workspace)
    assert isinstance(outcome.state, Scene)
    return outcome.state, f"{outcome.says} "
