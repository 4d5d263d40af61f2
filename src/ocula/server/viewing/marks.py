"""What the stage has drawn over the data: its text and bars, and where each lies."""

from typing import Any, Literal

import numpy as np
import pyvista as pv
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkTextActor

from ocula.render.annotations import AXES_SIZE
from ocula.render.script import value
from ocula.render.stage import Stage
from ocula.server.viewing.description import Stripe, Triad, Writing
from ocula.server.viewing.packing import hex_color

Role = Literal["plain", "colors", "tick", "scale"]


def marks_of(stage: Stage) -> list[Writing | Stripe]:
    overlay, found = stage.overlay, []
    roles: dict[Any, tuple[Role, list[int]]] = dict.fromkeys(overlay.scale_bar, ("scale", []))
    for key, (_, colors, _, *ticks) in zip(overlay.keys, overlay.color_bars, strict=True):
        roles |= {colors: ("colors", key.layers)} | dict.fromkeys(ticks, ("tick", key.layers))
    renderer = value(stage.plotter).renderer
    for prop in renderer.GetViewProps():
        role, layers = roles.get(prop, ("plain", []))
        if isinstance(prop, vtkActor2D) and prop.GetVisibility():
            is_text = isinstance(prop, vtkTextActor)
            mark = _writing(prop, (overlay.width, overlay.height)) if is_text else _stripe(prop)
            found.append(mark.but(role=role, layers=tuple(layers)))
    return found


def _writing(actor: Any, page: tuple[int, int]) -> Writing:
    look, position = actor.GetTextProperty(), actor.GetPositionCoordinate()
    anchor = position.GetReferenceCoordinate()
    x, y = np.multiply(position.GetValue()[:2], 1 if anchor else page).tolist()
    paper = (*look.GetBackgroundColor(), look.GetBackgroundOpacity())
    return Writing(
        kind="writing",
        role="plain",
        layers=(),
        text=actor.GetInput(),
        place=(x, y),
        anchor=anchor.GetValue() if anchor else None,
        size=look.GetFontSize(),
        color=hex_color(look.GetColor()),
        align=("left", "center", "right")[look.GetJustification()],
        angle=look.GetOrientation(),
        paper=hex_color(paper) if paper[3] else None,
    )


def _stripe(actor: Any) -> Stripe:
    bar: Any = pv.wrap(actor.GetMapper().GetInput())
    left, right, bottom, top, *_ = bar.bounds
    colors = tuple("#" + bytes(row).hex() for row in np.asarray(bar.cell_data["colors"]))
    box = left, bottom, right, top
    return Stripe(kind="stripe", role="plain", layers=(), box=box, colors=colors)


def triad_of(stage: Stage) -> Triad | None:
    overlay, axes = stage.overlay, pv.global_theme.axes
    if not overlay.has_axes:
        return None
    x, y, z = list(overlay.axis_names)
    colors = axes.x_color.hex_rgb, axes.y_color.hex_rgb, axes.z_color.hex_rgb
    return Triad(names=(x, y, z), colors=colors, ink=overlay.ink, side=AXES_SIZE * overlay.size)
