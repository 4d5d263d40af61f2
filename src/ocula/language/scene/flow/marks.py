"""Arrows, streamlines and contour lines that are to lie on a slice."""

import re

from ocula.actions.flow import Integrate
from ocula.actions.scene import AddSlice, SetStyle
from ocula.analysis.block import Block
from ocula.language.scene.clauses import Clause
from ocula.language.scene.places import inner_series
from ocula.language.scene.reading import Parameters, Reading

_ON_A_SLICE = re.compile(
    r"[^,;.]*?\b(on|onto|in|from|to) (the|a|an|that|this) ([\w=.-]+ ){0,3}"
    r"(slice|plane|cut|section)\b",
    re.IGNORECASE,
)
_LINES = ("contour line", "isoline")
_USUAL_LINES = 6


def slice_beneath(reading: Reading, clause: Clause) -> Parameters:
    """As in "velocity vectors on the plane z = 1", whose slice has been drawn by now."""
    slices = [layer for layer in reading.drawn.shown if layer.kind == "slice"]
    said = _ON_A_SLICE.match(reading.request, clause.thing.end)
    is_on_it = bool(said and not re.search(r"\b(and|then)\b", said[0]))
    if not slices or not (is_on_it or clause.thing.get("word") in _LINES):
        return {}
    return {"layer": ([one for one in slices if one.id in reading.scene.focus] or slices)[-1].id}


def contour_lines(
    reading: Reading, clause: Clause, block: Block, levels: list[float]
) -> list[Parameters]:
    """Of solid data, where they are asked for on a slice; with no levels, some that it has."""
    is_solid = block.flat_axis is None and not (block.grid and block.grid.frame)
    is_of_lines = clause.thing.get("word") in (*_LINES, "contour")
    if not (is_solid and is_of_lines and (on := slice_beneath(reading, clause))):
        return []
    data, last = block.selection, reading.draft.steps[-1].action if reading.draft.steps else None
    if isinstance(last, AddSlice) and clause.said("field") and not (last.field or last.color_by):
        # "Pressure contours on the plane z = 0" are on a slice of the pressure.
        own = {"color_by": data.field, "color_component": data.component, "colormap": "default"}
        reading.apply(SetStyle.model_validate(own | {"layers": [on["layer"]]}))
    if not levels:
        ends = Integrate(**on, field=data.field, component=data.component, measures=("min", "max"))
        found = ends.apply(reading.scene, reading.workspace).values
        count = _USUAL_LINES if clause.thing.get("is_plural") else 1
        digits = 3 if found["max"] - found["min"] > 0.3 * abs(found["max"]) else 6
        spaced = inner_series(found["min"], found["max"], count)
        levels = [float(f"{level:.{digits}g}") for level in spaced]
    return [on | {"value": level} for level in levels]
