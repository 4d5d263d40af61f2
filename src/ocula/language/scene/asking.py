"""Clauses that ask about the data. One that is not understood whole is not answered."""

from typing import Any

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.adding import value_range
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import label_values
from ocula.state.layers import AXES

QUESTIONS = ("histogram", "profile", "measure", "describe", "list_labels", "ask")


def answer(reading: Reading, clause: Clause) -> None:
    clause.take_all("ask", "only", "all")
    thing = clause.peek("thing")
    if thing and thing.get("word") in ("volume", "mesh", "model", "line"):
        clause.take("thing")
    if not (clause.peek("describe", "dataset") and reading.scene.data is None):
        reading.require_data()
    action = _question(reading, clause, reading.data(clause))
    if clause.left or clause.does in ("hide", "remove", "without", "move"):
        raise Unclear("")
    reading.apply(action)


def _question(reading: Reading, clause: Clause, data: dict[str, Any]) -> Action:
    if clause.take("list_labels"):
        return actions.ListLabels(**data)
    if clause.take("histogram"):
        for phrase in clause.take_all("bins", "log_scale"):
            data |= phrase.slots
        return actions.GetHistogram(**data, **value_range(clause, reading.block(data)))
    if clause.take("profile"):
        return actions.GetProfile(**data, **_line(reading, clause, data))
    if measure := clause.take("measure"):
        names = tuple(dict.fromkeys(name for group in measure["measures"] for name in group))
        return actions.GetStatistics(**data, measures=names, **_part(reading, clause, data))
    if clause.attribute("range"):
        return actions.GetStatistics(
            **data, measures=("min", "max"), **_part(reading, clause, data)
        )
    if end := clause.attribute("low", "high"):
        return actions.GetStatistics(**data, measures=("min" if end["name"] == "low" else "max",))
    if clause.take("describe") or (clause.said("dataset", "subject") and "field" not in data):
        return actions.Describe(**data)
    if not clause.said("a") and (
        clause.attribute("isovalue", "place")
        and not clause.take("thing")
        or clause.said("thing")
        and not clause.left
    ):
        return actions.ListLayers()
    raise Unclear("")


def _part(reading: Reading, clause: Clause, data: dict[str, Any]) -> dict[str, Any]:
    """The values or labels that a question is about."""
    part: dict[str, Any] = {}
    if labels := clause.take("labels"):
        part["labels"] = label_values(labels)
    if ends := clause.peek("range"):
        part |= {"strict": ends.get("strict", False)} | value_range(clause, reading.block(data))
    elif (values := clause.peek("values")) and len(values["amounts"]) == 1:
        value = value_range(clause, reading.block(data))["low"]
        part |= {"low": value, "high": value}
    return part


def _line(reading: Reading, clause: Clause, data: dict[str, Any]) -> dict[str, Any]:
    block = reading.block(data)
    if line := clause.take("line"):
        clause.take_all("axes", "slant")
        return {end: places.world_point(line[end], block) for end in ("start", "end")}
    if clause.take("slant"):
        return {"start": vector(block.bounds[0]), "end": vector(block.bounds[1])}
    through: list[float | None] = list(places.origin(reading, clause, block) or (None,) * 3)
    fixed = [place for place in clause.take_all("place") if "axis" in place.slots]
    for place in fixed:
        plane = actions.AddSlice(**places.placing(place["amounts"][0], place["axis"], place, block))
        axis = AXES.index(place["axis"])
        through[axis] = plane.position
        if plane.index is not None and block.field.grid:
            through[axis] = block.field.grid.to_world([plane.index] * 3)[axis]
    axes = clause.take("axes")
    free = [axis for axis in AXES if all(axis != place["axis"] for place in fixed)]
    said = {"axial": "x", "coronal": "z"}.get(axes["axes"][0], axes["axes"][0]) if axes else None
    return {"axis": places.letter(said or (free or ["x"])[0]), "through": tuple(through)}
