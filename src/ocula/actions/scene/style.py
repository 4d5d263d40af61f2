"""How a layer looks."""

from typing import Any, Literal

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnLayers, SceneAction, require_values, titles, with_field
from ocula.actions.scene.windowing import interpolated, thresholded, windowed
from ocula.analysis.channels import stretched
from ocula.analysis.coloring import color_range, default_colormap, find_colormap
from ocula.analysis.windows import WindowName
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import Color, Opacity
from ocula.state.colors import color_name
from ocula.state.layers import Layer, Slice
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural, span

MOST_MARKS = 20_000
_STYLE_WORDS = {
    "surface": "as a solid surface",
    "wireframe": "as a wireframe",
    "edges": "with edges",
    "points": "as points",
}


class Styling(SceneAction):
    """The parameters of a layer's look. What is not given stays as it is."""

    name: str | None = Field(default=None, max_length=200)
    color: Color | None = None
    opacity: Opacity | None = None
    colormap: str | None = None
    """One of Matplotlib's; "default" is the one that suits the data."""
    reverse: bool = False
    """Turn the colormap end for end."""
    color_by: str | None = None
    """The field that the colormap shows."""
    color_component: int | None = Field(default=None, ge=0)
    color_min: float | None = None
    color_max: float | None = None
    window: WindowName | tuple[float, float] | None = None
    """A width and a level; or, for Hounsfield units, a name."""
    threshold: float | Literal["none"] | None = None
    """On a slice, lower values are transparent."""
    interpolate: bool | None = None
    """Between a slice's voxels."""
    auto_range: bool = False
    """Let the colours follow the data again."""
    saturate: float | None = Field(default=None, ge=0, lt=100)
    """Fit the colours so that this per cent of the pixels shown lie beyond them."""
    gamma: float | None = Field(default=None, ge=0.05, le=20)
    """Below 1, faint values are brighter."""
    log_scale: bool | None = None
    style: Literal["surface", "wireframe", "edges", "points"] | None = None
    count: int | None = Field(default=None, gt=0, le=MOST_MARKS)
    """Of streamlines or arrows."""
    scale: float | None = Field(default=None, gt=0, le=100)
    """The thickness of streamlines or outlines, or the length of arrows; 1 is the usual."""

    def styled(self, layer: Layer, scene: Scene, workspace: Workspace) -> tuple[Layer, list[str]]:
        """The layer with this look, and each change in words."""
        layer, says = self._colored(layer, scene, workspace)
        changes: dict[str, Any] = {}
        if self.window:
            layer, said = windowed(layer, self.window, workspace.load(scene, layer.coloring))
            says.append(said)
        if self.interpolate is not None:
            layer, said = interpolated(layer, self.interpolate, workspace.load(scene, layer.data))
            says.append(said)
        if self.threshold is not None:
            layer, said = thresholded(layer, self.threshold, workspace.load(scene, layer.data))
            says.append(said)
        if self.opacity is not None:
            changes["opacity"] = self.opacity
            says.append(f"at {number(100 * self.opacity)}% opacity")
        if self.style:
            if layer.kind in ("volume", "streamlines", "glyphs") and self.style != "surface":
                raise Refusal(f"A {layer.noun} cannot be drawn {_STYLE_WORDS[self.style]}.")
            changes["style"] = self.style
            says.append(_STYLE_WORDS[self.style])
        is_sized = isinstance(layer, Slice) and layer.outline and not self.count
        if (
            (self.count or self.scale)
            and layer.kind not in ("streamlines", "glyphs")
            and not is_sized
        ):
            raise Refusal("Only streamlines and arrows have a number and a size.")
        if self.count:
            changes["count"] = self.count
            says.append(f"from {plural(self.count, 'point')}")
        if self.scale:
            changes["scale"] = self.scale
            says.append(f"at {number(self.scale)} times the usual size")
        if self.name:
            changes["name"] = self.name
            says.append(f'under the name "{self.name}"')
        return layer.but(**changes), says

    def _colored(self, layer: Layer, scene: Scene, workspace: Workspace) -> tuple[Layer, list[str]]:
        ranged = self.color_min is not None or self.color_max is not None
        recolored = self.color_by or self.color_component is not None
        mapped = self.colormap or self.reverse or recolored
        if self.color and mapped:
            raise Refusal("A layer takes either one colour or a colormap, not both.")
        says = []
        if self.color:
            layer = layer.but(color=self.color, colormap=None, color_by=None)
            says.append(f"in {color_name(self.color)}")
        is_stretched = self.saturate is not None or self.gamma
        if not (mapped or ranged or is_stretched or self.auto_range or self.log_scale is not None):
            return layer, says

        if recolored:
            layer = self._recolored(layer, scene, workspace)
        block = workspace.load(scene, layer.coloring)
        if block.is_labels and layer.kind != "isosurface":
            raise Refusal('Labels each have a colour of their own; try "make label 1 red".')
        require_values(block, varied=False)
        says += [f"coloured by {block.short_name}"] * bool(recolored)
        if mapped or not (layer.colormap or layer.kind in ("slice", "volume")):
            suited = default_colormap(block, layer.kind)
            named = suited if self.colormap == "default" else self.colormap
            name = find_colormap(named) if named else layer.colormap or suited
            if self.reverse:
                name = name.removesuffix("_r") if name.endswith("_r") else f"{name}_r"
            layer = layer.but(colormap=name, color=None)
            says.append(f"with the {name} colormap")
        if self.log_scale is not None:
            layer = layer.but(log_scale=self.log_scale)
            says.append(f"on a {'log' if self.log_scale else 'linear'} scale")
        if self.auto_range:
            layer = layer.but(color_range=(block.summary.min, block.summary.max))
            layer = layer.but(color_range=None) if block.summary.constant else layer
        if self.gamma:
            layer = layer.but(gamma=self.gamma)
            says.append(f"with a gamma of {number(self.gamma)}")
        if self.saturate is not None:
            pixels = workspace.load(scene, layer.voxels) if isinstance(layer, Slice) else block
            layer = layer.but(color_range=stretched(layer, pixels, self.saturate))
            says.append(f"with {number(self.saturate)}% of its pixels saturated")
        low, high = color_range(layer, block)
        if ranged:
            low = low if self.color_min is None else self.color_min
            high = high if self.color_max is None else self.color_max
            if low == high or (low > high and None in (self.color_min, self.color_max)):
                raise Refusal(f"The colours cannot run from {span(low, high)}.")
            low, high = sorted((low, high))
            layer = layer.but(color_range=(low, high))
        if ranged or self.auto_range or self.saturate is not None:
            says.append(f"with colours from {span(low, high, block.field.units)}")
        if layer.log_scale and (low <= 0 or block.summary.max <= 0):
            raise Refusal(
                f"A log scale needs values above zero, and the colours run from {span(low, high)}."
            )
        return layer, says

    def _recolored(self, layer: Layer, scene: Scene, workspace: Workspace) -> Layer:
        data = layer.coloring
        if self.color_by:
            data = with_field(layer.data, self.color_by, scene, workspace)
        if self.color_component is not None:
            field = workspace.field(scene, data)
            if field.components == 1 or self.color_component >= field.components:
                raise Refusal(f"{field.name} has no component {self.color_component}.")
            data = data.but(component=self.color_component)
        if data == layer.coloring:
            return layer
        fresh = layer.but(color_range=None, log_scale=False)
        if layer.kind in ("slice", "surface", "volume"):
            # These have no shape of their own that the old field would still decide.
            return fresh.but(data=data, **({"transfer": None} if layer.kind == "volume" else {}))
        return fresh.but(color_by=None if data == layer.data else data)


class SetStyle(Styling, OnLayers):
    """Change the colour, colormap, colour range, opacity or drawing style of layers."""

    examples = ("make it red and half transparent", "use the magma colormap from 0 to 2000")

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        targets = self.targets(scene)
        styled = [self.styled(layer, scene, workspace) for layer in targets]
        if not styled[0][1]:
            raise Refusal("Say what to change: a colour, colormap, range, opacity or style.")
        changed = scene.with_layers(layer for layer, _ in styled)
        if styled[-1][0].data != targets[-1].data:
            changed = changed.but(data=styled[-1][0].data.but(blocks=scene.chosen.blocks))
        hidden = [layer for layer in targets if not layer.visible]
        says = f"Drew {titles(targets, scene)} {listing(styled[0][1])}."
        if self.saturate is not None or self.auto_range:
            each = {titles([layer], scene): listing(said) for layer, said in styled}
            says = " ".join(f"Drew {title} {said}." for title, said in each.items())
        return Outcome(changed, says, [f"Still hidden: {titles(hidden)}."] * bool(hidden))
