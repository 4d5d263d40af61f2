"""Single rows picked out: by name beside them, or in a colour of their own."""

import math
from dataclasses import dataclass
from typing import Any

from ocula.analysis.tables import Data
from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import is_log
from ocula.ggplot.recipes.composer import Composer, Mapping, only
from ocula.state.figure import Expression, call, col
from ocula.state.figure.expressions import all_of, columns_in, in_words
from ocula.state.figure.grammar import Position
from ocula.state.figure.intent import Labelling
from ocula.state.figure.steps import Derive, Filter, Sort, Step, Top
from ocula.wording import listing, plural

MAX_LABELS = 120
_ALL_UP_TO = 40
_HIGHLIGHTS = ("#009e73", "#e69f00", "#aa4499", "#000000")


@dataclass(frozen=True)
class Ranking:
    """What "the top" means in a plot, unless the user says."""

    by: tuple[Expression, ...]
    words: str
    among: Expression | None = None
    within: tuple[str, ...] = ()
    count: int = 10


@dataclass(frozen=True)
class Picked:
    labelled: Expression | None
    highlights: tuple[str, ...]


def decimals(values: Any) -> int:
    """How many places these numbers need, so that small ones are not all written as 0.00."""
    largest = values.abs().max()
    if not largest > 0 or largest >= 1000 or (values.dropna() % 1 == 0).all():
        return 0
    return 1 if largest >= 100 else max(2, 1 - math.floor(math.log10(largest)))


def written(c: Composer, value: str, percent: bool = False) -> Expression:
    if percent:
        return call("percent", col(value))
    return call("format", col(value), decimals(c.data[value]))


def pick(c: Composer) -> Picked:
    """Works out the user's conditions. Call this while codes such as grade are still numbers."""
    where = c.intent.labelling.where if c.intent.labelling and c.wants("labels") else None
    if where is not None:
        c.have(*columns_in(where))
        where = col(c.derive("labelled", call("and", where)))
    flags = []
    for highlight in c.intent.highlights:
        c.have(*columns_in(highlight.where))
        flags.append(c.derive("highlighted", call("and", highlight.where)))
        if not c.data.count(col(flags[-1])):
            c.absent.append(f"No plotted row has {in_words(highlight.where)}.")
    return Picked(where, tuple(flags))


def highlight(c: Composer, picked: Picked, at: Mapping, size: float, **options: Any) -> None:
    for place, (flag, asked) in enumerate(zip(picked.highlights, c.intent.highlights, strict=True)):
        color = asked.color or _HIGHLIGHTS[place % len(_HIGHLIGHTS)]
        steps = [only(col(flag))]
        c.draw(
            "point", "highlight", at, steps=steps, color=color, size=size, legend=False, **options
        )


def label(
    c: Composer,
    picked: Picked,
    at: Mapping,
    ranking: Ranking,
    default: bool = False,
    column: str | None = None,
    position: Position | None = None,
) -> None:
    if not c.wants("labels", default or bool(c.mapped("label"))):
        return
    asked = c.intent.labelling or Labelling()
    column = c.mapped("label") or column or c.data.identifier
    if column is None:
        raise Refusal(f"Which column should the labels show: {listing(c.data.named(), 'or')}?")
    c.have(column, *(columns_in(asked.by) if asked.by else ()))
    steps = _chosen(c, asked, picked, ranking)
    rows = c.after(*steps)
    if asked.names is not None and not c.data.count(asked.names):
        c.absent.append(f"No plotted row has {in_words(asked.names)}.")
    if not len(rows):
        c.absent.append("No plotted row is among those to label.")
        return
    if (seen := _in_view(c, at)) and rows.count(seen.keep) < len(rows):
        beyond = rows[column][~rows.evaluate(seen.keep)].dropna().astype("str")
        c.warnings.append(
            f"Beyond the axis limits, and so unlabelled: {listing(beyond, most=200)}."
        )
        steps.append(seen)
        rows = c.after(*steps)
    if len(rows) > MAX_LABELS:
        first = Top(count=MAX_LABELS, by=ranking.by)
        kept = c.after(*steps, first).frame.index
        rest = rows[column][~rows.frame.index.isin(kept)].dropna().astype("str")
        c.warnings.append(
            f"Only {MAX_LABELS} of {len(rows):,} labels can be read, so those first by"
            f" {ranking.words} are drawn. Left out: {listing(rest, most=200)}."
        )
        steps.append(first)
    if rows[column].hasnans:
        steps += _name_the_nameless(c, column, int(rows[column].isna().sum()))
    count = min(len(rows), MAX_LABELS)
    letters = rows[column].head(count).astype("str").str.len().sum()
    if count > 25:
        c.millimetres = (180, 135 if count <= 60 else 170)
        c.theme = c.theme.but(legend="top")
    boxed = asked.boxed
    if (
        boxed is None
        and count <= 25
        and (boxed := _are_buried(c, rows, at, letters / max(count, 1)))
    ):
        c.notes.append("The labels lie over many points, so they are in boxes (or say “no boxes”).")
    c.draw(
        "label_repel" if boxed else "text_repel",
        "labels",
        {**at, "label": column},
        steps=steps,
        position=position,
        size=c.text(0.8 if count <= 25 and letters <= 90 else 0.68),
        color=c.ink,
        fill=f"{c.paper}e0" if boxed else None,
        legend=False,
        **{"box.padding": 0.35 if count <= 25 else 0.15},  # type: ignore[arg-type]
    )


def _are_buried(c: Composer, rows: Data, at: Mapping, letters: float) -> bool:
    """Whether a third of the labelled points have a crowd within a label's reach."""
    near = []
    for axis, reach in (("x", 0.03 + 0.02 * letters), ("y", 0.04)):
        name = str(at[axis])  # type: ignore[index]
        if not c.data.is_number(name) or is_log(c, axis):  # type: ignore[arg-type]
            return False
        values = c.data[name].to_numpy()
        within = reach * (values.max() - values.min())
        near.append([abs(values - own) < within for own in rows[name]])
    crowds = sum((across & up).sum() > 20 for across, up in zip(*near, strict=True))
    return bool(len(rows) and crowds >= len(rows) / 3)


def _in_view(c: Composer, at: Mapping) -> Filter | None:
    """ggrepel would draw the label of a point that is out of view beside some other point."""
    limits = []
    for axis in ("x", "y"):
        if (name := at[axis]) and c.data.is_number(name):
            asked = c.asked(axis)
            limits += [] if asked.low is None else [call(">=", col(name), asked.low)]
            limits += [] if asked.high is None else [call("<=", col(name), asked.high)]
    return only(*limits) if limits else None


def _chosen(c: Composer, asked: Labelling, picked: Picked, ranking: Ranking) -> list[Step]:
    named = [] if asked.names is None else [asked.names]
    ranked = asked.top or asked.by is not None or asked.direction
    if not ranked and (named or picked.labelled is not None):
        conditions = [*named, *filter(None, [picked.labelled])]
        return [only(call("or", *conditions) if len(conditions) > 1 else conditions[0])]
    if not ranked and picked.highlights:
        return [only(call("or", *map(col, picked.highlights)))]
    if not ranked and len(c.data) <= _ALL_UP_TO:
        return []
    count, within = asked.top or ranking.count, (*ranking.within, *c.by)
    by, words, largest = ranking.by, ranking.words, asked.largest
    if asked.by is None:
        largest = True if ranking.among is not None else largest
    else:
        by, words = (asked.by,), in_words(asked.by)
    among = [one for one in (ranking.among, picked.labelled) if one is not None]
    top = Top(count=count, by=by, largest=largest, within=within)
    steps: list[Step] = [*([only(*among)] if among else []), top]
    found = len(c.after(*steps))
    each = f", {count} for each {listing(within)}" if within else ""
    end = "" if asked.by is None and largest else "largest " if largest else "smallest "
    c.notes.append(f"The labels are the top {found} by {end}{words}{each}.")
    if asked.top and found < count * (2 if ranking.within else 1):
        c.warnings.append(f"Only {plural(found, 'row')} can be labelled; no others qualify.")
    if not named:
        return steps
    eligible, rank = c.data.fresh("eligible"), c.data.fresh("rank")
    return [
        Derive(name=eligible, value=all_of(*among, call("is_finite", by[0]))),
        Sort(by=by, descending=largest),
        Derive(name=rank, value=call("rank"), by=(eligible, *within)),
        only(call("or", call("and", col(eligible), call("<=", col(rank), count)), *named)),
    ]


def stand_in(c: Composer, column: str, count: int) -> list[Step]:
    """Names the rows that have no name, as a gene's ID does where it has no symbol."""
    data = c.data
    others = (name for name in data.named("text") if data.distinct(name) == len(data))
    if (other := next(others, None)) and data.types[column] == "text":
        c.notes.append(f"{other} stands in for {plural(count, 'row')} with no {column}.")
        return [Derive(name=column, value=call("coalesce", col(column), col(other)))]
    return []


def _name_the_nameless(c: Composer, column: str, count: int) -> list[Step]:
    if steps := stand_in(c, column, count):
        return steps
    c.warnings.append(f"{plural(count, 'point')} to be labelled had no {column}.")
    return [only(call("not", call("is_missing", col(column))))]
