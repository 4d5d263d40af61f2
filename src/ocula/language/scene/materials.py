"""Bone, skin and the like, in data that has no labels. A value is given or known, never guessed."""

from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading

_HOUNSFIELD = {"bone": 300.0, "bones": 300.0, "skull": 300.0, "skeleton": 300.0, "skin": -300.0}
"""The usual thresholds on a calibrated CT. Values cannot tell one bone or organ from another."""
_COLORS = {300.0: "#f3ead3", -300.0: "#e8b496"}


def supply_value(reading: Reading, clause: Clause, kind: str, block: Block) -> Parameters:
    """Give a CT's bone or skin its value, where the clause has none; and return its look."""
    material = clause.peek("material")
    if material is None or block.field.units != "HU" or clause.has("values", "range"):
        return {}
    value = _HOUNSFIELD.get(material["name"])
    if value is None or kind == "slice":
        return {}
    if kind == "isosurface":
        clause.put(material, "values", amounts=(Amount(value),), by=False)
    else:
        clause.put(material, "range", low=Amount(value))
    reading.draft.note(f'Took "{material.text}" to mean all that is above {value:g} HU.')
    is_colored = kind == "volume" or clause.has("color", "colormap", "color_by")
    return {} if is_colored else {"color": _COLORS[value]}


def name(clause: Clause, kind: str, shapes: list[Parameters]) -> Parameters:
    """A material names a layer whose values are known."""
    material = clause.take("material")
    if material is None or (kind == "slice" and material["name"] in ("lungs", "nuclei", "cells")):
        return {}
    has_values = all(shape.keys() & {"value", "low", "high"} for shape in shapes)
    if has_values or (kind == "volume" and clause.has("range", "transfer")):
        return {"name": material["name"]}
    raise unknown_material(material.text)


def unknown_material(said: str) -> Unclear:
    return Unclear(
        f'Nothing in this data is named "{said}". Give its value, as in "{said} at 500"; '
        f'"histogram" helps to find it.'
    )
