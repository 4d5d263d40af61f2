"""Arrows and streamlines that are to start on a slice."""

import re

from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading

_ON_A_SLICE = re.compile(
    r"[^,;.]*?\b(on|onto|in|from) (the|a|an|that|this) ([\w=.-]+ ){0,3}(slice|plane|cut|section)\b",
    re.IGNORECASE,
)


def slice_beneath(reading: Reading, clause: Clause) -> Parameters:
    """As in "velocity vectors on the plane z = 1", whose slice has been drawn by now."""
    slices = [layer for layer in reading.drawn.shown if layer.kind == "slice"]
    said = _ON_A_SLICE.match(reading.request, clause.thing.end)
    if not (slices and said) or re.search(r"\b(and|then)\b", said[0]):
        return {}
    return {"layer": ([one for one in slices if one.id in reading.scene.focus] or slices)[-1].id}
