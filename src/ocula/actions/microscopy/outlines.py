"""Labels laid over the image that they were found in."""

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.microscopy.planes import flattened, free_id, middle_slice, placed
from ocula.actions.scene.aligning import aligned, require_overlap, resampling
from ocula.actions.scene.base import OnData, description_of
from ocula.actions.scene.surfaces import find_labels
from ocula.analysis.block import Block
from ocula.analysis.coloring import default_colormap
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.stacks import laid_over, stacks_with
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import Color
from ocula.state.colors import color_name
from ocula.state.layers import Label, Labels, Selection, Slice
from ocula.state.scene import Correction, Scene
from ocula.wording import dimensions, listing

_FILL = 0.5


class OutlineLabels(OnData):
    """Draw the outlines of labels on each slice or projection, which they then follow."""

    examples = ("outline the labels",)

    labels: tuple[int | str, ...] = Field(default=(), max_length=10_000)
    """By number or name; without any, all of them."""
    color: Color | None = None
    """Without it, each label has its own."""
    filled: bool = False
    """Translucent areas, and not lines."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        found = description_of(scene, workspace)
        return bool(found and found.fields[0].grid and found.fields[0].grid.frame != "geographic")

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        whole = [Need(self.select(scene, workspace))] * bool(self.labels)
        return [*needs_of(self._drawn(scene, workspace)[0].layers), *whole]

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        if not block.is_labels:
            raise Refusal(
                f"{block.short_name} holds no labels. Name the file that has them, as in "
                '"outline labels.tif".'
            )
        _require_match(block, workspace.load(scene, scene.chosen))
        if self.filled and (self.labels or self.color):
            raise Refusal("Filled labels are all drawn, each in a colour of its own.")
        chosen = tuple(find_labels(self.labels, block)) if self.labels else ()
        after, first = self._drawn(scene, workspace)
        made = [one for one in after.layers if isinstance(one, Slice) and one.id in after.focus]
        base = stacks_with(made[:1], after, workspace)[0][0]
        beneath, laid = workspace.load(after, base.data), workspace.load(after, made[0].data)
        how = resampling(beneath, laid)
        if after.corrections != scene.corrections:
            how += " They have the image's shape and no spacing, so they take the image's."
        which = (
            f"label{'s' * bool(chosen[1:])} {listing(map(str, chosen))}" if chosen else "the labels"
        )
        which += f" of {block.source.describe().name}" * (
            base.data.source != block.selection.source
        )
        which += f" in {color_name(self.color)}" if self.color else ""
        where = "each slice" if made[1:] else placed(base.but(outline=False), after, workspace)
        says = f"{first} {'Filled' if self.filled else 'Outlined'} {which}, on {where}. {how}"
        return Outcome(after.with_layers(one.but(labels=chosen) for one in made), says.strip())

    def _drawn(self, scene: Scene, workspace: Workspace) -> tuple[Scene, str]:
        """The labels' slices are in focus."""
        data, image = self.select(scene, workspace), scene.chosen
        scene = _calibrated(scene, data, workspace)
        if workspace.field(scene, data).grid == workspace.field(scene, image).grid:
            data = data.but(region=image.region)
        if image.time < len(workspace.describe(scene, data.source).times) and self.time is None:
            data = data.but(time=image.time)
        solids = (one for one in scene.layers if isinstance(one, Label | Labels))
        gone = [one.id for one in solids if _is_same(one.data, data)]
        scene = aligned(scene, data, workspace).without([*scene.stand_ins, *gone])
        scene, said = flattened(scene, workspace)
        if not any(isinstance(layer, Slice) for layer in scene.shown):
            colormap = default_colormap(workspace.load(scene, image), "slice")
            is_mapped = not _is_same(image, data) and workspace.field(scene, image).role != "rgb"
            first = middle_slice(image, scene, workspace)
            scene = scene.with_layers([first.but(colormap=colormap if is_mapped else None)])
        focus = []
        for stack in stacks_with(scene.shown, scene, workspace):
            layer = next((one for one in stack if _is_same(one.data, data)), None)
            if layer is None:
                require_overlap(*(workspace.load(scene, d).outline for d in (stack[0].data, data)))
                layer = laid_over(Slice(id=free_id(scene), data=data), stack[0], scene, workspace)
            opacity = _FILL if self.filled and layer != stack[0] else 1.0
            look = {"outline": not self.filled, "color": self.color, "opacity": opacity}
            scene = scene.with_layers([layer.but(**look, visible=True)])
            focus.append(layer.id)
        return scene.but(focus=tuple(focus)), said


def _calibrated(scene: Scene, data: Selection, workspace: Workspace) -> Scene:
    """Segmenters write labels with the image's shape and without its spacing."""
    own, image = (workspace.field(scene, one).grid for one in (data, scene.chosen))
    is_bare = own and own.spacing == (1, 1, 1) and not any(own.units)
    if not (own and image and is_bare and own != image and own.shape == image.shape):
        return scene
    told = {"spacing": image.spacing, "length_units": image.units[0] or None}
    correction = scene.corrections.get(data.source, Correction()).but(**told)
    return scene.but(corrections=scene.corrections | {data.source: correction})


def _require_match(labels: Block, image: Block) -> None:
    """Without a spacing in both files, only their shapes say that they belong together."""
    own, other = labels.field.grid, image.field.grid
    is_placed = labels.selection.source == image.selection.source or (
        labels.length_units and image.length_units
    )
    if own and other and other.frame == "image" and own.shape != other.shape and not is_placed:
        raise Refusal(
            f"{labels.source.describe().name} has {dimensions(own.shape)} samples and the image "
            f"{dimensions(other.shape)}, and no spacing says how the one lies on the other."
        )


def _is_same(one: Selection, other: Selection) -> bool:
    return (one.source, one.field) == (other.source, other.field)
