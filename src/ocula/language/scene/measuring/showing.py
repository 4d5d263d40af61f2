"""Drawing what has just been measured: "where is the spleen? Show it in purple"."""

from ocula.actions.scene import AddIsosurface, KeepPieces
from ocula.actions.scene.solids import PORES
from ocula.engine.draft import Unclear
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.measuring.subjects import last_measured
from ocula.language.scene.reading import Reading

_LOOKS = {"color", "opacity", "style", "only"}


def read_measured(reading: Reading, clause: Clause) -> None:
    it = clause.peek("it")
    is_drawing = clause.does in ("show", "add") or clause.has("color")
    if not (it and is_drawing and set(clause.kinds) <= _LOOKS) or clause.commands:
        return
    part = last_measured(reading)
    if part is None or part.mask_source or part.mask_field or part.source:
        return
    if getattr(part, "by_measure", False):
        raise Unclear('Say which one: "show label 3".')
    if part.pieces and reading.block().is_labels and not (part.labels or part.layer):
        clause.recast(it, "labels", ranks=part.pieces)
    elif part.pieces:
        level = part.found.value if part.found else part.high if part.low is None else part.low
        if part.layer is None and (level is None or part.labels):
            raise Unclear('First draw the surface, and then "keep only the largest piece".')
        if part.layer is None:
            reading.apply(AddIsosurface(value=level, field=part.field))
        layers = (part.layer,) if part.layer else reading.scene.focus
        reading.apply(KeepPieces(layers=layers, only=part.pieces, apart=clause.has("color")))
    elif part.labels:
        clause.recast(it, "labels", numbers=[part.labels])
    elif part.feature and part.feature != PORES:
        clause.recast(it, "material", name=part.feature)
    elif part.layer:
        reading.focus_on([part.layer])
    elif ends := {
        end: Amount(at) for end in ("low", "high") if (at := getattr(part, end)) is not None
    }:
        clause.recast(it, "thing", kind="isovolume")
        clause.put(it, "range", **ends, strict=part.strict)
        clause.put(it, "a")
        if part.field:
            clause.put(it, "field", field=part.field)
