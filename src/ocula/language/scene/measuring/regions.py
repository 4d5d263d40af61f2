"""Where a measurement is taken, and when: boxes, slices, spheres, points and time steps."""

import numpy as np

from ocula.actions.measurements.tracks import eye_of
from ocula.actions.scene import AddSlice, GetStatistics
from ocula.analysis.block import Block
from ocula.analysis.climate.dates import is_dated, steps_at
from ocula.analysis.measuring.distances import KM_PER_DEGREE, is_globe
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.knowledge.features import lore
from ocula.language.grammar import Phrase
from ocula.language.scene import cutting, places
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.measuring.subjects import solid_of
from ocula.language.scene.reading import Parameters, Reading
from ocula.state.layers import AXES, Slice, Vector
from ocula.wording import point

_OPEN = (None, None)


def region_of(reading: Reading, clause: Clause, data: Parameters) -> Parameters:
    """A sphere, and a box or a slice."""
    block, found = reading.block(data), Parameters()
    if clause.take("crop") and not (block.selection.region or block.selection.box):
        raise Unclear('Nothing is cropped; give a box, as in "x from 10 to 40, y from 0 to 20".')
    if sphere := clause.take("sphere"):
        if not (center := point_of(reading, clause, data)):
            raise Unclear('Say where the sphere is: "within 10 of (20, 30, 40)".')
        found = {"center": center, "radius": length_of(sphere["radius"], block)}
    if clause.has("extent", "part"):
        ranges = cutting.box_of(reading, clause, block)
        box = tuple(ranges.get(axis) or _OPEN for axis in AXES)
        return found | {"box": box, "box_unit": ranges["unit"]}
    return found | (_slice(reading, clause, data) if clause.has("plane", "place") else {})


def _slice(reading: Reading, clause: Clause, data: Parameters) -> Parameters:
    said, block = clause.take("plane"), reading.block(data)
    if said and "amounts" in said.slots:
        clause.put(said, "values", **said.slots)
    shown = [layer for layer in reading.scene.shown if isinstance(layer, Slice)]
    shown = [layer for layer in shown if layer.id in reading.scene.focus] or shown
    if clause.has("values", "place"):
        plane, *others = places.planes(clause, block, shown[0].axis if shown else None)
        own = {name: data[name] for name in ("source", "field", "time") if name in data}
        bare = reading.scene.but(layers=(), stand_ins=())
        usual = {"axis": shown[0].axis} if shown and "normal" not in plane else {}
        drawn = AddSlice(**own | usual | plane).apply(bare, reading.workspace).state
        shown = [] if others else list(getattr(drawn, "layers", ()))
    elif axes := clause.take("axes"):
        shown = [layer for layer in shown if layer.axis in places.letters(axes)]
    if len(shown) != 1:
        raise Unclear('Say which one slice: "on the z slice 40".')
    if shown[0].axis is None or shown[0].index is None:
        raise Unclear("Only a slice along an axis of a grid can be measured.")
    ends = shown[0].index, shown[0].index
    return {"box": tuple(ends if axis == shown[0].axis else _OPEN for axis in AXES)}


def length_of(amount: Amount, block: Block) -> float:
    grid = block.field.grid
    if amount.unit == "voxels" and grid:
        steps = [step for step, n in zip(grid.spacing, grid.shape, strict=True) if n > 1]
        if np.ptp(steps) > 0.02 * max(steps) or is_globe(grid):
            raise Unclear("The voxels are not cubes, so give the radius as a length.")
        return amount.number * steps[0]
    if is_globe(grid):
        if not amount.unit:
            raise Unclear('Give the radius in km or in degrees: "within 500 km".')
        return amount.number * KM_PER_DEGREE if amount.unit == "°" else amount.in_units("km", "It")
    if amount.unit and not block.length_units:
        raise Unclear(f'The data\'s lengths have no unit; say "the lengths are in {amount.unit}".')
    return amount.position(None, block)


def point_of(reading: Reading, clause: Clause, data: Parameters) -> Vector | None:
    """One that is given, or that of an extreme, an eye, or a thing's centroid."""
    block, said = reading.block(data), clause.take("point")
    reckoning = clause.take("reckoning") if said or clause.has("place") else None
    if said and "at" in said.slots:
        return _given(said["at"], said.slots | (reckoning.slots if reckoning else {}), block)
    if said is None and len(each := [p for p in clause.all("place") if "axis" in p.slots]) > 1:
        clause.taken += each
        by_axis = {
            place["axis"]: place["amounts"][0].position(place["axis"], block) for place in each
        }
        wanted = [axis for at, axis in enumerate(AXES) if at != block.flat_axis or axis in by_axis]
        if sorted(by_axis) != wanted or sum(len(place["amounts"]) for place in each) != len(wanted):
            raise Unclear('A point has one number for each axis: "at 10, 20, 30".')
        at = tuple(by_axis[axis] for axis in wanted)
        return _given(at, {"is_coordinate": any(p.get("is_coordinate") for p in each)}, block)
    if eye := storm_eye(reading, clause, data):
        clause.taken.append(eye)
        found = eye_of(GetStatistics(**data).part(reading.scene, reading.workspace))
        return _noted(reading, eye, found.get("position"))
    if said is None:
        return None
    is_middle, own = said["of"] == "middle", clause.has("labels", "material", "named")
    if is_middle and not own:
        clause.take("whole")
        grid = block.extent
        return vector(grid.to_world(np.array(grid.shape) // 2) if grid else block.center)
    part = solid_of(reading, clause, data) if is_middle else {}
    asked = GetStatistics(**data | part, measures=("center" if is_middle else said["of"],))
    reading.draft.read(block.selection)
    outcome = asked.settled(reading.scene, reading.workspace).apply(
        reading.scene, reading.workspace
    )
    return _noted(reading, said, outcome.values["position"])


def storm_eye(reading: Reading, clause: Clause, data: Parameters) -> Phrase | None:
    """Words for a storm's centre, where the data is of wind or pressure."""
    storms = ("storm", "hurricane", "cyclone", "typhoon")
    eye = next((p for p in clause.all("material") if "eye" in p["name"].split()), None)
    eye = eye if eye and "wall" not in eye["name"] else None
    if eye is None and clause.said("track", "point", "radial"):
        eye = next((p for p in clause.all("whole") if p.text.lower() in storms), None)
    fields = [reading.block(data).field.name, *(one.name for one in reading.description.fields)]
    if eye is None or not (field := lore.field_for("eye", fields)):
        return None
    clause.take_all("whole")
    if field != fields[0] and not clause.said("track"):
        raise Unclear(f'An eye is found in {field}; say "switch to {field}" first.')
    return eye


def _noted(reading: Reading, said: Phrase, at: Vector | None) -> Vector:
    if at is None:
        raise Unclear("I find no eye here: the wind makes no ring about a calm centre.")
    reading.draft.note(f'Took "{said.text}" to mean {point(at)}.')
    return at


def _given(at: tuple[float, ...], said: Parameters, block: Block) -> Vector:
    is_index = said.get("is_index", False)
    if len(at) == 2:
        if (flat := block.flat_axis) is None:
            raise Unclear('This is a volume, so a point has three numbers: "at 10, 20, 30".')
        at = (*at[:flat], 0 if is_index else float(block.bounds[0, flat]), *at[flat:])
    is_world = said.get("is_coordinate") or (is_globe(block.grid) and not is_index)
    grid = block.field.grid
    is_world = is_world or not (is_index or (grid and (np.array(at) <= grid.shape).all()))
    return vector(at) if is_world else places.world_point(vector(at), block, is_index)


def steps_of(reading: Reading, clause: Clause, data: Parameters, is_span: bool) -> Parameters:
    """The two steps that are compared, or all from one to the other."""
    if not (between := clause.take("between")):
        return {}
    ends = []
    for slots in (between["first"], between["last"]):
        own = Clause([Phrase("time", between.text, slots)] * bool(slots))
        ends.append(reading.data(own).get("time", reading.block(data).selection.time))
    first, last = ends
    description = reading.block(data).source.describe()
    if is_span and "date" in between["last"] and is_dated(description):
        # "To March" takes in all of it.
        last = steps_at(description, between["last"]["date"])[-1]
    if first == last and not between["last"]:
        # At the first step, "since the first step" is up to the last.
        last = len(reading.block(data).source.describe().times) - 1
    every = range(min(first, last), max(first, last) + 1)
    return {"steps": tuple(every) if is_span else (first, last)}
