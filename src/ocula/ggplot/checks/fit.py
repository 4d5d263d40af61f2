"""Does the text fit? What the user asked for is never changed; then the finding is a warning."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from ocula.ggplot.checks.finding import Finding
from ocula.ggplot.checks.measurements import Plot, Role, Text, collisions
from ocula.ggplot.recipes.page import SMALLEST_TYPE
from ocula.state.figure import Panel
from ocula.state.figure.grammar import Scale
from ocula.wording import listing, number

Side = Literal["x", "y"]

_SLACK = 0.3
_MARGIN = 1.5
_SMALLEST_AREA = 12
_LEGEND_SHARE = 0.42
_MORE_ROOM = "A larger figure would give them room."


def _aesthetic(panel: Panel, side: Side) -> Side:
    return ("y" if side == "x" else "x") if panel.coordinates.kind == "flip" else side


def _narrower(texts: Sequence[Text], room: float) -> int:
    """The characters to a line at which the widest of these texts fits."""
    widest = max(texts, key=lambda text: text.width)
    longest = max(map(len, widest.label.split("\n")))
    return max(4, min(longest - 1, int(longest * room / widest.width)))


def _wrap(panel: Panel, what: str, width: int) -> dict[str, Any]:
    return {"wrap": panel.repairs.wrap | {what: width}}


def _smaller(size: float) -> float | None:
    return max(SMALLEST_TYPE, round(size * 0.8, 1)) if size > SMALLEST_TYPE + 0.05 else None


def long_titles(plot: Plot, panel: Panel) -> Iterator[Finding]:
    roles: tuple[Role, ...] = ("title", "subtitle", "caption", "x_title", "y_title")
    for role in roles:
        for text in plot.having(role):
            inside = replace(plot.body, right=plot.body.right - _MARGIN)
            top, right, bottom, left = text.box.beyond(inside)
            excess = (top, bottom) if role == "y_title" else (left, right)
            if max(excess) > _SLACK:
                room = text.width - max(excess) * (1 + (text.hjust == 0.5)) - 2
                what = f"{_aesthetic(panel, role[0])}_title" if "_" in role else role  # type: ignore[arg-type]
                name = role.replace("_", " axis ")
                repair = _wrap(panel, what, _narrower([text], room))
                yield Finding(f"The {name} is cut off.", repair, f"Wrapped the {name} to fit.")


def crowded_ticks(plot: Plot, panel: Panel) -> Iterator[Finding]:
    sides: tuple[Side, ...] = ("x", "y")
    for side in sides:
        axis, ticks = _aesthetic(panel, side), plot.having("x_tick" if side == "x" else "y_tick")
        scale = panel.scales.get(axis, Scale())
        if not (ticks and collisions(ticks, 0.6 if side == "x" and not ticks[0].angle else 0.3)):
            continue
        if not (axis in panel.repairs.thin or scale.thin):
            yield _room_for_ticks(panel, side, ticks[0])
        elif scale.kind == "discrete":
            yield Finding(f"Some names on the {side} axis are left out. {_MORE_ROOM}")


def _room_for_ticks(panel: Panel, side: Side, tick: Text) -> Finding:
    axis, problem = _aesthetic(panel, side), f"Labels on the {side} axis overlap. {_MORE_ROOM}"
    named = panel.scales.get(axis, Scale()).kind == "discrete"
    asked = panel.intent.scales.get(axis, Scale())
    if side == "x" and named and asked.angle is None and tick.angle < 90:
        angle = 90 if tick.angle else 45
        return Finding(problem, {"tick_angle": angle}, "Turned the x axis labels to fit.")
    if (
        (named or asked.breaks)
        and not panel.intent.theme.tick_size
        and (size := _smaller(tick.size))
    ):
        return Finding(
            problem, {f"{side}_tick_size": size}, f"Shrank the {side} axis labels to fit."
        )
    if asked.breaks or asked.interval:
        return Finding(problem)
    says = "" if named else f"Left out the numbers on the {side} axis that would overlap."
    return Finding(problem, {"thin": (*panel.repairs.thin, axis)}, says)


def long_strips(plot: Plot, panel: Panel) -> Iterator[Finding]:
    def room(text: Text) -> float:
        return (text.cell.height if text.angle else text.cell.width) - 0.5

    if cut := [text for text in plot.having("strip") if text.width > room(text) + 0.6]:
        problem, least = f"Facet titles are cut off. {_MORE_ROOM}", min(map(room, cut))
        if "strip" not in panel.repairs.wrap and any(" " in text.label for text in cut):
            yield Finding(
                problem, _wrap(panel, "strip", _narrower(cut, least)), "Wrapped the facet titles."
            )
            return
        size = math.floor(cut[0].size * least / max(text.width for text in cut) * 10) / 10
        repair = {"strip_size": max(size, SMALLEST_TYPE)}
        yield Finding(problem, repair, "Shrank the facet titles to fit.")


def large_legend(plot: Plot, panel: Panel) -> Iterator[Finding]:
    if not (legend := plot.legend):
        return
    frame, repairs, texts = plot.frame, panel.repairs, plot.having("legend")
    place = repairs.legend or panel.theme.legend or "right"
    top, right, bottom, left = legend.beyond(plot.body)
    keys = max((len(scale.values or ()) for scale in panel.scales.values()), default=0)
    columns = (
        repairs.legend_columns
        or (min(keys, 5) if place in ("top", "bottom") else -(-keys // 20))
        or 1
    )
    movable = panel.intent.theme.legend is None and repairs.legend is None
    cut, crowds = f"The legend is cut off. {_MORE_ROOM}", "The legend crowds out the plot."
    if place in ("top", "bottom"):
        if max(left, right) > _SLACK:
            fewer = max(1, min(columns - 1, int(columns * (frame.width - 8) / legend.width)))
            repair = (
                {"legend_columns": fewer}
                if columns > 1
                else _wrap(panel, "legend", _narrower(texts, frame.width - 20))
            )
            yield Finding(cut, repair, "Arranged the legend to fit.")
        elif legend.height > _LEGEND_SHARE * frame.height:
            yield Finding(crowds)
    elif max(top, bottom) > _SLACK:
        repair = (
            {"legend_columns": columns + 1}
            if keys > 4 * columns
            else {"legend": "bottom"}
            if movable
            else {}
        )
        yield Finding(cut, repair, "Arranged the legend to fit.")
    elif legend.width > _LEGEND_SHARE * frame.width:
        if (
            "legend" not in repairs.wrap
            and columns == 1
            and any(len(text.label) > 20 and " " in text.label for text in texts)
        ):
            width = max(12, _narrower(texts, 0.25 * frame.width))
            yield Finding(crowds, _wrap(panel, "legend", width), "Wrapped the legend's text.")
        else:
            repair = {"legend": "bottom", "legend_columns": None} if movable else {}
            yield Finding(crowds, repair, "Moved the legend below, where it leaves the plot room.")


def overlapping_labels(plot: Plot, panel: Panel) -> Iterator[Finding]:
    pairs = collisions(plot.having("label"), -0.2) + collisions(plot.having("mark"), -0.2)
    if not pairs:
        return
    names = listing(
        dict.fromkeys(" ".join(t.label.split()) for pair in pairs for t in pair), most=12
    )
    problem = f"These labels overlap: {names}. {_MORE_ROOM}"
    size = max(text.size for pair in pairs for text in pair)
    sized = any(style.size or style.factor for style in panel.intent.styles.values())
    if _can_line_up(plot, panel):
        repair: dict[str, Any] = {"label_columns": True}
        yield Finding(problem, repair, "Lined up the labels at the sides, as they overlapped.")
    elif (smaller := _smaller(size)) and not sized and not panel.coordinates.room:
        repair = {"label_scale": round(panel.repairs.label_scale * smaller / size, 2)}
        yield Finding(problem, repair, "Shrank the labels, which overlapped.")
    else:
        yield Finding(problem)


def _can_line_up(plot: Plot, panel: Panel) -> bool:
    """Long labels jam each other, and so do short ones that were shrunk to no avail."""
    labels, across = plot.having("label"), panel.scales.get("x", Scale())
    plain = across.kind == "continuous" and across.transform in (None, "linear")
    if not plain or panel.facets or panel.coordinates.kind != "cartesian" or not collisions(labels):
        return False
    long = max(text.width for text in labels) > 0.2 * labels[0].cell.width
    tried = panel.repairs.label_scale < 1
    return not panel.repairs.label_columns and len(labels) <= 20 and (long or tried)


def layers_over_text(plot: Plot, panel: Panel) -> Iterator[Finding]:
    """A layer that is drawn outside the panel, such as a risk table, can run into the rest."""
    around = plot.having("title", "subtitle", "caption", "x_title", "y_title", "x_tick", "y_tick")
    outside = [text for text in plot.having("mark") if max(text.box.beyond(text.cell)) > _SLACK]
    if outside and (hit := [t for t in around if any(t.gap(mark) < -0.2 for mark in outside)]):
        yield Finding(f"Other text runs into “{hit[0].label}”. {_MORE_ROOM}")


def clipped_text(plot: Plot, panel: Panel) -> Iterator[Finding]:
    marks = plot.having("mark")
    zoomed = any(s.low is not None or s.high is not None for s in panel.intent.scales.values())
    coordinates = panel.coordinates
    free = (
        panel.repairs.unclipped
        or coordinates.room
        or coordinates.aside
        or coordinates.kind in ("polar", "pie")
    )
    if not (free or zoomed) and any(max(text.box.beyond(text.cell)) > _SLACK for text in marks):
        yield Finding("Some text is cut off at the edge of the plot.", {"unclipped": True})
    texts = plot.having("x_tick", "y_tick") + (marks if free else [])
    excess = [max(sides) for sides in zip(*(t.box.beyond(plot.frame) for t in texts), strict=True)]
    if max(excess, default=0) > _SLACK:
        margin = [
            round(old + more + bool(more), 1)
            for old, more in zip(panel.repairs.margin, excess, strict=True)
        ]
        fits = max(margin) < 0.25 * min(plot.frame.width, plot.frame.height)
        problem = "Some text is cut off at the edge of the page."
        yield Finding(
            problem, {"margin": margin} if fits else {}, "Widened the margin for the text."
        )


def too_small(plot: Plot, panel: Panel) -> Iterator[Finding]:
    if (
        size := min((text.size for text in plot.texts), default=SMALLEST_TYPE)
    ) < SMALLEST_TYPE - 0.1:
        yield Finding(
            f"Some text is {number(round(size, 1))} pt at the final size;"
            f" journals ask for {SMALLEST_TYPE} pt or more."
        )
    width, height = (
        max(getattr(area, side) for area in plot.areas or [plot.frame])
        for side in ("width", "height")
    )
    if min(width, height) < _SMALLEST_AREA:
        size_words = f"{max(width, 0):.0f} × {max(height, 0):.0f} mm"
        yield Finding(f"Only {size_words} is left for the data; make the figure larger.")
