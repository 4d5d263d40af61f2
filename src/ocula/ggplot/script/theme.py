"""The words round a plot, and its theme, as calls of ggplot2."""

from collections.abc import Iterator

from ocula.ggplot.recipes.page import TICK_SHARE, text_width
from ocula.ggplot.script.scales import wrapped
from ocula.ggplot.syntax import Code, call, given, literal, text
from ocula.state.colors import lightness, mix
from ocula.state.figure import Panel
from ocula.state.figure.grammar import Aesthetic, Scale, Theme

BLANK = "element_blank()"
TITLE_SHARE, SUBTITLE_SHARE, CAPTION_SHARE = 1.15, 0.9, 0.72
_ALIGN = {"left": 0, "center": 0.5, "right": 1}
_LINES = {
    "horizontal": ["panel.grid.major.y"],
    "vertical": ["panel.grid.major.x"],
    "major": ["panel.grid.major"],
    "both": ["panel.grid.major", "panel.grid.minor"],
}

Elements = Iterator[tuple[str, Code | None]]


def label_call(panel: Panel, width: float) -> Code:
    """`width` is the plot's, in millimetres."""
    size, wrap = panel.theme.font_size or Theme.FONT_SIZE, panel.repairs.wrap
    title, tally = panel.title, panel.tally
    if tally and tally.place == "title" and tally.text not in (title or ""):
        title = f"{title}: {tally.text}" if title else tally.text
    headings = {
        "title": (title, (panel.theme.title_size or size * TITLE_SHARE) * 1.1),
        "subtitle": (panel.subtitle, size * SUBTITLE_SHARE),
        "caption": (panel.caption, size * CAPTION_SHARE),
    }
    words: dict[str, Code] = {}
    for role, (heading, points) in headings.items():
        if heading:
            fitting = max(10, int((width - 4) / text_width(1, points)))
            words[role] = text(wrapped(heading, wrap.get(role, fitting)))
    for aesthetic, scale in panel.scales.items():
        is_axis = aesthetic in ("x", "y")
        if scale.title == "":
            words[aesthetic] = "NULL"
        elif scale.title and (is_axis or scale.shown is not False):
            fitting = wrap.get(f"{aesthetic}_title") if is_axis else _legend_title_width(panel)  # type: ignore[assignment]
            words[aesthetic] = text(wrapped(scale.title, fitting))
    return call("labs", **{key.replace("color", "colour"): code for key, code in words.items()})


def _legend_title_width(panel: Panel) -> int:
    return 18 if legend_place(panel) in ("left", "right") else 40


def legend_place(panel: Panel) -> str:
    return panel.repairs.legend or panel.theme.legend or "right"


def theme_calls(panel: Panel, background: str) -> list[Code]:
    theme = panel.theme
    ink = "#f0f0f0" if lightness(background) < 0.4 else "#000000"
    colors = {"ink": text(ink), "paper": text(background)} if background != "#ffffff" else {}
    size, family = given(theme.font_size), given(theme.font)
    base = call(f"theme_{theme.name}", base_size=size, base_family=family, **colors)
    elements = dict(_headings(panel)) | dict(_axes(panel, ink)) | dict(_legend(panel))
    elements |= dict(_panels(panel, ink, background))
    return [base, call("theme", **elements)]


def _text(**options: object) -> Code | None:
    settings = {key: given(value) for key, value in options.items()}
    return call("element_text", **settings) if any(settings.values()) else None


def _share(panel: Panel, share: float) -> float:
    return round((panel.theme.font_size or Theme.FONT_SIZE) * share, 1)


def _headings(panel: Panel) -> Elements:
    theme = panel.theme
    centred = 0.5 if theme.name == "void" else None
    align = _ALIGN[theme.title_align] if theme.title_align else centred
    size = theme.title_size or _share(panel, TITLE_SHARE)
    if panel.title or panel.tally:
        face = "plain" if theme.title_bold is False else "bold"
        yield "plot.title", _text(size=size, face=face, hjust=align)
    if panel.subtitle:
        yield "plot.subtitle", _text(size=_share(panel, SUBTITLE_SHARE), hjust=align)
    if panel.caption:
        yield "plot.caption", _text(size=max(5, _share(panel, CAPTION_SHARE)), hjust=0)
        yield "plot.caption.position", '"plot"'
    if not align:
        yield "plot.title.position", '"plot"'
    top, right, bottom, left = (round(2 + side, 1) for side in panel.repairs.margin)
    right += 0 if _has_legend(panel) and legend_place(panel) == "right" else panel.coordinates.aside
    left += (panel.coordinates.room or (0, 0))[0]
    yield "plot.margin", call("margin", *map(literal, (top, right + 1, bottom, left)), '"mm"')


def _axes(panel: Panel, ink: str) -> Elements:
    theme, repairs, coordinates = panel.theme, panel.repairs, panel.coordinates
    if theme.name == "void":
        return
    face = "bold" if theme.axis_title_bold else None
    yield "axis.title", _text(size=theme.axis_title_size, face=face)
    yield "axis.text", _text(size=theme.tick_size or _share(panel, TICK_SHARE), colour=ink)
    if not coordinates.axis_lines:
        yield from (("axis.line", BLANK), ("axis.ticks", BLANK))
    shown: tuple[Aesthetic, ...] = ("y", "x") if coordinates.kind == "flip" else ("x", "y")
    for side, aesthetic in zip("xy", shown, strict=True):
        scale = panel.scales.get(aesthetic, Scale())
        size = repairs.x_tick_size if side == "x" else repairs.y_tick_size
        angle = repairs.tick_angle or scale.angle if side == "x" else scale.angle
        if scale.shown is False:
            yield from ((f"axis.text.{side}", BLANK), (f"axis.ticks.{side}", BLANK))
        elif angle and side == "x" and coordinates.kind != "polar":
            turned = {"hjust": int(angle > 0), "vjust": 0.5 if abs(angle) == 90 else 1}
            yield "axis.text.x", _text(size=size, angle=angle, **turned)
        else:
            angle = angle if side == "y" else None
            centred = 0.5 if angle == 90 else None
            yield f"axis.text.{side}", _text(size=size, angle=angle, hjust=centred)
    if coordinates.room:
        below = call("margin", "1", "0", literal(coordinates.room[1]), "0", '"mm"')
        yield (
            "axis.text.x.bottom" if panel.facets else "axis.title.x",
            call("element_text", margin=below),
        )


def _has_legend(panel: Panel) -> bool:
    return any(a not in ("x", "y") and s.shown is not False for a, s in panel.scales.items())


def _legend(panel: Panel) -> Elements:
    if not _has_legend(panel):
        return
    place, size = legend_place(panel), panel.theme.legend_size
    if " " in place:
        corner = (float("right" in place), float("top" in place))
        yield "legend.position", '"inside"'
        yield "legend.position.inside", literal([abs(side - 0.01) for side in corner])
        yield "legend.justification.inside", literal(corner)
        yield "legend.background", BLANK
    elif place != "right":
        yield "legend.position", text(place)
    if place == "none":
        return
    if place == "right" and panel.coordinates.aside:
        yield "legend.box.spacing", f'unit({literal(panel.coordinates.aside)}, "mm")'
    graded = any(scale.gradient and scale.shown is not False for scale in panel.scales.values())
    gap = 'margin(0, 2, 2.5, 0, "mm")' if graded else None
    yield "legend.title", call("element_text", size=literal(size or _share(panel, 0.9)), margin=gap)
    yield "legend.text", _text(size=size or _share(panel, TICK_SHARE))
    yield "legend.key.size", f'unit({literal(_share(panel, 1.3))}, "pt")'
    if place in ("top", "bottom"):
        yield "legend.box.spacing", 'unit(1, "mm")'
        yield "legend.location", '"plot"'
        yield "legend.title.position", '"top"' if panel.repairs.legend_columns else None
        if graded:
            yield "legend.key.width", f'unit({literal(_share(panel, 2.4))}, "pt")'
        if len({s.title for a, s in panel.scales.items() if a not in ("x", "y")}) > 1:
            yield from (("legend.box", '"vertical"'), ("legend.spacing", 'unit(0, "mm")'))


def _panels(panel: Panel, ink: str, paper: str) -> Elements:
    theme = panel.theme
    if theme.grid:
        line = call("element_line", colour=text(mix(paper, ink, 0.1)), linewidth="0.3")
        yield from ((f"panel.grid.{rank}", BLANK) for rank in ("major", "minor"))
        yield from ((element, line) for element in _LINES.get(theme.grid, ()))
    if theme.border is not None:
        border = call("element_rect", colour=text(ink), fill="NA")
        yield "panel.border", border if theme.border else BLANK
    if panel.facets:
        size = panel.repairs.strip_size or _share(panel, 0.9)
        yield "strip.text", _text(size=size, face="bold")
        yield "panel.spacing", 'unit(3.5, "mm")'
        if aside := panel.coordinates.aside:
            yield "panel.spacing.x", f'unit({literal(aside + 3)}, "mm")'
        if theme.name == "classic":
            yield "strip.background", BLANK
