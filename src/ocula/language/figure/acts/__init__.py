"""From each subject and its details to actions.

An act is a generator. Each action is applied as it is yielded, so what follows sees its effect.
"""

from collections.abc import Callable, Iterator

from ocula.actions.base import Action
from ocula.language.figure.acts import (
    axes,
    colors,
    labels,
    look,
    orders,
    overlays,
    plots,
    questions,
    rows,
    styles,
    tops,
)
from ocula.language.figure.frames import Frame
from ocula.language.figure.table import Table

Act = Callable[[Frame, Table], Iterator[Action]]

ACTS: dict[str, Act] = {
    "unfilter": rows.unfilter,
    "filter": rows.keep,
    "summarize": rows.summarize,
    "plot": plots.plot,
    "missing": rows.keep,
    "transformation": rows.transform,
    "facet": look.facet,
    "top": tops.top,
    "threshold": overlays.threshold,
    "role": colors.unmap,
    "plain": colors.plain,
    "distinct": colors.distinct,
    "flip": look.flip,
    "fit": overlays.fit,
    "errors": overlays.errors,
    "band": overlays.band,
    "association": overlays.association,
    "test": overlays.test,
    "label": labels.label,
    "highlight": labels.highlight,
    "scheme": colors.scheme,
    "line": styles.line,
    "part": styles.part,
    "note": overlays.note,
    "sort": orders.sort,
    "axis": axes.axis,
    "theme": look.theme,
    "font": look.font,
    "legend": look.legend,
    "title": look.title,
    "subtitle": look.small_print,
    "caption": look.small_print,
    "counts": overlays.counts,
    "grid": look.grid,
    "border": look.border,
    "background": look.background,
    "panels": look.panels,
    "page": look.page,
    "stature": look.page,
    "praise": look.praise,
    "describe": questions.describe,
    "ask": questions.answer,
}
"""In the order in which they are carried out."""

OVERLAYS = (
    "fit",
    "errors",
    "band",
    "association",
    "test",
    "label",
    "highlight",
    "line",
    "note",
    "counts",
)
"""What needs a plot to go on."""


def in_order(frames: list[Frame], table: Table) -> list[Frame]:
    """With one frame for the plot, one for its test and one for its page."""
    merged: dict[str, Frame] = {}
    others = []
    for frame in frames:
        if frame.kind in ("plot", "test", "page", "panels", "association", "sort") and not (
            frame.negated and frame.kind not in ("plot", "test")
        ):
            merged.setdefault(frame.kind, Frame(frame.kind)).items += frame.everything
        elif frame.kind != "ask" or len(frame.items) > 1:
            others.append(frame)
    kinds = {frame.kind for frame in frames if frame.kind != "ask" or frame in others}
    wants_plot = table.kind is None and (table.moods & {"draw", "show"} or kinds & {*OVERLAYS})
    if wants_plot and not kinds & {"ask", "describe", "unknown", "test"}:
        merged.setdefault("plot", Frame("plot"))
    for frame in merged.values():
        frame.items.sort(key=lambda item: item.start)
    order = list(ACTS)
    known = (frame for frame in [*merged.values(), *others] if frame.kind in ACTS)
    return sorted(known, key=lambda frame: order.index(frame.kind))
