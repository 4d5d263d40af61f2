"""Facets, legend, type, theme and page."""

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


def given_of(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def lettering(
    frame: Frame, table: Table, *sizes: str, bold: tuple[str, ...] = ()
) -> Iterator[Action]:
    """The size, weight and typeface of one kind of text."""
    theme = table.figure.theme
    size = frame.take("size")
    factor = frame.take("factor") or {"big": 1.3, "small": 0.8}.get(frame.take("vague_size"), 1)
    given = given_of(font=frame.take("typeface"))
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


def facet(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield actions.SetFacets(remove=True)
        return
    rows, columns = frame.take("shape_of_grid", (None, None))
    lie = frame.take("lie")
    given = given_of(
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
    given = given_of(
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
    given = given_of(position=place, title=frame.take("text"), role=role or None)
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
    yield from lettering(frame, table, "legend_size")


def title(frame: Frame, table: Table) -> Iterator[Action]:
    text, place = frame.take("text"), frame.find("place")
    assert frame.head
    if frame.negated or text is not None:
        whole = len(table.figure.panels) > 1 and any(
            word in frame.head.said for word in ("overall", "figure", "main")
        )
        yield actions.ArrangePanels(title=text or "") if whole else SetTitle(text=text or "")
    elif not frame.items:
        if frame.head.link in ("in", "to", "on") and not frame.head.verb:
            raise Unclear("Only the counts can be put in the title; otherwise give its words.")
        if not table.draft.outcomes:
            raise Unclear("Give the title's words, as in: title it “Tumour growth”.")
        if table.figure.title is None and (own := table.fitting_title):
            yield SetTitle(text=own)
    for item in place:
        item.used = item.value in ("left", "center", "right", "top")
        if item.used and item.value != "top":
            yield actions.SetTheme(title_align=item.value)
    yield from lettering(frame, table, "title_size", bold=("title_bold",))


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
    yield from lettering(frame, table, "font_size", bold=("title_bold", "axis_title_bold"))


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
