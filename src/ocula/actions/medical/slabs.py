"""Thickening a slice that is there."""

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnLayers
from ocula.actions.scene.projecting import Projecting, slab_words
from ocula.actions.scene.slices import restacked
from ocula.analysis.needs import Need
from ocula.analysis.stacks import stacks_with
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Scene


class SetSlab(Projecting, OnLayers):
    """Make a slice the maximum (MIP), minimum, mean or sum through a thickness, or thin again."""

    kinds = ("slice",)
    examples = ("make the slice a 10 mm MIP", "turn off the slab")

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if not self.is_projecting:
            raise Refusal("Say which projection, or how thick.")
        changed, says = [], []
        for stack in stacks_with(self.targets(scene), scene, workspace):
            block = workspace.load(scene, stack[0].data)
            if self.projection == "none" and stack[0].slab is None:
                continue
            base = self.thickened(stack[0], block)
            new = restacked(base, stack, scene, workspace)
            # A sum lies on a scale of its own.
            is_rescaled = "sum" in (one.slab and one.slab.projection for one in (base, stack[0]))
            changed += [one.but(color_range=None) for one in new] if is_rescaled else new
            now = slab_words(base, block.outline) if base.slab else "a single slice again"
            says.append(f"The {stack[0].noun} is now {now}.")
        if not changed:
            raise Refusal("There is no slab.")
        more = f" So are the {len(says) - 1} others, each about its own slice."
        said = " ".join(says) if len(says) <= 3 else says[0] + more
        focus = tuple(layer.id for layer in self.targets(scene))
        return Outcome(scene.with_layers(changed).but(focus=focus), said)
