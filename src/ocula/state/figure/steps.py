"""Data steps: what happens to the table before it is plotted."""

from typing import Annotated, Literal

from pydantic import Field

from ocula.state.base import Document
from ocula.state.figure.expressions import Expression, Scalar

Method = Literal["pearson", "spearman", "kendall"]
Test = Literal["t", "student", "wilcoxon", "anova", "kruskal"]
"""`t` is Welch's test; `student` assumes equal variances."""
Correction = Literal["holm", "bonferroni", "BH", "none"]
Linkage = Literal["complete", "average", "single", "ward"]
Distance = Literal["euclidean", "manhattan", "correlation"]


class Filter(Document):
    step: Literal["filter"] = "filter"
    keep: Expression


class Derive(Document):
    step: Literal["derive"] = "derive"
    name: str
    value: Expression
    by: tuple[str, ...] = ()


class Case(Document):
    when: Expression
    label: str


class Categorize(Document):
    """The first case that holds names a row. Where a case cannot be told, the name is missing."""

    step: Literal["categorize"] = "categorize"
    name: str
    cases: tuple[Case, ...] = Field(min_length=1)
    otherwise: str | None = None


class Recode(Document):
    """Values that are not listed keep their own text."""

    step: Literal["recode"] = "recode"
    column: str
    labels: tuple[tuple[Scalar, str], ...]


class Rename(Document):
    step: Literal["rename"] = "rename"
    column: str
    name: str


class Summarize(Document):
    step: Literal["summarize"] = "summarize"
    by: tuple[str, ...]
    values: dict[str, Expression]


class Lengthen(Document):
    """Stacks columns into one; `labels` are their names in `names_to`."""

    step: Literal["pivot_longer"] = "pivot_longer"
    columns: tuple[str, ...]
    names_to: str
    values_to: str
    labels: tuple[str, ...] = ()


class Widen(Document):
    step: Literal["pivot_wider"] = "pivot_wider"
    ids: tuple[str, ...]
    names_from: str
    values_from: str


class Sort(Document):
    step: Literal["sort"] = "sort"
    by: tuple[Expression, ...]
    descending: bool = False


class Top(Document):
    """The first `count` rows by `by`, or with `of` the levels of that column by an aggregate.

    Later expressions in `by` break ties, and then the table's own order does.
    """

    step: Literal["top"] = "top"
    count: int = Field(gt=0)
    by: tuple[Expression, ...] = Field(min_length=1)
    largest: bool = True
    within: tuple[str, ...] = ()
    of: str | None = None


class Join(Document):
    """A left join. Columns of the second table whose names are taken get the suffix `_2`."""

    step: Literal["join"] = "join"
    source: str
    sheet: str | None = None
    left: str
    right: str


class Order(Document):
    """Makes a column categorical: in the order of `levels`, of an aggregate `by`, or as it is."""

    step: Literal["order"] = "order"
    column: str
    levels: tuple[Scalar, ...] = ()
    by: Expression | None = None
    descending: bool = False
    natural: bool = False
    """Alphabetical, with numbers by their size."""


class Cluster(Document):
    """Ward's clustering of the rows on z-scored columns, cut into `count` groups."""

    step: Literal["cluster"] = "cluster"
    name: str
    columns: tuple[str, ...]
    count: int = Field(gt=1)


class Genome(Document):
    """Lays chromosomes end to end."""

    step: Literal["genome"] = "genome"
    name: str
    chromosome: str
    position: str


class Seriate(Document):
    """Orders the levels of `column` by clustering their profiles of `value` over `across`."""

    step: Literal["seriate"] = "seriate"
    column: str
    across: str
    value: str
    distance: Distance = "euclidean"
    linkage: Linkage = "complete"


class Branches(Document):
    """The tree of an earlier `Seriate` as segments (x, y, xend, yend) beside the tiles."""

    step: Literal["branches"] = "branches"
    column: str
    side: Literal["left", "top"]
    start: float
    depth: float


class Components(Document):
    """Adds PC1, PC2…: of the rows on `columns`, or of a long table's samples on its features."""

    step: Literal["components"] = "components"
    columns: tuple[str, ...] = ()
    long: tuple[str, str, str] | None = None
    """Sample, feature and value."""
    keep: tuple[str, ...] = ()
    scale: bool = False


class Correlate(Document):
    """One row (variable_1, variable_2, r) for each pair of columns."""

    step: Literal["correlate"] = "correlate"
    columns: tuple[str, ...]
    method: Method = "pearson"
    by: tuple[str, ...] = ()


class KaplanMeier(Document):
    """The curve of each group: time, n_risk, n_event, n_censor, survival, lower and upper."""

    step: Literal["kaplan_meier"] = "kaplan_meier"
    time: str
    event: Expression
    by: tuple[str, ...] = ()


class Stairs(Document):
    """Repeats the rows of a survival curve so that a ribbon through them is stepped."""

    step: Literal["stairs"] = "stairs"
    by: tuple[str, ...] = ()


class AtRisk(Document):
    step: Literal["at_risk"] = "at_risk"
    time: str
    times: tuple[float, ...]
    by: tuple[str, ...] = ()


class LogRank(Document):
    step: Literal["log_rank"] = "log_rank"
    time: str
    event: Expression
    group: str
    by: tuple[str, ...] = ()


class CorrelationTest(Document):
    """The correlation and the least-squares line, with a `label` that shows those asked for."""

    step: Literal["correlation_test"] = "correlation_test"
    x: Expression
    y: Expression
    method: Method = "pearson"
    shows: tuple[Literal["correlation", "r_squared", "equation"], ...] = ("correlation",)
    group: str | None = None
    by: tuple[str, ...] = ()


class GroupTest(Document):
    """Tests between groups, with a bracket's place for each. Corrected over the whole figure."""

    step: Literal["group_test"] = "group_test"
    value: str
    group: str
    test: Test
    pairs: tuple[tuple[str, str], ...] = ()
    subject: str | None = None
    """The column that pairs the observations."""
    correction: Correction = "holm"
    stars: bool = False
    hide_ns: bool = False
    within: str | None = None
    """The column on the axis, where the groups stand side by side at each of its levels."""
    by: tuple[str, ...] = ()
    log: bool = False
    """Whether the axis is logarithmic; the test then uses the logarithms too."""
    top: Expression | None = None
    """The aggregate of each group that the brackets clear; otherwise its largest value."""
    free: bool = False
    """Whether each facet has an axis of its own."""
    compact: bool = False
    """Whether each facet leaves out the categories that it lacks."""
    mirrored: bool = False
    """Whether the categories run backwards along the axis."""
    dodged_backwards: bool = False
    from_zero: bool = False
    """Whether the axis reaches down to zero, as it does for bars."""


class Corners(Document):
    """The four corners (bracket, x, y) of each bracket of an earlier `GroupTest`."""

    step: Literal["corners"] = "corners"


class Overlaps(Document):
    """Counts the items in each region of a Venn diagram, and places the region (x, y)."""

    step: Literal["overlaps"] = "overlaps"
    shape: Literal["flags", "lists", "long"]
    columns: tuple[str, ...]
    sets: tuple[str, ...]
    by: tuple[str, ...] = ()


class Outlines(Document):
    """Points (set, x, y) round each set of a Venn diagram, and the place for its name."""

    step: Literal["outlines"] = "outlines"
    sets: tuple[str, ...]


Step = Annotated[
    Filter
    | Derive
    | Categorize
    | Recode
    | Rename
    | Summarize
    | Lengthen
    | Widen
    | Sort
    | Top
    | Join
    | Order
    | Cluster
    | Genome
    | Seriate
    | Branches
    | Components
    | Correlate
    | KaplanMeier
    | Stairs
    | AtRisk
    | LogRank
    | CorrelationTest
    | GroupTest
    | Corners
    | Overlaps
    | Outlines,
    Field(discriminator="step"),
]

PLACEMENT = ("x", "y", "xmin", "xmax", "tip", "text_line")
"""The columns of a test's table that only place its result on the plot."""

TESTS = (LogRank, CorrelationTest, GroupTest)

ESTIMATES = (
    Branches,
    KaplanMeier,
    Stairs,
    AtRisk,
    LogRank,
    CorrelationTest,
    GroupTest,
    Corners,
    Overlaps,
    Outlines,
)
"""The steps that only R carries out. The others are also followed in Python, to check requests."""
