"""A mesh's blocks and patches: listed, shown and hidden by name.

One that is shown by name has a surface of its own. The other layers are all of the same blocks,
as they are of the same crop.
"""

from collections.abc import Collection, Sequence
from itertools import count

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import MOST_LAYERS, unused_color
from ocula.actions.scene.base import SceneAction, description_of, titles
from ocula.actions.scene.style import Styling
from ocula.analysis.about import blocks_in_words
from ocula.analysis.coloring import SURFACE_COLORS, color_range, default_colormap, label_color
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.base import MeshBlock
from ocula.sources.subsets import blocks_named
from ocula.state.layers import Layer, Surface
from ocula.state.scene import Scene
from ocula.wording import listing

_MOST_COLORS = 40
_PALETTE = (*SURFACE_COLORS, *map(label_color, range(1, _MOST_COLORS)))


class OnBlocks(SceneAction):
    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return bool((found := description_of(scene, workspace)) and found.blocks[1:])


class ListBlocks(OnBlocks):
    """List a mesh's blocks and boundary patches."""

    examples = ("list the patches",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        description = workspace.describe(scene, scene.chosen.source)
        facts, said = blocks_in_words(description)
        return Outcome(scene, said or f"{description.name} has no named blocks.", values=facts)


class ShowBlocks(Styling, OnBlocks):
    """Show blocks or boundary patches by name, each in its own colour or all by a field."""

    examples = ("show the inlet in red", "show only the inlet")

    blocks: tuple[str, ...] = Field(min_length=1)
    only: bool = False
    """Hide the others; slices and the like are then of these blocks alone."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        named, every = _named(self.blocks, scene, workspace)
        inner = [block.name for block in named if not block.is_patch]
        is_styled = bool(self.model_dump(exclude={"blocks", "only"}, exclude_defaults=True))
        now = scene.chosen.blocks or every
        is_left_out = not {*inner} <= {*now} and _others(scene)
        drawn, says = named, list[str]()
        if inner and (self.only or is_left_out):
            scene = _of_blocks(scene, inner if self.only else [*now, *inner], every)
            drawn = named if is_styled else [block for block in named if block.is_patch]
        after = scene
        if drawn:
            after, says = self._with_parts(scene, workspace, drawn)
        if self.only:
            names = {block.name for block in named}
            apart = {name for part in _parts(after) for name in part.data.blocks}
            after = _without(after, workspace, apart - names)
            after = after if inner else _hidden(after, _others(after))
        what = f"{'only ' * self.only}{listing(block.name for block in named)}"
        return Outcome(after, f"Showed {what}{', ' * bool(says)}{listing(says)}.")

    def _with_parts(
        self, scene: Scene, workspace: Workspace, blocks: list[MeshBlock]
    ) -> tuple[Scene, list[str]]:
        """Those that a field colours share a layer, and so a colour bar."""
        is_mapped = bool(self.color_by or self.colormap or self.log_scale)
        groups: list[tuple[str, ...]] = [(block.name,) for block in blocks]
        is_one = any({*part.data.blocks} == {b.name for b in blocks} for part in _parts(scene))
        if is_one or is_mapped or self.color or len(groups) > _MOST_COLORS:
            sorts = ([b.name for b in blocks if b.is_patch == sort] for sort in (False, True))
            groups = [tuple(names) for names in sorts if names]
        ids = count(max((layer.id for layer in scene.layers), default=0) + 1)
        scene, shown, says = scene.without(scene.stand_ins), list[int](), list[str]()
        for names in groups:
            layer = next((one for one in _parts(scene) if {*one.data.blocks} == {*names}), None)
            if layer is None:
                scene, data = (
                    _without(scene, workspace, names, for_good=True),
                    scene.chosen.but(blocks=names),
                )
                layer = Surface(id=next(ids), data=data, name=_title(names), is_part=True)
                colormap = default_colormap(workspace.load(scene, data), "slice")
                color = unused_color(scene, _PALETTE)
                layer = layer.but(colormap=colormap) if is_mapped else layer.but(color=color)
            layer, says = self.styled(layer.but(visible=True), scene, workspace)
            scene = scene.with_layers([layer])
            shown.append(layer.id)
        if len(scene.layers) > MOST_LAYERS:
            raise Refusal(f"A scene can have {MOST_LAYERS} layers; remove some first.")
        return scene.but(focus=tuple(shown)), says


class HideBlocks(OnBlocks):
    """Hide blocks or boundary patches by name."""

    examples = ("hide the walls",)

    blocks: tuple[str, ...] = Field(min_length=1)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        named, every = _named(self.blocks, scene, workspace)
        names, says = [block.name for block in named], ""
        after = scene
        outside = [one for one in _others(scene) if one.kind == "surface" and one.visible]
        if any(block.is_patch for block in named) and outside:
            known = workspace.describe(scene, scene.chosen.source).blocks
            apart = {name for part in _parts(scene) for name in part.data.blocks}
            rest = tuple(one.name for one in known if one.is_patch and one.name not in apart)
            parts = (_of(one, rest) for one in outside)
            after = after.with_layers(parts) if rest else _hidden(after, outside)
            says = f" The other patches take the place of {titles(outside)}."
        if {*names} & {*every}:
            kept = [name for name in scene.chosen.blocks or every if name not in names]
            after = _of_blocks(after, kept, every) if kept else _hidden(after, _others(after))
        after = _without(after, workspace, names)
        if after.shown == scene.shown and after.data == scene.data:
            raise Refusal(f"{listing(names)} {'are' if names[1:] else 'is'} not shown.")
        return Outcome(after, f"Hid {listing(names)}.{says}")


def _named(
    names: Sequence[str], scene: Scene, workspace: Workspace
) -> tuple[list[MeshBlock], tuple[str, ...]]:
    """With the names of all the blocks that are not patches."""
    description = workspace.describe(scene, scene.chosen.source)
    every = tuple(block.name for block in description.blocks if not block.is_patch)
    return blocks_named(names, description), every


def _title(names: Sequence[str]) -> str:
    return listing(names, most=3)[:200]


def _own(scene: Scene) -> list[Layer]:
    return [layer for layer in scene.layers if layer.data.source == scene.chosen.source]


def _parts(scene: Scene) -> list[Layer]:
    return [layer for layer in _own(scene) if isinstance(layer, Surface) and layer.is_part]


def _others(scene: Scene) -> list[Layer]:
    return [layer for layer in _own(scene) if layer not in _parts(scene)]


def _changed(scene: Scene, layers: Sequence[Layer]) -> Scene:
    """What is in focus, and what only stands in, stay as they are."""
    return scene.with_layers(layers).but(focus=scene.focus, stand_ins=scene.stand_ins)


def _hidden(scene: Scene, layers: Sequence[Layer]) -> Scene:
    return _changed(scene, [layer.but(visible=False) for layer in layers])


def _of_blocks(scene: Scene, names: Collection[str], every: tuple[str, ...]) -> Scene:
    kept = tuple(name for name in every if name in names)
    kept = () if kept == every else kept
    layers = [
        one.but(
            data=one.data.but(blocks=kept), color_by=one.color_by and one.color_by.but(blocks=kept)
        )
        for one in _others(scene)
    ]
    return _changed(scene, layers).but(data=scene.chosen.but(blocks=kept))


def _without(
    scene: Scene, workspace: Workspace, names: Collection[str], for_good: bool = False
) -> Scene:
    """With these taken out of the layers of their own, and kept in hidden ones of the same look."""
    for part in _parts(scene):
        gone = tuple(name for name in part.data.blocks if name in names)
        kept = tuple(name for name in part.data.blocks if name not in names)
        if gone and kept:
            if part.colormap and not for_good:
                # So that the two share a colour bar when they are shown together again.
                part = part.but(color_range=color_range(part, workspace.load(scene, part.data)))
            free = max(layer.id for layer in scene.layers) + 1
            scene = _changed(scene, [_of(part, kept), part := _of(part, gone).but(id=free)])
        if gone:
            scene = scene.without([part.id]) if for_good else _hidden(scene, [part])
    return scene


def _of(layer: Layer, names: tuple[str, ...]) -> Layer:
    return layer.but(data=layer.data.but(blocks=names), name=_title(names), is_part=True)
