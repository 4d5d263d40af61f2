"""Questions about the separate things in a field: how many, which, and how large each is."""

import re
from itertools import pairwise, product
from math import inf, nextafter

from ocula.actions.measurements import MeasureObjects
from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.measuring.subjects import SOLIDS, judge_of
from ocula.language.scene.microscopy.questions import channels_for
from ocula.language.scene.reading import Parameters, Reading
from ocula.language.scene.references import label_values

_TRAITS = {
    "volume": ("volume",), "size": ("volume",), "count": ("voxels",), "area": ("area",),
    "perimeter": ("area",), "center": ("center",), "where": ("center",),
    "center_of_mass": ("center",), "extents": ("length", "extents"), "diameter": ("diameter",),
    "shape": ("sphericity", "shape"), "distance": ("distance",),
    "mean": ("mean",), "min": ("min",), "max": ("max",), "number": (),
}  # fmt: skip
_OF_EACH = {"sum": ("sum",), "median": ("median",), "std": ("std",)}
"""Without "each", these are of all the objects as one."""
_STATISTICS = ("mean", "median", "std", "min", "max", "sum")
_ALL = ["volume", "area", "center", "shape"]


def read_cells(reading: Reading, clause: Clause, data: Parameters, names: list[str]) -> list[str]:
    """Under a microscope, "cells" are objects; anywhere else, they are the grid's own."""
    said = (p for p in clause.all("objects", "measure") if re.search(r"\bcells?$", p.text, re.I))
    if (cells := next(said, None)) is None:
        return names
    block = judge_of(reading, data)
    is_imaged = block.is_labels or (block.grid is not None and block.grid.frame == "image")
    if is_imaged and not (clause.has("labels") or "grid" in cells.text):
        clause.recast(cells, "objects", sort="things", word="cell", is_plural=True)
        return ["number" if name == "count" and cells.kind == "measure" else name for name in names]
    clause.taken += [cells] * (cells.kind == "objects")
    return ["count" if name == "number" else name for name in names]


def read_comparison(clause: Clause) -> None:
    """In "is the liver larger than the heart?", the two are one list."""
    first, *others = clause.all("labels") or [Phrase("", "")]
    if others and any(p.get("is_of_two") or p.kind == "change" for p in clause.phrases):
        clause.taken += others
        numbers = [label_values(phrase) for phrase in (first, *others)]
        clause.recast(first, "labels", numbers=numbers)
    is_listed = any(map(_lists_several, clause.all("labels")))
    if is_listed and not clause.has("series", "between"):
        clause.taken += [p for p in clause.all("change") if p.text.lower().startswith("compar")]
    if not is_listed and any(phrase.get("is_comparing") for phrase in clause.phrases):
        raise Unclear('Sizes are compared between labels: "is label 1 larger than label 2?".')


def read_sizes(clause: Clause) -> None:
    """In "pieces larger than 50", the number is a size."""
    for ends in clause.all("range") if clause.has("objects") else ():
        if re.search(r"larger|bigger|smaller", ends.text, re.IGNORECASE):
            own = {end: ends[end] for end in ("low", "high") if end in ends.slots}
            if any(amount.unit or amount.of for amount in own.values()):
                raise Unclear('Give a size as a volume: "larger than 100 voxels", "over 5 mm3".')
            numbers = {end: amount.number for end, amount in own.items()}
            clause.recast(ends, "sizes", **numbers, unit="", strict=ends.get("strict", False))


def objects(
    reading: Reading, clause: Clause, given: Parameters, names: list[str]
) -> MeasureObjects | None:
    """None, with `given` completed, where the question is about them all as one."""
    said, each = clause.take_all("objects"), clause.take_all("each")
    is_listed = any(map(_lists_several, clause.taken))
    if not (said or each or is_listed or "number" in names or clause.has("spread")):
        return None
    judge = judge_of(reading, given)
    _own_up(reading, said, given, judge.is_labels)
    ranking = _read_rank(clause, given, names)
    names = [_of_area(name, judge) for name in names]
    statistics = [name for name in names if name in _STATISTICS]
    shapes = [name for name in names if name not in (*_STATISTICS, "number")]
    is_summed = _is_summed(clause) and set(shapes) <= _TRAITS.keys()
    known = _TRAITS | (_OF_EACH if each else {})
    is_as_one = clause.has("percentile", "exact") or not set(names) <= known.keys()
    is_as_one |= clause.has("total") and shapes == ["area"]
    # An object's row has its extents along its own axes, and none along the world's.
    is_as_one |= any(re.search(r"(?i)tall|height", p.text) for p in clause.all("measure"))
    is_several = "extents" in names and (is_listed or any(p.get("is_plural") for p in said))
    if is_as_one and not is_summed:
        _as_one(clause, given, judge.is_labels, bool(each or ranking or is_several))
        return None
    if not (names or given.get("pieces") or clause.has("sizes", "edge")):
        names = _ALL
    traits = [one for name in (shapes if is_summed else names) for one in known[name]]
    if clause.take("spread"):
        given["statistic"] = "histogram"
    elif is_summed or (statistics and not (shapes or each or is_listed or given.get("pieces"))):
        given["statistic"] = "sum" if "sum" in statistics else statistics[0]
    clause.take_all("measure", "table")
    # What opens to the edge of the data is no cavity.
    given |= {"at_edge": False} if any(noun["word"] == "cavity" for noun in said) else {}
    for phrase in clause.take_all("joins", "edge"):
        given |= phrase.slots
    given |= {"by_measure": True} if ranking else {}
    given |= {"measures": tuple(dict.fromkeys([*ranking, *traits]))} if ranking or traits else {}
    given |= channels_for(reading, clause, given)
    return MeasureObjects(**given | _limits(clause, given))


def _lists_several(phrase: Phrase) -> bool:
    """As "labels 3 and 4" and "the heart and the liver" do, and "the kidneys" does not."""
    if phrase.kind != "labels":
        return False
    return len(phrase["labels"] if "labels" in phrase.slots else label_values(phrase)) > 1


def _of_area(name: str, block: Block) -> str:
    return name if name != "extent" else "area" if block.flat_axis is None else "volume"


def _is_summed(clause: Clause) -> bool:
    """Whether a statistic is said of a size, as in "the mean volume", and not of the values."""
    said = [p for p in clause.phrases if p.kind in ("measure", "subject", "field")]
    kinds = [
        "values"
        if p.kind != "measure"
        else "statistic"
        if p["measures"][0][0] in _STATISTICS
        else "size"
        for p in said
        if p.kind != "measure" or p["measures"] != (("number",),)
    ]
    is_which = any(phrase.get("is_which") for phrase in clause.phrases)
    return ("statistic", "size") in pairwise(kinds) and not is_which


def _own_up(reading: Reading, said: list[Phrase], given: Parameters, is_labels: bool) -> None:
    for noun in (one for one in said if one["sort"] in ("things", "unsure") and not is_labels):
        if noun["sort"] == "unsure" and not given.keys() & SOLIDS:
            raise Unclear(f'Say which values the {noun.text} have: "{noun.text} below 50".')
        reading.draft.note(f'Took "{noun.text}" to mean connected pieces.')


def _read_rank(clause: Clause, given: Parameters, names: list[str]) -> list[str]:
    """As said, or as in "which label has the highest mean". Gives the trait that they are ranked
    by, where that is not their size."""
    ends = [name for name in names if name in ("min", "max")]
    if rank := clause.take("rank"):
        given["pieces"] = rank["ranks"]
        return [rank["by"]] if rank["by"] else []
    if not (ends and any(phrase.get("is_which") for phrase in clause.all("ask"))):
        return []
    names.remove(ends[0])
    given["pieces"] = (1 if ends[0] == "max" else -1,)
    usual = "mean" if clause.said("subject", "field") else "volume"
    return [one for one in _TRAITS.get(names[0] if names else usual, ())[:1] if one != "volume"]


def _as_one(clause: Clause, given: Parameters, is_labels: bool, is_each: bool) -> None:
    if is_each or clause.has("sizes"):
        raise Unclear(
            "Of each object I can give the volume, area, centre, length, diameter and shape, and "
            "the mean, median, deviation, sum, minimum and maximum."
        )
    if not given.keys() & {*SOLIDS, "pieces", "found"}:
        if not is_labels:
            raise Unclear('Say which values they have, as in "above 100".')
        given |= {"low": 0, "strict": True}


def _limits(clause: Clause, given: Parameters) -> Parameters:
    said, ends = clause.take_all("sizes"), list[float | None]([None, None])
    for phrase, (at, end) in product(said, enumerate(("low", "high"))):
        if end in phrase.slots:
            beyond = nextafter(phrase[end], -inf if at else inf)
            ends[at] = beyond if phrase["strict"] else phrase[end]
    units = {phrase["unit"] for phrase in said} - {""}
    if len(units) > 1 or len((units - {"voxels"}) | {given.get("unit")} - {None}) > 1:
        raise Unclear("Give the sizes in one unit.")
    found: Parameters = {"sizes": tuple(ends)} if said else {}
    for unit in units:
        found |= {"in_voxels": True} if unit == "voxels" else {"unit": unit}
    return found
