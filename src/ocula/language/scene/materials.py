"""Bone, skin and the like, in data with no labels. Values are given or have evidence."""

import re
from dataclasses import replace

from ocula.actions import scene as actions
from ocula.actions.scene.base import require_values
from ocula.analysis.block import Block
from ocula.analysis.levels import default_transfer, is_fraction
from ocula.analysis.materials import materials_of
from ocula.engine.draft import Unclear
from ocula.errors import Undecided
from ocula.knowledge.features import lore, things
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading
from ocula.state.feature import Feature
from ocula.state.layers import Isosurface, Volume
from ocula.wording import quantity

_IMAGED = {"nuclei", "cells", "vessels", "vasculature", "arteries", "artery", "fingers", "plume"}
"""What is all that stands out in data that is of it."""


def read_unknown_name(reading: Reading, clause: Clause) -> None:
    """In "show the wake", a word that is not known is the name of something to look for."""
    thing, unknown = clause.peek("thing"), clause.peek("unknown")
    if thing and thing.get("word") == "interface" and not clause.has("values", "range", "material"):
        block = reading.block(reading.data(clause.trial()))
        fields = [block.field.name, *(field.name for field in reading.description.fields)]
        if lore.field_for("interface", fields) or is_fraction(block):
            clause.recast(thing, "material", name="interface")
    side, named = clause.peek("shift"), clause.peek("material", "named")
    if side and named and named.start == side.end + 1 and clause.does in ("show", "add"):
        # "The lower teeth" are not to be lowered.
        clause.recast(side, "unknown")
        unknown = clause.peek("unknown")
    is_plain = set(clause.kinds) <= {"unknown", "material", "only", "color", "opacity"}
    is_shown = clause.does in ("show", "add") or (clause.said("only") and not clause.verb)
    if not (
        unknown and is_plain and is_shown and reading.scene.data and clause.is_definite(unknown)
    ):
        return
    words = clause.all("unknown", "material")
    name = reading.request[words[0].start : words[-1].end].lower()
    is_one_name = len(name.split()) == sum(len(word.text.split()) for word in words)
    if is_one_name and re.fullmatch(r"[a-z-]+( [a-z-]+){0,2}", name) and not clause.commands:
        clause.taken += words
        clause.put(replace(words[0], text=name), "material", name=name, is_guess=True)


def read_namesake(reading: Reading, clause: Clause) -> None:
    """In or beside skull.vti, "the skull" is what the evidence says, as anywhere. Only where
    there is none is it that dataset."""
    from ocula.knowledge.features.naming import Unnamed, identify

    if not (dataset := clause.peek("dataset")) or reading.scene.data is None:
        return
    name, is_open = dataset.text.lower(), reading.scene.sources == dataset["source"]
    is_surface = clause.thing.get("kind", "isosurface") in ("isosurface", "surface")
    is_plain = set(clause.kinds) <= {"dataset", "thing", "only", "color", "opacity"}
    is_thing = things.is_anatomy(name) or name.removesuffix("s") in lore.known_names()
    if not (is_surface and is_plain and is_thing and clause.does in ("", "show", "add")):
        return
    data = reading.block().selection
    try:
        found = identify(name, reading.scene, reading.workspace, data, may_look=False)
        is_feature = is_open or not found.part_of
    except Unnamed as why:
        is_feature = is_open and why.is_absent
    if is_feature:
        clause.recast(dataset, "material", name=name)
    elif is_open:
        reading.draft.note(f'Took "{dataset.text}" to mean the whole dataset, by its name alone.')


def is_by_name(clause: Clause, kind: str) -> bool:
    """Whether the clause asks for a surface by its name alone."""
    shaping = "values", "range", "numbered", "every"
    return kind == "isosurface" and clause.has("material") and not clause.has(*shaping)


def show(reading: Reading, clause: Clause, parameters: Parameters, block: Block) -> None:
    material = clause.take_all("material")[0]
    clause.attribute("isovalue")
    # Large data is read as finely as the budget allows before anything is looked for in it.
    require_values(block, varied=False)
    name = material["name"]
    if clause.said("only", "instead"):
        parameters = parameters | {"reveal": False}
    try:
        reading.apply(actions.ShowFeature(**{"feature": name} | parameters))
    except Undecided as error:
        # A word that is no known thing may ask for something that a model can make.
        error.is_final = not material.get("is_guess") or things.is_anatomy(name)
        raise


def supply_range(reading: Reading, clause: Clause, kind: str, block: Block) -> Parameters:
    """Give a named thing's solid or cloud its values, where the clause has none; and its look."""
    material = clause.peek("material")
    if material is None or kind not in ("isovolume", "volume") or clause.has("values", "range"):
        return {}
    if kind == "volume" and material["name"] in _IMAGED:
        return {}
    found, low, high = _values_of(reading, material, block)
    if found.pieces and not found.pieces.outside:
        raise Unclear(f'"{material.text}" can be told from the air outside only as a surface.')
    ends = {end: Amount(at) for end, at in (("low", low), ("high", high)) if at is not None}
    clause.put(material, "range", **ends)
    is_colored = kind == "volume" or clause.has("color", "colormap", "color_by")
    return {} if is_colored or not found.color else {"color": found.color}


def clear_away(reading: Reading, clause: Clause) -> None:
    """Take from a volume rendering the values of a thing that has no layer of its own."""
    material = clause.take_all("material")[0]
    volume = next((one for one in reading.scene.shown if isinstance(one, Volume)), None)
    if volume is None:
        surfaces = [
            one for one in reading.scene.shown if isinstance(one, Isosurface) and one.reason
        ]
        if not (
            surfaces
            and surfaces == list(reading.scene.shown)
            and all(map(reading.is_new, surfaces))
        ):
            raise unknown_material(material.text)
        found, low, _ = _values_of(reading, material, reading.block_of(surfaces[0]), says=False)
        if found.part_of or low is None or any(one.value <= low for one in surfaces):
            raise Unclear(f'Values do not set "{material.text}" apart from what is drawn.')
        return
    block = reading.block_of(volume)
    found, low, high = _values_of(reading, material, block, says=False)
    if found.part_of:
        raise Unclear(f'Values do not set "{material.text}" apart from the {found.part_of}.')
    if low is not None and high is None:
        # The thing ends where the next material begins, and its own rim goes with it.
        high = next((one.low for one in materials_of(block) if one.low > low), None)
        low = max((one.high for one in materials_of(block) if one.high < low), default=None)
    reading.draft.note(f'The evidence for "{material.text}" is {found.evidence}.')
    reading.apply(actions.SetTransferFunction(layers=(volume.id,), opacity=0, low=low, high=high))


def _values_of(
    reading: Reading, material: Phrase, block: Block, says: bool = True
) -> tuple[Feature, float | None, float | None]:
    from ocula.knowledge.features.naming import Unnamed, identify

    try:
        found = identify(material["name"], reading.scene, reading.workspace, block.selection)
    except Unnamed:
        raise unknown_material(material.text) from None
    is_below = found.pieces.is_below if found.pieces else False
    low, high = found.range or ((None, found.value) if is_below else (found.value, None))
    if says:
        sides = (("above", low), ("below", high))
        ends = (f"{side} {quantity(at, block.field.units)}" for side, at in sides if at is not None)
        part = f", which is all the {found.part_of}" * bool(found.part_of)
        reading.draft.note(
            f'Took "{material.text}" to mean all that is {" and ".join(ends)}{part}; the evidence '
            f"is {found.evidence}."
        )
    return found, low, high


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
    if kind == "slice":
        raise Unclear(
            f'A name cannot place a slice. Say where, as in "axial slice 40", and "show the '
            f'{material.text}" for its surface.'
        )
    raise unknown_material(material.text)


def unknown_material(said: str) -> Unclear:
    return Unclear(
        f'I have no values for "{said}" to do that with. "Show the {said}" looks for it by name, '
        'and "list the materials" gives values to choose from.'
    )
