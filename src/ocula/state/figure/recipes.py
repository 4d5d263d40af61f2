"""Recipes as they are stored: the kind of plot, its own columns and its options."""

from typing import Annotated, Literal

from pydantic import Field

from ocula.state.base import Document
from ocula.state.figure.expressions import Scalar
from ocula.state.figure.steps import Distance, Linkage, Method

Statistic = Literal["mean", "median", "sum", "min", "max", "count"]
ErrorKind = Literal["sd", "se", "ci", "iqr", "range"]
BarLayout = Literal["grouped", "stacked", "proportional"]


class Scatter(Document):
    kind: Literal["scatter"] = "scatter"


class Line(Document):
    kind: Literal["line"] = "line"
    statistic: Statistic | None = None
    area: bool = False


class Bar(Document):
    """`means` draws a point for each group in place of a bar."""

    kind: Literal["bar", "means"] = "bar"
    statistic: Statistic | None = None
    layout: BarLayout | None = None
    circular: bool = False
    lollipop: bool = False


class Pie(Document):
    kind: Literal["pie"] = "pie"
    donut: bool = False


class Histogram(Document):
    kind: Literal["histogram", "density"] = "histogram"
    bins: int | None = None
    bin_width: float | None = None
    stacked: bool = False


class Distribution(Document):
    kind: Literal["box", "violin", "raincloud", "strip", "ridgeline"] = "box"
    notch: bool = False


class Heatmap(Document):
    """Tiles of `value` at the mapped x and y. The mapped colour is a strip above the columns."""

    kind: Literal["heatmap"] = "heatmap"
    value: str | None
    names: str | None = None
    """A column with better names for the rows, such as gene symbols."""
    scale: Literal["rows", "columns", "none"] | None = None
    cluster: Literal["both", "rows", "columns", "none"] | None = None
    top: int | None = None
    log: bool | None = None
    distance: Distance = "euclidean"
    linkage: Linkage = "complete"


class Correlation(Document):
    kind: Literal["correlation"] = "correlation"
    columns: tuple[str, ...]
    method: Method = "pearson"
    cluster: bool | None = None
    triangle: Literal["full", "lower", "upper"] = "full"
    log: bool | None = None


class Pca(Document):
    kind: Literal["pca"] = "pca"
    columns: tuple[str, ...] = ()
    long: tuple[str, str, str] | None = None
    components: tuple[int, int] = (1, 2)
    scale: bool | None = None
    top: int | None = None
    log: bool | None = None


class Differential(Document):
    """A volcano plot, or with `mean` on the x axis an MA plot."""

    kind: Literal["volcano", "ma"] = "volcano"
    effect: str
    p: str | None
    mean: str | None = None
    effect_threshold: float | None = None
    p_threshold: float | None = None

    @property
    def cutoff(self) -> float:
        return self.p_threshold or 0.05

    @property
    def effect_cutoff(self) -> float:
        return 1 if self.effect_threshold is None else self.effect_threshold


class Enrichment(Document):
    kind: Literal["enrichment"] = "enrichment"
    term: str
    p: str
    count: str | None = None
    ratio: str | None = None
    total: str | None = None
    """With no `ratio`, the ratio is `count` over this column."""
    top: int | None = None
    bars: bool = False


class Manhattan(Document):
    kind: Literal["manhattan"] = "manhattan"
    chromosome: str
    position: str
    p: str
    p_threshold: float | None = None
    suggestive: float | None = None

    @property
    def cutoff(self) -> float:
        return self.p_threshold or 5e-8


class Quantiles(Document):
    kind: Literal["qq"] = "qq"
    column: str
    against: Literal["uniform", "normal"]


class Survival(Document):
    kind: Literal["survival"] = "survival"
    time: str
    event: str | None
    event_values: tuple[Scalar, ...] = ()
    cumulative: bool = False


class Forest(Document):
    kind: Literal["forest"] = "forest"
    term: str
    estimate: str
    low: str | None = None
    high: str | None = None
    se: str | None = None
    ratio: bool = True


class Venn(Document):
    """`flags`: a yes/no column a set. `lists`: a column lists a set. `long`: item and set."""

    kind: Literal["venn"] = "venn"
    shape: Literal["flags", "lists", "long"]
    columns: tuple[str, ...]


Recipe = Annotated[
    Scatter
    | Line
    | Bar
    | Pie
    | Histogram
    | Distribution
    | Heatmap
    | Correlation
    | Pca
    | Differential
    | Enrichment
    | Manhattan
    | Quantiles
    | Survival
    | Forest
    | Venn,
    Field(discriminator="kind"),
]
