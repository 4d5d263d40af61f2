"""What a name means in this data, from the best evidence that there is. A material's rank is
no evidence."""

import re

from ocula.analysis.block import Block
from ocula.analysis.materials import makeup_of, materials_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.knowledge.documents import Statement, stated_values
from ocula.knowledge.features import lore, things
from ocula.knowledge.features.corrections import key_of, names_of
from ocula.state.feature import BY_SIGHT, Feature
from ocula.state.layers import Pieces, Selection
from ocula.state.scene import Scene
from ocula.wording import plural, span

_SIDE = re.compile(r"(?:left|right|upper|lower|front|back) (.+)")
_NARROW = 0.1
"""A stated range within this share of the data's is one of isovalues, and not of a solid."""


class Unnamed(Refusal):
    """No evidence ties the name to anything. The message is a clause that says why."""

    def __init__(self, why: str, is_absent: bool = False) -> None:
        super().__init__(why)
        self.is_absent = is_absent
        """Whether the data is known to be, or to hold, something else."""


def data_for(name: str, scene: Scene, workspace: Workspace, data: Selection) -> Selection:
    """The field in which to look, where the request names none."""
    if told := names_of(scene, workspace, data.source).get(key_of(name)):
        return data.but(field=told.field, component=told.component)
    fields = [data.field, *(field.name for field in workspace.describe(scene, data.source).fields)]
    implied = lore.field_for(name.casefold(), fields) or data.field
    return data if implied == data.field else data.but(field=implied, component=None, region=None)


def identify(
    name: str, scene: Scene, workspace: Workspace, data: Selection, may_look: bool = True
) -> Feature:
    """Raises `Unnamed`. To look takes seconds, or tokens."""
    block = workspace.load(scene, data)
    told = names_of(scene, workspace, data.source).get(key_of(name))
    if told and (told.field, told.component) == (data.field, data.component):
        shape = {"value": told.value, "range": told.range, "pieces": told.pieces}
        return Feature(**shape, evidence="your own correction", reason="you named it")
    if block.is_labels:
        return _label(name, block)
    if place := re.fullmatch(r"material (-?\d+)", name):
        return numbered(int(place[1]), block)
    statements = stated_values(name, data.source, workspace.settings)
    if not statements and (side := _SIDE.fullmatch(name)):
        whole = identify(side[1], scene, workspace, data, may_look)
        return whole.but(part_of=whole.part_of or lore.tissue_of(side[1]) or "material")
    stated = [(one, found) for one in statements if (found := _stated(one, block))]
    if own := next((found for one, found in stated if one.is_of_this_data), None):
        return own
    why = "no correction, label, document or domain rule names it"
    try:
        known = lore.recognise(name, block)
    except lore.Absent as absent:
        if absent.is_sure:
            raise Unnamed(str(absent), is_absent=True) from None
        known, why = None, str(absent)
    if known and not stated and (tissue := lore.tissue_of(name)):
        # What is said of bone holds for the skull.
        statements = stated_values(tissue, data.source, workspace.settings)
        stated = [(one, found) for one in statements if (found := _stated(one, block))]
    # A document that may be of other data counts only where it does not contradict this data.
    for one, found in stated:
        if known is None:
            return found.but(doubt=f"{one.citation} does not say that it is about this dataset.")
        if found.value is not None and (
            one.is_of_this_data or _are_alike(found.value, known.value or 0, block)
        ):
            return known.but(value=found.value, evidence=found.evidence, reason=found.reason)
    return known or _seen(name, scene, workspace, block, why, may_look)


def material_names(scene: Scene, workspace: Workspace, block: Block) -> list[str]:
    """For each material, what is known of it without looking; empty where nothing is."""
    told = names_of(scene, workspace, block.selection.source).values()
    tissues, names = lore.tissue_names(block), []
    for material in materials_of(block):
        own = (
            name.name
            for name in told
            if name.field == block.field.name and name.value is not None
            if material.low <= name.value <= material.high
        )
        names.append(next(own, tissues.get(material, [""])[0]))
    return names


def _label(name: str, block: Block) -> Feature:
    for value, own in block.field.labels.items():
        if key_of(own.replace("_", " ")) == key_of(name) and value in block.labels:
            return Feature(value=value, evidence="the label table", reason="it is so labelled")
    raise Unnamed("no label has that name" if block.field.labels else "its labels have no names")


def numbered(number: int, block: Block) -> Feature:
    """From 1; -1 is the last."""
    materials = materials_of(block)
    if not 0 < abs(number) <= len(materials):
        has = (
            f"has {plural(len(materials), 'material')}" if materials else makeup_of(block).why_none
        )
        raise Refusal(f"{block.short_name} {has}.")
    own = materials[number - (number > 0)]
    reason = f"its surface is the most like all those from {span(own.low, own.high)}"
    return Feature(value=own.value, evidence="the similarity of isosurfaces", reason=reason)


def _stated(statement: Statement, block: Block) -> Feature | None:
    least, most = block.summary.min, block.summary.max
    units = block.field.units or "HU" * (-3100 < least < -900)
    if statement.units and statement.units.casefold() != units.casefold():
        return None
    low, high, value = statement.low, statement.high, statement.value
    said = Feature(evidence=statement.citation, reason=f'it says "{statement.quote}"')
    if value is None and low is not None and high is not None:
        if high - low > _NARROW * (most - least) and least < low and high < most:
            return said.but(range=(low, high))
        value = high if low <= least else low if high >= most else (low + high) / 2
    value = next(end for end in (value, low, high) if end is not None)
    return said.but(value=value) if least < value < most else None


def _are_alike(first: float, second: float, block: Block) -> bool:
    step = (block.summary.max - block.summary.min) / 30
    ranges = [(one.low - step, one.high + step) for one in materials_of(block)]
    return any(low <= min(first, second) and max(first, second) <= high for low, high in ranges)


def _seen(
    name: str, scene: Scene, workspace: Workspace, block: Block, why: str, may_look: bool
) -> Feature:
    from ocula.knowledge.features.sighting import sight

    if not materials_of(block):
        raise Unnamed(f"{block.short_name} {makeup_of(block).why_none}", is_absent=True)
    is_body = bool(lore.tissue_names(block))
    if is_body and things.named(name) and not things.is_anatomy(name):
        # A body's tissues are no plume, whatever they may resemble.
        may_look = False
    sighting = sight(name, scene, block.selection, workspace) if may_look else None
    if sighting is None:
        raise Unnamed(why, is_absent=is_body)
    material = sighting.material
    if not (material and sighting.is_sure):
        raise Unnamed(f"{why}, and {sighting.evidence}")
    return Feature(
        value=material.value if sighting.value is None else sighting.value,
        pieces=Pieces(specks=False, is_below=material.is_below) if block.grid else None,
        part_of="material" * sighting.is_part,
        bearings=sighting.bearings,
        evidence=BY_SIGHT,
        reason=f"{sighting.evidence}; like surfaces lie from {span(material.low, material.high)}",
    )
