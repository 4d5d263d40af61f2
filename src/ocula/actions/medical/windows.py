"""Saying which window a picture has."""

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnLayers
from ocula.analysis.coloring import color_range
from ocula.analysis.windows import WINDOWS, written
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Scene
from ocula.wording import span


class GetWindow(OnLayers):
    """Give the width and the level of a slice's or a projection's colours."""

    kinds = ("slice", "volume")
    examples = ("what is the window level?",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layer = self.targets(scene)[0]
        block = workspace.load(scene, layer.coloring)
        if block.is_labels:
            raise Refusal("Labels each have a colour of their own, and no window.")
        low, high = color_range(layer, block)
        window, units = (high - low, (low + high) / 2), block.field.units
        name = next((name for name, own in WINDOWS.items() if own == window and units == "HU"), "")
        says = f"The {layer.title} has the {name}{' ' * bool(name)}window {written(*window)}"
        values = {"width": window[0], "level": window[1], "min": low, "max": high}
        return Outcome(scene, f"{says} ({span(low, high, units)}).", values=values)
