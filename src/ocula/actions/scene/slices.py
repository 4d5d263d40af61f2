"""Planes through the data."""

from dataclasses import replace
from itertools import count
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import MOST_LAYERS, AddLayer, beside
from ocula.actions.scene.aligning import aligned, require_overlap, resampling
from ocula.actions.scene.base import OnLayers, SceneAction, require_values, with_field
from ocula.actions.scene.projecting import Projecting, slab_words
from ocula.analysis.block import Block
from ocula.analysis.climate.areas import is_mapped, line_of
from ocula.analysis.climate.levels import level_name
from ocula.analysis.coloring import default_colormap
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.slabs import fitted
from ocula.analysis.stacks import Stack, laid_over, stacks_with
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Array, unit, vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import AXES, Layer, Selection, Slice, Vector
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural, point, quantity, span

PlaneName = Literal["x", "y", "z", "sagittal", "coronal", "axial"]


class Placing(SceneAction):
    """Where a plane lies. Without any of these, through the middle."""

    index: int | None = None
    """Along the whole grid, counted from 0; -1 is the last."""
    position: float | None = None
    """In world coordinates."""
    fraction: float | None = Field(default=None, ge=0, le=1)
    """Of the way through the data."""
    normal: Vector | None = None
    origin: Vector | None = None

    @property
    def is_placed(self) -> bool:
        return (self.index, self.position, self.fraction, self.origin) != (None,) * 4

    def placed(self, layer: Slice, plane: PlaneName | None, block: Block) -> Slice:
        if plane is None or block.grid is None:
            along = ANATOMICAL_PLANES.get(plane or "", plane)
            normal = np.eye(3)[AXES.index(along)] if along else self.direction(layer.normal)
            origin = vector(self.point(normal, block))
            return layer.but(axis=along, index=None, normal=vector(normal), origin=origin)
        axis, index = self._grid_plane(plane, block)
        return layer.but(axis=AXES[axis], index=index, normal=None, origin=None)

    def direction(self, otherwise: Vector | None) -> Array:
        normal = self.normal or otherwise or (0, 0, 1)
        if not any(normal):
            raise Refusal("A plane's normal cannot be zero; try 1, 1, 0.")
        return unit(normal)

    def point(self, normal: Array, block: Block) -> Array:
        """A point of the plane with this normal."""
        corners = np.stack(np.meshgrid(*block.bounds.T), axis=-1).reshape(-1, 3)
        low, high = (corners @ normal).min(), (corners @ normal).max()
        if self.index is not None:
            raise Refusal("This plane has no grid to count along; give a position or a percentage.")
        place = low + (high - low) * (0.5 if self.fraction is None else self.fraction)
        place = place if self.position is None else self.position
        place = place if self.origin is None else float(normal @ self.origin)
        if not low - 1e-6 * block.diagonal <= place <= high + 1e-6 * block.diagonal:
            raise Refusal(
                f"{number(place)} is outside the data, which along that axis runs from "
                f"{span(low, high, block.length_units)}."
            )
        centered = block.center + normal * (place - normal @ block.center)
        return np.asarray(centered if self.origin is None else self.origin, dtype=float)

    def _grid_plane(self, plane: PlaneName, block: Block) -> tuple[int, int]:
        grid = block.field.grid
        assert grid
        world = axis = AXES.index(ANATOMICAL_PLANES.get(plane, plane))
        if plane in ANATOMICAL_PLANES or self.position is not None:
            axis = int(np.abs(np.array(grid.axes)[:, world]).argmax())
        first, stop = (block.selection.region or grid.whole)[axis]
        index = (first + stop) // 2
        if self.index is not None:
            index = self.index if self.index != -1 else stop - 1
        elif self.fraction is not None:
            index = round(first + self.fraction * (stop - 1 - first))
        elif self.origin is not None:
            index = round(grid.to_index(self.origin)[axis])
        elif self.position is not None:
            through = np.where(np.arange(3) == world, self.position, block.center)
            index = round(grid.to_index(through)[axis])
        if not first <= index < stop:
            low, high = block.bounds[:, world]
            extent = span(low, high, grid.units[world])
            raise Refusal(
                f"That is outside the {'crop' if block.selection.region else 'data'}: the "
                f"{AXES[axis]} slices run from {first} to {stop - 1}, at positions {extent}."
            )
        return axis, index


def whereabouts(layer: Slice, block: Block) -> str:
    grid = block.field.grid
    if layer.axis is None or layer.index is None or grid is None:
        assert layer.origin and layer.normal
        if layer.axis:
            return f"at {layer.axis} = {number(layer.origin[AXES.index(layer.axis)])}"
        return f"through {point(layer.origin)} with the normal {point(layer.normal)}"
    axis = AXES.index(layer.axis)
    world = int(np.abs(grid.axes[axis]).argmax())
    middle = np.where(np.arange(3) == axis, layer.index, (np.array(grid.shape) - 1) / 2)
    place = quantity(grid.to_world(middle)[world], grid.units[world])
    return f"at index {layer.index} of 0–{grid.shape[axis] - 1} ({AXES[world]} = {place})"


def restacked(base: Slice, stack: Stack, scene: Scene, workspace: Workspace) -> Stack:
    """A stack with a changed base, and the rest in its plane."""
    return [base, *(laid_over(layer, base, scene, workspace) for layer in stack[1:])]


class AddSlice(Placing, Projecting, AddLayer):
    """Draw a plane or a slab through the data: along an axis, all three, or at any angle."""

    words = (
        "slice", "cross section", "section", "cut plane", "cutting plane", "plane", "slice plane",
        "crosssection", "optical section", "reslice",
    )  # fmt: skip
    examples = ("axial slice 40", "three orthogonal slices", "slice with normal 1, 1, 0")

    axis: PlaneName | Literal["orthogonal"] | None = None
    """Anatomical names follow the world's axes, and x, y and z the grid's."""

    indices: tuple[int, ...] = Field(default=(), max_length=MOST_LAYERS)
    """Of several slices along one axis."""
    over: int | None = None
    """The id of a slice in whose plane it lies, resampled onto its grid; they move together."""
    like: int | None = None
    """The id of a slice whose data, colours and overlays it takes."""

    def choose(self, scene: Scene, workspace: Workspace) -> Selection:
        if self.like is not None:
            scene = scene.but(data=_stack(self.like, scene, workspace)[0].data)
        return self.select(scene, workspace)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        data = self.choose(scene, workspace)
        data = with_field(data, self.color_by, scene, workspace) if self.color_by else data
        outline = workspace.load(scene, data).outline
        if outline.grid is None:
            return []
        if self.over is None:
            return beside(scene, *needs_of(self._planes(Slice(id=0, data=data), outline)[0]))
        scene, base = aligned(scene, data, workspace), _stack(self.over, scene, workspace)[0]
        flat = laid_over(Slice(id=0, data=data), base.but(slab=None), scene, workspace)
        return beside(scene, *needs_of([flat]))

    def made(self, scene: Scene, data: Selection, workspace: Workspace) -> tuple[list[Layer], str]:
        block = workspace.load(scene, data)
        require_values(block, varied=False)
        has_own_colors = block.is_labels or (block.field.role == "rgb" and self.component is None)
        colormap = None if has_own_colors else default_colormap(block, "slice")
        layer = Slice(id=0, data=data, colormap=colormap)
        if self.like is not None:
            model = _stack(self.like, scene, workspace)[0]
            layer = model.but(data=data, name=None, visible=True, slab=None)
        if self.over is None:
            return self._planes(layer, block)
        base = _stack(self.over, scene, workspace)[0]
        beneath = workspace.load(scene, base.data).outline
        if block.grid and beneath.grid and block.field.grid != beneath.field.grid:
            if block.grid.frame == "geographic":
                raise Refusal("Those two lie on different grids, and maps are not resampled.")
            require_overlap(beneath, block.outline)
        is_apart = data.source != base.data.source
        name = block.source.describe().name if is_apart else block.short_name
        return [laid_over(layer, base, scene, workspace)], f"{name} over the {base.noun}"

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        outcome = super().apply(scene, workspace)
        after: Any = outcome.state
        if self.over is not None:
            pair = _stack(self.over, after, workspace)[0].data, after.chosen
            beneath, block = (workspace.load(after, data) for data in pair)
            how = resampling(beneath, block, self.interpolate is not False)
            return replace(outcome, says=f"{outcome.says} {how}".strip())
        if self.like is None:
            return outcome
        _, *overlays = _stack(self.like, scene, workspace)
        known, ids = {one.id for one in scene.layers}, count(after.layers[-1].id + 1)
        bases = [layer for layer in after.layers if layer.id not in known]
        copies = [
            laid_over(o.but(id=next(ids)), b, after, workspace) for b in bases for o in overlays
        ]
        says = outcome.says + " The overlays come too." * bool(copies)
        return replace(outcome, state=after.with_layers(copies).but(focus=after.focus), says=says)

    def _planes(self, layer: Slice, block: Block) -> tuple[list[Layer], str]:
        planes, what = self._thin(layer, block.outline)
        slabs = [self.thickened(plane, block) for plane in planes]
        if slabs[0].slab and len(slabs) == 1 and slabs[0].slab.thickness is None:
            what = f"{what.partition(' slice of ')[0]} projection of {block.short_name}"
        elif slabs[0].slab:
            what = what.replace(" slice", " slab", 1)
        lead = ", the last" * (len(slabs) > 1) or ","
        how = f"{lead} as {slab_words(slabs[-1], block)}" if slabs[0].slab else ""
        return [*slabs], what + how

    def _thin(self, layer: Slice, block: Block) -> tuple[list[Slice], str]:
        if block.flat_axis is not None:
            flat = AXES[block.flat_axis]
            if self.normal or ANATOMICAL_PLANES.get(self.axis or "", self.axis or flat) != flat:
                raise Refusal(
                    f"{block.short_name} is 2-D; a line profile gives a section through it."
                )
            what = "map" if flat == "z" and is_mapped(block.grid) else "flat picture"
            return [self.placed(layer, flat, block)], f"a {what} of {block.short_name}"
        if self.axis == "orthogonal":
            planes = [self.placed(layer, axis, block) for axis in AXES]
            return planes, f"three orthogonal slices of {block.short_name}"
        if self.indices and not self.normal:
            plane = self.axis or "axial"
            planes = [Placing(index=index).placed(layer, plane, block) for index in self.indices]
            at = listing((str(one.index) for one in planes), most=MOST_LAYERS)
            return planes, f"{plural(len(planes), f'{plane} slice')} of {block.short_name} at {at}"
        layer = self.placed(layer, None if self.normal else self.axis or "axial", block)
        if layer.axis == "z" and layer.index is not None and is_mapped(grid := block.field.grid):
            level = level_name(grid, line_of(grid, 2)[layer.index])
            return [layer], f"a map of {block.short_name} at {level} (z slice {layer.index})"
        kind = self.axis if self.axis in ANATOMICAL_PLANES else layer.axis or "oblique"
        article = "an" if kind[0] in "aox" else "a"
        return [layer], f"{article} {kind} slice of {block.short_name} {whereabouts(layer, block)}"


def _stack(layer: int, scene: Scene, workspace: Workspace) -> Stack:
    return stacks_with(MoveSlice(layers=(layer,)).targets(scene), scene, workspace)[0]


class MoveSlice(Placing, OnLayers):
    """Move a slice and all that lies over it, or turn it to another axis."""

    kinds = ("slice",)
    examples = ("move the slice to 60", "next slice")

    axis: PlaneName | None = None
    by: int | None = None
    """Slices along its axis; off a grid's axes, hundredths of the data's size."""

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.actions.climate.places import is_cropped_to, moved_plane

        targets, moved, says = self.targets(scene), [], []
        if (
            isinstance(one := targets[0], Slice)
            and self.axis in (None, one.axis)
            and not self.normal
        ):
            whole = workspace.load(scene, one.data.but(region=None)).outline
            if is_cropped_to(one, whole.grid):
                index = self._placing(one, whole).placed(one, one.axis, whole).index
                return moved_plane(scene, workspace, one, index or 0)
        for stack in stacks_with(targets, scene, workspace):
            layer, block = stack[0], workspace.load(scene, stack[0].data).outline
            plane = None if self.normal else self.axis or layer.axis
            is_whole = layer.slab is not None and layer.slab.thickness is None
            if is_whole and (self.is_placed or self.by is not None):
                raise Refusal('That projection is of the whole depth; "a 10 mm slab" can be moved.')
            base = fitted(self._placing(layer, block).placed(layer, plane, block), block)
            moved += restacked(base, stack, scene, workspace)
            how = f", as {slab_words(base, block)}" if base.slab else ""
            says.append(f"The {base.noun} is now {whereabouts(base, block)}{how}.")
        shown = [one.but(visible=True) for one in moved if one.id in {t.id for t in targets}]
        return Outcome(scene.with_layers(moved).with_layers(shown), " ".join(says))

    def _placing(self, layer: Slice, block: Block) -> Placing:
        if self.by is None:
            return self
        if layer.index is not None:
            # Stepping off the start must not wrap round to the end.
            return Placing(index=layer.index + self.by if layer.index + self.by >= 0 else -2)
        step = np.multiply(layer.normal or 0, self.by * block.diagonal / 100)
        return Placing(origin=vector(np.add(layer.origin or 0, step)))
