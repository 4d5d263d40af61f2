"""Starting a plot, or changing the columns and options of the one that there is."""

from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.ggplot.recipes import NAMES
from ocula.language.figure.acts import rows
from ocula.language.figure.acts.cast import Cast
from ocula.language.figure.acts.choice import BY_GROUP, SPREADS, goes_by
from ocula.language.figure.acts.options import options
from ocula.language.figure.acts.recipes import PARAMETERS, Parameters
from ocula.language.figure.acts.thresholds import THRESHOLDED, set_thresholds, thresholds_in
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import following, has
from ocula.language.figure.phrases.plots import PLOTS
from ocula.language.figure.table import Table
from ocula.state.figure import Column, call, col
from ocula.wording import listing

_MAPPED = ("x", "y", "color", "size", "shape", "alpha", "linetype", "group")


def plot(frame: Frame, table: Table) -> Iterator[Action]:
    heads = [one for one in frame.find("plot") if not one.negated]
    kind = table.planned if heads else None
    for head in frame.find("plot"):
        head.used = (
            head.negated == (head.value != kind)
            or goes_by(kind, head.value)
            or (kind, head.value) == ("strip", "manhattan")
        )
        head.used &= kind is not None
    _refuse_strangers(frame, table)
    said = " ".join(one.said for one in heads)
    shares = any(one.kind == "statistic" and one.value == "share" for one in frame.items)
    cast = Cast(frame, table, kind or table.kind)
    yield from cast.gather(shares and cast.kind not in ("histogram", "density"))
    starts = kind is not None or _starts_afresh(cast, frame, table)
    if kind == "strip" and cast.roles["size"]:
        kind = "scatter"
    kind = cast.kind = kind or (_implied_kind(cast, frame, table) if starts else table.kind)

    late = [
        one
        for one in frame.find("condition", "fold")
        if kind in THRESHOLDED and thresholds_in(one, table)
    ]
    if late:
        frame.take_all("class")
    if kind in THRESHOLDED and starts:
        frame.take_all("class")
    yield from rows.filters(
        [one for one in frame.find("condition", "class", "fold") if one not in late], table
    )

    if starts and kind is None:
        names = [
            *cast.all_in("y"),
            *cast.pick(*(one for one in cast.free if not one.optional or len(cast.free) == 1)),
            *cast.all_in("x"),
        ]
        yield actions.PlotTable(columns=tuple(names or cast.roles["color"]))
    elif kind is not None:
        given = PARAMETERS[kind](cast) if starts else {}
        given |= options(frame, table, kind, given)
        if starts:
            yield from rows.top_first(given, kind, table)
        if starts and kind == "scatter":
            yield from _averaged(given, cast, frame)
        if (
            ("slope" in said or "dumbbell" in said)
            and (time := table.time)
            and 2 < table.distinct(time) <= 30
            and (kind == "line" or time in given.values())
        ):
            moments = list(table.data.levels(str(time)).values())
            yield actions.FilterRows(where=call("in", col(str(time)), moments[0], moments[-1]))
        if "dumbbell" in said and table.distinct(given.get("x", "")) == 2 and given["color"]:
            given["x"], given["color"] = given["color"], given["x"]
        if "spaghetti" in said and kind == "line":
            given["group"] = given.get("group") or table.usual("subject")
        if (
            kind == "bar"
            and given.get("x")
            and not given.get("y")
            and table.is_measure(given["x"])
            and given["x"] in table.data
        ):
            yield actions.RecodeValues(
                column=given["x"], labels={text: text for text in table.data.levels(given["x"])}
            )
        given = {name: value for name, value in given.items() if value not in (None, ())}
        if starts or given:
            yield PLOTS[kind](**given)
        if "dumbbell" in said and given.get("x") and given.get("color"):
            yield actions.ShowPart(part="error_bars", shown=False)
            yield actions.AddGeom(geom="line", mapping={"group": given["x"]}, color="#999999")
            yield actions.SetCoordinates(flipped=True)
    if not starts:
        _replace(cast, frame, table)
    yield from _mappings(cast, table, starts)
    yield from set_thresholds(late, table)
    yield from _coordinates(frame)
    cast.own_up()


def _averaged(given: Parameters, cast: Cast, frame: Frame) -> Iterator[Action]:
    """A scatter plot of means has one point for each group."""
    table, asked = (
        cast.table,
        [one for one in frame.find("statistic") if one.value in ("mean", "median", "sum", "count")],
    )
    named = [given["x"], *given["y"], given["color"], given["size"], given["shape"]]
    names = [
        name for name in [*named, *cast.roles["facet"], *(one.name for one in cast.free)] if name
    ]
    groups = tuple(name for name in names if not table.is_measure(name))
    if asked and groups and len({one.value for one in asked}) == 1:
        cast.pick(*(one for one in cast.free if one.name in groups))
        values = tuple(name for name in names if name not in groups)
        yield actions.SummarizeRows(by=groups, columns=values, statistic=asked[0].value)
        given["size"] = given["size"] or ("count" if asked[0].value == "count" else None)
        frame.take_all("statistic")


def _refuse_strangers(frame: Frame, table: Table) -> None:
    """A plot of something that the table lacks is not drawn from something else instead."""
    for item in frame.find("strange_plot"):
        raise Unclear(f"Ocula has no “{item.text}”. It draws: {listing(NAMES.values(), most=30)}.")
    heads = [one for one in frame.items if one.kind == "plot"]
    for item in table.items:
        beside = any(head.clause == item.clause and head.start < item.start for head in heads)
        beside = beside or (not heads and item.mood == "draw")
        after = next(following(table.items, item), None)
        if (
            item.kind == "unknown"
            and not heads
            and not item.link
            and after
            and after.kind == "column"
            and after.link == "of"
        ):
            item.kind = "strange_plot"
            frame.items.append(item)
            _refuse_strangers(frame, table)
        if item.kind == "unknown" and beside and (item.link in ("of", "vs") or item.verb == "draw"):
            item.used = True
            frame.items.append(item)
            raise Unclear(table.no_column(item.words))


def _starts_afresh(cast: Cast, frame: Frame, table: Table) -> bool:
    firm = [one for one in cast.free if not one.optional]
    if table.kind is None:
        drawn = table.moods & {"draw", "show", "compare"}
        return bool(
            firm
            or any(cast.roles.values())
            or (drawn and (not frame.items or frame.has("noun", "aim")))
            or frame.has("cluster")
        )
    if any(item.role == "replaced" for item in frame.items):
        return False
    measures = [one for one in firm if one.measure]
    if cast.roles["x"] and cast.roles["y"]:
        return table.kind not in ("scatter", *THRESHOLDED, "enrichment")
    if len(firm) > 1 or frame.has("aim"):
        return any(one.link not in ("by", "each") for one in firm)
    counted = any(
        one.kind == "statistic" and one.value in ("count", "share") for one in frame.items
    )
    return bool(firm) and (
        (counted and table.kind != "bar")
        or (
            bool(measures)
            and table.kind
            not in (
                *BY_GROUP,
                "histogram",
                "density",
                "line",
                "scatter",
                *THRESHOLDED,
                "enrichment",
                "survival",
                "qq",
            )
        )
    )


def _implied_kind(cast: Cast, frame: Frame, table: Table) -> str | None:
    aims = {one.value for one in frame.take_all("aim")}
    statistics = {one.value for one in frame.find("statistic")}
    firm = [one for one in cast.free if not one.optional]
    names = [one.name for one in firm] + cast.roles["x"] + cast.roles["y"]
    measures = [name for name in names if table.is_measure(name)] + [
        one.name for one in firm if one.name not in table.columns
    ]
    measures = list(dict.fromkeys(measures))
    errors = has(table.items, "errors", "error")
    timed = table.time in names and (
        table.distinct(str(table.time)) <= 30 or not table.is_number(str(table.time))
    )
    if "overlap" in aims:
        return "venn"
    if (
        len(names) > 1
        and all(map(table.is_number, names[:2]))
        and has(table.items, "fit", "association")
    ):
        return "scatter"
    if cast.roles["group"] or (len(names) > 1 and (timed or "change" in aims)):
        return "line"
    if frame.has("cluster"):
        return "heatmap"
    if any("cumulative" in one.value for one in frame.find("option")) and table.usual("event"):
        return "survival"
    if statistics or any(one.kind == "part" and one.value == "bars" for one in table.items):
        bars = any(one.kind == "part" and one.value == "bars" for one in table.items)
        return "means" if errors and not bars else "bar"
    if len(measures) == 2 and (
        len(names) == 2 or any(one.link == "vs" for one in firm) or "relation" in aims
    ):
        compared = any(item.mood == "compare" for item in frame.items) and not any(
            one.link == "vs" for one in firm
        )
        return "box" if compared or "distribution" in aims else "scatter"
    if len(measures) > 1 and len(names) > len(measures):
        return "box"
    if "distribution" in aims and len(names) == len(measures) == 1:
        return "histogram"
    if table.kind in BY_GROUP and len(measures) == 1 and len(names) > 1:
        return table.kind
    return None


def _replace(cast: Cast, frame: Frame, table: Table) -> None:
    """ "KRAS instead of EGFR", "now by sex": a column takes the place of one of its sort."""
    old = [
        one
        for one in frame.find("column")
        if one.role == "replaced" and isinstance(one.value, Column)
    ]
    recipe, kind = table.figure.intent.recipe, table.kind
    sideways = kind in ("histogram", "density", "ridgeline")
    for member in [one for one in cast.free if not one.optional]:
        if old:
            gone = old.pop(0)
            role = table.role_of(gone.value.column)
            gone.used = role is not None
        elif table.is_p(member.name) and hasattr(recipe, "p"):
            role = "p"
        elif member.name in table.on_show and member.link not in ("by", "each"):
            continue
        elif kind in ("survival", "pca", "pie") or (
            not member.measure and kind in ("scatter", "line", "histogram", "density")
        ):
            role = "color"
        elif kind in (*BY_GROUP, "line", "scatter", "histogram", "density", "qq"):
            values = member.measure and member.link not in ("by", "each", "vs", "over")
            role = table.seen_as("y" if values != sideways else "x")
        else:
            role = None
        if role:
            cast.roles[role] += cast.pick(member)
    for gone in old:
        gone.used = any(cast.roles.values())


def _mappings(cast: Cast, table: Table, starts: bool) -> Iterator[Action]:
    if name := cast.role("p"):
        yield (
            actions.SetThresholds(p_column=name)
            if table.kind in THRESHOLDED
            else actions.PlotEnrichment(p=name)
        )
    if table.kind == "survival" and not starts:
        given = {
            "time": cast.role("time"),
            "event": cast.role("event"),
            "color": cast.role("color", "split", "group"),
        }
        if any(given.values()):
            yield actions.PlotSurvival(**given)
    cast.roles[table.seen_as("x")] += cast.all_in("category")
    cast.roles[table.seen_as("y")] += cast.all_in("value")
    for role in _MAPPED:
        if name := cast.role(role):
            if role == "group" and table.kind not in ("line", "scatter", *SPREADS):
                role = "color"
            if role == "group" and table.kind != "line":
                cast.attempt(name, actions.ShowPart(part="lines"))
            cast.attempt(name, actions.MapColumn(role=role, column=name))
    facets = cast.all_in("facet", "split")
    if starts:
        facets += cast.pick(
            *(
                one
                for one in cast.free
                if not one.optional
                and not one.measure
                and one.link in ("by", "each")
                and one.name not in table.on_show
            )
        )
    grid = {"rows": tuple(cast.all_in("rows")), "columns": tuple(cast.all_in("columns"))}
    facets = [name for name in facets if name not in (*grid["rows"], *grid["columns"])]
    if len(facets) == 1 and any(grid.values()) and not all(grid.values()):
        grid["columns" if grid["rows"] else "rows"] = (facets.pop(),)
    if facets or any(grid.values()):
        action = actions.SetFacets(by=tuple(facets), rows=grid["rows"], columns=grid["columns"])
        cast.attempt([*facets, *grid["rows"], *grid["columns"]][0], action)


def _coordinates(frame: Frame) -> Iterator[Action]:
    for item in frame.take_all("lie"):
        yield actions.SetCoordinates(flipped=(item.value == "horizontal") != item.negated)
    for item in frame.find("option"):
        if "circular" in item.value:
            item.used = True
            yield actions.SetCoordinates(polar=not item.negated)
