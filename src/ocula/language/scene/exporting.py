"""Clauses that ask for a file for another program."""

import re

from ocula.actions.exports import Export
from ocula.engine.draft import Unclear
from ocula.language.scene import cutting, layering
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading

_SAVES = re.compile(r"\b(sav|export|writ|dump|download|convert|send|hand|file)", re.IGNORECASE)
_DRAWN = ("thing", "material", "labels", "named", "colored", "range", "values")
_ANY_SURFACE = ("mesh", "model", "geometry", "surface", "3d view", "rendering")


def asks_to_export(reading: Reading, clause: Clause) -> bool:
    """With no word of saving, "for ParaView" is only a purpose."""
    said = clause.all("export")
    if any(not phrase.get("needs_verb") or _SAVES.search(reading.request) for phrase in said):
        return True
    clause.taken += said
    return False


def export(reading: Reading, clause: Clause) -> None:
    if clause.takes_away or clause.has("not"):
        raise Unclear("")
    said = clause.take_all("export")
    stated = [phrase for phrase in said if not phrase.get("is_implied")]
    formats = [*dict.fromkeys(one for phrase in stated or said for one in phrase["formats"])]
    given = {key: one[key] for one in said for key in ("name", "closed") if key in one.slots}
    if clause.has("extent"):
        cutting.crop(reading, clause)
    clause.take_all("crop", "clip")
    if clause.thing.get("word") in ("volume", "mesh") and formats == ["vti"]:
        clause.take("thing")
    if formats == ["vti"] and not stated and clause.has(*_DRAWN) and not _is_of_labels(clause):
        formats = ["ply"]
    for format in formats:
        own = _data(reading, clause) if format == "vti" else _surfaces(reading, clause)
        reading.draft.apply(Export(format=format, **given | own))


def _is_of_labels(clause: Clause) -> bool:
    return clause.kinds == ["thing"] and clause.thing["kind"] == "labels"


def _data(reading: Reading, clause: Clause) -> Parameters:
    clause.take_all("all", "channels", "only")
    if _is_of_labels(clause) and reading.block().is_labels:
        clause.take("thing")
    data = reading.data(clause)
    if clause.left:
        raise Unclear("VTI holds the data as it is cropped; a surface is saved as STL or PLY.")
    return data


def _surfaces(reading: Reading, clause: Clause) -> Parameters:
    """What the clause names is drawn first, if it is not there."""
    has_surface = any(one.kind not in ("slice", "volume") for one in reading.scene.shown)
    is_any = clause.thing.get("word") in _ANY_SURFACE and set(clause.kinds) <= {"thing", "all"}
    if is_any and has_surface:
        clause.take_all("thing", "all")
    elif is_any and reading.block().grid:
        clause.recast(clause.thing, "thing", kind="surface", word="surface")
    if not clause.has(*_DRAWN, "field"):
        clause.take_all("all")
        if clause.left:
            raise Unclear("")
        if not reading.scene.layers and (reading.block().grid is None or reading.block().is_labels):
            reading.require_layers()
        return {}
    # In "export the skull and the skin as STL", the skull was a clause of its own.
    done = [step.outcome.state for step in reading.draft.steps if step.outcome]
    earlier = [one for scene in done for one in getattr(scene, "focus", ())] * clause.borrows_verb
    clause.take("only")
    clause.do("show")
    layering.carry_out(reading, clause)
    if clause.left:
        raise Unclear("")
    wanted = {*earlier, *reading.scene.focus}
    return {"layers": tuple(layer.id for layer in reading.scene.shown if layer.id in wanted)}
