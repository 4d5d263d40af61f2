"""Axes, facets, legend, type, theme and page."""

import math
from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.common import SetBackground, SetSize, SetTitle
from ocula.engine.draft import Unclear
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import has
from ocula.language.figure.table import Table
from ocula.state.figure.grammar import Theme

_RELATIVE_SIZES = {"title_size": 1.2, "axis_title_size": 1, "tick_size": 0.8, "legend_size": 0.8}


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _type(frame: Frame, table: Table, *sizes: str, bold: tuple[str, ...] = ()) -> Iterator[Action]:
    """The size, weight and typeface of one kind of text."""
    theme = table.figure.theme
    size = frame.take("size")
    factor = frame.take("factor") or {"big": 1.3, "small": 0.8}.get(frame.take("vague_size"), 1)
    given = _given(font=frame.take("typeface"))
    for name in sizes if size or factor != 1 else ():
        now = getattr(theme, name) or (theme.font_size or Theme.FONT_SIZE) * _RELATIVE_SIZES.get(
            name, 1
        )
        given[name] = size or round(now * (factor if factor in (2, 0.5) else factor**0.6), 1)
    for item in frame.find("face") if bold else ():
        if item.value == "bold":
            given, item.used = given | dict.fromkeys(bold, not item.negated), True
    if given:
        yield actions.SetTheme(**given)


def axis(frame: Frame, table: Table) -> Iterator[Action]:
    which, piece = frame.value or ("any", "")
    about = next((item.about for item in frame.everything if item.about), None)
    if which == "any" and about:
        which = table.role_of(about) or which
    given = _given(
        title=frame.take("text"),
        transform=frame.take("transform") or ("linear" if frame.denies("transform") else None),
        low=frame.take("low"),
        high=frame.take("high"),
        breaks=frame.take("breaks"),
        interval=frame.take("interval"),
        angle=0 if frame.denies("angle") else frame.take("angle"),
    )
    if span := frame.take("range"):
        given["low"], given["high"] = span
    if len(numbers := frame.find("number")) == 2 and not span:
        given["low"], given["high"] = (one.value for one in frame.take_all("number"))
    elif (
        len(numbers) == 1
        and numbers[0].link in ("to", "at")
        and ("low" in given or frame.has("limits"))
    ):
        given["high"] = frame.take("number")
    for op, value in frame.take("bound", ()):
        given["high" if op[0] == "<" else "low"] = value
    if lie := frame.take("lie"):
        given["angle"] = 90 if lie == "vertical" else 0
    if frame.take("reverse"):
        given["transform"] = "reverse"
    if frame.take("percent"):
        if table.kind == "histogram" or (table.kind == "bar" and table.shown("y") == "count"):
            raise Unclear(
                "That axis shows counts. A density plot or proportional bars show shares."
            )
        given["percent"] = True
    if frame.take("symmetric"):
        which = which if which in ("x", "y") else "y" if table.kind == "ma" else "x"
        name = table.shown(table.seen_as(which))
        if not (name and table.is_number(name)):
            raise Unclear("Only an axis of numbers can be symmetric about zero.")
        reach = math.ceil(table.columns[name].data[name].abs().max())
        given |= {"low": -reach, "high": reach}
    limits = frame.find("limits")
    if given.keys() & {"low", "high"} or not limits:
        frame.take_all("limits")
    if frame.negated and not given:
        if frame.take_all("limits"):
            given["reset"] = True
        else:
            given = (
                {"title": ""}
                if piece == "title"
                else {"shown": False}
                if piece
                else {"title": "", "shown": False}
            )
            which = "both" if which == "any" else which
    elif piece == "ticks" and not frame.items and frame.head and frame.head.mood in ("add", "show"):
        given["shown"] = True
    if which == "any" and given:
        titled = "title" in given and not frame.negated
        if titled and not about:
            raise Unclear("Say which axis gets that title: x or y.")
        ranged = table.kind in ("volcano", "survival", "scatter") and not given.keys() & {
            "transform",
            "percent",
        }
        which = "x" if "angle" in given or (ranged and table.kind != "scatter") else "values"
        if which == "values" and ranged:
            raise Unclear("Say which axis: x or y.")
    if given:
        scale = dict(given)
        if scale.get("transform") == "reverse" and table.is_category_axis(which):
            yield actions.OrderLevels(how="reverse")
            del scale["transform"]
        if scale:
            yield actions.SetAxis(axis=which, **scale)
    sizes = {"title": ["axis_title_size"], "ticks": ["tick_size"]}.get(
        piece, ["axis_title_size", "tick_size"]
    )
    styled = bool(frame.find("size", "factor", "vague_size", "face", "typeface"))
    yield from _type(frame, table, *sizes, bold=("axis_title_bold",) if piece != "ticks" else ())
    said_in_passing = (
        frame.head is None
        or frame.head.optional
        or has(table.items, "plot", "flip", "praise", "scales", "statistic")
    )
    if not (given or styled or said_in_passing):
        raise Unclear("Say what the axis should be: its title, range or scale.")


def facet(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield actions.SetFacets(remove=True)
        return
    rows, columns = frame.take("shape_of_grid", (None, None))
    lie = frame.take("lie")
    given = _given(
        scales=frame.take("scales") or ("fixed" if frame.denies("scales") else None),
        ncol=frame.take("ncol", columns or (1 if lie == "vertical" else None)),
        nrow=frame.take(
            "nrow", 1 if frame.take("abreast") or lie == "horizontal" else None if columns else rows
        ),
    )
    named = any(one.role == "facet" for one in table.items)
    series = table.figure.intent.series
    if series and not (named or table.figure.intent.facets):
        given["by"] = (series,)
    if given or not (named or table.figure.facets):
        yield actions.SetFacets(**given)


def panels(frame: Frame, table: Table) -> Iterator[Action]:
    frame.take_all("panels")
    if not frame.find("ncol", "nrow", "shape_of_grid", "abreast", "arrangement", "lie", "scales"):
        return
    divided = table.figure.facets or table.figure.intent.series
    if (
        divided
        and len(table.figure.panels) == 1
        and not has(table.all_items, "panel")
        and not frame.has("arrangement")
    ):
        yield from facet(frame, table)
        return
    rows, columns = frame.take("shape_of_grid", (None, None))
    lie = frame.take("lie")
    given = _given(
        columns=frame.take("ncol", columns or (1 if lie == "vertical" else None)),
        rows=frame.take("nrow", 1 if frame.take("abreast") or lie == "horizontal" else rows),
    )
    for item in frame.take_all("arrangement"):
        given |= dict.fromkeys(item.value, not item.negated)
    later = any(
        one.kind in ("plot", "panel") and one.start > table.items[-1].end for one in table.all_items
    )
    if len(table.figure.panels) == 1 and not later:
        raise Unclear("There is only one panel. Facet by a column, or add a panel.")
    yield actions.ArrangePanels(**given)


def flip(frame: Frame, table: Table) -> Iterator[Action]:
    for item in frame.take_all("flip"):
        if not any(one.kind == "lie" and one.used for one in table.items):
            yield actions.SetCoordinates(flipped=False if item.negated else None)


def legend(frame: Frame, table: Table) -> Iterator[Action]:
    role, piece = frame.value
    places = {one.value for one in frame.take_all("place") if not one.negated}
    inside = "inside" in places
    places -= {"inside", "center"} if len(places) > 1 or inside else set()
    place = " ".join(sorted(places, key=lambda name: name in ("left", "right"))) or None
    if inside and (place is None or " " not in place):
        place = {"bottom": "bottom right", "left": "top left"}.get(place or "", "top right")
    if place in ("top", "bottom") and frame.has("lie"):
        frame.take("lie")
    given = _given(position=place, title=frame.take("text"), role=role or None)
    if frame.negated:
        given |= {"title": ""} if piece == "title" else {"position": "none"}
    styled = bool(frame.find("size", "factor", "vague_size", "typeface"))
    assert frame.head
    if given.keys() - {"role"} or (
        not styled
        and (frame.head.mood in ("add", "show") or frame.head.link == "with")
        and table.figure.theme.legend == "none"
    ):
        yield actions.SetLegend(**given)
    elif not styled and not (table.shown("color") and table.draft.outcomes):
        if frame.head.mood not in ("add", "show"):
            raise Unclear("Say where the legend goes, or what its title is.")
        yield actions.SetLegend()
    yield from _type(frame, table, "legend_size")


def title(frame: Frame, table: Table) -> Iterator[Action]:
    text, place = frame.take("text"), frame.find("place")
    assert frame.head
    if frame.negated or text is not None:
        whole = len(table.figure.panels) > 1 and any(
            word in frame.head.said for word in ("overall", "figure", "main")
        )
        yield actions.ArrangePanels(title=text or "") if whole else SetTitle(text=text or "")
    elif not frame.items:
        if not table.draft.outcomes:
            raise Unclear("Give the title's words, as in: title it “Tumour growth”.")
        if table.figure.title is None and (own := table.fitting_title):
            yield SetTitle(text=own)
    for item in place:
        item.used = item.value in ("left", "center", "right", "top")
        if item.used and item.value != "top":
            yield actions.SetTheme(title_align=item.value)
    yield from _type(frame, table, "title_size", bold=("title_bold",))


def small_print(frame: Frame, table: Table) -> Iterator[Action]:
    text = frame.take("text")
    if text is None and not frame.negated:
        raise Unclear(f"Give the {frame.kind}'s words, in quotation marks.")
    yield (actions.SetSubtitle if frame.kind == "subtitle" else actions.SetCaption)(text=text or "")


def font(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.has("color") and table.draws("labels"):
        yield actions.StylePart(part="labels", color=frame.take("color"))
    elif (not frame.items and not table.draft.outcomes) or frame.negated:
        raise Unclear("Say what the text should be: a size or a typeface.")
    yield from _type(frame, table, "font_size", bold=("title_bold", "axis_title_bold"))


def theme(frame: Frame, table: Table) -> Iterator[Action]:
    for item in frame.find("theme"):
        if not item.negated:
            item.used = True
            yield actions.SetTheme(name=item.value)
        item.used |= item.role == "replaced"


def grid(frame: Frame, table: Table) -> Iterator[Action]:
    lie = frame.take("lie")
    if frame.negated:
        left = {"horizontal": "vertical", "vertical": "horizontal"}.get(
            lie, "major" if frame.value == "minor" else "none"
        )
        yield actions.SetTheme(grid=left)
    else:
        yield actions.SetTheme(
            grid=lie
            or (
                "both" if frame.value == "minor" or "minor" in frame.everything[0].text else "major"
            )
        )


def border(frame: Frame, table: Table) -> Iterator[Action]:
    for item in frame.find("color"):
        item.used = item.value == "#000000"
    yield actions.SetTheme(border=not frame.negated)


def background(frame: Frame, table: Table) -> Iterator[Action]:
    color = frame.take("color")
    if frame.negated:
        color = "#ffffff"
    if color is None:
        if not has(table.items, "praise", "grid", "theme"):
            raise Unclear("Say which colour the background should be.")
        return
    yield SetBackground(color=color)


def page(frame: Frame, table: Table) -> Iterator[Action]:
    given: dict[str, Any] = {}
    for item in frame.find("page"):
        if not item.negated and all(
            given.get(name, value) == value for name, value in item.value.items()
        ):
            given, item.used = given | item.value, True
    width, height = table.figure.page.millimetres
    if factor := frame.take("stature"):
        given = {"width": width, "height": height * factor, "unit": "mm"}
    if aspect := given.pop("aspect", None):
        given = {"width": width, "unit": "mm"} | given
        given["height"] = given["width"] / aspect
    if given:
        yield SetSize(**given)


def praise(frame: Frame, table: Table) -> Iterator[Action]:
    """ "Publication-ready" is what every figure already aims at."""
    ready = any(
        word in item.said for item in frame.items for word in ("publi", "clean", "profession")
    )
    if (
        ready
        and table.kind
        and not table.draft.steps
        and all(one.kind == "praise" for one in table.items)
    ):
        yield actions.SetTheme()
