"""What the user has asked of one plot. The grammar is composed from this after every action."""

from typing import Literal

from pydantic import Field

from ocula.state.base import Color, Document, Opacity
from ocula.state.figure.expressions import Expression
from ocula.state.figure.grammar import Facets, Layer, LineType, Part, Scale, Shape, Theme
from ocula.state.figure.recipes import ErrorKind, Recipe
from ocula.state.figure.steps import Correction, Filter, Method, Step, Test

Role = Literal["x", "y", "color", "size", "shape", "alpha", "linetype", "label", "group"]
"""`color` stands for fill too: each recipe uses the one that its marks show."""


class Style(Document):
    color: Color | None = None
    outline: Color | None = None
    size: float | None = None
    factor: float | None = None
    opacity: Opacity | None = None
    shape: Shape | None = None
    line_type: LineType | None = None
    width: float | None = None
    face: Literal["plain", "bold", "italic"] | None = None
    jitter: float | None = None


class Colors(Document):
    palette: str | None = None
    reverse: bool = False
    sequence: tuple[Color, ...] = ()
    """For the levels in their order, or from low to high."""
    levels: dict[str, Color] = Field(default_factory=dict)
    midpoint: float | None = None


class Ordering(Document):
    how: Literal["default", "natural", "listed", "value", "count", "alphabetical", "table"]
    levels: tuple[str, ...] = ()
    by: str | None = None
    descending: bool = False


class Labelling(Document):
    top: int | None = None
    by: Expression | None = None
    largest: bool = True
    direction: Literal["each", "up", "down", "overall"] | None = None
    where: Expression | None = None
    names: Expression | None = None
    """Holds for the rows that were named one by one."""
    boxed: bool | None = None


class Fit(Document):
    method: Literal["linear", "loess", "quadratic", "cubic"] = "linear"
    per_group: bool | None = None


class Association(Document):
    method: Method = "pearson"
    shows: tuple[Literal["correlation", "r_squared", "equation"], ...] = ("correlation",)


class Comparison(Document):
    test: Test | None = None
    pairs: tuple[tuple[str, str], ...] = ()
    reference: str | None = None
    group: str | None = None
    subject: str | None = None
    correction: Correction = "holm"
    stars: bool = False
    hide_ns: bool = False


class ReferenceLine(Document):
    axis: Literal["x", "y", "diagonal"]
    at: float | Literal["mean", "median"] = 0
    label: str | None = None
    style: Style = Style()


class Highlight(Document):
    where: Expression
    color: Color | None = None


class Text(Document):
    text: str
    x: float | Literal["start", "end"]
    y: float | Literal["start", "end"]


class Intent(Document):
    steps: tuple[Step, ...] = ()
    """The user's own data steps, which outlast any recipe."""
    recipe: Recipe | None = None
    preparation: tuple[Step, ...] = ()
    """Steps that bring the table into the recipe's shape, such as stacking wide columns."""
    series: str | None = None
    """The column that tells stacked measurements apart; the plot must show it somewhere."""
    late_filters: tuple[Filter, ...] = ()
    """Filters on columns that the recipe makes; each runs as soon as its columns exist."""
    mapping: dict[Role, str | None] = Field(default_factory=dict)
    """`None` turns off a mapping that the recipe would choose."""
    facets: Facets | None = None
    flipped: bool | None = None
    polar: bool = False
    scales: dict[Role, Scale] = Field(default_factory=dict)
    colors: Colors = Colors()
    orders: dict[str, Ordering] = Field(default_factory=dict)
    parts: dict[Part, bool] = Field(default_factory=dict)
    styles: dict[Part, Style] = Field(default_factory=dict)
    error: ErrorKind | None = None
    error_columns: tuple[str, ...] = ()
    """Where the table has its errors already: a half width, or the two ends."""
    labelling: Labelling | None = None
    fit: Fit = Fit()
    association: Association = Association()
    comparison: Comparison = Comparison()
    lines: tuple[ReferenceLine, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    texts: tuple[Text, ...] = ()
    layers: tuple[Layer, ...] = ()
    titles: dict[str, str] = Field(default_factory=dict)
    """Other names for columns, as readers see them."""
    relabelled: dict[str, str] = Field(default_factory=dict)
    """Other names for the categories that the recipe makes, such as "Up"."""
    theme: Theme = Theme()
    counts_in: Literal["title", "subtitle", "legend"] | None = None
    subtitle: str | None = None
    caption: str | None = None
    """For both, "" removes the recipe's own."""
