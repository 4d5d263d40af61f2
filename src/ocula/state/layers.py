"""The things that a scene draws, each from its own data."""

from typing import Annotated, Literal

from pydantic import Field

from ocula.state.base import Color, Document, Opacity
from ocula.state.program import Program
from ocula.state.selection import Range as Range
from ocula.state.selection import Region
from ocula.state.selection import Selection as Selection
from ocula.wording import number, span

Axis = Literal["x", "y", "z"]
AXES: tuple[Axis, Axis, Axis] = ("x", "y", "z")
Vector = tuple[float, float, float]


class BaseLayer(Document):
    kind: str
    id: int
    name: str | None = None
    data: Selection
    visible: bool = True
    opacity: Opacity = 1.0
    color: Color | None = None
    """One plain colour; on a slice or a volume, the colour that the values fade up to."""
    colormap: str | None = None
    color_by: Selection | None = None
    """The field that the colormap shows, where that is not the layer's own."""
    color_range: Range | None = None
    """None follows the data."""
    log_scale: bool = False
    gamma: float = Field(default=1.0, gt=0)
    """The colours follow the values to this power: below 1, faint ones are brighter."""
    style: Literal["surface", "wireframe", "edges", "points"] = "surface"

    @property
    def coloring(self) -> Selection:
        return self.color_by or self.data

    @property
    def noun(self) -> str:
        return self.kind

    @property
    def title(self) -> str:
        return self.name or self.noun


class Pieces(Document):
    """Which of a solid's connected pieces are drawn. They are ranked by size, from 1."""

    only: tuple[int, ...] = ()
    without: tuple[int, ...] = ()
    specks: bool = True
    outside: bool = True
    """Whether to draw those that reach a corner of the data, as the air around a body does."""
    is_below: bool = False
    """Whether an isosurface's solid is the values below it."""


class Solid(BaseLayer):
    pieces: Pieces | None = None

    def span(self, least: float, most: float) -> Range:
        """The values inside it, given those of the field."""
        raise NotImplementedError


class Isosurface(Solid):
    kind: Literal["isosurface"] = "isosurface"
    value: float
    reason: str = ""
    """Why it has this value, where the user did not give it."""
    on: int | None = None
    """The slice on which alone it is drawn, as a line, for as long as there is one."""

    def span(self, least: float, most: float) -> Range:
        return (least, self.value) if self.pieces and self.pieces.is_below else (self.value, most)

    @property
    def noun(self) -> str:
        return f"{'isosurface' if self.on is None else 'contour line'} at {number(self.value)}"


class Isovolume(Solid):
    kind: Literal["isovolume"] = "isovolume"
    range: Range

    def span(self, least: float, most: float) -> Range:
        return self.range

    @property
    def noun(self) -> str:
        return f"isovolume from {span(*self.range)}"


Projection = Literal["maximum", "minimum", "mean", "sum"]


class Slab(Document):
    """The thickness about a slice that is projected onto it."""

    projection: Projection
    thickness: float | None = Field(default=None, gt=0)
    """In the data's lengths; None is the whole depth."""
    region: Region | None = None
    """The part of the whole grid that it holds, where that is less than all."""


class Slice(BaseLayer):
    """A plane of the grid (`axis` and `index`), or any plane (`normal` and `origin`).
    A mesh has no indices, so there `axis` only names the normal."""

    kind: Literal["slice"] = "slice"
    axis: Axis | None = None
    index: int | None = None
    normal: Vector | None = None
    origin: Vector | None = None
    outline: bool = False
    """Of labels: only their borders are drawn."""
    labels: tuple[int, ...] = ()
    """Those that are outlined; all of them when empty."""
    scale: float = 1.0
    """Of the outlines' width."""
    slab: Slab | None = None
    threshold: float | None = None
    """Lower values are transparent."""
    interpolate: bool = True
    """Otherwise each voxel is a square of one colour."""

    @property
    def voxels(self) -> Selection:
        """What has to be read of the data for a slab."""
        if not (self.slab and self.slab.region):
            return self.data
        pairs = zip(self.slab.region, self.data.region or self.slab.region, strict=True)
        return self.data.but(region=tuple((max(a[0], b[0]), min(a[1], b[1])) for a, b in pairs))

    @property
    def noun(self) -> str:
        if self.outline:
            return "label outlines"
        return f"{self.axis or 'oblique'} {'slab' if self.slab else 'slice'}"


class Volume(BaseLayer):
    kind: Literal["volume"] = "volume"
    blend: Literal["composite", "maximum"] = "composite"
    transfer: tuple[tuple[float, Opacity], ...] | None = None
    """Opacity at ascending values; None is derived from the data."""

    @property
    def noun(self) -> str:
        return "maximum projection" if self.blend == "maximum" else "volume rendering"


class Label(Solid):
    kind: Literal["label"] = "label"
    value: int

    def span(self, least: float, most: float) -> Range:
        return self.value, self.value

    @property
    def noun(self) -> str:
        return f"label {self.value}"


class Labels(BaseLayer):
    """All the labels of a field that has too many for a layer each."""

    kind: Literal["labels"] = "labels"
    excluded: tuple[int, ...] = ()


class Surface(BaseLayer):
    """The outside of a mesh or a grid."""

    kind: Literal["surface"] = "surface"
    is_part: bool = False
    """Of its own blocks or patches, whichever others are shown."""


class Streamlines(BaseLayer):
    kind: Literal["streamlines"] = "streamlines"
    count: int
    scale: float = 1.0
    seed: Vector | None = None
    """The point around which lines start; None spreads them through the flow."""
    blocks: tuple[str, ...] = ()
    """The patches on which they start instead."""
    on: int | None = None
    """The slice on which they start instead, for as long as there is one."""


class Glyphs(BaseLayer):
    kind: Literal["glyphs"] = "glyphs"
    count: int
    scale: float = 1.0
    on: int | None = None
    """The slice on which they stand, for as long as there is one."""


class Module(BaseLayer):
    """What a model's VTK code makes. The layer's own colour or style overrides the code's."""

    kind: Literal["module"] = "module"
    program: Program
    fields: tuple[str, ...] = ()
    """Those that it is given beside the layer's own."""

    @property
    def beside(self) -> list[Selection]:
        return [self.data.stored.but(field=name) for name in self.fields]

    @property
    def noun(self) -> str:
        return "generated layer"


Layer = Annotated[
    Isosurface
    | Isovolume
    | Slice
    | Volume
    | Label
    | Labels
    | Surface
    | Streamlines
    | Glyphs
    | Module,
    Field(discriminator="kind"),
]
