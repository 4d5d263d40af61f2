"""Where slices, clips, crops and lines lie."""

from dataclasses import replace
from typing import Any

import numpy as np

from ocula.actions.scene import Clip, Crop
from ocula.analysis.block import Block
from ocula.analysis.statistics import position_of, statistics
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Compass, vector
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount, counts_voxels
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import find, label_values, missing
from ocula.state.layers import AXES, Axis, Vector

SLANT = (1.0, 1.0, 1.0)


def letter(plane: str | None) -> Axis:
    return AXES[AXES.index(ANATOMICAL_PLANES.get(plane or "axial", plane))]  # type: ignore[arg-type]


def placing(amount: Amount, plane: str | None, said: Phrase, block: Block) -> dict[str, Any]:
    """One number as a plane's index, position or fraction."""
    if amount.of == "whole":
        return {"fraction": amount.number}
    axis, is_coordinate = letter(plane), bool(said.get("is_coordinate"))
    is_coordinate |= "axis" in said.slots and not said.get("is_counted")
    is_index = said.get("is_index") or (
        not said.get("is_coordinate") and counts_voxels({axis: [amount]}, block, is_coordinate)
    )
    if block.grid and not is_coordinate and not amount.unit:
        is_stack = not (block.grid.coordinates or block.grid.frame == "geographic")
        is_index = is_index or (is_stack and amount.number % 1 == 0)
        if 0 < amount.number < 1 and is_stack and min(block.grid.spacing) >= 0.5:
            return {"fraction": amount.number}
    if is_index and amount.number % 1 == 0:
        return {"index": int(amount.number)}
    return {"position": amount.position(axis, block)}


def world_point(at: Vector, block: Block, is_index: bool = False) -> Vector:
    amounts = {axis: [Amount(part)] for axis, part in zip(AXES, at, strict=True)}
    grid = block.field.grid
    return (
        vector(grid.to_world(at))
        if grid and (is_index or counts_voxels(amounts, block, True))
        else at
    )


def origin(reading: Reading, clause: Clause, block: Block) -> Vector | None:
    """A point that is given, or that of an extreme or a label."""
    if point := clause.take("point"):
        return world_point(point["at"], block, point.get("is_index", False))
    if (extreme := clause.take("extreme")) and (found := statistics(block)):
        return vector(
            position_of(block, found.argmax if extreme["pick"] == "max" else found.argmin)
        )
    if (labels := clause.peek("labels")) and block.grid and block.is_labels:
        inside = np.argwhere(np.isin(block.values, label_values(labels)))
        if len(inside):
            clause.take("labels")
            return vector(block.grid.to_world(np.median(inside, axis=0)[::-1]))
    return None


def planes(
    reading: Reading, clause: Clause, block: Block, usual: str | None = None
) -> list[dict[str, Any]]:
    """The parameters of each plane that a clause places. `usual` is the axis where none is said."""
    said = clause.take("axes")
    again = clause.peek("axes")
    if (
        said
        and again
        and (
            said["axes"] == ("coronal",)
            and "coronal" not in said.text.lower()
            or [*map(letter, _letters(said))] == [*map(letter, _letters(again))]
        )
    ):
        said = clause.take("axes")
    thing = next((p for p in clause.phrases if p.kind == "thing" and "axis" in p.slots), None)
    axes = list(said["axes"] if said else [thing["axis"]] if thing else [])
    common: dict[str, Any] = {}
    if normal := clause.take("normal"):
        common["normal"] = normal["normal"]
    if clause.take("slant"):
        common.setdefault("normal", (0.0, -1.0, 1.0) if "45" in reading.request else SLANT)
    values = clause.peek("values", "place")
    is_point = values and "axis" not in values.slots and len(values["amounts"]) == 3
    if values and is_point and (common or axes == ["orthogonal"]):
        clause.taken.append(values)
        common["origin"] = world_point(
            vector([a.number for a in values["amounts"]]), block, values.get("is_index", False)
        )
    elif at := origin(reading, clause, block):
        common["origin"] = at
    places = [p for p in clause.all("values", "place") if not p.get("by")]
    clause.taken += places
    if axes == ["orthogonal"] and any("axis" in place.slots for place in places):
        axes = [axis for axis in AXES if all(axis != place.get("axis") for place in places)]
        spare = [{"axis": axis} for axis in axes]
        return spare + [p for place in places for p in _at(place, [], usual, block)]
    found = [plane for place in places for plane in _at(place, axes, usual, block)]
    found = (
        found or _spread(clause, axes, usual, block) or [{"axis": axis} for axis in axes] or [{}]
    )
    return [common | plane for plane in found]


def _at(place: Phrase, axes: list[str], usual: str | None, block: Block) -> list[dict[str, Any]]:
    amounts = place["amounts"]
    if "axis" in place.slots:
        if (
            axes
            and place["axis"] not in map(letter, axes)
            and (axes, place["axis"]) != (["coronal"], "x")
        ):
            raise Unclear(
                f"A {axes[0]} slice is placed along {letter(axes[0])}, not {place['axis']}."
            )
        axes = [place["axis"]]
    named: list[str | None] = [*axes] or [None]
    is_paired = len(named) == len(amounts)
    pairs = (
        zip(named, amounts, strict=True) if is_paired else ((a, n) for a in named for n in amounts)
    )
    return [
        ({"axis": axis} if axis else {})
        | placing(amount, (axis if axis != "orthogonal" else None) or usual, place, block)
        for axis, amount in pairs
    ]


def _spread(
    clause: Clause, axes: list[str], usual: str | None, block: Block
) -> list[dict[str, Any]]:
    """Several slices along one axis: "five", "every 10", "from 20 to 60"."""
    numbered, every = clause.take("numbered"), clause.take("every")
    if len(axes) > 1 or axes == ["orthogonal"] or not (numbered or every):
        return []
    plane = {"axis": axes[0]} if axes else {}
    ends = clause.take("range", "extent")
    if ends and "axis" in ends.slots:
        plane = {"axis": ends["axis"]}
    axis = letter(plane.get("axis") or usual)
    if ends is None and numbered:
        return [
            plane | {"fraction": (n + 1) / (numbered["count"] + 1)}
            for n in range(min(numbered["count"], 200))
        ]
    last = block.field.grid.shape[AXES.index(axis)] - 1 if block.field.grid else 0
    low, high = (
        ends.get(end, Amount(n)) if ends else Amount(n) for end, n in (("low", 0), ("high", last))
    )
    numbers = series(low.number, high.number, numbered, every)
    numbers = (
        [round(n) for n in numbers]
        if block.grid and not high.unit and not high.of and last >= high.number > 5
        else numbers
    )
    said = ends or Phrase("range", "")
    return [plane | placing(Amount(n, high.unit, high.of), axis, said, block) for n in numbers]


def series(low: float, high: float, numbered: Phrase | None, every: Phrase | None) -> list[float]:
    step = abs(every["step"].number) if every else 0
    count = int(abs(high - low) / step + 1e-9) + 1 if step else numbered["count"] if numbered else 2
    if count > 200:
        raise Unclear(f"That would be {count:,} layers; ask for fewer.")
    found = min(low, high) + step * np.arange(count) if step else np.linspace(low, high, count)
    return [float(f"{value:.6g}") for value in found]


def crop(reading: Reading, clause: Clause) -> None:
    block = reading.block()
    is_cut = any(p.get("is_cut") for p in clause.take_all("crop")) or clause.take("off")
    clause.take_all("only", "all")
    extents, parts = clause.take_all("extent"), clause.take_all("part")
    if (both := clause.peek("range")) and (axes := clause.take("axes")):
        clause.take("range")
        extents += [Phrase("extent", "", both.slots | {"axis": letter(a)}) for a in _letters(axes)]
    if is_cut:
        extents = [_complement(extent) for extent in extents]
    if not (extents or parts):
        raise Unclear('Say what to keep: "crop x from 20 to 100", "crop to the top half".')
    for part in parts:
        reading.apply(Crop(**_part_ranges(reading, part, bool(is_cut), clause), unit="fraction"))
    if not extents:
        return
    ends = {p["axis"]: [p.get("low"), p.get("high")] for p in extents}
    for axis, (low, high) in ends.items():
        if low and low.of == "last" and block.field.grid:
            ends[axis] = [Amount(block.field.grid.shape[AXES.index(axis)] - low.number), high]
    given = {axis: [end for end in both if end] for axis, both in ends.items()}
    is_world = any(p.get("is_coordinate") for p in extents)
    unit: Any = "world"
    if any(end.of for both in given.values() for end in both):
        unit = "fraction"
    elif any(p.get("is_index") for p in extents) or (
        not is_world and counts_voxels(given, block, True)
    ):
        unit = "index"
    ranges = {
        axis: tuple(
            end and (end.position(axis, block) if unit == "world" else end.number) for end in both
        )
        for axis, both in ends.items()
    }
    reading.apply(Crop(**ranges, unit=unit))


def _complement(extent: Phrase) -> Phrase:
    if {"low", "high"} <= extent.slots.keys():
        raise Unclear("A crop keeps one box, and cannot take a piece out of its middle.")
    other = {"low": "high", "high": "low"}
    return replace(
        extent, slots={other.get(name, name): value for name, value in extent.slots.items()}
    )


def _letters(axes: Phrase) -> tuple[str, ...]:
    return AXES if axes["axes"] == ("orthogonal",) else axes["axes"]


def _part_ranges(reading: Reading, part: Phrase, is_cut: bool, clause: Clause) -> dict[str, Any]:
    share = part["share"]
    if "side" not in part.slots:
        axes = clause.take("axes")
        along = [part["axis"]] if "axis" in part.slots else _letters(axes) if axes else AXES
        flat = reading.block().flat_axis
        middle = (0.5 - share / 2, 0.5 + share / 2)
        return {letter(a): middle for a in along if AXES.index(letter(a)) != flat}
    axis, sign = _toward(reading, part)
    share, sign = (1 - share, -sign) if is_cut else (share, sign)
    return {axis: (1 - share, 1) if sign > 0 else (0, share)}


def _cut_axis(clause: Clause) -> Axis | None:
    named = [
        p["axes"][0] if p.kind == "axes" else p.get("axis") for p in clause.all("axes", "place")
    ]
    return next((letter(axis) for axis in named if axis and axis != "orthogonal"), None)


def _toward(reading: Reading, part: Phrase, along: Axis | None = None) -> tuple[Axis, int]:
    """The world axis and the way along it. The upper half along x is that of greater x."""
    along = part.get("axis", along)
    if part["side"] in "+-":
        return along or "x", 1 if part["side"] == "+" else -1
    compass = Compass(reading.scene, reading.workspace)
    way = compass.side(part["side"]) * np.sign(compass.stretch())
    if compass.block.flat_axis is not None and part["side"] in ("top", "bottom"):
        way = compass.viewpoint().up * (1 if part["side"] == "top" else -1)
    axis = int(np.abs(way).argmax())
    if along and along != AXES[axis]:
        if part["side"] not in ("top", "bottom"):
            raise Unclear(f"The {part['side']} lies along {AXES[axis]}, not {along}.")
        return along, 1 if part["side"] == "top" else -1
    return AXES[axis], int(np.sign(way[axis]))


def clip(reading: Reading, clause: Clause) -> None:
    block = reading.block()
    is_kept = any(p.get("is_kept") for p in clause.take_all("clip", "cut"))
    is_kept |= bool(clause.take("only")) or (
        clause.does in ("keep", "show") and clause.said("part", "extent")
    )
    clause.take_all("off", "all")
    given: dict[str, Any] = {}
    thing = clause.peek("thing")
    if (
        thing
        and thing.get("word") in ("plane", "slice")
        and not (clause.said("the") and thing["word"] == "slice")
    ):
        clause.take("thing")
    if clause.peek("thing", "labels", "named"):
        whose = Clause([p for p in clause.all("thing", "labels", "named", "rank", "depth", "the")])
        layers = find(reading, whose)
        clause.taken += whose.taken
        if not layers and reading.scene.layers:
            raise missing(reading, clause)
        given = {"layers": tuple(layer.id for layer in layers)} if layers else {}
    sign = -1 if is_kept else 1
    cuts: list[dict[str, Any]] = []
    for extent in clause.take_all("extent"):
        if "low" in extent.slots and "high" in extent.slots:
            sign = -1
        for end, way in (("low", sign), ("high", -sign)):
            if end in extent.slots:
                side = f"{'+' if way > 0 else '-'}{extent['axis']}"
                cuts.append({"side": side} | placing(extent[end], extent["axis"], extent, block))
    if cuts:
        clause.take_all("place", "axes")
    for part in clause.take_all("part"):
        if "side" not in part.slots:
            raise Unclear('A clip cuts one side away; try "crop to the middle half".')
        axis, way = _toward(reading, part, _cut_axis(clause))
        place = planes(reading, clause, block, axis)[0]
        place.pop("axis", None)
        place = place or {"fraction": 1 - part["share"] if way > 0 else part["share"]}
        cuts.append({"side": f"{'+' if way * sign > 0 else '-'}{axis}"} | place)
    for plane in [] if cuts else planes(reading, clause, block):
        axis = plane.pop("axis", None)
        if axis:
            # The side that is cut away is the viewer's, so that the cut can be seen.
            toward = Compass(reading.scene, reading.workspace).viewpoint().direction
            plane["side"] = f"{'-' if toward[AXES.index(letter(axis))] < 0 else '+'}{letter(axis)}"
        cuts.append(plane)
    for cut in cuts:
        reading.apply(Clip(**cut, **given))
