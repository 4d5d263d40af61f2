"""Whether a clause about layers adds some, or means those that are there."""

import re
from copy import deepcopy
from dataclasses import replace

from ocula.actions import scene as actions
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.adding import add, unknown_material, value_range
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit, ids, take_away
from ocula.language.scene.places import letter, planes
from ocula.language.scene.reading import Reading, only_source
from ocula.language.scene.references import find, is_anything, label_values, missing, of_kind
from ocula.state.layers import Isovolume, Label, Layer, Slice, Volume

_TAKING_AWAY = ("hide", "remove", "without")
_SHAPING = (
    "values",
    "place",
    "range",
    "axes",
    "normal",
    "point",
    "numbered",
    "every",
    "slant",
    "extreme",
)


def carry_out(reading: Reading, clause: Clause) -> None:
    if clause.does in _TAKING_AWAY or (clause.said("off") and not clause.said("fade")):
        _taking_away(reading, clause)
    elif clause.peek("labels") and not _is_slice(clause.peek("thing")):
        _labels(reading, clause)
    elif thing := clause.peek("thing"):
        _things(reading, clause, thing)
    elif another := clause.peek("another"):
        _things(reading, clause, replace(another, slots={"kind": "same"}))
    elif kind := _implied(reading, clause):
        add(reading, clause, kind)
    elif clause.peek("dataset"):
        _dataset(reading, clause)
    elif clause.peek("field", "channels") and not clause.peek("attribute", "named"):
        _field(reading, clause)
    else:
        _whatever_is_drawn(reading, clause)


def _is_slice(thing: Phrase | None) -> bool:
    return bool(thing and thing["kind"] == "slice")


def _taking_away(reading: Reading, clause: Clause) -> None:
    reading.require_layers()
    if material := clause.peek("material"):
        raise unknown_material(material.text)
    if clause.peek("range") and not clause.peek("thing"):
        _hide_values(reading, clause)
    elif (
        clause.borrows_verb and not clause.said("the") and not find(reading, deepcopy(clause), True)
    ):
        clause.verb = None
        carry_out(reading, clause)
    elif clause.peek(
        "thing", "labels", "named", "field", "dataset", "all", "rest", "it", "rank", "axes"
    ) or not (clause.left or clause.does == "without"):
        take_away(reading, clause)
    else:
        raise Unclear("")


def _hide_values(reading: Reading, clause: Clause) -> None:
    block = reading.block(data := reading.data(clause))
    ends = value_range(clause, block)
    clause.take_all("all", "off")
    volumes: list[Layer] = [
        one
        for one in reading.scene.shown
        if isinstance(one, Volume) and one.data == block.selection
    ]
    if volumes:
        reading.apply(actions.SetTransferFunction(layers=ids(volumes), opacity=0, **ends))
    elif len(ends) == 1 and all(isinstance(layer, Isovolume) for layer in reading.scene.shown):
        kept = {"high" if end == "low" else "low": value for end, value in ends.items()}
        reading.apply(actions.SetValueRange(**kept))
    else:
        raise Unclear(
            f"Values of {data.get('field', block.name)} can be hidden in a volume rendering; "
            f'otherwise say what to keep, as in "threshold above {next(iter(ends.values())):g}".'
        )


def _labels(reading: Reading, clause: Clause) -> None:
    scene = reading.scene
    wanted = set(label_values(clause.all("labels")[0]))
    there = scene.layers if clause.does == "change" else scene.without(scene.stand_ins).layers
    drawn = {layer.value for layer in there if isinstance(layer, Label)}
    colors = clause.peek("color")
    if (
        wanted <= drawn
        and not (colors and len(colors["colors"]) > 1)
        and not clause.said("instead")
    ):
        clause.take("thing")
        edit(reading, clause, find(reading, clause))
    else:
        add(reading, clause, "labels")


def _things(reading: Reading, clause: Clause, thing: Phrase) -> None:
    kind = thing["kind"]
    if kind == "same":
        focus = [layer.kind for layer in reading.scene.layers if layer.id in reading.scene.focus]
        kind = reading.kind or next(iter(focus), "layer")
        if kind == "layer":
            raise missing(reading, clause)
        kind = {"label": "labels", "surface": "outside"}.get(kind, kind)
    is_new = clause.said("another") or (clause.said("a") and not clause.said("the", "rank"))
    is_new = is_new or (
        clause.does == "add"
        and not clause.said("again", "shift", "more", "attribute", "style")
        and not _is_definite(clause, thing)
    )
    if _is_definite(clause, thing) and clause.said("a") and clause.does == "change":
        is_new = False
    is_new = is_new or (thing in clause.borrowed and clause.does in ("", "show"))
    trial = deepcopy(clause)
    layers = [] if is_new else find(reading, trial)
    if layers and _means_these(reading, trial, thing, layers):
        edit(reading, clause, find(reading, clause))
    elif (
        not is_new
        and clause.does in ("change", "move")
        and _is_definite(clause, thing)
        and not (clause.peek(*_SHAPING) and not of_kind(reading, thing))
    ):
        if reading.scene.layers and not (reading.scene.stand_ins and kind != "volume"):
            raise missing(reading, clause)
        add(reading, clause, kind)
    else:
        add(reading, clause, kind)


def _is_definite(clause: Clause, thing: Phrase) -> bool:
    return any(
        p.kind in ("the", "rank", "depth", "all") and p.start <= thing.start for p in clause.phrases
    )


def _means_these(reading: Reading, clause: Clause, thing: Phrase, layers: list[Layer]) -> bool:
    """`clause` is without the phrases that picked the layers out."""
    is_shown = clause.does in ("show", "add", "switch", "")
    if is_shown and layers[-1].id in reading.scene.stand_ins and not _is_definite(clause, thing):
        return False
    if (
        is_anything(thing)
        and not of_kind(reading, thing)
        and (is_shown and not clause.commands or not _is_definite(clause, thing))
    ):
        return False
    if (
        thing["kind"] == "labels"
        and is_shown
        and not clause.said("again")
        or clause.peek("material")
    ):
        return False
    if thing.get("blend") == "composite" or thing.get("axis") and len(layers) < 3:
        return False
    if thing["kind"] == "volume" and "blend" not in thing.slots and thing.get("word") != "volume":
        if all(getattr(layer, "blend", "") == "maximum" for layer in layers) and not _is_definite(
            clause, thing
        ):
            return False
    if clause.peek("field", "dataset") and not _is_definite(clause, thing):
        return False
    if clause.peek("dataset") or (clause.peek("field") and is_shown and not clause.said("over")):
        return False
    if not clause.peek(*_SHAPING) or not is_shown or clause.peek("shift", "attribute"):
        return True
    if any(reading.is_new(layer) for layer in layers) or clause.said("also"):
        return _is_definite(clause, thing) and not clause.said("also") and not clause.does
    if isinstance(layers[-1], Slice):
        return _is_same_slice(reading, clause, layers[-1])
    if layers[-1].kind in ("volume", "streamlines", "glyphs"):
        return not clause.peek("point")
    values = clause.peek("values")
    is_one = not (values and len(values["amounts"]) > 1) and not clause.peek("numbered", "every")
    is_same = clause.said("instead") or clause.does == "switch" or bool(values and values.get("to"))
    return is_one and (is_same or (_is_definite(clause, thing) and not clause.does))


def _is_same_slice(reading: Reading, clause: Clause, layer: Slice) -> bool:
    """ "Slice 60" moves the slice that is there; a slice along another axis is a new one."""
    found = planes(reading, deepcopy(clause), reading.block_of(layer), layer.axis)
    if len(found) > 1 or found[0].get("axis") == "orthogonal":
        return False
    if clause.said("instead") or clause.does == "switch":
        return True
    if ("axis" in found[0] or clause.said("axes")) and not (clause.does or clause.said("the")):
        return False
    return "normal" not in found[0] and letter(found[0].get("axis", layer.axis)) == layer.axis


def _implied(reading: Reading, clause: Clause) -> str:
    """The kind of layer that a clause asks for without naming it."""
    shown = reading.scene.without(reading.scene.stand_ins).shown
    kinds = {layer.kind for layer in shown}
    is_asking = clause.does in ("", "show", "add", "keep") and not clause.said("it", "named")
    attributes = {phrase["name"] for phrase in clause.all("attribute")}
    if clause.peek("material"):
        return "isovolume" if clause.peek("range") else "isosurface"
    if "isovalue" in attributes and (
        clause.does == "add" or not kinds & {"isosurface", "isovolume"}
    ):
        return "isosurface"
    if attributes or clause.peek("named"):
        return ""
    if clause.peek("range") and not clause.peek("colormap", "color_by", "log_scale"):
        is_of_drawn = not clause.peek("field") or any(
            one.data.field == clause.all("field")[0].get("field") for one in shown
        )
        is_volume = (
            "volume" in kinds
            and is_of_drawn
            and (clause.peek("only", "opacity") or clause.does == "change")
        )
        is_map = (
            reading.scene.data
            and reading.block().flat_axis is not None
            and not clause.peek("only", "all", "color")
        )
        if not (is_volume or is_map or clause.said("it")) and (is_asking or clause.peek("color")):
            return (
                ""
                if "isovolume" in kinds and is_of_drawn and clause.peek("only", "instead")
                else "isovolume"
            )
    if clause.peek("values") and is_asking and (clause.peek("field") or clause.does == "add"):
        return "slice" if clause.peek("axes") or reading.kind == "slice" else "isosurface"
    planes_said = {
        letter(axis) for said in clause.all("axes") for axis in said["axes"] if axis != "orthogonal"
    }
    is_another_plane = planes_said - {
        getattr(layer, "axis", None) for layer in shown
    } and clause.peek("values", "place")
    if (
        is_asking
        and not clause.said("instead")
        and clause.peek("axes", "place")
        and (is_another_plane or any(map(reading.is_new, shown)))
    ):
        return "slice"
    if clause.peek("axes", "place", "normal") and (
        is_asking
        and clause.does == "add"
        or ("slice" not in kinds and clause.does != "change")
        or clause.peek("field")
    ):
        return "slice"
    if clause.peek("transfer") and not any(
        isinstance(layer, Volume) for layer in reading.scene.layers
    ):
        return "volume"
    return "data" if clause.peek("in_depth") else ""


def _dataset(reading: Reading, clause: Clause) -> None:
    source, scene = only_source(clause.all("dataset")[0]), reading.scene
    if any(
        layer.data.source == source for layer in scene.without(scene.stand_ins).layers
    ) and not clause.peek("field"):
        edit(reading, clause, find(reading, clause, selects=not clause.left[1:]))
    elif clause.peek("field") and scene.data and source == scene.data.source:
        clause.take("dataset")
        _field(reading, clause)
    else:
        add(reading, clause, "data")


def _field(reading: Reading, clause: Clause) -> None:
    scene = reading.scene
    drawn = scene.without(scene.stand_ins)
    if clause.peek("channels"):
        add(reading, clause, "data")
        return
    block = reading.block(reading.data(deepcopy(clause)))
    own = [
        layer
        for layer in drawn.layers
        if (layer.data.field, layer.data.component) == (block.field.name, block.selection.component)
    ]
    followers = [
        layer
        for layer in drawn.shown
        if layer.data == scene.data and layer.kind not in ("streamlines", "glyphs")
    ]
    is_beside = (
        clause.does == "add" or clause.said("also", "over") or any(map(reading.is_new, followers))
    )
    is_beside = is_beside or (
        block.field.role == "channel" and clause.said("color") and not clause.said("instead")
    )
    if (
        own
        and block.selection.field == own[0].data.field
        and (clause.does != "switch" or not followers or own == followers)
    ):
        clause.take("field")
        edit(reading, clause, own)
    elif clause.does == "change" and clause.said("it") and drawn.layers:
        edit(reading, clause, find(reading, Clause()))
    elif followers and not is_beside:
        reading.apply(actions.SelectField(**reading.data(clause)))
        clause.take("only")
        if clause.left:
            edit(
                reading,
                clause,
                [layer for layer in reading.scene.layers if layer.id in ids(followers)],
            )
    elif clause.does in ("switch", "") and not (drawn.layers or clause.left[1:]):
        reading.apply(actions.SelectField(**reading.data(clause)))
    else:
        add(reading, clause, "data")


def _whatever_is_drawn(reading: Reading, clause: Clause) -> None:
    scene = reading.scene
    if clause.peek("time") and len(clause.left) == 1:
        reading.apply(reading.timing(clause.take_all("time")[0], scene))
        return
    steps = len(reading.workspace.describe(scene, scene.chosen.source).times)
    if (
        steps > 1
        and [p.kind for p in clause.left] == ["shift"]
        and not clause.said("it")
        and not any(layer.kind == "slice" for layer in scene.shown)
    ):
        if re.search("next|prev|forward|back", clause.left[0].text, re.IGNORECASE):
            reading.apply(actions.SetTime(by=clause.take_all("shift")[0]["sign"]))
            return
    if not clause.left and (clause.commands or not clause.said("verb", "it")):
        return
    is_all_labels = (
        clause.peek("all", "rest")
        and clause.does in ("show", "add", "")
        and reading.block().is_labels
    )
    is_all_labels = is_all_labels and not _means_those_named(reading, clause)
    if is_all_labels and not any(isinstance(layer, Slice) for layer in scene.shown):
        add(reading, clause, "labels")
    elif not scene.layers and clause.does not in ("move", "keep"):
        if not clause.left and clause.does == "change":
            raise Unclear("")
        add(
            reading,
            clause,
            "outside" if clause.peek("color_by") and reading.block().grid is None else "data",
        )
    elif (
        (size := clause.peek("resize")) and not _fitting(reading, clause) and len(clause.left) == 1
    ):
        reading.apply(
            actions.Zoom(factor=clause.take_all("resize")[0].get("factor", 1.5) ** size["sign"])
        )
    elif layers := _fitting(reading, clause):
        edit(reading, clause, layers)
    else:
        raise missing(reading, clause)


def _means_those_named(reading: Reading, clause: Clause) -> bool:
    """Whether "both" or "all" means layers that are there, rather than all that there could be."""
    said = " ".join(phrase.text.lower() for phrase in clause.all("all"))
    return bool(said) and (
        "both" in said or "them" in said or any(map(reading.is_new, reading.scene.layers))
    )


def _fitting(reading: Reading, clause: Clause) -> list[Layer]:
    """With no layer named, those last spoken of, unless what is asked suits only others."""
    if clause.peek("all", "rest", "named", "rank", "depth"):
        return find(reading, clause)
    shown = reading.scene.shown or reading.scene.layers
    attributes = {phrase["name"] for phrase in clause.all("attribute")}
    suited = list(shown)
    if "isovalue" in attributes:
        suited = [one for one in shown if one.kind == "isosurface"] or [
            one for one in shown if one.kind == "isovolume"
        ]
    elif clause.peek("axes", "place", "normal") or "place" in attributes:
        suited = [one for one in shown if one.kind == "slice"]
    elif (
        clause.peek("transfer")
        or "transfer" in attributes
        or (clause.peek("range") and clause.peek("opacity"))
    ):
        suited = [one for one in shown if one.kind == "volume"]
    elif clause.peek("count", "more", "resize", "numbered") or attributes & {"count", "scale"}:
        suited = [one for one in shown if one.kind in ("streamlines", "glyphs")]
    elif (
        not clause.said("it")
        and not clause.peek("color_by")
        and (
            clause.peek(
                "colormap",
                "color_range",
                "log_scale",
                "reverse",
                "auto_range",
                "contrast",
                "symmetric",
            )
            or "color_range" in attributes
        )
    ):
        suited = [one for one in shown if one.colormap or one.kind in ("slice", "volume")] or suited
    elif clause.said("it") or not clause.left:
        suited = list(reading.scene.layers)
    fits = [layer for layer in suited if layer.id in reading.scene.focus] or suited[-1:]
    ends = clause.peek("range", "values")
    if (
        "isovalue" in attributes
        and ends
        and not ends.get("to")
        and len(clause.all("range", "values")) + (ends.kind == "range") > 1
    ):
        old = ends.get("low") or ends.get("amounts", [None])[0]
        fits = [one for one in suited if old and getattr(one, "value", None) == old.number] or fits
    return fits
