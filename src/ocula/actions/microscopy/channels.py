"""Channels drawn together, or side by side."""

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.microscopy.planes import flattened, free_id, middle_slice, placed
from ocula.actions.scene.base import OnData, description_of, titles, with_field
from ocula.analysis.channels import HUES, MOST_CHANNELS, channel_color, channels_of
from ocula.analysis.derived.fields import forms_of
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.stacks import laid_over, stacks_with
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import Color
from ocula.state.colors import color_name
from ocula.state.layers import Layer, Selection, Slice, Volume
from ocula.state.scene import Camera, Scene, Tiles
from ocula.wording import listing, plural

_MOST_CAST = 4
"""In one volume."""


class ShowChannels(OnData):
    """Draw a microscope's channels, each in its own colour: added up, or split side by side."""

    examples = ("merge the channels", "split the channels")

    channels: tuple[str, ...] | None = Field(default=None, min_length=1, max_length=MOST_CHANNELS)
    """By name; without any, all of them. They join the channels that are shown."""
    color: Color | None = None
    """For those that are named. Without it, the file's own or the dye's."""
    split: bool = False
    """A panel for each, and one for the merge."""
    series: int | None = Field(default=None, ge=1)
    """In a file of several scenes, series or positions, which one, counted from 1."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        found = description_of(scene, workspace)
        return bool(found and any(field.role == "channel" for field in found.fields))

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return needs_of(self._drawn(scene, workspace)[0].layers)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        after, first = self._drawn(scene, workspace)
        layers = [layer for layer in after.layers if layer.id in after.focus]
        colors = {one.data.field: _hue(one.color) if one.color else one.colormap for one in layers}
        each = listing(f"{name} in {color}" for name, color in colors.items())
        where = placed(layers[0], after, workspace) if isinstance(layers[0], Slice) else ""
        where = f"on {where}" if where else f"in {titles(layers[:1])}"
        is_known = self.channels and scene.without(scene.stand_ins).shown and not first
        says = f"{first} Showed {each}{f', {where}' * (not is_known)}.".strip()
        if self.split:
            says += " Each has a panel, and the last is their merge."
        elif isinstance(layers[0], Slice) and len(colors) > 1:
            says += " Their colours add up."
        return Outcome(after, says)

    def _wanted(self, scene: Scene, workspace: Workspace) -> list[Selection]:
        data = self.select(scene, workspace)
        description, field = workspace.describe(scene, data.source), workspace.field(scene, data)
        if self.series:
            firsts = {one.series: one for one in reversed(description.fields)}
            order = list(dict.fromkeys(one.series for one in description.fields))
            if self.series > len(order):
                raise Refusal(f"{description.name} has {plural(len(order), 'image')}.")
            field = firsts[order[self.series - 1]]
        shown = forms_of(workspace.field(scene, layer.data) for layer in scene.shown)
        every = channels_of(description, field)
        names = self.channels or [shown.get(one.name, one.name) for one in every]
        if self.series and not names:
            names = [field.name]
        if not (self.channels or self.series) and len(names) < 2:
            kind = "is a colour picture" if field.role == "rgb" else "has only one channel"
            raise Refusal(f"{description.name} {kind}.")
        if len(names) > MOST_CHANNELS:
            raise Refusal(
                f"There are {len(names):,} channels, and {MOST_CHANNELS} can be told apart; name "
                f'some, as in "merge {names[0]} and {names[1]}".'
            )
        return [with_field(data, name, scene, workspace) for name in names]

    def _drawn(self, scene: Scene, workspace: Workspace) -> tuple[Scene, str]:
        """The channels are in focus."""
        wanted, said = self._wanted(scene, workspace), ""
        series = workspace.field(scene, wanted[0]).series
        own = [layer for layer in scene.layers if layer.data.source == wanted[0].source]
        others = [one.id for one in own if workspace.field(scene, one.data).series != series]
        scene = scene.without([*scene.stand_ins, *others])
        if self.split:
            scene, said = flattened(scene, workspace)
        images = [one for one in scene.shown if one.kind in ("slice", "volume")]
        if not images:
            images = [middle_slice(wanted[0], scene, workspace)]
            hidden = [one for one in scene.layers if one.kind in ("slice", "volume")]
            scene, images = (scene, hidden) if hidden else (scene.with_layers(images), images)
        groups: list[list[Layer]] = [[*stack] for stack in stacks_with(images, scene, workspace)]
        if cast := [one for one in images if isinstance(one, Volume)]:
            groups.append([v for v in scene.layers if getattr(v, "blend", "") == cast[-1].blend])
            if len({one.data.field for one in cast} | {one.field for one in wanted}) > _MOST_CAST:
                raise Refusal(f"A volume has room for {_MOST_CAST} channels; a slice takes more.")
        focus = []
        for group in groups:
            for data in wanted:
                layer = self._tinted(_joining(data, group, scene, workspace), scene, workspace)
                scene = scene.with_layers([layer])
                focus.append(layer.id)
        is_kept = scene.data and scene.data.field in [one.data.field for one in scene.shown]
        chosen = scene.data if is_kept and not self.channels else wanted[-1 if self.channels else 0]
        return self._laid_out(scene.but(data=chosen, focus=tuple(focus))), said

    def _tinted(self, layer: Layer, scene: Scene, workspace: Workspace) -> Layer:
        """A colour or a colormap that was chosen for it stays."""
        field = workspace.field(scene, layer.data)
        if not self.color and (layer.color or layer.colormap not in (None, "gray")):
            return layer.but(visible=True)
        if field.role != "channel" and not self.color:
            return layer.but(visible=True, colormap=None if field.role == "rgb" else "gray")
        color = self.color or channel_color(workspace.describe(scene, layer.data.source), field)
        return layer.but(visible=True, color=color, colormap=None)

    def _laid_out(self, scene: Scene) -> Scene:
        if not self.split:
            is_rejoined = scene.tiles and scene.tiles.each == "layer" and not self.channels
            return scene.but(tiles=None) if is_rejoined else scene
        if solids := [layer for layer in scene.shown if layer.kind != "slice"]:
            raise Refusal(f"Only slices can be laid side by side; hide {titles(solids)} first.")
        camera = Camera(vertical=scene.camera.vertical, front=scene.camera.front)
        return scene.but(tiles=Tiles(each="layer"), camera=camera)


def _hue(color: str) -> str:
    return HUES.get(color) or color_name(color)


def _joining(data: Selection, group: list[Layer], scene: Scene, workspace: Workspace) -> Layer:
    """The channel's layer among those of one plane, or of one volume."""
    for layer in group:
        if (layer.data.source, layer.data.field) == (data.source, data.field):
            return layer
    if isinstance(base := group[0], Slice):
        return laid_over(Slice(id=free_id(scene), data=data), base, scene, workspace)
    assert isinstance(base, Volume)
    return Volume(id=free_id(scene), data=data, blend=base.blend)
