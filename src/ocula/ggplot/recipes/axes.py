"""Columns as categories in their order, and as axes on a fitting scale."""

import math
from typing import Any, Literal

from ocula.errors import Refusal
from ocula.ggplot.recipes.composer import Composer, present
from ocula.state.figure import Expression, call, col
from ocula.state.figure.grammar import Aesthetic, Facets
from ocula.state.figure.intent import Ordering
from ocula.state.figure.steps import Order
from ocula.wording import listing

MAX_FACETS = 64
_MOST_LISTED = 200
Axis = Literal["x", "y"]


def is_discrete(c: Composer, column: str | None) -> bool:
    return column is not None and column in c.data and c.data.is_category(column)


def order(
    c: Composer, column: str, value: Expression | None = None, default: Ordering | None = None
) -> None:
    """Makes a column categorical. `value` is the aggregate that "sort by value" means."""
    if any(isinstance(step, Order) and step.column == column for step in c.steps):
        return
    asked = c.intent.orders.get(column, Ordering(how="default"))
    if asked.how == "default":
        own = default or Ordering(how="natural")
        asked = own.but(descending=own.descending != asked.descending)
    by = call("count") if asked.how == "count" else value or call("count")
    if asked.by:
        c.have(asked.by)
        is_number = c.data.is_number(asked.by)
        if value is None or getattr(value, "args", ()) != (col(asked.by),):
            by = call("mean" if is_number else "first", col(asked.by))
    if asked.how in ("value", "count"):
        c.add(Order(column=column, by=by, descending=asked.descending))
        return
    levels = c.data.levels(column)
    names = list(levels)
    if asked.how == "table":
        names = list(dict.fromkeys(c.after(Order(column=column)).levels(column)))
    elif asked.how == "alphabetical":
        names.sort(key=str.casefold)
    elif asked.how == "listed":
        names = [name for name in dict.fromkeys([*asked.levels, *names]) if name in levels]
    if len(names) > _MOST_LISTED and asked.how in ("natural", "table") and not asked.descending:
        c.add(Order(column=column, natural=asked.how == "natural"))
        return
    if asked.how == "natural" and column not in c.intent.orders and _is_unalphabetical(c, column):
        c.notes.append(
            f"{column} is in natural order: {listing(names, most=4)} (or say “alphabetical”)."
        )
    names = names[::-1] if asked.descending else names
    c.add(Order(column=column, levels=tuple(levels[name] for name in names)))


def _is_unalphabetical(c: Composer, column: str) -> bool:
    """Whether the order of plain text is other than a reader would assume."""
    names = list(c.data.levels(column))
    plain = c.data.types[column] == "text" and c.data[column].dtype != "category"
    return plain and names != sorted(names, key=str.casefold)


def group(
    c: Composer,
    *columns: str | None,
    value: Expression | None = None,
    measured: tuple[str | None, ...] = (),
) -> None:
    """Readies the columns that split the rows, and the facets. `measured` ones stay numbers."""
    c.require(*columns, *c.by)
    for column in present(*columns, *c.by):
        if column not in measured:
            order(c, column, value)
    if not c.facets:
        return
    count = math.prod(c.data.distinct(name) for name in c.by)
    if c.facets.wrap:
        count = len(c.data.frame[list(c.by)].drop_duplicates())
    if count > MAX_FACETS:
        raise Refusal(
            f"That would be {count:,} facets, and {MAX_FACETS} is the most that can be read."
            " Bin or filter the column first."
        )
    levels = (level for name in c.by for level in c.data.levels(name))
    cryptic = ("true", "false", "yes", "no")
    if any(level.lower() in cryptic or not any(map(str.isalpha, level)) for level in levels):
        c.facets = c.facets.but(named=True, titles={name: c.name(name) for name in c.by})


def place_series(c: Composer, color: str | None, *shown: str | None) -> str | None:
    """Stacked measurements are never pooled: they take the colour if it is free, or facets."""
    series = c.intent.series
    if series is None or series in (color, *shown, *c.by) or series not in c.data:
        return color
    if color is None and "color" not in c.intent.mapping and c.data.distinct(series) <= 12:
        return series
    facets = c.facets or Facets()
    c.facets = facets.but(wrap=(*facets.by, series), rows=(), columns=())
    return color


def discrete(c: Composer, axis: Axis, column: str, **settings: Any) -> None:
    if axis == ("x" if c.flipped else "y"):
        settings.setdefault("transform", "reverse")  # read from the top
    c.scale(axis, **{"kind": "discrete", "title": c.name(column)} | settings)


def measure(c: Composer, axis: Axis, column: str, log: bool | None = None, **settings: Any) -> None:
    """A column of numbers or dates as an axis. With `log` undecided, heavy skew decides."""
    c.require(column)
    asked = c.asked(axis)
    if c.data.types[column] == "date":
        c.scale(axis, kind="date", timed=c.data.is_timed(column), title=c.name(column))
        return
    transform = asked.transform or ("log10" if log else None)
    if transform is None and log is None and _suits_log(c, axis):
        transform = _for_skew(c, column)
        if transform:
            scale = "a log scale" if transform == "log10" else "a log scale that keeps zero"
            c.notes.append(
                f"{column} is heavily skewed, so it is on {scale} (or say “linear axis”)."
            )
    if transform in ("log10", "log2"):
        why = f"{column} is zero or negative, which a log scale cannot show"
        c.keep(call(">", col(column), 0), why + "; a symlog scale would keep them")
    elif transform == "sqrt":
        c.keep(call(">=", col(column), 0), f"{column} is negative and has no square root")
    elif transform == "symlog" and c.data[column].abs().max() > 50:
        settings["breaks"] = _decades(c.data[column].min(), c.data[column].max())
    c.scale(
        axis, **{"kind": "continuous", "title": c.name(column), "transform": transform} | settings
    )


def is_log(c: Composer, axis: Aesthetic) -> bool:
    return axis in c.scales and c.scales[axis].transform in ("log10", "log2")


def _suits_log(c: Composer, axis: Axis) -> bool:
    asked = c.asked(axis)
    places = [asked.low, *(line.at for line in c.intent.lines if line.axis == axis)]
    at_zero = any(isinstance(place, int | float) and place <= 0 for place in places)
    return not (at_zero or asked.interval or asked.percent)


def _for_skew(c: Composer, column: str) -> Literal["log10", "symlog"] | None:
    if c.data.is_skewed(column):
        return "log10"
    values = c.data[column]
    tested = any(c.wants(part) for part in ("fit", "correlation", "brackets", "p_value"))
    if tested or len(values) < 10 or values.min() != 0:
        return None
    return "symlog" if values.max() > max(100, 30 * values[values > 0].median()) else None


def _decades(low: float, high: float) -> tuple[float, ...]:
    most = math.ceil(math.log10(max(abs(low), abs(high), 1)))
    stride = 1 + most * (1 + (low < 0)) // 8
    powers = [10.0**power for power in range(int(most > 2), most + 1, stride)]
    return (*(-power for power in reversed(powers) if low < 0), 0, *powers)
