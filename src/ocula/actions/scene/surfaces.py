"""Surfaces: of a value, of a range of values, of labels, and of the data's outside."""

from difflib import get_close_matches

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import AddLayer, require_depth, unused_color
from ocula.actions.scene.base import (
    OnLayers,
    checked_isovalue,
    checked_range,
    has_labels,
    judged_by,
    require_values,
    titles,
    with_field,
)
from ocula.actions.scene.flow import slice_title
from ocula.analysis.block import Block
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.coloring import LINE_COLORS, SURFACE_COLORS, default_colormap, label_color
from ocula.analysis.flow.vortices import WHERE, vortex_level
from ocula.analysis.levels import default_isovalue, is_fraction, why_default
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import Isosurface, Isovolume, Label, Labels, Layer, Selection, Surface
from ocula.state.scene import Scene
from ocula.wording import listing, plural, quantity, span

MOST_LABEL_LAYERS = 40


class AddIsosurface(AddLayer):
    """Draw the surface on which a field has one value; on a 2-D field, its contour line."""

    words = (
        "isosurface", "iso surface", "iso", "contour", "isocontour", "iso contour", "level set",
        "contour surface", "level surface", "isotherm", "isoline", "contour line", "isobar",
        "isotach", "isohaline", "isopycnal", "isodensity",
    )  # fmt: skip
    examples = ("isosurface at 1500 in ivory", "contours at 500 and 1150")

    value: float | None = None
    """Without one, a value that parts the data from its background."""
    layer: int | None = None
    """The id of a slice, for a contour line on it."""

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        require_values(block)
        if block.is_labels and len(block.labels) > 1 and self.value is not None:
            raise Refusal(
                f"{block.short_name} holds labels, and a value between two of them means nothing; "
                f'try "show label {next(iter(block.labels))}".'
            )
        if self.value is None:
            value = 0.5 if block.is_labels else default_isovalue(block)
        else:
            value = checked_isovalue(self.value, block)
        color = unused_color(scene, SURFACE_COLORS if block.flat_axis is None else LINE_COLORS)
        color = LINE_COLORS[0] if block.flat_axis is not None and is_mapped(block.grid) else color
        reason = why_default(block) * (self.value is None)
        layer = Isosurface(id=0, data=block.selection, value=value, color=color, reason=reason)
        what = "an isosurface" if block.flat_axis is None else "a contour line"
        if self.layer is not None:
            layer = layer.but(on=self.layer, color=LINE_COLORS[0])
            what = f"to {slice_title(self.layer, scene)} a contour line"
        how = "the interface" if is_fraction(block) else "chosen from the histogram"
        if self.value is None and vortex_level(block):
            how = f"its mean {WHERE}"
        chosen = f" ({how})" * (self.value is None)
        return [
            layer
        ], f"{what} of {block.short_name} at {quantity(value, block.field.units)}{chosen}"


class AddIsovolume(AddLayer):
    """Draw as a solid the region in which a field lies within a range."""

    words = ("isovolume", "iso volume", "threshold", "thresholding", "interval volume")
    examples = ("isovolume from 900 to 1200", "threshold above 1150")

    low: float | None = None
    high: float | None = None

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        require_values(block)
        if not 1e-37 < max(-block.summary.min, block.summary.max) < 1e37:
            raise Refusal("These values are beyond single precision; an isosurface would work.")
        is_chosen = self.low is None and self.high is None
        ends = checked_range(default_isovalue(block) if is_chosen else self.low, self.high, block)
        layer = Isovolume(id=0, data=block.selection, range=ends, color=unused_color(scene))
        where = f"{block.short_name} runs from {span(*ends, block.field.units)}"
        return [layer], f"an isovolume where {where}" + " (chosen from the histogram)" * is_chosen


class AddSurface(AddLayer):
    """Draw the outside of a mesh or a grid, coloured by a field."""

    words = ("outer surface", "outside", "exterior", "boundary", "mesh", "geometry", "model")
    examples = ("show the outer surface with edges",)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        require_values(block, varied=False)
        layer = Surface(id=0, data=block.selection, colormap=default_colormap(block, "slice"))
        return [layer], f"the outer surface, showing {block.short_name}"


class AddLabels(AddLayer):
    """Draw the regions of a label volume, each in its own colour."""

    words = ("labels", "segmentation", "segments", "label map", "label volume", "masks", "mask")
    examples = ("show the skeleton and the heart", "show labels 3 and 5")

    labels: tuple[int | str, ...] | None = None
    """By number or name. Without any, all of them; where some have names, those."""
    exclude: tuple[int | str, ...] = ()

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_labels(scene, workspace)

    def choose(self, scene: Scene, workspace: Workspace) -> Selection:
        """Beside an image, its dataset's own label field."""
        data = self.select(scene, workspace)
        named = [
            f.name for f in workspace.describe(scene, data.source).fields if f.role == "labels"
        ]
        if self.field or not named or workspace.load(scene, data).is_labels:
            return data
        return with_field(data, named[0], scene, workspace)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        require_depth(block, "surfaces")
        names, excluded = block.field.labels, find_labels(self.exclude, block)
        if self.labels is None:
            known = [value for value in block.labels if value in names] or list(block.labels)
        else:
            known = find_labels(self.labels, block)
        values = [value for value in known if value not in excluded]
        if not values:
            raise Refusal("That leaves no label to show.")
        if len(values) > MOST_LABEL_LAYERS:
            others = tuple(sorted(block.labels.keys() - values))
            whole = Labels(id=0, data=block.selection, excluded=others)
            return [whole], plural(len(values), "label")
        layers: list[Layer] = [
            Label(id=0, data=block.selection, value=v, name=names.get(v), color=label_color(v))
            for v in values
        ]
        unnamed = len(block.labels) - len(known) if self.labels is None else 0
        return layers, titles(layers) + f" (not the {unnamed} with no name)" * bool(unnamed)


def find_labels(asked: tuple[int | str, ...], block: Block) -> list[int]:
    if not block.is_labels:
        raise Refusal(f"{block.short_name} holds measured values, not labels; try an isosurface.")
    names = {name.casefold(): value for value, name in block.field.labels.items()}
    found = []
    for one in asked:
        value = names.get(one.casefold()) if isinstance(one, str) else one
        if value not in block.labels:
            near = get_close_matches(str(one).casefold(), names)
            known = dict.fromkeys([*near, *(n for n in names if names[n] in block.labels)])
            there = listing(known if known and isinstance(one, str) else map(str, block.labels))
            raise Refusal(f"There is no label {one} here; there are {there}{judged_by(block)}.")
        found.append(value)
    return list(dict.fromkeys(found))


class SetIsovalue(OnLayers):
    """Move an isosurface to another value."""

    kinds = ("isosurface",)
    words = ("isovalue", "iso value", "iso level", "isolevel", "contour value", "contour level")
    examples = ("change the isovalue to 1200", "raise the isovalue by 100")

    value: float

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layer = self.targets(scene)[-1]
        block = workspace.load(scene, layer.data)
        moved = layer.but(value=checked_isovalue(self.value, block), visible=True, reason="")
        says = f"Moved {titles([layer])} to {quantity(self.value, block.field.units)}."
        return Outcome(scene.with_layers([moved]), says)


class SetValueRange(OnLayers):
    """Change the range of an isovolume. An end that is not given stays."""

    kinds = ("isovolume",)
    examples = ("change the range to 1000 to 2000",)

    low: float | None = None
    high: float | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layer = self.targets(scene)[-1]
        assert isinstance(layer, Isovolume)
        block = workspace.load(scene, layer.data)
        low = layer.range[0] if self.low is None else self.low
        high = layer.range[1] if self.high is None else self.high
        if low > high and None in (self.low, self.high):
            raise Refusal(f"The range cannot run from {span(low, high)}; give both ends.")
        ends = checked_range(low, high, block)
        says = f"The isovolume now runs from {span(*ends, block.field.units)}."
        return Outcome(scene.with_layers([layer.but(range=ends, visible=True)]), says)
