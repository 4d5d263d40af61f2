"""Summaries, fits and tests, each of which names its method on the figure."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ocula.analysis.tables.usual import error_columns
from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import is_log
from ocula.ggplot.recipes.composer import Composer, Mapping, only, present
from ocula.ggplot.recipes.titles import STATISTICS
from ocula.state.figure import Expression, call, col
from ocula.state.figure.recipes import ErrorKind, Statistic
from ocula.state.figure.steps import (
    Corners,
    CorrelationTest,
    Derive,
    GroupTest,
    Step,
    Summarize,
    Test,
)
from ocula.wording import listing

DODGE = 0.8
MAX_BRACKETS = 15
_ERRORS = {
    "sd": "± SD",
    "se": "± SEM",
    "ci": "with 95% CI",
    "iqr": "with IQR",
    "range": "with range",
}
_TESTS = {
    "t": "Welch’s t-test",
    "student": "Student’s t-test",
    "wilcoxon": "Wilcoxon rank-sum test",
    "anova": "One-way ANOVA",
    "kruskal": "Kruskal–Wallis test",
}
_PAIRED = {
    "t": "Paired t-test",
    "student": "Paired t-test",
    "wilcoxon": "Wilcoxon signed-rank test",
}
_CORRECTIONS = {
    "holm": "Holm-adjusted",
    "bonferroni": "Bonferroni-adjusted",
    "BH": "Benjamini–Hochberg-adjusted",
    "none": "not adjusted",
}


@dataclass(frozen=True)
class Summary:
    steps: tuple[Step, ...]
    value: str
    lower: str | None
    upper: str | None
    n: str
    top: Expression
    """The aggregate that reaches highest."""


def statistic_for(c: Composer, asked: Any, y: str | None, keys: tuple[str, ...], usual: Any) -> Any:
    """`None` where each group has one row, which is plotted as it is."""
    if y is None:
        return "count"
    if asked == "count" or c.data.repeats(keys):
        if not asked:
            c.notes.append(f"Each {listing(keys)} has several rows, so their {usual} is plotted.")
        return asked or usual
    return None


def groups_over(c: Composer, size: int, keys: tuple[str, ...]) -> list[Step]:
    """The steps that keep only the groups with more rows than that."""
    count = c.data.fresh("group_size")
    return [Derive(name=count, value=call("count"), by=keys), only(call(">", col(count), size))]


def summarize(
    c: Composer, y: str | None, by: tuple[str, ...], statistic: Statistic, errors: bool
) -> Summary:
    value, n, lower, upper = map(c.data.fresh, (statistic, "n", "lower", "upper"))
    if y is None or statistic == "count":
        c.titles[value] = "Count"
        counts = Summarize(by=by, values={value: call("count")})
        return Summary((counts,), value, None, None, value, call("count"))
    word = STATISTICS[statistic]
    c.titles[value] = f"{word} {c.phrase(y)}"
    center = call(statistic, col(y))
    values: dict[str, Expression] = {value: center, n: call("count")}
    if not errors or statistic not in ("mean", "median"):
        return Summary((Summarize(by=by, values=values),), value, None, None, n, center)
    kind: ErrorKind = c.intent.error or ("iqr" if statistic == "median" else "se")
    c.captions.append(f"{word} {_ERRORS[kind]}")
    if not c.intent.error:
        other = "“SD”, “95% CI” or “no error bars”"
        c.notes.append(f"The plot shows the {statistic} {_ERRORS[kind]} (or say {other}).")
    steps: list[Step] = []
    if kind in ("iqr", "range"):
        low, high = (call("quantile", col(y), share) for share in (0.25, 0.75))
        if kind == "range":
            low, high = call("min", col(y)), call("max", col(y))
        values |= {lower: low, upper: high}
    else:
        op: Any = {"ci": "ci95"}.get(kind, kind)
        half = c.data.fresh(op)
        values[half], high = call(op, col(y)), call("+", center, call(op, col(y)))
        steps.append(Derive(name=lower, value=call("-", col(value), col(half))))
        steps.append(Derive(name=upper, value=call("+", col(value), col(half))))
    top = call("coalesce", high, center)
    return Summary((Summarize(by=by, values=values), *steps), value, lower, upper, n, top)


def given_errors(c: Composer, y: str) -> Summary | None:
    """For a table that has one row for each group, with its error in another column."""
    numbers = [name for name in c.data.named("number") if name != y]
    kind, columns = c.intent.error, c.intent.error_columns
    for one in () if columns else (kind,) if kind else ("se", "sd", "ci"):
        if columns := error_columns(one, y, numbers):
            kind = one
            break
    if not columns:
        c.absent.append(
            f"Each group has one value of {y}, so error bars need a column of their own, such as"
            " SD or SEM; name it."
        )
        return None
    for name in columns:
        c.number(name)
    named = "± " * (len(columns) == 1) + " to ".join(columns)
    c.captions.append(f"Error bars: {_ERRORS[kind] if kind in ('se', 'sd') else named}")
    c.covered.add("error_columns")
    c.notes.append(f"The error bars are from {listing(columns)}.")
    lower, upper = columns[0], columns[-1]
    if len(columns) == 1:
        lower = c.derive("lower", call("-", col(y), col(columns[0])))
        upper = c.derive("upper", call("+", col(y), col(columns[0])))
    return Summary((), y, lower, upper, "", call("max", col(upper)))


def note_lone_rows(c: Composer, summary: Summary, *before: Step) -> None:
    if c.after(*before)[str(summary.lower)].hasnans:
        which = "Groups of one row" if summary.steps else "Rows with no error"
        c.notes.append(f"{which} have no error bar.")


def fit(c: Composer, x: str, y: str, color: str | None, after: int | None = None) -> None:
    if not c.wants("fit"):
        return
    asked = c.intent.fit
    color = None if asked.per_group is False else color
    band = c.wants("band", True)
    method = {"loess": "LOESS curve"}.get(asked.method, f"{asked.method.title()} fit")
    if asked.method == "loess" and len(c.data) > 5000:
        method = "Natural spline (5 df)"
        c.notes.append("LOESS is too slow for so many rows, so the curve is a spline.")
    on_logs = " on the log scale" if is_log(c, "x") or is_log(c, "y") else ""
    c.captions.append(method + on_logs + (" with 95% confidence band" if band else ""))
    c.covered.add("band")
    c.draw(
        "smooth",
        "fit",
        {"x": x, "y": y, "color": color, "fill": color if band else None},
        after=after,
        method="spline" if "spline" in method else "loess" if asked.method == "loess" else "lm",
        degree={"quadratic": 2, "cubic": 3}.get(asked.method),
        se=band,
        color=c.ink,
        alpha=0.2,
        linewidth=c.mark(0.7),
        legend=False,
    )


def correlation(c: Composer, x: str, y: str, color: str | None) -> None:
    if not (c.wants("correlation") or c.wants("p_value")):
        return
    asked = c.intent.association
    if not (c.data.is_number(x) and c.data.is_number(y)):
        raise Refusal("A correlation needs numbers on both axes.")
    color = color if c.wants("fit") and c.intent.fit.per_group is not False else None
    logs = [name for axis, name in (("x", x), ("y", y)) if is_log(c, axis)]  # type: ignore[arg-type]
    across, up = (call("log10", col(name)) if name in logs else col(name) for name in (x, y))
    of_logs = f" of log₁₀ {listing(map(c.phrase, logs))}" if logs else ""
    if "correlation" in asked.shows:
        c.captions.append(f"{asked.method.title()} correlation{of_logs}")
    elif logs:
        c.captions.append(f"Least squares{of_logs}")
    test = CorrelationTest(
        x=across, y=up, method=asked.method, shows=asked.shows, group=color, by=c.by
    )
    c.covered |= {"p_value", "correlation"}
    lines = c.data.distinct(color) if color else 1
    c.scale("y", expand=(0.05, min(0.6, 0.06 + 0.07 * lines)))
    corner: dict[str, Any] = {"x": "end", "y": "start"} if c.flipped else {"x": "start", "y": "end"}
    mapping: Mapping = {"label": "result", "vjust": "text_line", "color": color}
    c.draw(
        "text", "correlation", mapping, steps=[test], hjust=0, size=c.text(), legend=False, **corner
    )


def brackets(
    c: Composer,
    x: str | None,
    y: str,
    color: str | None,
    after: int | None = None,
    top: Expression | None = None,
) -> None:
    """`color` is the column whose groups stand side by side at each x, if there is one."""
    if not (c.wants("brackets") or c.wants("p_value")):
        return
    asked, data = c.intent.comparison, c.after(count=after)
    group = asked.group or color or x
    if group is None or group not in (x, color) or data.distinct(group) < 2:
        raise Refusal("A test needs two groups or more, side by side in the plot.")
    if color and group == x:
        raise Refusal(f"Each {x} is split by {color}. Compare {color}, or facet by it.")
    levels = list(data.levels(group))
    pairs = [pair for pair in asked.pairs if set(pair) <= set(levels)]
    if asked.reference in levels:
        pairs += [(str(asked.reference), other) for other in levels if other != asked.reference]
    if (asked.pairs or asked.reference) and not pairs:
        c.absent.append("The groups to compare are not both in the plot.")
        return
    # A rank test of three against three cannot come below p = 0.1, however far apart they lie.
    few = bool(data.frame.groupby(list(present(x, color, *c.by))).size().median() < 6)
    usual: tuple[Test, Test] = ("t", "anova") if few else ("wilcoxon", "kruskal")
    test = asked.test or usual[not pairs and len(levels) > 5]
    overall = test in ("anova", "kruskal")
    pairs = [] if overall else pairs or list(combinations(levels, 2))
    if len(pairs) > MAX_BRACKETS:
        raise Refusal(
            f"{len(pairs)} brackets are too many. Name pairs, a reference group or ANOVA."
        )
    within = x if color else None
    if asked.subject:
        _check_pairing(c, data, asked.subject, present(group, within, *c.by), overall)
    name = (_PAIRED if asked.subject else _TESTS)[test]
    cells = len(data.frame[list(present(within, *c.by))].drop_duplicates()) or 1
    several = max(len(pairs), 1) * (cells if within or c.by else 1) > 1
    logs = is_log(c, "y") and test not in ("wilcoxon", "kruskal")
    caption = name + " of log values" * logs + f", {_CORRECTIONS[asked.correction]}" * several
    if asked.stars:
        caption += "; * p < 0.05, ** p < 0.01, *** p < 0.001, **** p < 0.0001"
    c.captions.append(caption)
    why = ", as the groups are too small for a rank test" * few
    choice = "" if asked.test else f"{why} (or name another)"
    c.notes.append(f"The test: {caption.split(';')[0]}{choice}.")
    scales = c.facets.scales if c.facets else None
    step = GroupTest(
        value=y, group=group, test=test, pairs=tuple(pairs), subject=asked.subject,
        correction=asked.correction, stars=asked.stars, hide_ns=asked.hide_ns, within=within,
        by=c.by, log=is_log(c, "y"), top=top, free=scales in ("free", "free_y"),
        compact=scales in ("free", "free_x"), dodged_backwards=c.flipped,
        mirrored=c.flipped != (c.asked("x").transform == "reverse"),
        from_zero=any(layer.part == "bars" for layer in c.layers),
    )  # fmt: skip
    c.covered |= {"brackets", "p_value"}
    c.scale("y", expand=((c.scales["y"].expand or (0.05,))[0], 0.09))
    line: Mapping = {"x": "x", "y": "y", "group": "bracket"}
    c.draw("path", "brackets", line, after=after, steps=[step, Corners()], linewidth=c.mark(0.35))
    c.draw(
        "text",
        "brackets",
        {"x": "x", "y": "y", "label": "result"},
        after=after,
        steps=[step],
        vjust=-0.4,
        angle=-90 if c.flipped else None,
        size=c.text(0.9 if asked.stars else 0.75),
    )


def _check_pairing(
    c: Composer, data: Any, subject: str, cells: tuple[str, ...], overall: bool
) -> None:
    if overall:
        raise Refusal("A paired comparison takes a t-test or a Wilcoxon test.")
    if subject not in data or data.repeats([subject, *cells]):
        raise Refusal(f"A paired test needs one row for each {subject} in each {listing(cells)}.")
    if not data.repeats([subject]):
        raise Refusal(f"No {subject} is in more than one group, so nothing can be paired.")
