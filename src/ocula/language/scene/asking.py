"""Clauses that ask about the data. One that is not understood whole is not answered."""

import re

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.adding import closed_range, value_range
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading
from ocula.language.scene.references import label_values
from ocula.state.layers import AXES

QUESTIONS = ("histogram", "profile", "line", "measure", "describe", "list_labels", "ask")
_SIZES = {"count", "volume", "fraction"}


def answer(reading: Reading, clause: Clause) -> None:
    clause.take_all("ask", "only", "all")
    if clause.thing.get("word") in ("volume", "mesh", "model", "line"):
        clause.take("thing")
    if not (clause.has("describe", "dataset") and reading.scene.data is None):
        reading.require_data()
    action = _question(reading, clause, reading.data(clause))
    if clause.take("throughout") and reading.is_series and not isinstance(action, actions.Describe):
        raise Unclear('A question is about one time step: "the maximum at the last step".')
    if clause.has("extent", "part"):
        raise Unclear('A question is about all that is loaded; "crop" to a region first.')
    if clause.left or clause.exception or clause.takes_away or clause.does in ("move", "switch"):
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
    if (size := clause.peek("measure")) and size.get("is_of_it"):
        scene = reading.scene
        focus = [one.value for one in scene.shown if one.kind == "label" and one.id in scene.focus]
        if not focus:
            clause.take("measure")
            return actions.Describe(**data)
        clause.put(size, "labels", numbers=[focus])
    if measures := _measures(clause):
        part = _part(reading, clause, data, _SIZES.issuperset(measures))
        if "labels" in part and not _SIZES.issuperset(measures):
            raise Unclear('Labels have sizes, not values: "what is the volume of label 1?".')
        return actions.GetStatistics(**data | part, measures=measures)
    if clause.take("describe") or (clause.said("dataset", "subject") and "field" not in data):
        return actions.Describe(**data)
    if not clause.said("a") and clause.has("thing", "attribute") and reading.scene.layers:
        clause.take("thing")
        clause.attribute("isovalue", "place")
        return actions.ListLayers()
    raise Unclear("")


def _measures(clause: Clause) -> tuple[str, ...]:
    if measure := clause.take("measure"):
        clause.attribute("range")
        return tuple(dict.fromkeys(name for group in measure["measures"] for name in group))
    end = clause.attribute("range", "low", "high")
    return {"range": ("min", "max"), "low": ("min",), "high": ("max",)}[end["name"]] if end else ()


def _part(reading: Reading, clause: Clause, data: Parameters, is_size: bool) -> Parameters:
    """The values or labels that a question is about."""
    part: Parameters = {}
    if labels := clause.take("labels"):
        part["labels"] = label_values(labels)
    values, scene = clause.peek("values"), reading.scene
    solid = next(
        (one for one in scene.shown if one.kind == "isovolume" and one.id in scene.focus), None
    )
    is_of_solid = re.search(r"\b(that|those|in it|region)\b", reading.request, re.IGNORECASE)
    if solid and is_size and not clause.left and (is_of_solid or reading.is_new(solid)):
        # "Threshold at 500: how many voxels is that?"
        part |= {"field": solid.data.field, "low": solid.range[0], "high": solid.range[1]}
    elif ends := clause.peek("range"):
        part |= {"strict": ends.get("strict", False)} | value_range(clause, reading.block(data))
    elif is_size and values and len(values["amounts"]) == 1 and not values["amounts"][0].of:
        value = value_range(clause, reading.block(data)).get("low")
        part |= {"low": value, "high": value}
    return part


def _line(reading: Reading, clause: Clause, data: Parameters) -> Parameters:
    block = reading.block(data)
    if line := clause.take("line"):
        clause.take_all("axes", "slant")
        return {end: places.world_point(line[end], block) for end in ("start", "end")}
    if clause.take("slant"):
        return {"start": vector(block.bounds[0]), "end": vector(block.bounds[1])}
    through: list[float | None] = list(places.origin(clause, block) or (None,) * 3)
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
    if axes := clause.take("axes"):
        # Of a line, "horizontal" and "vertical" say how it runs, not what it is normal to.
        upright = "y" if block.flat_axis == 2 else "z"
        along = axes["axes"][0]
        if "horizontal" in axes.text.lower() or "vertical" in axes.text.lower():
            along = "x" if along == "axial" else upright
    return {"axis": places.letter(along), "through": tuple(through)}
