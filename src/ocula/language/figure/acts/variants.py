"""Plots that are a recipe and a step more: slope, dumbbell, spaghetti, a scatter of means."""

from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.figure.edit import SERIES_WORDS
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.cast import Cast
from ocula.language.figure.acts.recipes import Parameters
from ocula.language.figure.acts.rows import condition
from ocula.language.figure.items import BY, has
from ocula.language.figure.senses.base import is_several
from ocula.state.figure import call, col
from ocula.state.figure.expressions import in_words


def prepare(given: Parameters, cast: Cast) -> Iterator[Action]:
    """The steps before the plot. It may change the plot's parameters."""
    table, said, time = cast.table, cast.named_as, cast.table.time
    if cast.kind == "scatter":
        yield from _averaged(given, cast)
    along_time = time and (cast.kind == "line" or time in given.values())
    if ("slope" in said or "dumbbell" in said) and time and along_time and table.distinct(time) > 2:
        moments = table.data.levels(time).values()
        yield actions.FilterRows(where=call("in", col(time), min(moments), max(moments)))
    if "dumbbell" in said and table.distinct(given.get("x") or "") == 2 and given["color"]:
        given["x"], given["color"] = given["color"], given["x"]
    if "spaghetti" in said and cast.kind == "line":
        given["group"] = given.get("group") or table.usual("subject")
    if cast.kind == "bar" and given.get("layout") == "proportional":
        yield from _rate(given, cast)
    if cast.kind in ("bar", "pie") and not (given.get("y") or given.get("value")):
        yield from _one_row_each(given, cast)
    if cast.kind == "heatmap":
        yield from _summarized_tiles(given, cast)
    x = given.get("x")
    if cast.kind == "bar" and x in table.data and table.is_measure(str(x)) and not given.get("y"):
        # Numbers that are counted are categories.
        labels = {text: text for text in table.data.levels(str(x))}
        yield actions.RecodeValues(column=x, labels=labels)


def finish(given: Parameters, cast: Cast) -> Iterator[Action]:
    table = cast.table
    yield from cast.finishing
    if (
        ("waterfall" in cast.named_as or any(one.said == "diverging" for one in table.all_items))
        and cast.kind == "bar"
        and given.get("y")
        and not has(table.items, "sort", "direction")
    ):
        yield actions.SortRows(by=given["y"][0], descending=True)
    if "dumbbell" not in cast.named_as:
        return
    if not (given.get("x") and (given.get("color") or table.figure.intent.series)):
        raise Unclear("A dumbbell plot needs a column of names, and two values for each.")
    yield actions.ShowPart(part="error_bars", shown=False)
    yield actions.AddGeom(geom="line", mapping={"group": str(table.shown("x"))}, color="#999999")
    yield actions.SetCoordinates(flipped=True)


def _averaged(given: Parameters, cast: Cast) -> Iterator[Action]:
    """A scatter plot of means has one point for each group."""
    table = cast.table
    said = cast.frame.find("statistic")
    tally = next((one for one in said if one.role), None)
    asked = {one.value for one in said if one is not tally} or {one.value for one in said}
    named = [given["x"], *given["y"], given["color"], given["size"], given["shape"]]
    names = dict.fromkeys(
        filter(None, [*named, *cast.roles["facet"], *(one.name for one in cast.free)])
    )
    groups = tuple(name for name in names if not table.is_measure(name))
    if not groups or len(asked) != 1 or not asked <= {"mean", "median", "sum", "count"}:
        return
    statistic = asked.pop()
    if (
        table.is_wide
        and not table.is_stacked
        and any(name in SERIES_WORDS and name not in table.columns for name in groups)
    ):
        yield actions.PivotLonger()
    cast.pick(*(one for one in cast.free if one.name in groups))
    values = tuple(name for name in names if name not in groups)
    counted = table.data.fresh("count")
    if tally and statistic in ("mean", "median"):
        yield actions.DeriveColumn(name=counted, value=call("count"), by=groups)
        values += (counted,)
    yield actions.SummarizeRows(by=groups, columns=values, statistic=statistic)
    if counted in table.data:
        role = tally.role if tally else "size"
        given[role] = given[role] or counted
    cast.frame.take_all("statistic")


def _rate(given: Parameters, cast: Cast) -> Iterator[Action]:
    """Stacked shares cannot be ranked or drawn as lollipops, but the share of one category can."""
    table, color = cast.table, given.get("color")
    ranked = given.get("lollipop") or has(table.items, "sort", "direction")
    items = (one for one in cast.frame.items if one.kind in ("levels", "class"))
    counted = next((one for one in items if one.link in ("of", "is", "with", "where", "")), None)
    if not (ranked and color and counted) or is_several(counted) or cast.frame.has("option"):
        return
    if (test := condition(counted, table)) is not None:
        name = table.data.fresh("proportion")
        yield actions.DeriveColumn(name=name, value=call("if_else", test, 1, 0))
        given |= {"y": (name,), "color": None, "layout": None, "statistic": "mean"}
        cast.finishing += [
            actions.ShowPart(part="error_bars", shown=False),
            actions.SetAxis(axis="values", percent=True, title=f"Share with {in_words(test)}"),
        ]


def _groups(given: Parameters, cast: Cast) -> tuple[str, ...]:
    named = (given.get(role) for role in ("x", "y", "category", "color"))
    facets = (name for role in ("facet", "split", "rows", "columns") for name in cast.roles[role])
    return tuple(
        dict.fromkeys(name for name in (*named, *facets) if name and isinstance(name, str))
    )


def _one_row_each(given: Parameters, cast: Cast) -> Iterator[Action]:
    """Patients are counted once, however many rows each has."""
    counted = next((one for one in cast.frame.items if cast.table.is_followed(one)), None)
    if counted and counted.link not in BY and counted.value not in (groups := _groups(given, cast)):
        yield actions.SummarizeRows(by=(counted.value, *groups), statistic="count", name="rows")


def _summarized_tiles(given: Parameters, cast: Cast) -> Iterator[Action]:
    """A tile is its rows' mean unless another statistic is worked out first."""
    asked = [
        one for one in cast.frame.find("statistic") if one.value in ("median", "sum", "min", "max")
    ]
    if asked and given["x"] and given["y"] and len(given["columns"]) == 1:
        asked[0].used = True
        yield actions.SummarizeRows(
            by=_groups(given, cast), columns=given["columns"], statistic=asked[0].value
        )
