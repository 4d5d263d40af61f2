"""Bone, skin and the like, in data with no labels. Values are given or known, not guessed."""

from ocula.analysis.block import Block
from ocula.analysis.levels import default_transfer
from ocula.engine.draft import Unclear
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading
from ocula.state.layers import Volume

_HOUNSFIELD = {"bone": 300.0, "bones": 300.0, "skull": 300.0, "skeleton": 300.0, "skin": -300.0}
"""The usual thresholds on a calibrated CT. Values cannot tell one bone or organ from another."""
_IMAGED = {"nuclei", "cells", "vessels", "vasculature", "arteries", "artery", "fingers", "plume"}
"""What is all that stands out in data that is of it."""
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


def read_qualifiers(reading: Reading, clause: Clause) -> None:
    """Beside a number, "dense" or "low" adds nothing. Without one, only a volume's low values
    have a meaning: the faintest quarter of what it shows."""
    qualifiers = clause.take_all("qualifier")
    if not qualifiers or clause.has("range"):
        return
    if values := clause.peek("values"):
        if not (clause.has("thing", "attribute") or values.get("to") or values["by"]):
            # "The dense parts at 200" are a surface of their own.
            clause.put(qualifiers[0], "also")
        return
    volume = next((one for one in reading.scene.shown if isinstance(one, Volume)), None)
    is_cleared = clause.takes_away or clause.has("opacity", "fade", "clip", "cut")
    if not (volume and is_cleared and qualifiers[0].text.lower() in ("low", "weak", "dim", "dark")):
        raise Unclear(f'Say which values are "{qualifiers[0].text}": "above 100", "below 20".')
    block = reading.block_of(volume)
    start = min(value for value, alpha in volume.transfer or default_transfer(block) if alpha)
    cutoff = float(f"{start + (block.summary.robust_range[1] - start) / 4:.3g}")
    reading.draft.note(f'Took "{qualifiers[0].text}" to mean below {cutoff:g}.')
    clause.put(qualifiers[0], "range", high=Amount(cutoff))


def name(reading: Reading, clause: Clause, kind: str, shapes: list[Parameters]) -> Parameters:
    """A material names a layer whose values are known."""
    material = clause.take("material")
    if material is None:
        return {}
    has_values = all(shape.keys() & {"value", "low", "high"} for shape in shapes)
    if has_values or (kind == "volume" and clause.has("range", "transfer")):
        return {"name": material["name"]}
    is_cut_through = kind == "slice" and material["name"] == "lungs"
    if is_cut_through or (kind not in ("isosurface", "isovolume") and material["name"] in _IMAGED):
        reading.draft.note(f'Took "{material.text}" to mean the whole dataset.')
        return {}
    raise unknown_material(material.text)


def unknown_material(said: str) -> Unclear:
    return Unclear(
        f'Nothing in this data is named "{said}". Give its value, as in "{said} at 500"; '
        f'"histogram" helps to find it.'
    )
