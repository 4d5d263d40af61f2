"""Projections through a thickness of slices."""

import re
from dataclasses import replace

from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import places
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.looks import adjusted
from ocula.language.scene.medical.phrases import is_length
from ocula.language.scene.reading import Parameters
from ocula.state.layers import Slice
from ocula.state.scene import Scene

KINDS = ("projected", "slab", "thickness")
_THICKER = 2
_GROWS = re.compile("increas|decreas|reduc", re.IGNORECASE)
_MIP = {"kind": "volume", "blend": "maximum"}
_SEEN_FROM = {"front": "coronal", "back": "coronal", "left": "sagittal", "right": "sagittal"}
_SHORT = {
    "max": "maximum", "maximum": "maximum", "min": "minimum", "minimum": "minimum", "mean": "mean",
    "average": "mean", "avg": "mean", "sum": "sum",
}  # fmt: skip


def gathered(phrases: list[Phrase], scene: Scene) -> list[Phrase]:
    """A MIP is a volume rendering, unless it has a thickness or a slab is being looked at; and
    beside a projection, a length that is no place is its thickness."""
    has_slab = any(isinstance(layer, Slice) and layer.slab for layer in scene.shown)
    phrases = _from_its_side(_with_short_names(phrases))
    phrases = _of_the_slab(phrases) if has_slab else phrases
    is_moved = any(p.get("does") == "move" and not _GROWS.match(p.text) for p in phrases)
    if any(_is_mip(phrase) or phrase.kind in KINDS for phrase in phrases) and not is_moved:
        phrases = list(map(_as_thickness, phrases))
    if has_slab and any(phrase.get("does") in ("switch", "change") for phrase in phrases):
        phrases = list(map(_as_projection, phrases))
    if {layer.kind for layer in scene.shown} == {"slice"}:
        # With only slices in view, a MIP of some of them is a slab, and no crop.
        has_slab |= any(phrase.kind == "extent" for phrase in phrases) and any(
            map(_is_mip, phrases)
        )
    is_rotated = any(phrase.kind in ("in_depth", "turntable", "rotate") for phrase in phrases)
    if not (
        any(phrase.kind in KINDS for phrase in unpacked(phrases)) or (has_slab and not is_rotated)
    ):
        return [replace(p, kind="unknown") if p.kind == "centered" else p for p in phrases]
    found = []
    for phrase in phrases:
        if _is_mip(phrase):
            phrase = replace(phrase, kind="projected", slots={"projection": "maximum"})
        found.append(replace(phrase, kind="filler") if phrase.kind == "centered" else phrase)
    return found


def _of_the_slab(phrases: list[Phrase]) -> list[Phrase]:
    """Where one is shown, "the thickness" is its own, and "mean instead of max" a projection."""
    kinds = [phrase.kind for phrase in phrases]
    said = " ".join(phrase.text.lower() for phrase in phrases)
    if re.search(r"\b(use|instead|rather)\b", said) and "field" not in kinds:
        old = [at for at, p in enumerate(phrases) if re.match("instead of|rather than", p.text)]
        phrases = list(map(_as_projection, phrases))
        if old and [p.kind for p in phrases[old[0] + 1 :][:1]] == ["projected"]:
            del phrases[old[0] : old[0] + 2]
    thickness = next((p for p in phrases if p.text.lower() == "thickness"), None)
    if thickness and "slab" not in kinds:
        return [*phrases, replace(thickness, kind="slab", slots={})]
    verb = next((p for p in phrases if p.kind == "verb" and _GROWS.match(p.text)), None)
    if verb and "slab" in kinds and not thickness and any(p.get("by") for p in phrases):
        return [*phrases, replace(verb, kind="attribute", slots={"name": "scale"})]
    return phrases


def _with_short_names(phrases: list[Phrase]) -> list[Phrase]:
    """Beside a thickness or a bare "project", "mean" and "max" say which projection."""
    kinds = {phrase.kind for phrase in unpacked(phrases)}
    if kinds & {"slab", "thickness", "flatten"} and not (
        "projected" in kinds or any(map(_is_mip, phrases))
    ):
        phrases = list(map(_as_projection, phrases))
    is_named = any(phrase.kind == "projected" or _is_mip(phrase) for phrase in phrases)
    is_thick = bool(kinds & {"slab", "thickness"})
    found = []
    for phrase in phrases:
        if phrase.kind == "projected" and phrase["projection"] == "maximum" and not is_thick:
            phrase = replace(phrase, kind="thing", slots=_MIP)
        elif phrase.kind == "flatten":
            phrase = replace(phrase, kind="filler" if is_named else "thing", slots=_MIP)
        elif phrase.kind == "numbered" and is_named and "flatten" in kinds:
            phrase = replace(
                phrase, kind="thickness", slots={"amount": Amount(phrase["count"], "voxels")}
            )
        found.append(phrase)
    return found


def _from_its_side(phrases: list[Phrase]) -> list[Phrase]:
    """A flat projection that is seen from the left runs from left to right."""
    kinds = [phrase.kind for phrase in unpacked(phrases)]
    if "projected" not in kinds or "axes" in kinds or kinds.count("view") != 1:
        return phrases
    view = next((p for p in phrases if p.kind == "view" and len(p.get("sides", ())) == 1), None)
    if view is None or (plane := _SEEN_FROM.get(view["sides"][0])) is None:
        return phrases
    at = next(at for at, one in enumerate(phrases) if any(p.kind in KINDS for p in unpacked([one])))
    return [*phrases[:at], replace(view, kind="axes", slots={"axes": (plane,)}), *phrases[at:]]


def _is_mip(phrase: Phrase) -> bool:
    return phrase.kind == "thing" and phrase.get("blend") == "maximum"


def _as_projection(phrase: Phrase) -> Phrase:
    """As in "switch to the mean"."""
    said = re.fullmatch(r"(?:to )?(?:the )?(\w+)(?:[ -]intensity)?", phrase.text.lower())
    is_bare = said and phrase.kind in ("measure", "values", "question")
    how = _SHORT.get(said[1]) if said and is_bare else None
    return replace(phrase, kind="projected", slots={"projection": how}) if how else phrase


def _as_thickness(phrase: Phrase) -> Phrase:
    amounts: tuple[Amount, ...] = ()
    if phrase.kind == "values" and not (phrase["by"] or re.match("at|@", phrase.text, re.I)):
        amounts = phrase["amounts"]
    elif phrase.kind == "range" and "high" not in phrase.slots and phrase.get("strict"):
        amounts = (phrase["low"],)
    if not (amounts and is_length(amounts[0])):
        return phrase
    if len(amounts) == 2 and amounts[0].number == -amounts[1].number:
        # "± 2 slices" are five.
        both = 2 * abs(amounts[0].number) + (amounts[0].unit == "voxels")
        amounts = (Amount(both, amounts[0].unit),)
    return (
        replace(phrase, kind="thickness", slots={"amount": amounts[0]})
        if len(amounts) == 1
        else phrase
    )


def parameters(clause: Clause, block: Block, layer: Slice | None = None) -> Parameters:
    """Those of `Projecting`. `layer` is the one to be changed, if it is there already."""
    if not clause.has(*KINDS):
        return {}
    slab, said = layer and layer.slab, clause.take_all("slab")
    given: Parameters = dict(how.slots) if (how := clause.take("projected")) else {}
    if clause.takes_away or clause.take("off"):
        return {"projection": "none"}
    thickness = clause.take("thickness") or clause.take("extent")
    if thickness and "amount" in thickness.slots:
        return given | _so_thick(thickness["amount"], block)
    if thickness and thickness.slots:
        return given | _between(clause, thickness, block, layer)
    if slab and slab.thickness and (more := clause.take("resize")):
        factor = more.get("factor", _THICKER ** more.get("degree", 1))
        return given | {
            "thickness": slab.thickness * (factor if factor < 1 else factor ** more["sign"])
        }
    if slab and slab.thickness and clause.attribute("scale"):
        now = slab.thickness
        wanted = adjusted(
            clause, now, now / 2, lambda by, *_: by.position(None, block), "thickness"
        )
        return given | {"thickness": wanted}
    is_whole = bool(thickness or clause.take_all("all")) or any(
        re.search("whole|entire|full", phrase.text, re.I) for phrase in clause.all("subject")
    )
    if is_whole:
        return given | {"thickness": "whole"}
    is_placed = how and clause.has("values", "place", "point") and given["projection"] != "none"
    return given | (
        {"thickness": "usual"} if (said or is_placed) and not (slab and slab.thickness) else {}
    )


def _so_thick(amount: Amount, block: Block) -> Parameters:
    if amount.unit == "voxels" or not (amount.unit or block.length_units):
        if amount.number % 1 or amount.of:
            raise Unclear('Give a thickness as a length or in whole slices: "10 mm", "5 slices".')
        return {"slices": int(amount.number)}
    if amount.unit and not block.length_units:
        raise Unclear(
            f"The data has no unit of length, so {amount.number:g} {amount.unit} is not known; "
            'give a number of slices, or say "the lengths are in mm".'
        )
    return {"thickness": amount.position(None, block)}


def _between(clause: Clause, ends: Phrase, block: Block, layer: Slice | None) -> Parameters:
    """From one slice or position to another: a thickness, and the place of its middle."""
    if not {"low", "high"} <= ends.slots.keys():
        raise Unclear('Say both ends of the slab: "slices 10 to 30".')
    low, high = (
        ends[end] if "axis" in ends.slots else Amount(ends[end]) for end in ("low", "high")
    )
    is_index = ends.get("is_index", "axis" not in ends.slots)
    named = {"axis": ends["axis"]} if re.search(r"\b[xyz]\b", ends.text, re.I) else {}
    plane = named.get("axis") or next(
        (p["axes"][0] for p in clause.all("axes")), layer.axis if layer else None
    )
    told = Phrase("", "", named | {"is_index": is_index})
    first, last = (places.placing(end, plane, told, block) for end in (low, high))
    if "index" in first and "index" in last:
        start, stop = sorted((first["index"], last["index"]))
        count = stop + 1 - start
        clause.put(ends, "place", amounts=(Amount(start + count // 2),), is_index=True, **named)
        return {"slices": count}
    start, stop = (end.position(places.letter(plane), block) for end in (low, high))
    clause.put(ends, "place", amounts=(Amount((start + stop) / 2),), is_coordinate=True, **named)
    return {"thickness": abs(stop - start)}
