"""The grammar of graphics, in ggplot2's own words."""

from typing import ClassVar, Literal

from pydantic import Field

from ocula.state.base import Color, Document
from ocula.state.figure.expressions import Scalar
from ocula.state.figure.steps import Step

Geom = Literal[
    "point", "line", "path", "step", "area", "col", "tile", "boxplot", "violin", "histogram",
    "density", "density_ridges", "slab", "smooth", "errorbar", "linerange", "ribbon", "segment",
    "hline", "vline", "abline", "text", "text_repel", "label_repel", "rug", "bin_2d", "density_2d",
    "ellipse", "polygon",
]  # fmt: skip

Aesthetic = Literal[
    "x", "y", "color", "fill", "size", "shape", "alpha", "linetype", "label", "group",
    "xmin", "xmax", "ymin", "ymax", "xend", "yend", "xintercept", "yintercept", "vjust", "hjust",
    "angle", "ink",
]  # fmt: skip
"""`ink` is a column that holds the colours themselves."""

Parameter = Literal[
    Aesthetic, "linewidth", "width", "height", "stroke", "fontface", "bins", "binwidth", "boundary",
    "method", "degree", "se", "slope", "intercept", "scale", "trim", "adjust", "outliers", "notch",
    "justification", "level", "density", "orientation", "key_glyph", "show.legend", "closed",
    "drop", "box.padding",
]  # fmt: skip

Part = Literal[
    "marks",
    "points", "lines", "bars", "boxes", "violins", "density", "tiles", "circles", "mean", "median",
    "error_bars", "band", "fit", "correlation", "labels", "values", "counts", "brackets",
    "thresholds", "reference_lines", "highlight", "ellipses", "dendrogram", "annotation",
    "risk_table", "censoring", "p_value", "outliers", "rug", "contours", "text", "extra",
]  # fmt: skip
"""What a user calls a piece of a plot, to show, hide or restyle it. `marks` is its main one."""

Shape = Literal[
    "circle", "square", "triangle", "diamond", "cross", "plus", "asterisk", "circle open",
    "square open", "triangle open", "diamond open",
]  # fmt: skip
LineType = Literal["solid", "dashed", "dotted", "dotdash", "longdash"]
Transform = Literal["linear", "log10", "log2", "symlog", "sqrt", "reverse"]
ThemeName = Literal["classic", "minimal", "bw", "light", "gray", "dark", "linedraw", "void"]
Grid = Literal["none", "major", "both", "horizontal", "vertical"]
LegendPlace = Literal[
    "right", "left", "top", "bottom", "none",
    "top left", "top right", "bottom left", "bottom right",
]  # fmt: skip
"""The four corners are inside the panel."""


class Position(Document):
    kind: Literal["jitter", "dodge", "jitterdodge", "stack"]
    width: float = 0
    """How far groups are spread side by side; for `jitter`, how far all are moved aside."""
    jitter: float = 0
    middle: bool = False
    """Whether stacked text sits in the middle of its segment."""
    reverse: bool = False


class Layer(Document):
    geom: Geom
    mapping: dict[Aesthetic, str] = Field(default_factory=dict)
    parameters: dict[Parameter, Scalar | tuple[Scalar, ...]] = Field(default_factory=dict)
    """Constants. As `x` or `y`, "start" and "end" are just within the edges of the panel, and
    "left", "right" and "bottom" are on them."""
    position: Position | None = None
    part: Part = "extra"
    after: int | None = None
    """How many of the figure's steps this layer's data goes through, if not all of them."""
    steps: tuple[Step, ...] = ()
    """Further steps for this layer alone."""
    raster: bool = False
    """Whether PDF and SVG hold it as an image, which keeps them small."""


class Scale(Document):
    """An axis or a legend. What is `None` is left to the recipe, and then to ggplot2."""

    title: str | None = None
    kind: Literal["continuous", "discrete", "date"] | None = None
    timed: bool | None = None
    """Whether the dates have times of day."""
    transform: Transform | None = None
    low: float | None = None
    high: float | None = None
    """An axis zooms to `low` and `high`; no rows are dropped."""
    breaks: tuple[Scalar, ...] | None = None
    labels: tuple[str, ...] | None = None
    interval: float | None = Field(default=None, gt=0)
    percent: bool | None = None
    angle: float | None = None
    wrap: int | None = None
    """Characters to a line of a tick label."""
    thin: bool | None = None
    """Whether tick labels that would overlap are left out."""
    shown: bool | None = None
    """Whether the tick labels, or the legend, are drawn."""
    expand: tuple[float, float] | None = None
    opposite: bool | None = None
    values: dict[str, Scalar] | None = None
    """The colour or shape of each level."""
    gradient: tuple[Color, ...] | None = None
    midpoint: float | None = None
    sizes: tuple[float, float] | None = None
    """Of the smallest and the largest point."""


class Facets(Document):
    """Wrapped by `wrap`, or a grid of `rows` and `columns`."""

    wrap: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    scales: Literal["fixed", "free", "free_x", "free_y"] | None = None
    ncol: int | None = Field(default=None, gt=0)
    nrow: int | None = Field(default=None, gt=0)
    named: bool = False
    """Whether a strip reads "sex: 1" rather than "1"."""
    titles: dict[str, str] = Field(default_factory=dict)
    """How the columns read in such strips."""
    proportional: bool = False

    @property
    def by(self) -> tuple[str, ...]:
        return (*self.wrap, *self.rows, *self.columns)


class Coordinates(Document):
    kind: Literal["cartesian", "flip", "polar", "pie", "equal"] = "cartesian"
    hole: float = Field(default=0, ge=0, lt=1)
    axis_lines: bool = True
    room: tuple[float, float] | None = None
    """Millimetres to the left of the panel and below it, for layers that are drawn outside."""
    aside: float = 0
    """The same to its right."""


class Tally(Document):
    """Counts of some levels, written into the title or the subtitle."""

    column: str
    levels: tuple[str, ...]
    place: Literal["title", "subtitle"] = "subtitle"
    text: str = ""


class Theme(Document):
    FONT_SIZE: ClassVar[float] = 10

    name: ThemeName | None = None
    grid: Grid | None = None
    border: bool | None = None
    font: str | None = None
    font_size: float | None = Field(default=None, gt=0, le=100)
    """In points, as are the other sizes."""
    title_size: float | None = Field(default=None, gt=0, le=100)
    axis_title_size: float | None = Field(default=None, gt=0, le=100)
    tick_size: float | None = Field(default=None, gt=0, le=100)
    legend_size: float | None = Field(default=None, gt=0, le=100)
    title_align: Literal["left", "center", "right"] | None = None
    title_bold: bool | None = None
    axis_title_bold: bool | None = None
    legend: LegendPlace | None = None


class Repairs(Document):
    """What the checks changed so that the text fits. They lapse when the page or plot changes."""

    millimetres: tuple[float, float] | None = None
    tick_angle: float | None = None
    strip_size: float | None = None
    x_tick_size: float | None = None
    y_tick_size: float | None = None
    thin: tuple[Literal["x", "y"], ...] = ()
    """Axes that leave out the tick labels that would overlap."""
    wrap: dict[str, int] = Field(default_factory=dict)
    """Characters to a line, for titles and legend entries."""
    legend: LegendPlace | None = None
    legend_columns: int | None = None
    label_scale: float = 1
    label_columns: bool = False
    """Whether repelled labels are lined up down the two sides of the panel."""
    unclipped: bool = False
    """Whether layers may reach past the edge of the panel."""
    margin: tuple[float, float, float, float] = (0, 0, 0, 0)
    """Millimetres added at the top, right, bottom and left."""
