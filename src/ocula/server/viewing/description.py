"""What a browser is told to draw.

Positions are in the world unless they say otherwise; the stage is the world times `scale`.
Matrices are 4 × 4, column by column, as WebGL has them.
"""

from typing import Annotated, Literal

from pydantic import Field

from ocula.state.base import Document
from ocula.state.layers import Range, Vector

Matrix = tuple[float, ...]
Dtype = Literal["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32"]
Curve = tuple[tuple[float, float], ...]


class Binary(Document):
    """Little-endian numbers, fetched by the hash of their bytes."""

    key: str
    dtype: Dtype
    bytes: int


class Lattice(Document):
    """Samples on an even grid, x fastest."""

    values: Binary
    shape: tuple[int, int, int]
    matrix: Matrix
    """From its indices to the world."""


class Voxels(Document):
    """The one copy of a field, from which volumes, surfaces and slices are all drawn."""

    name: str
    units: str
    sharp: Lattice
    coarse: Lattice | None
    """To be shown until the sharp one has arrived."""
    components: int
    """Above one, the samples are red, green, blue and perhaps alpha."""
    offset: float
    factor: float
    """A value is offset + factor × what is stored."""
    range: Range
    has_gaps: bool
    as_cells: bool
    """Whether a slice shows each sample as a flat tile."""
    labels: dict[int, str] | None
    """The names that labels have; None where the values are not labels."""
    indices: Matrix | None
    """From the world to the indices of the full grid, where that is an even one."""
    caveat: str
    """How the sharp copy falls short of the data; empty where it does not."""


class ColorTable(Document):
    colors: tuple[str, ...]
    """`#rrggbbaa`, in equal parts of the range."""
    range: Range
    scale: Literal["linear", "log", "labels"]
    """Label 1 has the first colour, and so on round."""
    missing: str
    """The colour of NaN, and of label 0."""


class Finish(Document):
    color: str
    opacity: float
    style: Literal["surface", "wireframe", "points"]
    lighting: bool
    ambient: float
    diffuse: float
    specular: float
    specular_power: float
    specular_color: str
    edge_color: str | None
    line_width: float
    point_size: float
    raised: float
    """Depth offset, above what lies in the same plane."""
    is_sorted: bool
    """Whether translucent faces are drawn from far to near."""


class Geometry(Document):
    """Cells are in VTK's legacy layout: each is a count, and then its points."""

    matrix: Matrix
    """From its points to the stage."""
    points: Binary
    normals: Binary | None
    verts: Binary | None
    lines: Binary | None
    polys: Binary | None
    strips: Binary | None
    values: Binary | None
    """RGBA if they are bytes, and otherwise numbers for the colour table."""
    values_on: Literal["points", "cells"]
    offset: float
    factor: float


class Cut(Document):
    """On the stage. What lies on the side that `normal` points to is cut away."""

    normal: Vector
    origin: Vector


class Contour(Document):
    kind: Literal["contour"]
    voxels: int
    value: float
    painted_by: int | None


class Band(Document):
    """The closed skin of the values within a range."""

    kind: Literal["band"]
    voxels: int
    range: Range
    is_whole: bool
    """Whether the values are whole numbers, which lie inside at both ends."""
    painted_by: int | None


class Section(Document):
    kind: Literal["section"]
    voxels: int
    slab: int | None
    """Finer voxels, of this plane alone."""
    origin: Vector
    normal: Vector
    axis: int | None
    """Of the grid, where the plane is one of its own."""
    first: Vector
    step: Vector
    """The plane at an index passes through first + index × step."""


Recipe = Annotated[Contour | Band | Section, Field(discriminator="kind")]


class Shape(Document):
    """With both, the geometry is drawn, and the recipe previews a change of it."""

    layer: int | None
    layer_opacity: float
    """The layer's own part of the finish's opacity."""
    finish: Finish
    table: ColorTable | None
    geometry: Geometry | None
    recipe: Recipe | None
    cuts: tuple[Cut, ...]
    """Of what the recipe makes."""


class Channel(Document):
    layer: int
    voxels: int
    table: ColorTable
    curve: Curve
    """Opacity at ascending values, before the layer's own."""
    opacity: float


class Cloud(Document):
    """Up to four fields of one grid, ray-cast together."""

    channels: tuple[Channel, ...]
    is_maximum: bool
    is_shaded: bool
    depth: float
    """On the stage, the thickness of a slab that has the curves' opacities."""
    step: float
    ambient: float
    diffuse: float
    specular: float
    specular_power: float
    cuts: tuple[Cut, ...]


class Lamp(Document):
    """It moves with the camera."""

    direction: Vector
    """Towards the lamp: right, up, and to the viewer."""
    color: Vector
    intensity: float


class Pose(Document):
    """The camera, on the stage."""

    target: Vector
    direction: Vector
    """From the target towards the viewer."""
    up: Vector
    distance: float
    """Before zooming."""
    zoom: float
    pole: Vector
    """What dragging sideways turns about."""
    is_parallel: bool
    is_face_on: bool
    center: tuple[float, float]
    """VTK's window centre."""


class Mark(Document):
    """Drawn over the data, in pixels of the page from its lower left."""

    role: Literal["plain", "colors", "tick", "scale"]
    """What must follow a preview, or the zoom."""
    layers: tuple[int, ...]
    """Those that it stands for."""


class Writing(Mark):
    kind: Literal["writing"]
    text: str
    place: tuple[float, float]
    anchor: Vector | None
    """On the stage: the point from which `place` is then counted."""
    size: float
    color: str
    align: Literal["left", "center", "right"]
    angle: float
    paper: str | None


class Stripe(Mark):
    kind: Literal["stripe"]
    box: tuple[float, float, float, float]
    """Left, bottom, right and top."""
    colors: tuple[str, ...]


class Triad(Document):
    """The orientation marker, in the page's lower left corner."""

    names: tuple[str, str, str]
    colors: tuple[str, str, str]
    ink: str
    side: float


class Pane(Document):
    """One of the orthogonal slice views, across an axis of the grid."""

    title: str
    axis: int
    right: Vector
    up: Vector
    """On the stage."""
    sides: tuple[str, str, str, str] | None
    """What lies to the left, to the right, below and above, where the file says."""


class Shown(Document):
    """A field in the slice views; later ones are laid over the first."""

    voxels: int
    table: ColorTable | None
    layers: tuple[int, ...]
    """The slices whose colours it has."""


class Sliders(Document):
    """What the controls of a layer span, and what was resolved for it."""

    layer: int
    name: str
    units: str
    range: Range
    histogram: tuple[int, ...]
    """Of a sample of the values, in equal parts of the range."""
    color_span: Range
    """Of the values that colour it."""
    color_range: Range
    colors: tuple[str, ...]
    """From one end of `color_range` to the other; empty for one plain colour."""
    windows: dict[str, Range]
    """The width and the level of each CT window, where the values may be Hounsfield units."""
    transfer: Curve | None
    indices: tuple[int, int] | None
    """The first and the last that a slice can have."""
    positions: Range | None
    """Along its normal, for a slice that has no index."""


class View(Document):
    revision: int
    page: tuple[int, int]
    background: str
    scale: Vector
    length_units: tuple[str, str, str]
    pose: Pose
    lamps: tuple[Lamp, ...]
    voxels: tuple[Voxels, ...]
    shapes: tuple[Shape, ...]
    clouds: tuple[Cloud, ...]
    marks: tuple[Annotated[Writing | Stripe, Field(discriminator="kind")], ...]
    triad: Triad | None
    panes: tuple[Pane, ...]
    shown: tuple[Shown, ...]
    sliders: tuple[Sliders, ...]
    bytes: int
    """Of its layers' arrays."""
    budget: int
    notes: tuple[str, ...]
    """How the view falls short of the exported picture."""
    refusal: str | None
    """Why a browser cannot draw it, and must show the server's picture."""
