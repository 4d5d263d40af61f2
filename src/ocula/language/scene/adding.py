"""Clauses that put new layers into the scene."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ocula.actions import scene as actions
from ocula.actions.scene.adding import AddLayer
from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import look
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import label_values
from ocula.state.layers import Layer, Slice

_MOST_LEVELS = 50
Parameters = dict[str, Any]
Builder = Callable[[Reading, Clause, Block], tuple[Any, list[Parameters]]]


def add(reading: Reading, clause: Clause, kind: str) -> None:
    """Add what the clause describes; with "only" or "instead", in place of what is there."""
    data = _data(reading, clause)
    block = reading.block(data)
    clause.take_all("thing", "another", "all", "in_depth", *["rest"] * (kind == "volume"))
    kind = _meant(kind, clause, block)
    action, shapes = _BUILDERS[kind](reading, clause, block)
    named = _material(clause, kind, shapes)
    style = look(reading, clause, block)
    colors = clause.peek("color")
    if colors and len(colors["colors"]) == len(shapes):
        clause.take("color")
        shapes = [
            shape | {"color": color} for shape, color in zip(shapes, colors["colors"], strict=True)
        ]
    before = reading.scene.without(reading.scene.stand_ins)
    added: list[int] = []
    for shape in shapes:
        reading.apply(action(**(data | named | style | shape)))
        added += reading.scene.focus
    if kind == "isosurface" and "opacity" not in style:
        reading.unasked_opacity += added
    if kind == "volume":
        window(reading, clause, block)
    _make_way(
        reading, clause, [one for one in before.shown if one.id not in added], added, before.focus
    )
    reading.draft.state = reading.scene.but(focus=tuple(added))
    reading.kind = kind


def _data(reading: Reading, clause: Clause) -> Parameters:
    if clause.does != "add" and not clause.borrowed and not clause.peek("dataset"):
        if reading.scene.layers and (time := clause.take("time")):
            reading.apply(reading.timing(time, reading.scene))
    data = reading.data(clause)
    labels = clause.peek("labels")
    if labels and "labels" in labels.slots:
        name = labels["labels"][0]
        if (name.source, name.field) != (reading.scene.chosen.source, reading.scene.chosen.field):
            data = {"source": name.source, "field": name.field} | data
    return data


def _meant(kind: str, clause: Clause, block: Block) -> str:
    """What a loose word comes to on this data."""
    thing = next((phrase for phrase in clause.phrases if phrase.kind == "thing"), None)
    word, ends = thing.get("word") if thing else "", clause.peek("range")
    if clause.peek("labels") and kind not in ("slice", "volume"):
        return "labels"
    if word == "mesh" and clause.peek("values"):
        clause.phrases.append(
            replace(clause.phrases[0], kind="style", slots={"style": "wireframe"})
        )
        return "isosurface"
    if kind == "surface" and ends:
        return "isovolume"
    if kind == "surface" and not clause.peek("values", "numbered", "material"):
        return "labels" if block.is_labels else "outside" if block.grid is None else "isosurface"
    if kind == "layer" or word in (
        "model",
        "geometry",
        "rendering",
        "3d view",
        "3d rendering",
        "3d render",
    ):
        return "data" if not clause.peek("values") else "isosurface"
    if word == "volume" and block.is_labels:
        return "data"
    return "isosurface" if kind == "surface" else kind


def _material(clause: Clause, kind: str, shapes: list[Parameters]) -> Parameters:
    """A material names a layer whose values the user gave. Which values it has is not guessed."""
    material = clause.peek("material")
    if material is None:
        return {}
    if kind in ("isosurface", "isovolume") and all(
        shape.keys() & {"value", "low", "high"} for shape in shapes
    ):
        clause.take("material")
        return {"name": material["name"]}
    if material["name"] in ("lungs", "nuclei", "cells") and kind == "slice":
        clause.take("material")
        return {}
    raise unknown_material(material.text)


def unknown_material(name: str) -> Unclear:
    return Unclear(
        f'Nothing in this data is named "{name}". Give its value, as in "{name} at 500"; '
        f'"histogram" helps to find it.'
    )


def _make_way(
    reading: Reading, clause: Clause, others: list[Layer], added: list[int], focus: tuple[int, ...]
) -> None:
    is_replacing = (
        clause.said("instead")
        or clause.does in ("switch", "replace")
        or (
            clause.does in ("change", "show")
            and clause.said("it")
            and clause.said("thing", "field")
        )
    )
    if clause.take_all("only"):
        others = [layer for layer in others if not reading.is_new(layer)]
        if others:
            reading.apply(actions.HideLayer(layers=tuple(layer.id for layer in others)))
    elif is_replacing:
        kind = next(layer.kind for layer in reading.scene.layers if layer.id in added)
        old = [layer for layer in others if not reading.is_new(layer)]
        alike = [layer for layer in old if layer.kind == kind]
        gone = [layer for layer in alike or old if layer.id in focus] or (alike or old)[-1:]
        if gone:
            reading.apply(actions.RemoveLayer(layers=tuple(layer.id for layer in gone)))


def _isosurfaces(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
    clause.attribute("isovalue")
    numbered, every, said = clause.take("numbered"), clause.take("every"), clause.take("values")
    if numbered and numbered["count"] > _MOST_LEVELS and not said:
        raise Unclear(f'For one surface, say "isosurface at {numbered["count"]}".')
    if said:
        return actions.AddIsosurface, [{"value": amount.value(block)} for amount in said["amounts"]]
    ends = clause.peek("range")
    given = [ends[end].value(block) for end in ("low", "high") if ends and end in ends.slots]
    if len(given) == 1 and not (numbered or every):
        clause.take("range")
        return actions.AddIsosurface, [{"value": given[0]}]
    if len(given) == 2 and (numbered or every):
        clause.take("range")
        values = places.series(given[0], given[1], numbered, every)
    elif every:
        step = abs(every["step"].number) or 1
        values = places.series(
            (block.summary.min // step + 1) * step, block.summary.max, None, every
        )
    elif numbered and numbered["count"] > 1:
        low, high = block.summary.robust_range
        gap = (high - low) / (numbered["count"] + 1)
        values = [float(f"{v:.4g}") for v in places.series(low + gap, high - gap, numbered, None)]
    elif given and not clause.peek("colormap", "color_by"):
        raise Unclear(
            'An isosurface has one value. For a range, say "isovolume", or how many surfaces.'
        )
    else:
        return actions.AddIsosurface, [{}]
    return actions.AddIsosurface, [
        {"value": v} for v in values if v not in (block.summary.min, block.summary.max)
    ] or [{}]


def value_range(clause: Clause, block: Block) -> Parameters:
    """`low` and `high`, where the clause gives them."""
    if ends := clause.take("range"):
        if ends.get("is_nonzero") and block.summary.min < 0:
            raise Unclear(
                f'{block.name} has values on both sides of zero; say "above 0" or "below 0".'
            )
        return {end: ends[end].value(block) for end in ("low", "high") if end in ends.slots}
    values = clause.peek("values")
    if values and len(values["amounts"]) <= 2 and not values["by"]:
        clause.take("values")
        return dict(zip(("low", "high"), (a.value(block) for a in values["amounts"]), strict=False))
    return {}


def _isovolume(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
    clause.attribute("range", "isovalue")
    return actions.AddIsovolume, [value_range(clause, block)]


def _slices(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
    clause.attribute("place")
    rank = clause.take("rank")
    found = places.planes(reading, clause, block)
    if rank:
        found = [
            plane | {"index": max(rank["place"] - 1, -1) if rank["place"] > 0 else -1}
            for plane in found
        ]
    if (ends := clause.peek("range")) and not clause.peek("colormap"):
        clause.phrases[clause.phrases.index(ends)] = replace(ends, kind="color_range")
    return actions.AddSlice, found


def _volume(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
    blends = [p["blend"] for p in clause.phrases if p.kind == "thing" and "blend" in p.slots]
    shape = {"blend": blends[0]} if blends else {}
    if blends == ["maximum"] and (axes := clause.take("axes")):
        side: Any = f"+{places.letter(axes['axes'][0])}"
        reading.apply(actions.SetView(sides=(side,)))
    return actions.AddVolume, _channels(reading, clause, block, shape)


def _channels(
    reading: Reading, clause: Clause, block: Block, shape: Parameters
) -> list[Parameters]:
    if not clause.take("channels"):
        return [shape]
    fields = reading.workspace.describe(reading.scene, block.selection.source).fields
    names = [field.name for field in fields if field.role == "channel"]
    if len(names) < 2:
        raise Unclear("This data has only one channel.")
    return [shape | {"field": name} for name in names]


def window(reading: Reading, clause: Clause, block: Block) -> bool:
    """Set the transfer function of the volume in focus, if the clause speaks of it."""
    clause.attribute("transfer")
    if transfer := clause.take("transfer"):
        points = tuple((amount.value(block), opacity) for amount, opacity in transfer["points"])
        reading.apply(actions.SetTransferFunction(points=points or None))
    elif clause.peek("range"):
        ends = value_range(clause, block)
        clause.take_all("only", "all")
        for end, other in (("low", "high"), ("high", "low")):
            if end in ends and block.summary.min < ends[end] < block.summary.max:
                reading.apply(actions.SetTransferFunction(opacity=0, **{other: ends[end]}))
    else:
        return False
    return True


def _labels(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
    shape: Parameters = {}
    if labels := clause.take("labels"):
        shape["labels"] = label_values(labels)
    elif values := clause.take("values"):
        shape["labels"] = tuple(int(amount.number) for amount in values["amounts"])
    elif clause.take("rest"):
        shape["exclude"] = tuple(
            layer.value for layer in reading.scene.shown if layer.kind == "label"
        )
    if exception := clause.exception:
        spared = [
            value for phrase in exception.take_all("labels") for value in label_values(phrase)
        ]
        shape["exclude"] = (*shape.get("exclude", ()), *spared)
    slices = [layer for layer in reading.scene.shown if isinstance(layer, Slice)]
    if not shape and (block.flat_axis is not None or slices and slices[0].data != block.selection):
        return actions.ShowData, [{}]
    colors = clause.peek("color")
    if colors and labels and len(colors["colors"]) > 1:
        groups = labels.get("numbers") or [name.values for name in labels["labels"]]
        return actions.AddLabels, [{"labels": group} for group in groups]
    return actions.AddLabels, [shape]


def _flow(action: type[AddLayer]) -> Builder:
    def build(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
        shape: Parameters = {}
        if numbered := clause.take("numbered"):
            shape["count"] = numbered["count"]
        if action is actions.AddStreamlines:
            values = clause.peek("values", "place")
            if values and len(values["amounts"]) == 3:
                shape["seed"] = tuple(amount.number for amount in values["amounts"])
            elif (
                values and values["amounts"][0].of == "whole" and values["amounts"][0].number == 0.5
            ):
                shape["seed"] = tuple(block.center)
            elif seed := places.origin(reading, clause, block):
                shape["seed"] = seed
            clause.taken += [values] if values and "seed" in shape else []
        return action, [shape]

    return build


def _default(reading: Reading, clause: Clause, block: Block) -> tuple[Any, list[Parameters]]:
    channels = _channels(reading, clause, block, {})
    return actions.ShowData, channels if clause.peek("color") else [{}]


_BUILDERS: dict[str, Builder] = {
    "isosurface": _isosurfaces,
    "isovolume": _isovolume,
    "slice": _slices,
    "volume": _volume,
    "labels": _labels,
    "outside": lambda *_: (actions.AddSurface, [{}]),
    "streamlines": _flow(actions.AddStreamlines),
    "glyphs": _flow(actions.AddGlyphs),
    "data": _default,
}
