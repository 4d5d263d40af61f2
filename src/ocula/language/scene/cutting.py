"""Crops, which keep a box of the data, and clips, which cut one side of the picture away."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ocula.actions.scene import Clip, Crop, Unclip
from ocula.analysis.block import Block
from ocula.analysis.viewpoint import Compass
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount, counts_voxels
from ocula.language.scene.clauses import Clause
from ocula.language.scene.places import letter, letters, placing, planes
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.language.scene.references import find, missing
from ocula.state.layers import AXES, Axis


def crop(reading: Reading, clause: Clause) -> None:
    block = reading.block()
    is_cut = _is_cut(clause)
    clause.take_all("only", "all")
    if clause.thing.get("word") in ("volume", "slice") and clause.is_definite(clause.thing):
        clause.take("thing")
    if (
        clause.said("crop")
        and "stack" in clause.words(reading.request).lower()
        and clause.kinds == ["range"]
    ):
        clause.put(clause.left[0], "axes", axes=("z",))
    if clause.has("axes") and (ends := clause.take("range")):
        for axis in letters(clause.take_all("axes")[0]):
            clause.put(ends, "extent", **ends.slots, axis=axis)
    extents = [_from_the_start(extent, block) for extent in clause.take_all("extent")]
    parts = clause.take_all("part")
    if not (extents or parts):
        raise Unclear('Say what to keep: "crop x from 20 to 100", "crop to the top half".')
    for part in parts:
        reading.apply(Crop(**_part_ranges(reading, clause, part, is_cut), unit="fraction"))
    if extents:
        kept = [_complement(extent) if is_cut else extent for extent in extents]
        reading.apply(Crop(**_ranges(kept, block)))


def box_of(reading: Reading, clause: Clause, block: Block) -> Parameters:
    """The one crop that would keep what a clause places."""
    if part := clause.take("part"):
        return _part_ranges(reading, clause, part, is_cut=False) | {"unit": "fraction"}
    extents = [_from_the_start(extent, block) for extent in clause.take_all("extent")]
    told = clause.take("reckoning")
    return _ranges([replace(p, slots=p.slots | told.slots) if told else p for p in extents], block)


def _is_cut(clause: Clause) -> bool:
    """Whether the clause names what goes, and not what stays."""
    verbs = clause.take_all("crop", "clip", "cut")
    if any(verb.get("is_kept") for verb in verbs) or clause.does == "keep":
        return False
    is_cutting = any(verb.get("is_cut") or verb.text.lower().endswith("off") for verb in verbs)
    return bool(clause.take("off")) or is_cutting or clause.takes_away


def _from_the_start(extent: Phrase, block: Block) -> Phrase:
    """The last ten slices, as indices."""
    low, grid = extent.get("low"), block.field.grid
    if not (low and low.of == "last" and grid):
        return extent
    first = Amount(grid.shape[AXES.index(extent["axis"])] - low.number)
    return replace(extent, slots=extent.slots | {"low": first})


def _complement(extent: Phrase) -> Phrase:
    slots = dict(extent.slots)
    low, high = slots.pop("low", None), slots.pop("high", None)
    if low and high:
        raise Unclear("A crop keeps one box, and cannot take a piece out of its middle.")
    gap = 1 if extent.get("is_index") and not extent.get("strict") else 0
    if low:
        return replace(extent, slots=slots | {"high": replace(low, number=low.number - gap)})
    return replace(extent, slots=slots | {"low": replace(high, number=high.number + gap)})


def _ranges(extents: list[Phrase], block: Block) -> Parameters:
    ends: dict[Axis, dict[str, Amount]] = {}
    for extent in extents:
        own = {end: extent[end] for end in ("low", "high") if end in extent.slots}
        ends[extent["axis"]] = ends.get(extent["axis"], {}) | own
    given = {axis: list(both.values()) for axis, both in ends.items()}
    is_world = any(extent.get("is_coordinate") for extent in extents)
    is_index = any(extent.get("is_index") for extent in extents)
    unit: Literal["index", "world", "fraction"] = "world"
    if any(end.of for both in given.values() for end in both):
        unit = "fraction"
    elif is_index or (not is_world and counts_voxels(given, block, True)):
        unit = "index"

    def number(axis: Axis, end: Amount | None) -> float | None:
        if end is None:
            return None
        return end.position(axis, block) if unit == "world" else end.number

    ranges: Parameters = {"unit": unit}
    for axis, both in ends.items():
        ranges[axis] = number(axis, both.get("low")), number(axis, both.get("high"))
    return ranges


def _part_ranges(reading: Reading, clause: Clause, part: Phrase, is_cut: bool) -> Parameters:
    share = part["share"]
    if "side" in part.slots:
        axis, sign = _toward(reading, part, _cut_axis(clause))
        clause.take("axes")
        share, sign = (1 - share, -sign) if is_cut else (share, sign)
        return {axis: (1 - share, 1) if sign > 0 else (0, share)}
    if is_cut:
        raise Unclear("A crop keeps one box, and cannot take a piece out of its middle.")
    axes, flat = clause.take("axes"), reading.block().flat_axis
    along = [part["axis"]] if "axis" in part.slots else letters(axes) if axes else AXES
    middle = (0.5 - share / 2, 0.5 + share / 2)
    return {axis: middle for axis in along if AXES.index(axis) != flat}


def _cut_axis(clause: Clause) -> Axis | None:
    named = [
        p["axes"][0] if p.kind == "axes" else p.get("axis") for p in clause.all("axes", "place")
    ]
    return next((letter(axis) for axis in named if axis and axis != "orthogonal"), None)


def _toward(reading: Reading, part: Phrase, along: Axis | None = None) -> tuple[Axis, int]:
    """The world axis and the way along it. The upper half along x is that of greater x."""
    along, side = part.get("axis", along), part["side"]
    if side in "+-":
        return along or "x", 1 if side == "+" else -1
    compass = Compass(reading.scene, reading.workspace)
    way = compass.side(side) * np.sign(compass.stretch())
    if compass.block.flat_axis is not None and side in ("top", "bottom"):
        way = compass.viewpoint().up * (1 if side == "top" else -1)
    axis = int(np.abs(way).argmax())
    if along in (None, AXES[axis]):
        return AXES[axis], int(np.sign(way[axis]))
    if side not in ("top", "bottom"):
        raise Unclear(f"The {side} lies along {AXES[axis]}, not {along}.")
    return letter(along), 1 if side == "top" else -1


def clip(reading: Reading, clause: Clause) -> None:
    # "The top half", with no word for cutting, is what stays.
    is_kept = clause.has("part") and not (clause.has("clip", "cut", "off") or clause.takes_away)
    is_kept |= any(verb.get("is_kept") for verb in clause.take_all("clip", "cut"))
    is_kept |= bool(clause.take("only"))
    is_kept |= (
        clause.does in ("keep", "show") and clause.said("part", "extent") and not clause.said("off")
    )
    clause.take_all("off", "all")
    clipped = _clipped(reading, clause)
    sign = -1 if is_kept else 1
    cuts = _extent_cuts(clause, reading.block(), sign) + _part_cuts(reading, clause, sign)
    cuts = cuts or _plane_cuts(reading, clause)
    if len(reading.scene.clips) == 1 and (
        clause.said("instead") or clause.does in ("move", "switch")
    ):
        reading.apply(Unclip())
    for cut in cuts:
        reading.apply(Clip(**cut, **clipped))


def _clipped(reading: Reading, clause: Clause) -> Parameters:
    """The layers to clip, where it is not all of them."""
    word = clause.thing.get("word")
    if word == "slice" and not clause.said("the"):
        clause.take("thing")
    clause.taken += [thing for thing in clause.all("thing") if thing.get("word") == "plane"]
    if not clause.has("thing", "labels", "named"):
        return {}
    whose = Clause(clause.all("thing", "labels", "named", "rank", "depth", "the"))
    layers = find(reading, whose)
    clause.taken += whose.taken
    if not layers and (reading.scene.layers or word not in ("volume", "model", "mesh", "surface")):
        raise missing(reading, clause)
    return {"layers": ids(layers)} if layers else {}


def _side(axis: str, way: float) -> str:
    return f"{'+' if way > 0 else '-'}{axis}"


def _extent_cuts(clause: Clause, block: Block, sign: int) -> list[Parameters]:
    cuts = []
    for extent in clause.take_all("extent"):
        axis = extent["axis"]
        way = -1 if {"low", "high"} <= extent.slots.keys() else sign
        for end, toward in (("low", way), ("high", -way)):
            if end in extent.slots:
                cuts.append(
                    {"side": _side(axis, toward)} | placing(extent[end], axis, extent, block)
                )
    if cuts:
        clause.take_all("place", "axes")
    return cuts


def _part_cuts(reading: Reading, clause: Clause, sign: int) -> list[Parameters]:
    cuts = []
    for part in clause.take_all("part"):
        if "side" not in part.slots:
            raise Unclear('A clip cuts one side away; try "crop to the middle half".')
        axis, way = _toward(reading, part, _cut_axis(clause))
        place = planes(clause, reading.block(), axis)[0]
        place.pop("axis", None)
        place = place or {"fraction": 1 - part["share"] if way > 0 else part["share"]}
        cuts.append({"side": _side(axis, way * sign)} | place)
    return cuts


def _plane_cuts(reading: Reading, clause: Clause) -> list[Parameters]:
    """The side that is cut away is the viewer's, so that the cut can be seen."""
    toward = Compass(reading.scene, reading.workspace).viewpoint().direction
    usual = None
    if reading.scene.clips and (clause.said("the", "instead") or clause.does == "move"):
        # A clip that is moved keeps its axis and its side.
        normal = np.array(reading.scene.clips[-1].normal)
        usual, toward = AXES[int(abs(normal).argmax())], np.where(normal == 0, toward, normal)
    cuts = planes(clause, reading.block(), usual)
    for cut in cuts:
        if plane := cut.pop("axis", None if "normal" in cut else usual):
            axis = letter(plane)
            cut["side"] = _side(axis, toward[AXES.index(axis)] or 1)
    return cuts
