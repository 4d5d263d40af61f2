"""One plot's grammar in the making. A recipe calls on this, and the user's wishes win here."""

from collections.abc import Iterable, Sequence
from typing import Any

from ocula.analysis.tables import Data, data_after, readable
from ocula.analysis.tables.names import in_sentence
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.ggplot.recipes.styling import styled
from ocula.ggplot.recipes.titles import title_of
from ocula.state.colors import lightness
from ocula.state.figure import Expression, Panel, call, col
from ocula.state.figure.expressions import all_of, columns_in, in_words
from ocula.state.figure.grammar import (
    Aesthetic,
    Coordinates,
    Facets,
    Geom,
    Layer,
    Part,
    Position,
    Scale,
    Tally,
    Theme,
)
from ocula.state.figure.intent import Role
from ocula.state.figure.steps import (
    ESTIMATES,
    CorrelationTest,
    Derive,
    Filter,
    GroupTest,
    KaplanMeier,
    Step,
)
from ocula.wording import listing, plural

Mapping = dict[Aesthetic, str | None]
"""The column that each aesthetic shows, if any."""

POINTS_PER_MM = 2.845
_MOST_VECTORS = 30_000
_RESULTS = {
    "kaplan_meier": "time n_risk n_event n_censor survival lower upper",
    "log_rank": "chi_squared df p result",
    "correlation_test": "n r p r_squared slope intercept result",
    "group_test": "groups n p p_adjusted result x y xmin xmax tip bracket corner",
    "overlaps": "set sets count x y",
}
_DENSE = ("point", "line", "path", "area", "step", "tile", "rug", "boxplot", "col")


class Composer:
    def __init__(
        self, panel: Panel, workspace: Workspace, font_size: float, background: str
    ) -> None:
        self.panel, self.intent, self.workspace = panel, panel.intent, workspace
        self.font_size = font_size
        self.dark = lightness(background) < 0.4
        self.ink, self.paper = ("#f0f0f0" if self.dark else "#1a1a1a"), background

        self.steps: list[Step] = list(self.intent.steps)
        self.layers: list[Layer] = []
        self.scales: dict[Aesthetic, Scale] = {}
        self.facets: Facets | None = self.intent.facets
        self.coordinates = Coordinates(kind="flip" if self.intent.flipped else "cartesian")
        self.theme = Theme()
        self.millimetres = (140.0, 105.0)
        self.title: str | None = None
        self.subtitle: str | None = None
        self.captions: list[str] = []
        self.tally: Tally | None = None
        self.titles: dict[str, str] = {}
        """How the columns that the recipe makes read on an axis."""
        self.colors: dict[str, str] = {}
        """The recipe's own colours for its categories."""
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.absent: list[str] = []
        self.covered: set[str] = set()
        """Parts and roles that were honoured without a layer or a mapping of their own."""
        self._waiting = list(self.intent.late_filters)
        self.data = self.after()
        """The table so far, or as it went into the first step that only R carries out."""
        self.add(*self.intent.preparation)

    def after(self, *steps: Step, count: int | None = None) -> Data:
        own = (*self.steps[:count], *steps)
        return data_after(self.workspace, self.panel.source, self.panel.sheet, own)

    def add(self, *steps: Step) -> None:
        for step in steps:
            _check_names(step)
            self.steps.append(step)
            if any(isinstance(one, ESTIMATES) for one in self.steps):
                continue
            self.data = self.after()
            for late in list(self._waiting):
                if late in self._waiting and all(n in self.data for n in columns_in(late.keep)):
                    self._waiting.remove(late)
                    self.add(late)
            if not len(self.data):
                raise Refusal("No rows would be left to plot.")

    @property
    def unapplied(self) -> list[str]:
        return [in_words(late.keep) for late in self._waiting]

    def derive(self, name: str, value: Expression, title: str = "", by: Sequence[str] = ()) -> str:
        name = self.data.fresh(name)
        self.add(Derive(name=name, value=value, by=tuple(by)))
        self.titles[name] = title or readable(name)
        return name

    def keep(self, condition: Expression, why: str) -> None:
        """Leaves out the rows that cannot be drawn, and says how many and why."""
        if lost := len(self.data) - self.data.count(condition):
            if lost == len(self.data):
                raise Refusal(f"Nothing can be plotted: in every row {why}.")
            total = plural(len(self.data), "row")
            self.warnings.append(f"Left out {lost:,} of {total}, where {why}.")
            before = self.data
            self.add(Filter(keep=condition))
            self._note_lost_groups(before)

    def _note_lost_groups(self, before: Data) -> None:
        for name in present(self.mapped("x"), self.mapped("y"), self.mapped("color"), *self.by):
            if name in before.groupings:
                gone = [one for one in before.levels(name) if one not in self.data.levels(name)]
                self.warnings += [f"No row is left where {name} is {listing(gone, 'or')}."] * bool(
                    gone
                )

    def require(self, *columns: str | None, why: str = "") -> None:
        for name in dict.fromkeys(filter(None, columns)):
            self.have(name)
            self.keep(call("not", call("is_missing", col(name))), f"{name} is missing{why}")
            if self.data.is_number(name):
                self.keep(call("is_finite", col(name)), f"{name} is infinite")

    def have(self, *columns: str | None) -> None:
        if lacking := [name for name in columns if name and name not in self.data]:
            offered = listing(self.data.named(), most=30)
            raise Refusal(f"This plot cannot use {listing(lacking)}. Its columns are {offered}.")

    def number(self, column: str | None) -> str:
        if column is None:
            raise Refusal("This plot needs a column of numbers; say which.")
        self.have(column)
        if not self.data.is_number(column):
            numbers = listing(self.data.named("number")) or "none"
            raise Refusal(f"{column} does not hold numbers. The columns that do: {numbers}.")
        return column

    def mapped(self, role: Role, default: str | None = None) -> str | None:
        return self.intent.mapping.get(role, default)

    def asked(self, role: Role) -> Scale:
        return self.intent.scales.get(role, Scale())

    def wants(self, part: Part, default: bool = False) -> bool:
        return self.intent.parts.get(part, default)

    def name(self, column: str) -> str:
        own = title_of(column, (*self.intent.steps, *self.intent.preparation))
        return self.intent.titles.get(column) or self.titles.get(column) or own

    def phrase(self, column: str) -> str:
        """A column's name in the middle of a sentence."""
        return in_sentence(self.name(column))

    @property
    def by(self) -> tuple[str, ...]:
        return self.facets.by if self.facets else ()

    @property
    def flipped(self) -> bool:
        return self.coordinates.kind == "flip"

    def text(self, share: float = 0.8) -> float:
        """The size of text in a layer, in ggplot2's millimetres."""
        return round(self.font_size * share / POINTS_PER_MM, 2)

    def mark(self, size: float) -> float:
        """A size that suits 10-point type, in proportion to this plot's."""
        return round(size * self.font_size / Theme.FONT_SIZE, 2)

    def scale(self, aesthetic: Aesthetic, **settings: Any) -> None:
        self.scales[aesthetic] = self.scales.get(aesthetic, Scale()).but(**settings)

    def draw(
        self,
        geom: Geom,
        part: Part,
        mapping: Mapping,
        *,
        position: Position | None = None,
        after: int | None = None,
        steps: Iterable[Step] = (),
        **parameters: Any,
    ) -> None:
        """Adds a layer in the user's style. A constant gives way to a mapping of the same name."""
        if not self.wants(part, True):
            return
        shown = {aesthetic: column for aesthetic, column in mapping.items() if column}
        if "legend" in parameters:
            parameters["show.legend"] = parameters.pop("legend")
        constants = {
            name: value
            for name, value in parameters.items()
            if value is not None and name not in shown
        }
        layer = Layer(
            geom=geom,
            part=part,
            mapping=shown,
            parameters=constants,
            position=position,
            after=after,
            steps=tuple(steps),
        )
        for step in layer.steps:
            _check_names(step)
        rows = len(self.data if after is None else self.after(count=after))
        if curve := next((step for step in self.steps if isinstance(step, KaplanMeier)), None):
            rows = self.data.distinct(curve.time) if geom in ("step", "ribbon") else 0
        elif geom not in _DENSE or layer.steps:
            rows = 0
        if rows > _MOST_VECTORS:
            layer = layer.but(raster=True)
            self.notes.append("PDF and SVG hold the many marks as an image, to stay small.")
        self.layers.append(styled(layer, self.intent.styles.get(part), self.covered))


def _check_names(step: Step) -> None:
    """An estimate's columns stand beside those of its groups, so they cannot share a name."""
    groups = {*getattr(step, "by", ())} if step.step in _RESULTS else set()
    if isinstance(step, GroupTest | CorrelationTest):
        groups.add(step.within if isinstance(step, GroupTest) else step.group)
    if taken := groups & set(_RESULTS.get(step.step, "").split()):
        raise Refusal(
            f"The statistics have a column {listing(taken)} of their own."
            " Copy yours into a new column with another name, and use that."
        )


def only(*conditions: Expression) -> Filter:
    return Filter(keep=all_of(*conditions))


def present(*columns: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, columns)))
