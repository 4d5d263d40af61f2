"""What a measurement is of, as the parameters of a part."""

import re
from collections.abc import Sequence

from ocula.actions.base import REGISTRY
from ocula.actions.measurements import MeasureObjects
from ocula.actions.scene.base import require_values
from ocula.actions.scene.parts import OnPart
from ocula.actions.scene.solids import PORES
from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.knowledge.features import lore, things
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.datasets import is_segmentation
from ocula.language.scene.ranges import value_range
from ocula.language.scene.reading import Parameters, Reading, only_source
from ocula.language.scene.references import label_values
from ocula.state.layers import Isosurface, Label, Labels, Layer, Solid

SOLIDS = frozenset({"low", "high", "labels", "feature", "layer"})
_PASSING = ("read_data", "set_time", "set_spacing", "set_units")
_OF = re.compile(r"(?i)\b(?:of|in|within) (?:(?:the|this|my|all) )*$")
_OF_A_PART = set(OnPart.model_fields) - {"time"}


def data_of(reading: Reading, clause: Clause, is_of_values: bool) -> Parameters:
    """The field that is measured and, where it is another, the one that says which of it counts."""
    _read_namesakes(reading, clause)
    mask: Parameters = {}
    said = clause.all("field")
    clause.taken += [one for at, one in enumerate(said) if at and one.slots == said[0].slots]
    fields, datasets = clause.all("field"), clause.all("dataset")
    if len(fields) == 2 and clause.has("range", "equal", "labels", "objects"):
        mask["mask_field"] = fields[1]["field"]
        clause.taken += [fields[1]] * ("component" not in fields[1].slots)
    for dataset in datasets[-1:] if is_of_values and clause.has("labels", "objects") else ():
        source = only_source(dataset)
        is_another = len(datasets) == 2 or not reading.block().is_labels
        if is_another and reading.block({"source": source}).is_labels:
            mask["mask_source"] = source
            clause.taken.append(dataset)
    data = reading.data(clause)
    if named := next((p for p in clause.all("objects", "peaks") if "field" in p.slots), None):
        own = data.setdefault("field", named["field"])
        mask |= {} if own == named["field"] else {"mask_field": named["field"]}
    is_by_label = clause.has("labels") or any(p["sort"] == "labels" for p in clause.all("objects"))
    if is_by_label and not mask and not reading.block(data).is_labels:
        mask = labels_beside(reading, clause)
    return data | mask


def judge_of(reading: Reading, data: Parameters) -> Block:
    names = {"source": data.get("mask_source"), "field": data.get("mask_field")}
    own = {name: one for name, one in names.items() if one}
    return reading.block(own if "source" in own else data | own)


def labels_beside(reading: Reading, clause: Clause) -> Parameters:
    """Labels that are named, drawn or open, in the same file, or in a file named for this one."""
    scene = reading.scene
    if (said := clause.peek("labels")) and "labels" in said.slots:
        return {"mask_source": said["labels"][0].source, "mask_field": said["labels"][0].field}
    drawn = [layer.data for layer in scene.layers if reading.block_of(layer).is_labels]
    for data in [*drawn, *[scene.chosen] * reading.block().is_labels][:1]:
        return {"mask_source": data.source, "mask_field": data.field}
    for field in (field for field in reading.description.fields if field.role == "labels"):
        return {"mask_field": field.name}
    entries = reading.workspace.collection.datasets if reading.workspace.folder else []
    paths = [
        str(one.path)
        for one in entries
        if one.kind == "data" and is_segmentation(str(one.path), scene)
    ]
    if len(paths) != 1:
        raise Unclear(
            'This data has no labels; name the file that has them: "label 3 of labels.tif".'
        )
    return {"mask_source": paths[0]}


def _read_namesakes(reading: Reading, clause: Clause) -> None:
    """Beside skull.vti, "the skull" is that of the data that is open. In it, it is the skull where
    there is evidence of one, and otherwise all that is there."""
    from ocula.knowledge.features.naming import Unnamed, identify

    for dataset in clause.all("dataset") if reading.scene.data else ():
        name, is_open = dataset.text.lower(), reading.scene.chosen.source in dataset["source"]
        is_thing = things.is_anatomy(name) or name.removesuffix("s") in lore.known_names()
        if is_open and is_thing:
            try:
                data = reading.block().selection
                is_thing = not identify(name, reading.scene, reading.workspace, data, False).part_of
            except Unnamed:
                is_thing = False
        if is_thing:
            clause.recast(dataset, "material", name=name)
        elif is_open and "." not in name:
            clause.recast(dataset, "whole")


def solid_of(reading: Reading, clause: Clause, data: Parameters) -> Parameters:
    """The values, labels, thing or layer that the clause names."""
    part: Parameters = {}
    is_masked = bool(data.keys() & {"mask_source", "mask_field"})
    if labels := clause.take("labels"):
        part["labels"] = label_values(labels)
    elif named := clause.take("named"):
        part = _of_layers(reading, [one for one in reading.scene.layers if one.id in named["ids"]])
    elif material := clause.take("material"):
        part = _of_name(reading, clause, material, data)
    elif (objects := clause.peek("objects")) and objects["sort"] == "pores":
        part["feature"] = PORES
    judge = judge_of(reading, data) if is_masked and not part else reading.block(data)
    if (drawn := clause.take("solid")) and "level" in drawn.slots:
        level = drawn["level"].value(judge)
        same = [
            one for one in reading.scene.shown if isinstance(one, Isosurface) and one.value == level
        ]
        end = "high" if part.get("feature") == PORES else "low"
        part |= _of_layers(reading, same[:1]) if same and not (part or data) else {end: level}
    elif drawn and not part and not clause.has("range"):
        part = _of_layers(reading, _solids(reading))
        if not part:
            raise Unclear(f'There is no {drawn.text} yet; give a value: "the isosurface at 100".')
    if ends := clause.peek("range"):
        part |= {"strict": ends.get("strict", False)} | value_range(clause, judge)
    elif equal := clause.take("equal"):
        part |= dict.fromkeys(("low", "high"), equal["value"].value(judge))
    return part


def _of_name(reading: Reading, clause: Clause, material: Phrase, data: Parameters) -> Parameters:
    from ocula.knowledge.features.naming import data_for

    is_share = any("fraction" in group for p in clause.all("measure") for group in p["measures"])
    is_share &= bool(_OF.search(reading.request, 0, material.start))
    if clause.has("range", "solid") and not (is_share or material.get("is_guess")):
        # In "the bone above 1150", the values say what the name is.
        reading.draft.note(f'Took "{material.text}" to mean the values given.')
        return {}
    own = judge_of(reading, data)
    # Large data is read as finely as the budget allows before anything is looked for in it.
    require_values(own, varied=False)
    where = data_for(material["name"], reading.scene, reading.workspace, own.selection)
    is_elsewhere = where.field != own.selection.field
    return {"feature": material["name"]} | ({"mask_field": where.field} if is_elsewhere else {})


def of_whole(reading: Reading, clause: Clause, data: Parameters, is_of_shape: bool) -> Parameters:
    """In a scan, "the engine" is not the air around it; and "the brain" may be only a part."""
    wholes = clause.take_all("whole")
    if not wholes:
        return {}
    block, name = reading.block(data), wholes[0].text.lower()
    if wholes[0].get("may_be_part"):
        clause.put(wholes[0], "material", name=name)
        return solid_of(reading, clause, data)
    if is_of_shape and block.is_labels:
        return {"low": 0, "strict": True}
    if is_of_shape and block.is_scan:
        reading.draft.note(f'Took "{name}" to mean the largest piece of what stands out.')
        return {"pieces": (1,)}
    reading.draft.note(f'Took "{name}" to mean the whole dataset.')
    return {}


def last_measured(reading: Reading) -> OnPart | None:
    """The measurement just before this clause, in this turn or the last."""
    steps = [*reading.draft.last_actions, *(step.to_json() for step in reading.draft.steps)]
    done = [step for step in steps if step["ok"] and step["action"] not in _PASSING]
    action = REGISTRY.get(done[-1]["action"]) if done else None
    return action(**done[-1]["parameters"]) if action and issubclass(action, OnPart) else None


def earlier(reading: Reading) -> tuple[Parameters, bool]:
    """What "it" is: what was last measured or drawn. With whether it was taken as objects."""
    last = last_measured(reading)
    if getattr(last, "by_measure", False):
        raise Unclear('Say which one: "the volume of label 3".')
    given = last.parameters if last else {}
    part = {name: own for name, own in given.items() if name in _OF_A_PART}
    is_of_objects = isinstance(last, MeasureObjects)
    if part.keys() & {*SOLIDS, "pieces", "found"} or is_of_objects:
        return part, is_of_objects
    return _of_layers(reading, _solids(reading)), False


def _solids(reading: Reading) -> list[Layer]:
    shown: list[Layer] = [one for one in reading.drawn.shown if isinstance(one, Solid | Labels)]
    return [layer for layer in shown if layer.id in reading.scene.focus] or shown


def _of_layers(reading: Reading, layers: Sequence[Layer]) -> Parameters:
    labels = [layer for layer in layers if isinstance(layer, Label)]
    if labels and len(labels) == len(layers) and not any(layer.pieces for layer in labels):
        data = labels[0].data
        values = tuple(layer.value for layer in labels)
        mask = {"mask_source": data.source, "mask_field": data.field}
        return {"labels": values} | ({} if data == reading.scene.data else mask)
    if len(layers) > 1:
        raise Unclear('Several surfaces are drawn; say which, as in "the isosurface at 100".')
    return {"layer": layers[0].id} if layers else {}
