"""Which data is drawn: dataset, field, time and region, and corrections to its header."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnData, SceneAction, checked_step, has_times, titles
from ocula.analysis.block import Block, index_ranges
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.dates import is_dated, steps_at
from ocula.analysis.climate.levels import surface_of
from ocula.analysis.coloring import default_colormap
from ocula.analysis.levels import default_isovalue, why_default
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.slabs import fitted
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources import Description
from ocula.state.layers import AXES, BaseLayer, Layer, Selection, Slice
from ocula.state.scene import Correction, Scene
from ocula.wording import dimensions, listing, span

Ends = tuple[float | None, float | None]


class OpenDataset(OnData):
    """Open another dataset of the folder, in place of the one that is open."""

    words = ("open", "load", "read")
    examples = ("open the tooth",)

    source: str

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return workspace.folder is not None

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.select(scene, workspace)
        if scene.sources != (data.source,):
            scene = Scene(
                corrections=scene.corrections, page=scene.page, background=scene.background,
                budget=scene.budget.usual if scene.layers else scene.budget,
                ensemble=scene.ensemble,
            )  # fmt: skip
        name = workspace.describe(scene, data.source).name
        return Outcome(scene.but(data=data), f"Opened {name}.")


class SelectField(OnData):
    """Choose a field, channel or vector component. Layers of the last one follow."""

    words = ("field", "variable", "array", "channel", "quantity", "scalar", "scalar field")
    examples = ("switch to the pressure",)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        data = self.select(scene, workspace)
        moved = [
            _moved(layer, workspace.load(scene, layer.data), workspace.load(scene, data))
            for layer in _followers(scene, data)
        ]
        return needs_of(scene.with_layers(moved).layers) if moved else []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.select(scene, workspace)
        block, followers = workspace.load(scene, data), _followers(scene, data)
        moved = [_following(layer, workspace.load(scene, layer.data), block) for layer in followers]
        says = f"Chose {block.short_name}" + f", for {titles(moved)}" * bool(moved) + "."
        layers = {layer.id: layer for layer in (*scene.layers, *moved)}
        return Outcome(scene.but(data=data, layers=tuple(layers.values())), says)


def _followers(scene: Scene, data: Selection) -> list[Layer]:
    kinds = ("slice", "surface", "volume", "isosurface", "isovolume")
    return [one for one in scene.layers if one.data == scene.data != data and one.kind in kinds]


def _moved(layer: Layer, old: Block, new: Block) -> Layer:
    before, after = old.outline.grid, new.outline.grid
    is_flat = after and after.shape.count(1) == 1 and not new.selection.region
    if is_flat and new.flat_axis != old.flat_axis and layer.kind in ("slice", "volume", "surface"):
        # A mean along an axis is one plane, which a cut across or a ray along it would miss.
        look = {name: getattr(layer, name) for name in BaseLayer.model_fields if name != "kind"}
        return Slice(**look | {"data": new.selection}, axis=AXES[new.flat_axis or 0], index=0)
    is_resized = before and after and before.shape != after.shape
    if layer.kind == "slice" and layer.normal is None and after and is_resized:
        layer = layer.but(index=after.shape[AXES.index(layer.axis)] // 2 if layer.axis else None)
        if layer.axis == "z" and is_mapped(new.field.grid):
            start, stop = (new.selection.region or new.field.grid.whole)[2]
            layer = layer.but(index=min(max(surface_of(new.field.grid), start), stop - 1))
        layer = fitted(layer.but(data=new.selection), new)
    return layer.but(data=new.selection)


def _following(layer: Layer, old: Block, new: Block) -> Layer:
    """What was chosen for the old field's values is chosen afresh."""
    layer = _moved(layer, old, new)
    if layer.color_by is None:
        layer = layer.but(color_range=None, log_scale=False)
        if layer.colormap == default_colormap(old, layer.kind):
            layer = layer.but(colormap=default_colormap(new, layer.kind))
    if layer.kind == "isosurface":
        return layer.but(value=default_isovalue(new), reason=why_default(new), pieces=None)
    if layer.kind == "isovolume":
        return layer.but(range=(default_isovalue(new), new.summary.max))
    return layer.but(transfer=None) if layer.kind == "volume" else layer


def reselected(
    scene: Scene,
    change: Callable[[Selection], Selection],
    ids: tuple[int, ...] | None = None,
    workspace: Workspace | None = None,
) -> Scene:
    """With a change to each use of the chosen dataset, or to those of some layers. Given a
    workspace, an image's labels and channels in other files go along."""

    def changed(data: Selection | None) -> Selection | None:
        if data is None or data.source == scene.chosen.source:
            return data and change(data)
        grid = workspace and workspace.field(scene, data).grid
        if not (workspace and grid and grid.frame == "image"):
            return data
        has_step = change(data).time < len(workspace.describe(scene, data.source).times)
        return (
            change(data) if has_step and grid == workspace.field(scene, scene.chosen).grid else data
        )

    layers = (
        layer.but(data=changed(layer.data), color_by=changed(layer.color_by))
        if ids is None or layer.id in ids
        else layer
        for layer in scene.layers
    )
    return scene.but(data=changed(scene.chosen), layers=tuple(layers))


class SetTime(SceneAction):
    """Go to a time step: by its number, its time, its date, or some steps on."""

    words = ("time step", "timestep", "step", "frame", "time point", "timepoint", "snapshot")
    examples = ("go to the last time step", "next time step")

    step: int | None = None
    """Counted from 0; -1 is the last."""
    value: float | None = None
    date: str | None = None
    """The start of an ISO date, such as 2001-07."""
    by: int | None = None
    layers: tuple[int, ...] | None = None
    """Without any, every layer of the chosen dataset."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_times(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        description = workspace.describe(scene, scene.chosen.source)
        step = self._step(description, scene.chosen.time)
        step = checked_step(step, scene, workspace, scene.chosen.source)
        last = len(description.times) - 1
        says = f"Went to time step {step} of 0–{last} ({description.time_label(step)})."
        after = reselected(scene, lambda data: data.but(time=step), self.layers, workspace)
        return Outcome(after, says)

    def _step(self, description: Description, now: int) -> int:
        times, labels = description.times, description.time_labels
        if len(times) == 1:
            raise Refusal(f"{description.name} has only one time step.")
        if self.by is not None:
            if not 0 <= now + self.by < len(times):
                raise Refusal(f"This is step {now}, and the steps run from 0 to {len(times) - 1}.")
            return now + self.by
        if self.date is not None and is_dated(description):
            return steps_at(description, self.date)[0]
        if self.date is not None:
            steps = [step for step, label in enumerate(labels) if label.startswith(self.date)]
        elif self.value is not None:
            steps = np.flatnonzero(np.isclose(times, self.value, 1e-4, 0)).tolist()
        else:
            return self.step or 0
        if not steps:
            known = [description.time_label(step) for step in range(len(times))]
            there = listing(known) if len(known) < 9 else f"from {known[0]} to {known[-1]}"
            raise Refusal(f"No step has that time; the steps are {there}.")
        return steps[0]


class Crop(SceneAction):
    """Keep only a box of the data, both ends included. With no range, all of it again."""

    words = ("crop", "subset", "subvolume", "sub volume", "region of interest", "roi", "trim")
    examples = ("crop x from 20 to 100", "crop to the middle half")

    x: Ends | None = None
    y: Ends | None = None
    z: Ends | None = None
    unit: Literal["index", "world", "fraction"] = "index"

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        ranges = {axis: ends for axis, ends in enumerate((self.x, self.y, self.z)) if ends}
        whole = workspace.load(scene, scene.chosen.but(region=None, box=None)).outline
        if not ranges:
            scene = reselected(scene, lambda d: d.but(region=None, box=None), workspace=workspace)
            scene = scene.but(budget=scene.budget.usual)
            return Outcome(scene, "The whole of the data is shown again.")
        if self.unit == "world" and is_mapped(whole.grid):
            from ocula.actions.climate.places import crop_map

            return crop_map(scene, workspace, self.x, self.y, self.z)
        if whole.grid is None:
            box = list(scene.chosen.box or whole.bounds.T.tolist())
            for axis, ends in ranges.items():
                box[axis] = self._world(axis, ends, whole)
            sides = listing(f"{a} from {span(*ends)}" for a, ends in zip(AXES, box, strict=True))
            return Outcome(reselected(scene, lambda d: d.but(box=box)), f"Cropped to {sides}.")

        region, grid = list(scene.chosen.region or whole.grid.whole), whole.grid
        for axis, ends in ranges.items():
            own, first, last = self._indices(axis, ends, whole)
            region[own] = first, last + 1

        if tuple(region) == grid.whole and not scene.chosen.region and self.unit == "world":
            raise Refusal("That range takes in every slice, so nothing would be cropped.")

        def cropped(data: Selection) -> Selection:
            own = workspace.field(scene, data).grid
            return data.but(region=region) if own and own.shape == grid.shape else data

        after = reselected(scene, cropped, workspace=workspace)
        strays = [layer for layer in map(_back_inside, after.layers) if layer]
        sides = index_ranges(region)
        says = f"Cropped to the indices {sides}: {dimensions(b - a for a, b in region)} samples."
        says += f" Moved {titles(strays)} to the middle of that." * bool(strays)
        return Outcome(after.with_layers(strays).but(focus=scene.focus), says)

    def _world(self, axis: int, ends: Ends, whole: Block) -> tuple[float, float]:
        least, most = whole.bounds[:, axis].tolist()
        if self.unit == "fraction":
            ends = tuple(e if e is None else least + e * (most - least) for e in ends)  # type: ignore[assignment]
        low, high = least if ends[0] is None else ends[0], most if ends[1] is None else ends[1]
        low, high = (low, high) if None in ends else sorted((low, high))
        if low >= most or high <= least or low == high:
            raise Refusal(f"That leaves nothing: {AXES[axis]} runs from {span(least, most)}.")
        return max(low, least), min(high, most)

    def _indices(self, axis: int, ends: Ends, whole: Block) -> tuple[int, int, int]:
        """The grid's own axis, and the first and last index along it."""
        grid = whole.grid
        assert grid
        if self.unit == "index":
            low, high = ends[0] or 0, grid.shape[axis] - 1 if ends[1] is None else ends[1]
            low, high = (low, high) if None in ends else sorted((low, high))
            # One past the end is how programmers say "to the end".
            if not 0 <= low <= min(high, grid.shape[axis] - 1) or high > grid.shape[axis]:
                raise Refusal(f"The {AXES[axis]} indices run from 0 to {grid.shape[axis] - 1}.")
        else:
            points = np.tile(whole.center, (2, 1))
            points[:, axis] = self._world(axis, ends, whole)
            axis = int(np.abs(np.array(grid.axes)[:, axis]).argmax())
            low, high = np.sort(grid.to_index(points)[:, axis]).round(6)
        first, last = max(int(np.ceil(low)), 0), min(int(high), grid.shape[axis] - 1)
        if first > last:
            raise Refusal(f"No sample lies within that range of {AXES[axis]}.")
        return axis, first, last


def _back_inside(layer: Layer) -> Layer | None:
    if isinstance(layer, Slice) and layer.axis and layer.index is not None and layer.data.region:
        start, stop = layer.data.region[AXES.index(layer.axis)]
        if not start <= layer.index < stop:
            slab = layer.slab and layer.slab.but(region=None)
            return layer.but(index=(start + stop) // 2, slab=slab)
    return None


def _corrected(scene: Scene, **changes: object) -> Scene:
    source = scene.chosen.source
    correction = scene.corrections.get(source, Correction()).but(**changes)
    return scene.but(corrections=scene.corrections | {source: correction})


class SetSpacing(SceneAction):
    """Correct the distance between samples, where the file has it wrong or not at all."""

    words = (
        "spacing", "voxel size", "voxel spacing", "pixel size", "pixel spacing", "grid spacing",
        "voxel dimensions", "cell size",
    )  # fmt: skip
    examples = ("the spacing is 1.6, 1.6, 1.5 mm",)

    x: PositiveFloat | None = None
    y: PositiveFloat | None = None
    z: PositiveFloat | None = None
    units: str | None = Field(default=None, max_length=40)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        grid = workspace.field(scene, scene.chosen).grid
        if grid is None or grid.coordinates:
            raise Refusal("This data gives each point its own position, so it has no spacing.")
        given = self.x, self.y, self.z
        if self.units and grid.units[0] not in ("", self.units) and None in given:
            raise Refusal(f"The other axes are in {grid.units[0]}; give all three in {self.units}.")
        spacing = tuple(new or old for new, old in zip(given, grid.spacing, strict=True))
        units = self.units or grid.units[0]
        told = {"spacing": spacing} | ({"length_units": units} if self.units else {})
        # Labels and channels in files of their own stay on the image.
        alike = [one.data for one in scene.layers if workspace.field(scene, one.data).grid == grid]
        for data in (*alike, scene.chosen):
            scene = _corrected(scene.but(data=data), **told)
        return Outcome(scene, f"The spacing is now {dimensions(spacing)} {units}".rstrip() + ".")


class SetUnits(OnData):
    """Say which units the lengths or the values are in. No number is converted."""

    words = ("units", "unit")
    examples = ("the lengths are in mm", "the values are in HU")

    length: str | None = Field(default=None, max_length=40)
    values: str | None = Field(default=None, max_length=40)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.select(scene, workspace)
        field, after, says, warnings = workspace.field(scene, data), scene.but(data=data), [], []
        old_length = workspace.load(scene, data).length_units
        if self.length:
            after = _corrected(after, length_units=self.length)
            says.append(f"Lengths are in {self.length}.")
        if self.values:
            known = scene.corrections.get(data.source, Correction()).field_units
            after = _corrected(after, field_units=known | {field.name: self.values})
            says.append(f"{field.name} is in {self.values}.")
        if not says:
            raise Refusal("Say the units of the lengths or of the values.")
        for old, new in ((old_length, self.length), (field.units, self.values)):
            if old and new and old != new:
                warnings.append(f"{new} replaces {old} as a label only; no number was converted.")
        return Outcome(after.but(data=scene.data), " ".join(says), warnings)
