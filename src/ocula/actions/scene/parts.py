"""What a measurement is of: some values, labels, a named thing or a layer, in a box or a sphere."""

from dataclasses import replace
from functools import partial
from itertools import product
from math import inf
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat

from ocula.actions.scene import subjects
from ocula.actions.scene.base import OnData, OnLayers, titles
from ocula.actions.scene.data import Crop, Ends
from ocula.actions.scene.solids import PORES, Rank, feature_of, sifted, values_of
from ocula.actions.scene.surfaces import find_labels
from ocula.analysis.block import Block
from ocula.analysis.climate.dates import is_dated
from ocula.analysis.measuring.distances import is_globe
from ocula.analysis.measuring.parts import Part, Values, voids
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.grid import Grid, Region
from ocula.state.feature import Feature
from ocula.state.layers import AXES, Labels, Layer, Pieces, Selection, Solid, Vector
from ocula.state.scene import Scene
from ocula.wording import listing, point


class OnPart(OnData):
    is_of_solid: ClassVar[bool] = False
    """Whether, with nothing named, it is of what stands out and not of every value."""

    low: float | None = None
    high: float | None = None
    strict: bool = False
    """Leave out values equal to `low` and `high`."""
    labels: tuple[int | str, ...] | None = None
    feature: str | None = Field(default=None, min_length=1, max_length=200)
    """A thing's name, "material 2" or "pores"."""
    layer: int | None = None
    """The id of a surface, for what it encloses."""
    pieces: tuple[Rank, ...] = ()
    """By size: 1 is the largest, -1 the smallest."""
    box: tuple[Ends, Ends, Ends] | None = None
    """The ends along x, y and z, both included."""
    box_unit: Literal["index", "world", "fraction"] = "index"
    center: Vector | None = None
    radius: PositiveFloat | None = None
    """Of a sphere about `center`; on a map, in km."""
    mask_source: str | None = None
    mask_field: str | None = None
    """Where the values, labels or feature are looked for, if not in what is measured."""
    found: Feature | None = None
    """What the name came to. Ocula fills this in, so that a replay does the same."""

    def settled(self, scene: Scene, workspace: Workspace) -> Self:
        if self.found or not isinstance(scene, Scene):
            return self
        is_bare = (self.low, self.high, self.labels, self.layer) == (None,) * 4
        if not (self.feature or (is_bare and self._wants_solid)):
            return self
        judge = self._judge(self._whole(scene, workspace), scene, workspace)
        found = feature_of(self.feature, Values(self.low, self.high), scene, workspace, judge)
        return type(self)(**self.parameters | {"found": found}) if found else self

    @property
    def _wants_solid(self) -> bool:
        return self.is_of_solid or bool(self.pieces)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return list(dict.fromkeys(Need(one.stored) for one in self.selections(scene, workspace)))

    def selections(self, scene: Scene, workspace: Workspace) -> tuple[Selection, Selection]:
        """What is measured, narrowed to the box or the sphere; and what says which of it counts."""
        whole = self._whole(scene, workspace)
        data = self._narrowed(whole, scene, workspace)
        # Which pieces a solid has is judged on all of it.
        is_sifted = self._pieces(scene) is not None
        return data, self._judge(whole if is_sifted else data, scene, workspace)

    def part(self, scene: Scene, workspace: Workspace, must_exist: bool = True) -> Part:
        block, judge = (workspace.load(scene, one) for one in self.selections(scene, workspace))
        ends, layer = Values(self.low, self.high, self.strict), self._layer(scene)
        if self.low is not None and self.high is not None and self.low > self.high:
            ends = replace(ends, low=self.high, high=self.low)
        own = workspace.load(scene, layer.data) if layer else judge
        solid, pieces = values_of(layer or self.found, own), self._pieces(scene)
        if self.labels:
            is_plain = not must_exist and all(isinstance(one, int) for one in self.labels)
            known: Any = self.labels if is_plain else find_labels(self.labels, judge)
            solid = Values(labels=tuple(known))
        elif not (solid or ends) and self._wants_solid:
            solid = Values(labels=())
        if not solid or self.feature == PORES:
            solid, ends = ends or solid, Values()
        sift = voids if self.feature == PORES else partial(sifted, pieces) if pieces else None
        sphere = (self.center, self.radius) if self.center and self.radius else None
        return Part(block, judge, solid, sift, ends, sphere, self.pieces, must_exist=must_exist)

    def subject(self, part: Part, scene: Scene) -> str:
        """What was measured, and where, in words."""
        layer, feature = self._layer(scene), self.feature or ""
        name = feature if feature.startswith("material ") or not feature else f"the {feature}"
        name = f"all within {name}" if self.found and feature == "skin" and part.solid.low else name
        what = subjects.what(part, titles([layer]) if layer else name, self._pieces(scene))
        other = part.block.selection.source != (scene.data.source if scene.data else None)
        what += f" of {part.block.source.describe().name}" * (other and not layer)
        what += ", clipped parts too" * bool(layer and scene.clips)
        what += f" in {listing(blocks)}" if (blocks := part.block.selection.blocks) else ""
        return what + subjects.where(part, self.box)

    def evidence(self) -> str:
        """Why the values are those, where the user gave none."""
        if self.found and self.feature and self.feature != PORES:
            return f' The evidence for "{self.feature}" is {self.found.evidence}.'
        return f" {self.found.reason}" if self.found else ""

    def _layer(self, scene: Scene) -> Layer | None:
        if self.layer is None:
            return None
        layer = _OnShapes(layers=(self.layer,)).targets(scene)[0]
        assert isinstance(layer, Solid | Labels)
        return layer

    def _pieces(self, scene: Scene) -> Pieces | None:
        pieces: Pieces | None = getattr(self._layer(scene) or self.found, "pieces", None)
        return pieces if pieces and pieces.but(is_below=False) != Pieces() else None

    def _whole(self, scene: Scene, workspace: Workspace) -> Selection:
        layer = self._layer(scene)
        return self.select(scene.but(data=layer.data) if layer else scene, workspace)

    def _judge(self, data: Selection, scene: Scene, workspace: Workspace) -> Selection:
        layer = self._layer(scene)
        if not (layer or self.mask_source or self.mask_field):
            return data
        named = OnData(source=self.mask_source, field=self.mask_field)
        own = layer.data if layer else named.select(scene.but(data=data), workspace)
        grids = [workspace.field(scene, one).grid for one in (own, data)]
        is_alike = len({grid.shape if grid else None for grid in grids}) == 1
        has_step = data.time < len(workspace.describe(scene, own.source).times)
        own = own.but(time=data.time) if has_step else own
        return own.but(region=data.region, box=data.box) if is_alike else own

    def _narrowed(self, data: Selection, scene: Scene, workspace: Workspace) -> Selection:
        grid = workspace.field(scene, data).grid
        if (self.center is None) != (self.radius is None):
            raise Refusal("A sphere has both a center and a radius.")
        if self.box:
            ends = {a: own for a, own in zip(AXES, self.box, strict=True) if own != (None, None)}
            start = data.but(region=data.region or grid.whole) if grid else data
            crop = Crop.model_validate(ends | {"unit": self.box_unit})
            cropped: Any = crop.apply(scene.but(data=start, layers=()), workspace).state
            data = cropped.chosen
        if grid and self.center and self.radius and not is_globe(grid):
            data = data.but(region=around(self.center, self.radius, grid, data.region))
        return data.but(region=None) if grid and data.region == grid.whole else data


class _OnShapes(OnLayers):
    kinds = ("isosurface", "isovolume", "label", "labels")


def around(center: Vector, radius: float, grid: Grid, region: Region | None) -> Region:
    """The samples within so far of a place, and those next to them."""
    corners = grid.to_index(np.add(center, list(product((-radius, radius), repeat=3)))).round(6)
    ends = np.array(region or grid.whole)
    if (corners.max(0) < ends[:, 0] - 0.5).any() or (corners.min(0) > ends[:, 1] - 0.5).any():
        own = grid.cropped(region or grid.whole).corners
        box = f"{point(own.min(axis=0))} to {point(own.max(axis=0))}"
        raise Refusal(
            f"{point(center)} is outside the {'crop' if region else 'data'}, which runs from {box}."
        )
    starts = np.floor(corners.min(axis=0)).clip(ends[:, 0], (ends[:, 1] - 2).clip(ends[:, 0], inf))
    stops = np.maximum(np.ceil(corners.max(axis=0)) + 1, starts + 2).clip(max=ends[:, 1])
    x, y, z = zip(starts.astype(int).tolist(), stops.astype(int).tolist(), strict=True)
    return x, y, z


def when(block: Block) -> str:
    if is_dated(block.source.describe()) and not block.period:
        return f" at time step {block.selection.time} ({block.time_label})"
    if block.period:
        return f" ({block.period})"
    return f" at time step {block.selection.time}" * (len(block.source.describe().times) > 1)


def scope_of(block: Block) -> str:
    return when(block) + " in the crop" * bool(block.selection.region or block.selection.box)
