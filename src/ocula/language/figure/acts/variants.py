"""Plots that are a recipe and a step more: slope, dumbbell, spaghetti, a scatter of means."""

from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.cast import Cast
from ocula.language.figure.acts.recipes import Parameters
from ocula.language.figure.items import has
from ocula.state.figure import call, col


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
    x = given.get("x")
    if cast.kind == "bar" and x in table.data and table.is_measure(str(x)) and not given.get("y"):
        # Numbers that are counted are categories.
        labels = {text: text for text in table.data.levels(str(x))}
        yield actions.RecodeValues(column=x, labels=labels)


def finish(given: Parameters, cast: Cast) -> Iterator[Action]:
    table = cast.table
    if (
        "waterfall" in cast.named_as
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
    asked = {one.value for one in cast.frame.find("statistic")}
    named = [given["x"], *given["y"], given["color"], given["size"], given["shape"]]
    names = dict.fromkeys(
        filter(None, [*named, *cast.roles["facet"], *(one.name for one in cast.free)])
    )
    groups = tuple(name for name in names if not table.is_measure(name))
    if not groups or len(asked) != 1 or not asked <= {"mean", "median", "sum", "count"}:
        return
    statistic = asked.pop()
    cast.pick(*(one for one in cast.free if one.name in groups))
    values = tuple(name for name in names if name not in groups)
    yield actions.SummarizeRows(by=groups, columns=values, statistic=statistic)
    given["size"] = given["size"] or ("count" if statistic == "count" else None)
    cast.frame.take_all("statistic")
