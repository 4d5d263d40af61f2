"""Clauses that ask about the data. One that is not understood whole is not answered."""

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.clauses import Clause
from ocula.language.scene.measuring import answering
from ocula.language.scene.medical.lines import located, plane_shown
from ocula.language.scene.ranges import closed_range
from ocula.language.scene.reading import Parameters, Reading
from ocula.state.layers import AXES

QUESTIONS = ("histogram", "profile", "line", "measure", "describe", "list_labels", "ask")
_SIZES = {"count", "volume", "fraction"}


def answer(reading: Reading, clause: Clause) -> None:
    clause.take_all("ask", "only", "all")
    if clause.thing.get("word") in ("volume", "mesh", "model", "line"):
        clause.take("thing")
    if not (clause.has("describe", "dataset") and reading.scene.data is None):
        reading.require_data()
    if clause.exception or clause.takes_away or clause.does in ("move", "switch"):
        raise Unclear("")
    is_charted = clause.has("list_labels", "histogram", "profile", "line")
    if not is_charted and (clause.has("measure") or clause.attributes & {"range", "low", "high"}):
        _measure(reading, clause)
        return
    action = _question(reading, clause, reading.data(clause))
    if clause.take("throughout") and reading.is_series and not isinstance(action, actions.Describe):
        raise Unclear('That is of one time step: "the histogram at the last step".')
    if clause.has("extent", "part"):
        raise Unclear('That is of all that is loaded; "crop" to a region first.')
    if clause.left:
        raise Unclear("")
    reading.apply(action)


def _question(reading: Reading, clause: Clause, data: Parameters) -> Action:
    if clause.take("list_labels"):
        return actions.ListLabels(**data)
    if clause.take("histogram"):
        for phrase in clause.take_all("bins", "log_scale"):
            data |= phrase.slots
        return actions.GetHistogram(**data, **closed_range(clause, reading.block(data)))
    if clause.take_all("profile") or clause.has("line"):
        return actions.GetProfile(**data, **_line(reading, clause, data))
    if clause.take("describe") or (clause.said("dataset", "subject") and "field" not in data):
        return actions.Describe(**data)
    if not clause.said("a") and clause.has("thing", "attribute") and reading.scene.layers:
        clause.take("thing")
        clause.attribute("isovalue", "place")
        return actions.ListLayers()
    raise Unclear("")


def _measure(reading: Reading, clause: Clause) -> None:
    """A measurement among words that only the scene's grammar knows."""
    if end := clause.attribute("range", "low", "high"):
        names = {"range": ("min", "max"), "low": ("min",), "high": ("max",)}[end["name"]]
        if not clause.has("measure"):
            clause.put(end, "measure", measures=(names,))
    for phrase in clause.all("throughout"):
        clause.recast(phrase, "series" if reading.is_series else "subject")
    asked = {name for said in clause.all("measure") for group in said["measures"] for name in group}
    values = clause.peek("values")
    if values and asked <= _SIZES and len(values["amounts"]) == 1 and not values["amounts"][0].of:
        clause.recast(values, "equal", value=values["amounts"][0])
    if clause.has("place"):
        raise Unclear('Say where: "on the z slice 40", "at 10, 20, 30", "for x from 10 to 40".')
    answering.answer(reading, clause)


def _line(reading: Reading, clause: Clause, data: Parameters) -> Parameters:
    block = reading.block(data)
    if line := clause.take("line"):
        clause.take_all("axes", "slant")
        clause.taken += clause.all("thing") * (clause.thing.get("kind") == "slice")
        return {end: located(reading, line[end], line, block) for end in ("start", "end")}
    if clause.take("slant"):
        return {"start": vector(block.bounds[0]), "end": vector(block.bounds[1])}
    through: list[float | None] = list(places.origin(clause, block) or (None,) * 3)
    plane_of = plane_shown(reading)
    if clause.thing.get("kind") == "slice" and (plane_of or clause.has("values")):
        clause.take("thing")
        if index := clause.take("values"):
            plane_of = plane_of[0] if plane_of else 2, int(index["amounts"][0].number)
    fixed = [place for place in clause.all("place") if "axis" in place.slots]
    clause.taken += [*fixed, *filter(places.is_middle, clause.all("place"))]
    for place in fixed:
        plane = places.placing(place["amounts"][0], place["axis"], place, block)
        axis = AXES.index(place["axis"])
        if "index" in plane and block.field.grid:
            through[axis] = block.field.grid.to_world([plane["index"]] * 3)[axis]
        elif "fraction" in plane:
            low, high = block.bounds[:, axis]
            through[axis] = low + plane["fraction"] * (high - low)
        else:
            through[axis] = plane["position"]
    free = [axis for axis in AXES if all(axis != place["axis"] for place in fixed)]
    along: str = (free or AXES)[0]
    if (extent := clause.peek("extent")) and {"low", "high"} <= extent.slots.keys() and fixed:
        clause.take("extent")
        along = extent["axis"]
    if axes := clause.take("axes"):
        # Of a line, "horizontal" and "vertical" say how it runs, not what it is normal to.
        upright = "y" if 2 in (block.flat_axis, plane_of and plane_of[0]) else "z"
        along = axes["axes"][0]
        if "horizontal" in axes.text.lower() or "vertical" in axes.text.lower():
            along = "x" if along == "axial" else upright
    if plane_of and block.field.grid and through[plane_of[0]] is None:
        middle = [count // 2 for count in block.field.grid.shape]
        middle[plane_of[0]] = plane_of[1]
        through[plane_of[0]] = block.field.grid.to_world(middle)[plane_of[0]]
    if extent and extent in clause.taken:
        rest = [
            own if own is not None else at for own, at in zip(through, block.center, strict=True)
        ]
        ends = {"start": [*rest], "end": [*rest]}
        for point, end in zip(ends.values(), ("low", "high"), strict=True):
            point[AXES.index(extent["axis"])] = extent[end].position(extent["axis"], block)
        return {name: vector(point) for name, point in ends.items()}
    return {"axis": places.letter(along), "through": tuple(through)}
