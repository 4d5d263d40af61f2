"""Ranges of values in a clause, and a volume's opacity over them."""

from ocula.actions import scene as actions
from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading


def value_range(clause: Clause, block: Block) -> Parameters:
    """`low` and `high`, where the clause gives them."""
    if ends := clause.take("range"):
        if ends.get("is_nonzero") and block.summary.min < 0:
            raise Unclear(f'{block.name} lies on both sides of zero; say "above 0" or "below 0".')
        return {end: ends[end].value(block) for end in ("low", "high") if end in ends.slots}
    values = clause.peek("values")
    if values and len(values["amounts"]) <= 2 and not values["by"]:
        clause.take("values")
        numbers = (amount.value(block) for amount in values["amounts"])
        return dict(zip(("low", "high"), numbers, strict=False))
    return {}


def closed_range(clause: Clause, block: Block) -> Parameters:
    """For an action that includes both ends, where "above 0" would take in the background."""
    is_strict = any(ends.get("strict") for ends in clause.all("range"))
    found = value_range(clause, block)
    least, most = block.summary.min, block.summary.max
    if is_strict and found == {"low": least}:
        is_whole = block.values.dtype.kind in "iu"
        return {"low": least + (1 if is_whole else (most - least) * 1e-6)}
    return found


def window(reading: Reading, clause: Clause, block: Block, layers: tuple[int, ...]) -> None:
    """Set the transfer function of these volumes, if the clause speaks of it."""
    clause.attribute("transfer")
    changes: list[Parameters] = []
    if transfer := clause.take("transfer"):
        points = tuple((amount.value(block), opacity) for amount, opacity in transfer["points"])
        changes = [{"points": points or None}]
    elif clause.has("range"):
        ends = value_range(clause, block)
        clause.take_all("only", "all")
        for end, other in (("low", "high"), ("high", "low")):
            if end in ends and block.summary.min < ends[end] < block.summary.max:
                changes.append({"opacity": 0, other: ends[end]})
        if not changes:
            raise Unclear(f"{block.name} runs from {block.summary.min:g} to {block.summary.max:g}.")
    for layer in layers:
        for change in changes:
            reading.apply(actions.SetTransferFunction(layers=(layer,), **change))


def band(reading: Reading, clause: Clause, block: Block, layers: tuple[int, ...]) -> None:
    """As in "make values below 500 transparent"."""
    said = clause.take_all("opacity", "fade")[0]
    opacity = said.get("opacity")
    if said.text.lower() in ("transparent", "clear") or said.get("sign") == -1:
        opacity = 0
    if opacity is None:
        raise Unclear('Say how opaque those values should be: "opacity 0.5 above 1000".')
    clause.take_all("all", "off", "material")
    clause.attribute("transfer")
    ends = value_range(clause, block)
    reading.apply(actions.SetTransferFunction(layers=layers, opacity=opacity, **ends))


def band_of(reading: Reading, clause: Clause) -> Clause | None:
    """In "a volume with all below 500 transparent", the opacity is that of those values."""
    ends, opacity = clause.peek("range"), clause.peek("opacity")
    if not (ends and opacity and ends.end < opacity.start):
        return None
    is_extreme = opacity["opacity"] in (0, 1) or opacity.text.lower() == "transparent"
    if not is_extreme or "," in reading.request[ends.end : opacity.start]:
        return None
    clause.taken += [ends, opacity]
    return Clause([ends, opacity])
