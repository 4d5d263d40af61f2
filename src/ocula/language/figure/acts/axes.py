"""An axis: its title, scale, range and ticks."""

import math
from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.look import given_of, lettering
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import has
from ocula.language.figure.table import Table

_TEXT_SIZES = {"title": ["axis_title_size"], "ticks": ["tick_size"]}


def axis(frame: Frame, table: Table) -> Iterator[Action]:
    which, piece = frame.value or ("any", "")
    about = next((item.about for item in frame.everything if item.about), None)
    if which == "any" and about:
        both = table.kind == "scatter" and any(one.plural for one in frame.find("transform"))
        which = "both" if both else table.role_of(about) or which
    numbers = frame.find("number")
    if piece and len(numbers) == 1 and numbers[0].glued and 4 <= numbers[0].value <= 40:
        numbers[0].kind = "size"  # "axis titles 12"
    given = _scale(frame, table) | _ends(frame)
    if frame.take("symmetric"):
        which = which if which in ("x", "y") else "y" if table.kind == "ma" else "x"
        given |= _symmetric(which, table)
    if frame.negated and not given:
        given, which = _removed(frame, piece), "both" if which == "any" else which
    elif piece == "ticks" and not frame.items and frame.everything[0].mood in ("add", "show"):
        given["shown"] = True
    if which == "both" and len(titles := given.get("title", "").split(" and ")) == 2:
        yield actions.SetAxis(axis="x", title=titles[0])
        yield actions.SetAxis(axis="y", title=titles[1])
        given["title"] = None
    if any(value is not None for value in given.values()):
        yield from _set(_likely_axis(given, table) if which == "any" else which, given, table)
    styled = bool(frame.find("size", "factor", "vague_size", "face", "typeface"))
    sizes = _TEXT_SIZES.get(piece, ["axis_title_size", "tick_size"])
    yield from lettering(frame, table, *sizes, bold=("axis_title_bold",) * (piece != "ticks"))
    mentioned = has(table.items, "plot", "flip", "praise", "scales", "statistic")
    if not (given or styled or frame.head is None or frame.head.optional or mentioned):
        raise Unclear("Say what the axis should be: its title, range or scale.")


def _scale(frame: Frame, table: Table) -> dict[str, Any]:
    given = given_of(
        title=frame.take("text"),
        transform=frame.take("transform") or ("linear" if frame.denies("transform") else None),
        breaks=frame.take("breaks"),
        interval=frame.take("interval"),
        angle=0 if frame.denies("angle") else frame.take("angle"),
        percent=frame.take("percent"),
    )
    if lie := frame.take("lie"):
        given["angle"] = 90 if lie == "vertical" else 0
    if "transform" not in given and frame.take("reverse"):
        given["transform"] = "reverse"
    if (
        "percent" in given
        and table.kind in ("histogram", "bar")
        and table.shown("y") in (None, "count")
    ):
        raise Unclear("That axis shows counts. A density plot or proportional bars show shares.")
    return given


def _ends(frame: Frame) -> dict[str, Any]:
    given, numbers = given_of(low=frame.take("low"), high=frame.take("high")), frame.find("number")
    if span := frame.take("range"):
        given["low"], given["high"] = span
    elif len(numbers) == 2:
        given["low"], given["high"] = (one.value for one in frame.take_all("number"))
    elif (
        len(numbers) == 1
        and numbers[0].link in ("to", "at")
        and ("low" in given or frame.has("limits"))
    ):
        given["high"] = frame.take("number")
    for op, value in frame.take("bound", ()):
        given["high" if op[0] == "<" else "low"] = value
    if given or frame.has("symmetric"):
        frame.take_all("limits")
    return given


def _symmetric(which: str, table: Table) -> dict[str, Any]:
    name = table.shown(table.seen_as(which))
    if not (name and table.is_number(name)):
        raise Unclear("Only an axis of numbers can be symmetric about zero.")
    reach = math.ceil(table.columns[name].data[name].abs().max())
    return {"low": -reach, "high": reach}


def _removed(frame: Frame, piece: str) -> dict[str, Any]:
    if frame.take_all("limits"):
        return {"reset": True}
    return ({"title": ""} if piece in ("title", "") else {}) | (
        {} if piece == "title" else {"shown": False}
    )


def _likely_axis(given: dict[str, Any], table: Table) -> str:
    if "title" in given:
        raise Unclear("Say which axis gets that title: x or y.")
    ranged = not given.keys() & {"transform", "percent"}
    if ranged and table.kind in ("line", "scatter") and (fitting := _axis_of_ticks(given, table)):
        return fitting
    if "angle" in given or (ranged and table.kind in ("volcano", "survival")):
        return "y" if table.kind == "survival" and 0 < given.get("high", 0) <= 1 else "x"
    if ranged and table.kind == "scatter":
        raise Unclear("Say which axis: x or y.")
    return "values"


def _axis_of_ticks(given: dict[str, Any], table: Table) -> str | None:
    """The axis on which more of these ticks would be seen."""
    ticks, seen = given.get("breaks", ()), {}
    for which in "xy":
        name = table.shown(table.seen_as(which))
        if name and table.is_number(name):
            values = table.columns[name].data[name]
            seen[which] = sum(values.min() <= at <= values.max() for at in ticks)
    return max(seen, key=seen.__getitem__) if len({*seen.values()}) == 2 else None


def _set(which: Any, given: dict[str, Any], table: Table) -> Iterator[Action]:
    if given.get("transform") == "reverse" and table.is_category_axis(which):
        yield actions.OrderLevels(how="reverse")
        given = {name: value for name, value in given.items() if name != "transform"}
    if given:
        yield actions.SetAxis(axis=which, **given)
