"""Where planes and points lie."""

from math import cos, radians, sin

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.statistics import position_of, statistics
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Side, vector
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount, counts_voxels
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters
from ocula.language.scene.references import label_values
from ocula.state.layers import AXES, Axis, Vector

FACING: dict[Axis, Side] = {"x": "right", "y": "front", "z": "top"}
"""The side from which a plane across each axis is seen square on."""
_LETTERS: dict[str | None, Axis] = {None: "z", **{axis: axis for axis in AXES}}
_SLANT = (1.0, 1.0, 1.0)
_MOST_PLANES = 200


def letter(plane: str | None) -> Axis:
    """The axis that a plane is normal to."""
    found = ANATOMICAL_PLANES.get(plane or "") or _LETTERS.get(plane)
    if found is None:
        raise Unclear("Say one axis: x, y or z.")
    return found


def letters(axes: Phrase) -> tuple[Axis, ...]:
    return AXES if "orthogonal" in axes["axes"] else tuple(map(letter, axes["axes"]))


def is_middle(place: Phrase) -> bool:
    return bool(place["amounts"] == (Amount(0.5, of="whole"),))


def placing(amount: Amount, plane: str | None, said: Phrase, block: Block) -> Parameters:
    """One number as a plane's index, position or fraction."""
    axis, grid = letter(plane), block.field.grid
    if amount.of == "whole":
        return {"fraction": amount.number}
    if amount.of == "last" and grid:
        return {"index": grid.shape[AXES.index(axis)] - int(amount.number)}
    is_whole = amount.number % 1 == 0 and not amount.of
    if said.get("is_index") and is_whole:
        return {"index": int(amount.number)}
    if not said.get("is_coordinate"):
        is_equation = "axis" in said.slots and not said.get("is_counted")
        is_stack = grid is not None and not (grid.coordinates or grid.frame == "geographic")
        is_slice_number = is_stack and not (is_equation or amount.unit or amount.of)
        if grid and is_slice_number and 0 < amount.number < 1 and min(grid.spacing) >= 0.5:
            return {"fraction": amount.number}
        if is_whole and (is_slice_number or counts_voxels({axis: [amount]}, block, is_equation)):
            return {"index": int(amount.number)}
    return {"position": amount.position(axis, block)}


def world_point(at: Vector, block: Block, is_index: bool = False) -> Vector:
    amounts = {axis: [Amount(part)] for axis, part in zip(AXES, at, strict=True)}
    grid = block.field.grid
    if grid is None:
        return at
    # Replies give world positions, and one that is typed back must mean the same place.
    is_inside = ((grid.corners.min(axis=0) <= at) & (at <= grid.corners.max(axis=0))).all()
    is_world = is_inside and not np.allclose(grid.spacing, 1)
    is_index = is_index or (not is_world and counts_voxels(amounts, block, True))
    return vector(grid.to_world(at)) if is_index else at


def origin(clause: Clause, block: Block) -> Vector | None:
    """A point that is given, or that of an extreme or a label."""
    if point := clause.take("point"):
        at: Vector = point["at"]
        return (
            at
            if point.get("is_coordinate")
            else world_point(at, block, point.get("is_index", False))
        )
    if (extreme := clause.take("extreme")) and (found := statistics(block)):
        sample = found.argmax if extreme["pick"] == "max" else found.argmin
        return vector(position_of(block, sample))
    if (labels := clause.peek("labels")) and block.grid and block.is_labels:
        inside = np.argwhere(np.isin(block.values, label_values(labels)))
        if len(inside):
            clause.take("labels")
            return vector(block.grid.to_world(np.median(inside, axis=0)[::-1]))
    return None


def planes(clause: Clause, block: Block, usual: str | None = None) -> list[Parameters]:
    """The parameters of each plane that a clause places. `usual` is the axis where none is said."""
    axes = _axes(clause)
    common: Parameters = {}
    if normal := clause.take("normal"):
        common["normal"] = normal["normal"]
    if slants := clause.take_all("slant"):
        common.setdefault("normal", _tilted(slants, axes[0] if axes else usual))
        axes = []
    values = clause.peek("values", "place")
    is_triple = values is not None and "axis" not in values.slots and len(values["amounts"]) == 3
    if values and is_triple and (common or axes == ["orthogonal"]):
        at = vector([amount.number for amount in values["amounts"]])
        clause.recast(values, "point", at=at, is_index=values.get("is_index", False))
    if through := origin(clause, block):
        common["origin"] = through
    places = [place for place in clause.all("values", "place") if not place.get("by")]
    clause.taken += places
    if clause.has("numbered", "every") or len(places) > 1:
        places = [place for place in places if not is_middle(place)]
    if axes == ["orthogonal"] and any("axis" in place.slots for place in places):
        unplaced = [axis for axis in AXES if all(axis != place.get("axis") for place in places)]
        placed = [plane for place in places for plane in _at(place, [], usual, block)]
        return [{"axis": axis} for axis in unplaced] + placed
    found = [plane for place in places for plane in _at(place, axes, usual, block)]
    if (numbered := clause.peek("numbered")) and numbered["count"] == len(found or axes) > 1:
        clause.take("numbered")
    found = found or _spread(clause, axes, usual, block) or [{"axis": axis} for axis in axes]
    return [common | plane for plane in found or [{}]]


def _axes(clause: Clause) -> list[str]:
    """Those that are named. In "a vertical cut, normal to x", the second name says which."""
    said, again = clause.take("axes"), clause.peek("axes")
    if said and again and (_is_upright(said) or {*letters(said)} == {*letters(again)}):
        said = clause.take("axes")
    if said and _is_upright(said) and any(p.get("axis") == "x" for p in clause.all("place")):
        return ["x"]
    if said:
        return list(said["axes"])
    return [clause.thing["axis"]] if "axis" in clause.thing.slots else []


def _is_upright(axes: Phrase) -> bool:
    return axes["axes"] == ("coronal",) and not axes.text.lower().count("onal")


def _tilted(slants: list[Phrase], plane: str | None) -> Vector:
    """The normal of a plane that is turned by an angle about an axis."""
    slots = {name: value for slant in slants for name, value in slant.slots.items()}
    if "angle" not in slots:
        return _SLANT
    normal = np.eye(3)[AXES.index(letter(plane))]
    about = np.eye(3)[AXES.index(slots.get("about", "z" if normal[0] else "x"))]
    if about @ normal:
        # A plane turned about its own normal stays as it is, so another one is meant.
        normal = np.roll(normal, 1)
    angle = radians(slots["angle"])
    return vector(np.round(normal * cos(angle) + np.cross(about, normal) * sin(angle), 6))


def _at(place: Phrase, axes: list[str], usual: str | None, block: Block) -> list[Parameters]:
    amounts = place["amounts"]
    if "axis" in place.slots:
        if axes and place["axis"] not in map(letter, axes):
            along = letter(axes[0])
            raise Unclear(f"A {axes[0]} slice is placed along {along}, not {place['axis']}.")
        axes = [place["axis"]]
    named: list[str | None] = [*axes] or [None]
    pairs = [(axis, amount) for axis in named for amount in amounts]
    if len(named) == len(amounts):
        pairs = list(zip(named, amounts, strict=True))
    return [
        ({"axis": axis} if axis else {})
        | placing(amount, usual if axis in (None, "orthogonal") else axis, place, block)
        for axis, amount in pairs
    ]


def _spread(clause: Clause, axes: list[str], usual: str | None, block: Block) -> list[Parameters]:
    """Several slices along one axis: "five", "every 10", "from 20 to 60"."""
    if axes == ["orthogonal"] and (three := clause.peek("numbered")) and three["count"] == 3:
        clause.take("numbered")
    if len(axes) > 1 or axes == ["orthogonal"] or not clause.has("numbered", "every"):
        return []
    numbered, every = clause.take("numbered"), clause.take("every")
    ends = clause.take("range", "extent") or Phrase("range", "")
    named = ends.get("axis", axes[0] if axes else None)
    plane = {"axis": named} if named else {}
    if numbered and not (ends.slots or every):
        return [plane | {"fraction": share} for share in inner_series(0, 1, numbered["count"])]
    axis, grid = letter(named or usual), block.field.grid
    if every and every["step"].unit not in ("", "voxels") and not ends.slots:
        step = every["step"].position(axis, block)
        if grid and grid.frame in ("RAS", "LPS") and not grid.coordinates:
            # A scan may be oblique, and then its box is longer than its stack.
            along = int(np.abs(np.array(grid.axes)[:, AXES.index(axis)]).argmax())
            indices = series(0, grid.shape[along] - 1, step=step / grid.spacing[along])
            return [plane | {"index": index} for index in dict.fromkeys(map(round, indices))]
        low, high = block.bounds[:, AXES.index(axis)]
        return [plane | {"position": at} for at in series(low, high, step=step)]
    last = grid.shape[AXES.index(axis)] - 1 if grid else 0
    low, high = ends.get("low", Amount(0)), ends.get("high", Amount(last))
    count, step = numbered["count"] if numbered else 2, every["step"].number if every else 0
    numbers = series(low.number, high.number, count, step)
    if not (high.unit or high.of) and 5 < high.number <= last:
        numbers = [round(number) for number in numbers]
    return [plane | placing(Amount(n, high.unit, high.of), axis, ends, block) for n in numbers]


def series(low: float, high: float, count: int = 2, step: float = 0) -> list[float]:
    """From end to end: by a step if there is one, and otherwise so many."""
    wanted = abs((high - low) / step) + 1 + 1e-9 if step else count
    if wanted > _MOST_PLANES + 2:
        raise Unclear(f"That would be more than {_MOST_PLANES} layers; ask for fewer.")
    found = np.linspace(low, high, count)
    if step:
        found = min(low, high) + abs(step) * np.arange(int(wanted))
    return [float(f"{value:.6g}") for value in found]


def inner_series(low: float, high: float, count: int) -> list[float]:
    return series(low, high, count + 2)[1:-1]
