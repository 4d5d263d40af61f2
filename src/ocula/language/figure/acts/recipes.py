"""Each kind of plot's parameters, from the columns and options that were named."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from ocula.actions.figure.edit import SERIES_WORDS
from ocula.analysis.tables.usual import Meaning, usual_column
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.cast import Cast
from ocula.language.figure.items import BY, Item
from ocula.language.figure.table import Table
from ocula.state.figure import call, col
from ocula.state.figure.expressions import Scalar
from ocula.wording import listing

Parameters = dict[str, Any]


def _scatter(cast: Cast) -> Parameters:
    x, y = cast.role("x"), cast.all_in("y")
    firm = (
        [one for one in cast.free if not one.optional]
        if x or y or len(cast.free) > 2
        else cast.free
    )
    numbers = [one for one in firm if one.measure]
    against = next((one for one in firm if one.link in ("vs", "over")), None)
    against = against or next(
        (one for one in numbers[1:] if one.link in ("by", "with", "on", "to")), None
    )
    if x is None and against and (y or firm[0] is not against):
        x = cast.pick(against)[0]
        y = y or cast.pick(*firm[: firm.index(against)])
    numbers = [
        one
        for one in (numbers if len(numbers) + bool(x) + bool(y) >= 2 else firm)
        if one in cast.free
    ]
    if x is None and not y and len(numbers) > 1 and numbers[0].measure and not numbers[1].measure:
        numbers[:2] = numbers[1::-1]
    if x is None and numbers and (y or len(numbers) > 1):
        x = cast.pick(numbers.pop(0))[0]
    y = y or cast.pick(*numbers[:1])
    color = cast.role("color") or cast.group(False)
    return {
        "x": x,
        "y": tuple(y),
        "color": color,
        "size": cast.role("size"),
        "shape": cast.role("shape"),
    }


def _line(cast: Cast) -> Parameters:
    table, x = cast.table, cast.role("x")
    if "parallel" in cast.named_as:
        x, cast.every = "variable", True
        cast.roles["group"] = cast.roles["group"] or [*filter(None, [table.data.identifier])]
    along = [one for one in cast.free if one.link in ("over", "vs")]
    along += [one for one in cast.free if one.name == table.time]
    along += [
        one
        for one in cast.free
        if one.link in ("by", "each")
        and (not table.time or (table.distinct(table.time) > 30 and table.is_number(one.name)))
        and not one.optional
    ]
    x = x or cast.one_of(along)
    y = cast.all_in("y", "value") or cast.plotted()
    subjects = (table.usual("subject"), table.usual("sample"))
    each = [one for one in cast.free if one.name in subjects and one.link == "each"]
    group, color = cast.role("group") or cast.one_of(each), cast.role("color")
    if group and group not in subjects and table.distinct(group) <= 12 and color in (None, group):
        group, color = None, group
    return {"x": x, "y": tuple(y), "group": group, "color": color or cast.group(False)}


def _by_group(cast: Cast) -> Parameters:
    table = cast.table
    x, y = cast.role("x", "category"), cast.all_in("y", "value")
    cast.roles["color"] += [name for name in cast.all_in("category") if name != x]
    if cast.kind == "strip" and any(one.value == "manhattan" for one in cast.frame.items):
        p = call("negate", call("log10", col(str(table.usual("p", "adjusted_p")))))
        x, y = x or table.usual("chromosome"), y or cast.values() or [table.name_of(p)]
        table.draft.note(
            "The table has no positions, so the points are spread within each chromosome."
        )
    if x and table.is_measure(x) and not y and not any(one.measure for one in cast.free):
        return _sideways(cast, cast.group(), [x])
    if y and y[0] in table.columns and not table.is_number(y[0]):
        if x is None:
            return _sideways(cast, y[0], cast.values())
        if table.is_measure(x):
            return _sideways(cast, y[0], [x])
    statistic = next((one.value for one in cast.frame.items if one.kind == "statistic"), None)
    counts = cast.kind == "bar" and statistic in (None, "count", "share")
    counts = counts and not (statistic is None and "compare" in table.moods and table.main_measure)
    y = y or cast.values() or ([] if counts else cast.coded_value() or cast.plotted())
    color = cast.role("color")
    x = x or _outer_group(cast, bool(y), color) or cast.group()
    x = x or next((one.value for one in cast.frame.items if _names_marks(one, table)), None)
    x = x or (None if color or table.kind else table.stacked_names)
    cast.pick(*(one for one in cast.free if one.name == color))
    return {"x": x, "y": tuple(y), "color": color or cast.group(False)}


def _sideways(cast: Cast, group: str | None, values: list[str]) -> Parameters:
    color = cast.role("color") or cast.group(False)
    return {"x": group, "y": tuple(values), "color": color, "horizontal": True}


def _outer_group(cast: Cast, valued: bool, color: str | None) -> str | None:
    """Of two groupings, the one that goes along the axis: B in "A within each B"."""
    groups = [one for one in cast.firm if one.name != color]
    if len(cast.firm) > 1 and not valued and cast.firm[0].link not in BY:
        groups.sort(key=lambda one: one.link not in (*BY, "in", "over", "for"))
    elif len(groups) == 2 and groups[1].link == "each":
        inner, outer = groups
        listed = inner.item is not None and inner.item.kind == "levels"
        nested = listed or (inner.link == "each" and not valued) or outer.name == cast.table.time
        if nested and outer.item and not outer.item.gap:
            groups.reverse()
    return cast.one_of(groups)


def _names_marks(item: Item, table: Table) -> bool:
    """As "patients" does in "a bar chart of patients", where each has several rows."""
    named = item.kind == "noun" and item.link == "of" and item.value in table.columns
    return named and table.data.repeats([item.value]) and item.value != table.data.identifier


def _ridgeline(cast: Cast) -> Parameters:
    values, group = cast.all_in("x", "value") or cast.plotted(), cast.role("y", "category")
    return {
        "x": group or cast.group() or cast.table.stacked_names,
        "y": tuple(values),
        "color": cast.role("color") or cast.group(False),
    }


def _histogram(cast: Cast) -> Parameters:
    x = cast.all_in("x") or cast.values() or cast.coded_value() or cast.plotted()
    if not x and cast.series():
        x = ["all"]
    apart = cast.kind == "density" or cast.table.says("separately")
    color = cast.role("color") or cast.group(False) or (_listed(cast) if apart else None)
    return {"x": tuple(x), "color": color}


def _listed(cast: Cast) -> str | None:
    """The column of "for A and B", where each gets a curve."""
    for item in cast.table.items:
        item.used |= item.said == "separately" and bool(cast.free)
    return cast.one_of(one for one in cast.free if one.item and one.item.kind == "levels")


def _pie(cast: Cast) -> Parameters:
    value = cast.role("value", "size") or next(iter(cast.values()), None)
    return {"value": value, "category": cast.role("category", "color") or cast.group()}


def _heatmap(cast: Cast) -> Parameters:
    table = cast.table
    x, y, color = cast.role("x", "columns"), cast.role("y", "rows"), cast.role("color")
    values = cast.all_in("value") + cast.values()
    samples = [
        name for name in table.data.measurements if re.match("(expr|tpm|cpm|fpkm)[_.]", name)
    ]
    if (
        table.p
        and len(samples) > 1
        and values in ([], ["expression"])
        and not (x or y or cast.firm)
    ):
        values = samples
    if color and table.is_measure(color):
        values, color = [name for name in values if name != color] + [color], None
    if len(values) < 2 and not (x or y or cast.firm or table.ties.keys() & {*values}):
        _refuse_results(cast)
    if table.is_matrix:
        cast.pick(*(one for one in cast.free if one.optional))
        x, y = (
            (None, None)
            if (x in (None, "sample", "samples")) and y in (None, table.data.identifier, "gene")
            else (x, y)
        )
    if (
        len(values) > 1
        or values in (["expression"], ["genes"])
        or (not values and len(table.family) > 2)
    ):
        cast.pick(*(one for one in cast.free if one.optional and one.name == table.data.identifier))
    if table.is_stacked and not (x or y):
        cast.pick(*(one for one in cast.free if one.name in SERIES_WORDS or one.optional))
        color = color or cast.group(False)
    elif len(values) <= 1 and not (table.is_wide and values in (["expression"], ["genes"])):
        y = y or cast.group()
        x = x or cast.group()
    elif not (x or y) and not cast.roles["split"]:
        x = cast.group(False)
    cluster = "both" if x and y and "cluster" in cast.named_as else None
    return {"columns": tuple(values), "x": x, "y": y, "color": color, "cluster": cluster}


def _refuse_results(cast: Cast) -> None:
    """A test's statistics are numbers, but they are not samples to compare."""
    table = cast.table
    if table.p and not table.is_stacked and table.kind != cast.kind:
        columns = listing(table.data.named(), most=30)
        raise Unclear(f"This table has results, not samples. Name the columns to use: {columns}.")


def _correlation(cast: Cast) -> Parameters:
    named = cast.pick(*(one for one in cast.free if one.measure or cast.table.is_number(one.name)))
    if not named and cast.table.says("samples", "sample", "replicates"):
        _refuse_results(cast)
    every = cast.every and cast.table.is_wide and not {*named} & {"expression", *cast.table.family}
    return {"columns": (*["genes"] * every, *named)}


def _pca(cast: Cast) -> Parameters:
    columns = [] if cast.table.is_stacked else cast.values()
    if not columns:
        _refuse_results(cast)
    cast.pick(*(one for one in cast.free if one.measure))
    return {
        "columns": tuple(columns),
        "color": cast.role("color") or cast.group(False),
        "shape": cast.role("shape"),
        "top": len(cast.table.data) if cast.table.is_matrix and _of_all_genes(cast) else None,
    }


def _of_all_genes(cast: Cast) -> bool:
    said = [item.said for item in cast.table.all_items]
    return ("all", "genes") in pairwise(said)


def _venn(cast: Cast) -> Parameters:
    if not cast.firm:
        _refuse_results(cast)
    return {"columns": tuple(cast.pick(*(one for one in cast.free if not one.optional)))}


def _by_meaning(
    cast: Cast, fields: dict[str, tuple[Meaning, ...]], roles: dict[str, str]
) -> Parameters:
    """Columns go where they were put, or where their names say, or else in order."""
    found: Parameters = {field: cast.role(role) for role, field in roles.items()}
    for field, meanings in fields.items():
        fitting = [one for one in cast.free if any(usual_column(m, [one.name]) for m in meanings)]
        found[field] = found.get(field) or cast.one_of(fitting)
    cast.pick(*(one for one in cast.free if one.optional or one.name in found.values()))
    return found


_P: tuple[Meaning, ...] = ("adjusted_p", "p")


def _volcano(cast: Cast) -> Parameters:
    if cast.kind == "ma":
        found = _by_meaning(
            cast, {"effect": ("effect",), "p": _P, "mean": ("mean",)}, {"x": "mean", "y": "effect"}
        )
    else:
        found = _by_meaning(cast, {"effect": ("effect",), "p": _P}, {"x": "effect", "y": "p"})
    for field in ("mean",) if cast.kind == "ma" else ("effect", "p"):
        found[field] = found[field] or cast.one_of(
            one for one in cast.free if one.measure and one.name in cast.table.columns
        )
    cast.pick(*(one for one in cast.free if one.name in cast.table.ties))
    return found | {"color": cast.role("color")}


def _enrichment(cast: Cast) -> Parameters:
    fields: dict[str, tuple[Meaning, ...]] = {
        "term": ("term",),
        "p": _P,
        "ratio": ("ratio", "score"),
        "count": ("hits",),
    }
    found = _by_meaning(cast, fields, {"x": "ratio", "y": "term", "size": "count"})
    if not (found["term"] or cast.table.usual("term") or cast.table.kind == "enrichment"):
        columns = listing(cast.table.data.named(), most=30)
        raise Unclear(
            f"Ocula draws enrichment results, but no column names terms. There are: {columns}."
        )
    bars = any(one.kind == "plot" and one.value == "bar" for one in cast.frame.items)
    dots = any(one.kind == "plot" and one.value in ("scatter", "strip") for one in cast.frame.items)
    return found | {"color": cast.role("color"), "bars": bars or (False if dots else None)}


def _manhattan(cast: Cast) -> Parameters:
    cast.roles["x"] = [name for name in cast.roles["x"] if name != cast.table.usual("chromosome")]
    cast.roles["color"] = [
        name for name in cast.roles["color"] if name != cast.table.usual("chromosome")
    ]
    fields: dict[str, tuple[Meaning, ...]] = {
        "chromosome": ("chromosome",),
        "position": ("position",),
        "p": _P,
    }
    return _by_meaning(cast, fields, {"x": "position", "y": "p"})


def _qq(cast: Cast) -> Parameters:
    return {
        "column": cast.role("y") or next(iter(cast.values()), None),
        "color": cast.role("color") or cast.group(False),
    }


def _survival(cast: Cast) -> Parameters:
    groups = [
        one
        for one in cast.free
        if one.link in ("by", "each") and one.name != cast.table.usual("time")
    ]
    made = next(
        (one.name for one in cast.free if one.name in cast.table.made and not one.measure), None
    )
    listed = _listed(cast) if not (groups or cast.roles["color"] or cast.firm) else None
    color = cast.role("color", "group") or cast.one_of(groups)
    found = _by_meaning(
        cast, {"time": ("time",), "event": ("event",)}, {"time": "time", "event": "event"}
    )
    found["time"] = found["time"] or cast.role("x")
    values: tuple[Scalar, ...] = ()
    if coding := cast.frame.take("coding"):
        column, holders = coding
        name = column.column if column else found["event"] or cast.table.usual("event")
        found["event"], values = name, holders.get(name) or next(iter(holders.values()))
    return found | {"color": color or cast.group(False) or made or listed, "event_values": values}


def _forest(cast: Cast) -> Parameters:
    fields: dict[str, tuple[Meaning, ...]] = {
        "se": ("se",),
        "low": ("low",),
        "high": ("high",),
        "estimate": ("ratio_estimate", "estimate", "effect"),
    }
    found = _by_meaning(cast, fields, {"x": "estimate", "y": "term"})
    found["estimate"] = found["estimate"] or next(iter(cast.values()), None)
    return found | {"term": found["term"] or cast.group(False), "color": cast.role("color")}


PARAMETERS: dict[str, Callable[[Cast], Parameters]] = {
    **dict.fromkeys(("bar", "means", "box", "violin", "raincloud", "strip"), _by_group),
    **dict.fromkeys(("histogram", "density"), _histogram),
    **dict.fromkeys(("volcano", "ma"), _volcano),
    "scatter": _scatter,
    "line": _line,
    "ridgeline": _ridgeline,
    "pie": _pie,
    "heatmap": _heatmap,
    "correlation": _correlation,
    "pca": _pca,
    "venn": _venn,
    "enrichment": _enrichment,
    "manhattan": _manhattan,
    "qq": _qq,
    "survival": _survival,
    "forest": _forest,
}
