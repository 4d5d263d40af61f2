"""What every new layer goes through: its data is chosen, its look set, and it joins the scene."""

from collections.abc import Sequence
from itertools import count

from ocula.actions.base import Outcome
from ocula.actions.scene.aligning import aligned
from ocula.actions.scene.base import OnData, titles, with_field
from ocula.actions.scene.style import Styling
from ocula.analysis.block import Block
from ocula.analysis.coloring import SURFACE_COLORS
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.colors import lightness
from ocula.state.layers import BaseLayer, Layer, Selection
from ocula.state.scene import Scene
from ocula.wording import listing

MOST_LAYERS = 200
_LOOK = {*BaseLayer.model_fields, "transfer", "count", "scale", "reason", "slab", "threshold"}
_LOOK = (_LOOK | {"interpolate"}) - {"kind", "data"}


class AddLayer(Styling, OnData):
    def build(self, scene: Scene, block: Block) -> tuple[Sequence[Layer], str]:
        """The new layers, with any id, and what they are in words."""
        raise NotImplementedError

    def made(
        self, scene: Scene, data: Selection, workspace: Workspace
    ) -> tuple[Sequence[Layer], str]:
        return self.build(scene, workspace.load(scene, data))

    def choose(self, scene: Scene, workspace: Workspace) -> Selection:
        return self.select(scene, workspace)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        data = self.choose(scene, workspace)
        colors = [with_field(data, self.color_by, scene, workspace)] if self.color_by else []
        return beside(scene, *(Need(one.stored) for one in (data, *colors)))

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.choose(scene, workspace)
        scene = aligned(scene, data, workspace)
        ids = count(max((layer.id for layer in scene.layers), default=0) + 1)
        before = scene.without(scene.stand_ins)
        built, what = self.made(before, data, workspace)
        layers, is_new = [], False
        says: list[str] = []
        for layer in built:
            old = next((old for old in before.layers if _is_drawn_as(layer, old)), None)
            is_new |= old is None
            told = {name: own for name, own in layer if own and name in ("name", "reason", "slab")}
            layer = old.but(visible=True, **told) if old else layer.but(id=next(ids))
            layer, says = self.styled(layer, scene, workspace)
            layers.append(layer)
        after = before.with_layers(layers).but(data=layers[-1].data)
        if len(after.layers) > MOST_LAYERS:
            raise Refusal(f"A scene can have {MOST_LAYERS} layers; remove some first.")
        said = f"{'Added' if is_new else 'Showed'} {what}{', ' * bool(says)}{listing(says)}."
        description = workspace.describe(scene, data.source)
        if self.time is not None and len(description.times) > 1:
            said += f" It is at time step {data.time} ({description.time_label(data.time)})."
        if stand_ins := [layer for layer in scene.layers if layer.id in scene.stand_ins]:
            said += f" It takes the place of {titles(stand_ins)}."
        return Outcome(after, said)


def beside(scene: Scene, *needs: Need) -> list[Need]:
    """With those of the layers that stay."""
    return list(dict.fromkeys([*needs_of(scene.without(scene.stand_ins).layers), *needs]))


def _is_drawn_as(layer: Layer, old: Layer) -> bool:
    """Asking again for what is there restyles it, and does not draw it twice."""
    return all(getattr(old, name, None) == own for name, own in layer if name not in _LOOK)


def unused_color(scene: Scene, palette: Sequence[str] = SURFACE_COLORS) -> str:
    used = [layer.color for layer in scene.layers]
    behind = lightness(scene.background)
    return min(palette, key=lambda color: (used.count(color), abs(lightness(color) - behind) < 0.1))


def require_depth(block: Block, what: str) -> None:
    if block.flat_axis is not None:
        raise Refusal(
            f'{block.short_name} is 2-D, so it has no {what}; "show it" draws it as a map.'
        )
    if block.grid is None and block.mesh.max_cell_dimensionality < 3:
        raise Refusal(f'This mesh has no solid cells, so it has no {what}; "show it" draws it.')
