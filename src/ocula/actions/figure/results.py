"""Plots of an analysis's results. Columns that are not named are found by their usual names."""

import re
from typing import Any, ClassVar, Literal

from pydantic import Field

from ocula.actions.figure.charts import Plot
from ocula.actions.figure.edit import Edit, FigureAction
from ocula.actions.figure.shaping import Shape, start
from ocula.analysis.tables import Data
from ocula.analysis.tables.usual import Meaning, is_p_value, key, usual_column, usual_columns
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.figure import Figure, call, col, recipes
from ocula.state.figure.expressions import Scalar
from ocula.state.figure.intent import Role
from ocula.state.figure.steps import Case, Categorize, Derive
from ocula.wording import listing, number

_TEXT: tuple[Meaning, ...] = ("term", "chromosome", "event", "ratio", "hits")


def _find(edit: Edit, text: str | None, field: str, *meanings: Meaning) -> str | None:
    """The column that was named, or that the plot already uses, or that has a usual name."""
    data, numeric = edit.data, meanings[0] not in _TEXT
    if text:
        # "-log10 FDR" names the axis; the recipe takes the logarithm itself.
        bare = re.sub(r"(?i)^\s*(?:[-−]|neg\w*\s*|minus\s*)log_?(?:10)?[\s_(]*|\)$", "", text)
        name = edit.column(text if text in data else bare, data.named(), number=numeric)
        return (_unlogged(edit, [name]) or name) if field == "p" else name
    if (kept := getattr(edit.intent.recipe, field, None)) and _suits(edit, kept, meanings):
        return str(kept)
    for meaning in meanings:
        found = usual_columns(meaning, data.named("number") if numeric else data.named())
        if len(found) > 1 and meaning in ("effect", "adjusted_p", "time"):
            raise Refusal(f"Which column should be used: {listing(found, 'or')}?")
        if found:
            return found[0]
    return _unlogged(edit, data.named("number")) if "p" in meanings else None


def _unlogged(edit: Edit, among: list[str]) -> str | None:
    """P-values from their logarithms, which are all that REGENIE and Perseus write."""
    if (logs := usual_column("log_p", among)) is None:
        return None
    name = edit.data.fresh("adjusted_p" if re.search("adj|fdr|q", key(logs)) else "p_value")
    power = call("^", 10, call("negate", call("abs", col(logs))))
    edit.add_step(Derive(name=name, value=power), [logs])
    edit.notes.append(f"Took {logs} as the base-10 logarithm of p.")
    return name


def _suits(edit: Edit, column: str, meanings: tuple[Meaning, ...]) -> bool:
    wants_raw = meanings[0] == "p" and edit.kind not in ("manhattan", "qq")
    return column in edit.data and not wants_raw


def _need(edit: Edit, found: str | None, plot: str, what: str) -> str:
    if found is None:
        columns = listing(edit.data.named(), most=30)
        raise Refusal(f"{plot} needs {what}, and no column looks like one. There are: {columns}.")
    return found


def _begin(
    edit: Edit, recipe: Any, mapping: dict[Role, str | None], shape: Shape | None = None
) -> str:
    return start(edit, recipe, mapping, shape, edit.kind == recipe.kind)


class PlotVolcano(Plot):
    """Significance against log2 fold change, with genes called up or down at two thresholds."""

    words: ClassVar[tuple[str, ...]] = ("volcano plot", "volcano")
    examples: ClassVar[tuple[str, ...]] = (
        "volcano plot",
        "volcano plot with log2FC > 2 and FDR < 0.01",
    )

    effect: str | None = None
    p: str | None = None
    effect_threshold: float | None = Field(default=None, ge=0)
    """In log2 units."""
    p_threshold: float | None = Field(default=None, gt=0, le=1)
    kind: ClassVar[Literal["volcano", "ma"]] = "volcano"

    def change(self, edit: Edit) -> str:
        plot = "A volcano plot" if self.kind == "volcano" else "An MA plot"
        effect = _find(edit, self.effect, "effect", "effect")
        p, mean = _find(edit, self.p, "p", "adjusted_p", "p"), None
        options = self.options(edit, recipes.Differential, True, "effect_threshold", "p_threshold")
        options["effect"] = _need(edit, effect, plot, "a column of log fold changes")
        if isinstance(self, PlotMa):
            mean = _need(edit, _find(edit, self.mean, "mean", "mean"), plot, "a mean expression")
        else:
            p = _need(edit, p, plot, "a column of p-values")
        recipe = recipes.Differential(**options | {"kind": self.kind, "p": p, "mean": mean})
        return _begin(edit, recipe, {"color": edit.maybe(self.color)})


class PlotMa(PlotVolcano):
    """Log2 fold change against mean expression, with genes called up or down."""

    words = ("ma plot", "ma-plot", "mean difference plot", "md plot")
    examples = ("MA plot",)
    kind = "ma"

    mean: str | None = None


class SetThresholds(FigureAction):
    """The cut-offs of a volcano, MA or Manhattan plot, and the p-value column that they use."""

    words = ("threshold", "thresholds", "cutoff", "cut-off", "significance level")
    examples = ("use thresholds log2FC = 1 and FDR = 0.05", "use the raw p-value")

    effect: float | None = None
    """In log2 units; its sign does not matter."""
    p: float | None = Field(default=None, gt=0, le=1)
    p_column: str | None = None
    suggestive: float | None = Field(default=None, gt=0, le=1)

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return figure.intent.recipe is not None and figure.intent.recipe.kind in (
            "volcano",
            "ma",
            "manhattan",
        )

    def change(self, edit: Edit) -> str:
        if edit.kind is None:
            genome = usual_column("position", edit.data.named()) and self.effect is None
            edit.notes.append((PlotManhattan() if genome else PlotVolcano()).change(edit))
        recipe = edit.intent.recipe
        changes: dict[str, Any] = {"p_threshold": self.p} if self.p else {}
        if self.p_column:
            changes["p"] = _find(edit, self.p_column, "p", "p")
        if isinstance(recipe, recipes.Differential) and self.suggestive is None:
            changes |= {} if self.effect is None else {"effect_threshold": abs(self.effect)}
        elif isinstance(recipe, recipes.Manhattan) and self.effect is None:
            changes |= self.given("suggestive")
        else:
            raise Refusal(
                "This plot has no such threshold. A filter or a reference line may serve."
            )
        edit.update(recipe=recipe.but(**changes))
        # Not "p <": the column may hold an FDR, and the recipe's own note names it.
        named = {
            "|log₂ FC| >": self.effect,
            "a significance threshold of": self.p,
            "a suggestive threshold of": self.suggestive,
        }
        said = [f"{words} {abs(value):g}" for words, value in named.items() if value is not None]
        return (
            f"Used {listing([*said, *filter(None, [changes.get('p')])]) or 'the same thresholds'}."
        )


class PlotEnrichment(Plot):
    """The most significant terms as dots, sized by their genes and coloured by p-value."""

    words = ("enrichment plot", "enrichment dot plot", "go plot", "go bubble plot", "enrichment")
    examples = ("enrichment dot plot of the top 15 terms",)

    term: str | None = None
    p: str | None = None
    count: str | None = None
    ratio: str | None = None
    """The column along the x axis."""
    top: int | None = Field(default=None, gt=0, le=500)
    bars: bool | None = None

    def change(self, edit: Edit) -> str:
        data, plot = edit.data, "An enrichment plot"
        term = _find(edit, self.term, "term", "term") or data.identifier
        color, p = edit.maybe(self.color, data.named()), self.p
        if color and is_p_value(color):
            color, p = None, p or color
        found = {
            "term": _need(edit, term, plot, "a column of terms"),
            "p": _need(edit, _find(edit, p, "p", "adjusted_p", "p"), plot, "a column of p-values"),
            "count": _find(edit, self.count, "count", "hits"),
            "ratio": _find(edit, self.ratio, "ratio", "ratio", "score"),
            "total": usual_column("set_size", data.named("number")),
        }
        options = self.options(edit, recipes.Enrichment, True, "top", "bars")
        return _begin(edit, recipes.Enrichment(**options | found), {"color": color})


class PlotManhattan(FigureAction):
    """Significance along the genome."""

    words = ("manhattan plot", "manhattan")
    examples = ("Manhattan plot",)

    chromosome: str | None = None
    position: str | None = None
    p: str | None = None
    p_threshold: float | None = Field(default=None, gt=0, le=1)

    def change(self, edit: Edit) -> str:
        wanted: dict[Meaning, str] = {
            "chromosome": "a column of chromosomes",
            "position": "a column of positions",
            "p": "a column of p-values",
        }
        found: dict[str, Any] = {
            name: _need(
                edit, _find(edit, getattr(self, name), name, name), "A Manhattan plot", what
            )
            for name, what in wanted.items()
        }
        old = dict(edit.intent.recipe or {}) if edit.kind == "manhattan" else {}
        return _begin(edit, recipes.Manhattan(**old | found | self.given("p_threshold")), {})


class PlotQq(Plot):
    """Observed against expected quantiles: p-values against uniform, the rest against normal."""

    words = ("qq plot", "q-q plot", "qq", "quantile-quantile plot")
    examples = ("QQ plot of the p-values", "normal QQ plot of age")

    column: str | None = None
    against: Literal["uniform", "normal"] | None = None

    def change(self, edit: Edit) -> str:
        column, data = _find(edit, self.column, "column", "p"), edit.data
        column = column or (data.measurements[0] if len(data.measurements) == 1 else None)
        column = _need(edit, column, "A QQ plot", "a column of p-values, or one that you name")
        against = self.against or ("uniform" if is_p_value(column) else "normal")
        recipe = recipes.Quantiles(column=column, against=against)
        mapping: dict[Role, str | None] = {"color": edit.maybe(self.color, data.named())}
        return start(edit, recipe, mapping, same_columns=recipe == edit.intent.recipe)


class PlotSurvival(Plot):
    """Kaplan–Meier curves, one for each group in `color`, with a risk table and log-rank test."""

    words = ("kaplan-meier", "kaplan meier", "km curve", "km plot", "survival curve", "survival")
    examples = ("Kaplan-Meier curves by sex", "survival by grade, where status 2 is the event")

    time: str | None = None
    event: str | None = None
    event_values: tuple[Scalar, ...] = ()
    """The values of `event` that mean it happened; the other rows are censored."""
    cumulative: bool | None = None

    def change(self, edit: Edit) -> str:
        data, plot, old = edit.data, "A survival curve", edit.intent.recipe
        time = _need(edit, _find(edit, self.time, "time", "time"), plot, "a column of times")
        event = _find(edit, self.event, "event", "event")
        event = _need(edit, event if event != time else None, plot, "a column of events")
        values = tuple(edit.level(event, value) for value in self.event_values)
        if not values and isinstance(old, recipes.Survival) and old.event == event:
            values = old.event_values
        options = self.options(edit, recipes.Survival, True, "cumulative")
        found = {"time": time, "event": event, "event_values": values or _events(edit, event)}
        color, shape = edit.maybe(self.color, data.named()), Shape()
        if color and not data.is_category(color):
            split = _halves(data, color)
            edit.notes.append(f"Split {color} at its median, {number(data[color].median())}.")
            color, shape = split.name, Shape(None, (split,))
        elif not color and edit.kind == "survival":
            shape = Shape(None, edit.intent.preparation)
        return _begin(edit, recipes.Survival(**options | found), {"color": color}, shape)


def _events(edit: Edit, event: str) -> tuple[Scalar, ...]:
    """The usual codings: 0/1, 1/2 as R's survival package reads it, yes/no, or dead/alive."""
    levels = edit.data.levels(event)
    names = {name.lower(): value for name, value in levels.items()}
    inverted = re.search("censored|^censor$|cnsr|alive", key(event))
    for no, yes in (("0", "1"), ("1", "2"), ("false", "true"), ("no", "yes"), ("n", "y")):
        taken, other = (no, yes) if inverted else (yes, no)
        if names.keys() <= {no, yes} and taken in names:
            if re.search("cens(?!ored)", key(event)):
                edit.warnings.append(
                    f"Studies code a column named {event} both ways. If {other} marks the event,"
                    f" say “{event} {other} is the event”."
                )
            return (names[taken],)
    happened = r"(1:)?(dead|death|died|deceased|event|relapse|recurr|progress|fail)"
    found = tuple(value for name, value in names.items() if re.match(happened, name))
    if not found or any(re.search("free|no ", str(value).lower()) for value in found):
        raise Refusal(f"Which value of {event} is the event: {listing(levels, 'or')}?")
    return found


def _halves(data: Data, column: str) -> Categorize:
    if not data.is_number(column):
        raise Refusal(f"{column} does not split the rows into groups.")
    median = float(data[column].median())
    low = Case(when=call("<=", col(column), median), label=f"≤ {number(median)}")
    return Categorize(
        name=data.fresh(f"{column}_group"), cases=(low,), otherwise=f"> {number(median)}"
    )


class PlotForest(Plot):
    """Estimates with their confidence intervals, one to a row."""

    words = ("forest plot", "forest", "coefficient plot")
    examples = ("forest plot of the hazard ratios",)

    term: str | None = None
    estimate: str | None = None
    low: str | None = None
    high: str | None = None
    se: str | None = None
    ratio: bool | None = None
    """Whether the estimates are ratios, for a log axis on which 1 means no effect."""

    def change(self, edit: Edit) -> str:
        data, plot = edit.data, "A forest plot"
        estimate = _find(edit, self.estimate, "estimate", "ratio_estimate", "estimate", "effect")
        estimate = _need(edit, estimate, plot, "a column of estimates")
        low, high = _find(edit, self.low, "low", "low"), _find(edit, self.high, "high", "high")
        se = None if low and high and not self.se else _find(edit, self.se, "se", "se")
        _need(edit, se or (low and high), plot, "confidence limits or a standard error")
        term = edit.maybe(self.term, data.named()) or data.identifier
        term = _need(edit, term or next(iter(data.named("text")), None), plot, "a column of names")
        ratio = (
            bool(usual_column("ratio_estimate", [estimate])) if self.ratio is None else self.ratio
        )
        recipe = recipes.Forest(
            term=term, estimate=estimate, low=low, high=high, se=se, ratio=ratio
        )
        return _begin(edit, recipe, {"color": edit.maybe(self.color, data.named())})
