"""Arrows, streamlines and contour lines that are to lie on a slice."""

import re
from itertools import zip_longest

from ocula.actions.flow import Integrate
from ocula.analysis.block import Block
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.places import inner_series
from ocula.language.scene.reading import Parameters, Reading

_ON_A_SLICE = re.compile(
    r"[^,;.]*?\b(on|onto|in|from|to) (the|a|an|that|this) ([\w=.-]+ ){0,3}"
    r"(slice|plane|cut|section)\b",
    re.IGNORECASE,
)
_LINES = ("contour line", "isoline")
_DRAWS = ("", "show", "add")
_USUAL_LINES = 6


def with_slices_first(reading: Reading, clauses: list[Clause]) -> list[Clause]:
    """In "arrows on the middle z plane", the slice is what they are drawn over."""
    found: list[Clause] = []
    for marks, after in zip_longest(clauses, clauses[1:]):
        found += [marks] * bool(marks.phrases or marks.commands)
        is_lines = marks.thing.get("word") in (*_LINES, "contour")
        if not (is_lines or marks.thing.get("kind") in ("glyphs", "streamlines")):
            continue
        if not (reading.scene.data and _is_solid(reading.block().outline)):
            continue
        said = _ON_A_SLICE.match(reading.request, marks.thing.end)
        where = [p for p in marks.all("place", "axes", "cut") if p.start > marks.thing.start]
        if said and after and not after.joint and after.thing.get("kind") == "slice":
            section = after
            if marks.does not in _DRAWS:
                # In "remove the arrows on the slice", the slice only says which.
                rest = (p for p in after.phrases if p.start > after.thing.start)
                marks.phrases = [*(p for p in marks.phrases if p not in after.phrases), *rest]
                marks.commands += after.commands
                after.phrases, after.commands = [], []
                continue
        elif marks.thing["kind"] != "streamlines" and _is_one_plane(where) and marks.does in _DRAWS:
            found.append(section := Clause())
            section.put(where[0], "thing", kind="slice")
        else:
            continue
        placed = [phrase for phrase in where if phrase.kind != "cut"]
        section.is_base, section.phrases = True, [*placed, *section.phrases]
        marks.phrases = [phrase for phrase in marks.phrases if phrase not in where]
        marks.put(marks.thing, "on_slice")
        if is_lines and not section.said("field"):
            # "Pressure contours on the plane z = 0" are on a slice of the pressure.
            section.phrases += marks.all("field")
            section.borrowed += marks.all("field")
    return found


def _is_solid(block: Block) -> bool:
    is_map = block.grid is not None and block.grid.frame == "geographic"
    return block.flat_axis is None and not is_map


def _is_one_plane(where: list[Phrase]) -> bool:
    kinds = [phrase.kind for phrase in where]
    return len({*kinds}) == len(kinds) and any(
        own.text.lower().endswith(("plane", "cut"))
        or ("axis" in own.slots and len(own["amounts"]) == 1)
        for own in where
    )


def slice_beneath(reading: Reading, clause: Clause) -> Parameters:
    """The slice has been drawn by now."""
    slices = [layer for layer in reading.drawn.shown if layer.kind == "slice"]
    slices = [layer for layer in slices if layer.id in reading.scene.focus] or slices
    said = _ON_A_SLICE.match(reading.request, clause.thing.end)
    is_on_it = bool(clause.take("on_slice") or (said and not re.search(r"\b(and|then)\b", said[0])))
    if slices and slices[-1].id in reading.scene.focus and clause.thing.get("kind") == "glyphs":
        # "A slice with arrows", "arrows on it".
        is_on_it |= clause.joint == "with" or (clause.said("over") and clause.said("it"))
    is_meant = is_on_it or clause.thing.get("word") in _LINES
    return {"layer": slices[-1].id} if slices and is_meant else {}


def contour_lines(
    reading: Reading, clause: Clause, block: Block, levels: list[float]
) -> list[Parameters]:
    """Of solid data, where they are asked for on a slice; with no levels, some that it has."""
    is_of_lines = clause.thing.get("word") in (*_LINES, "contour")
    on = slice_beneath(reading, clause)
    if not (is_of_lines and on and _is_solid(block)) or block.is_labels or reading.scene.is_tiled:
        return []
    if not levels:
        data = block.selection
        ends = Integrate(**on, field=data.field, component=data.component, measures=("min", "max"))
        found = ends.apply(reading.scene, reading.workspace).values
        is_many = clause.thing.get("is_plural") or clause.thing.text.lower().endswith("plot")
        count = _USUAL_LINES if is_many else 1
        digits = 3 if found["max"] - found["min"] > 0.3 * abs(found["max"]) else 6
        spaced = inner_series(found["min"], found["max"], count)
        levels = [float(f"{level:.{digits}g}") for level in spaced]
    return [on | {"value": level} for level in levels]
