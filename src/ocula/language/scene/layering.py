"""Whether a clause about layers adds some, or means those that are there."""

from ocula.actions import scene as actions
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import implied
from ocula.language.scene.adding import add
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit, take_away
from ocula.language.scene.materials import clear_away
from ocula.language.scene.places import letter, planes
from ocula.language.scene.ranges import value_range
from ocula.language.scene.reading import Reading, ids, only_source
from ocula.language.scene.references import (
    find,
    is_anything,
    label_values,
    missing,
    of_kind,
    pointed_at,
)
from ocula.state.layers import Label, Layer, Slice

_SHAPING = (
    "values", "place", "range", "axes", "normal", "point", "numbered", "every", "slant", "extreme",
)  # fmt: skip
_POINTING = (
    "thing", "labels", "named", "colored", "field", "dataset", "all", "rest", "it", "rank", "depth",
    "axes", "values",
)  # fmt: skip


def carry_out(reading: Reading, clause: Clause) -> None:
    _read_label_numbers(reading, clause)
    _read_new_names(reading, clause)
    if clause.takes_away or (clause.said("off") and not clause.said("fade")):
        _taking_away(reading, clause)
    elif clause.has("labels") and clause.thing.get("kind") != "slice":
        _labels(reading, clause)
    elif thing := clause.peek("thing"):
        _things(reading, clause, thing)
    elif another := clause.peek("another"):
        if not clause.left[1:]:
            raise Unclear('Say what to add: "another slice at 60".')
        clause.put(another, "thing", kind="same")
        _things(reading, clause, clause.thing)
    elif layers := pointed_at(reading, clause):
        edit(reading, clause, layers)
    elif kind := implied.new_kind(reading, clause):
        add(reading, clause, kind)
    elif clause.has("dataset"):
        _dataset(reading, clause)
    elif clause.has("field", "channels") and not _colors_by_field(clause):
        _field(reading, clause)
    elif clause.kinds == ["time"]:
        reading.apply(reading.timing(clause.take_all("time")[0], reading.scene))
    else:
        _whatever_is_drawn(reading, clause)


def _read_label_numbers(reading: Reading, clause: Clause) -> None:
    """Among labels, a bare number is one of them: "hide 4", "9 and 11 in red"."""
    values = clause.peek("values")
    if (
        values is None
        or not values.text[0].isdecimal()
        or clause.has("thing", "labels", "attribute")
    ):
        return
    are_whole = all(amount == Amount(round(amount.number)) for amount in values["amounts"])
    if are_whole and {layer.kind for layer in reading.scene.shown} == {"label"}:
        clause.recast(values, "labels", numbers=[(int(one.number),) for one in values["amounts"]])


def _read_new_names(reading: Reading, clause: Clause) -> None:
    """After "skin at 500", "the skin" is that layer, in the same request too."""
    material = clause.peek("material")
    if material is None or clause.has("range") or clause.said("a", "another"):
        return
    named = [layer for layer in reading.scene.layers if layer.name == material["name"]]
    is_placed = any(values["amounts"][0].of != "whole" for values in clause.all("values"))
    if named and not is_placed and clause.thing.get("kind", "same") in ("same", "surface"):
        clause.recast(material, "named", ids=ids(named))


def _colors_by_field(clause: Clause) -> bool:
    is_coloring = bool(clause.attributes & {"color", "colormap"}) and not clause.has(
        "color", "colormap"
    )
    return is_coloring or clause.has("named", "colored")


def _taking_away(reading: Reading, clause: Clause) -> None:
    is_foregone = clause.does == "without" and not clause.borrows_verb
    if is_foregone and not reading.scene.layers and clause.kinds in (["thing"], ["labels"]):
        clause.take("thing")
        return
    steps = [step.action for step in reading.draft.steps]
    is_done = bool(steps) and isinstance(steps[-1], actions.RemoveLayer | actions.HideLayer)
    if is_done and not clause.left and not clause.borrows_verb:
        # "I am done with the slice, remove it" takes one layer away.
        return
    if clause.does == "remove" and clause.has("range") and not reading.drawn.layers:
        _keep_the_rest(reading, clause)
        return
    if not is_done:
        reading.require_layers()
    if clause.has("range") and clause.thing.get("word") in (None, "volume", "rendering"):
        _hide_values(reading, clause)
    elif clause.has("material"):
        clear_away(reading, clause)
    elif clause.borrows_verb and not clause.said("the") and not find(reading, clause.trial(), True):
        # In "no slice, an isosurface at 500", the second part is wanted.
        clause.verb, clause.borrows_verb = None, False
        carry_out(reading, clause)
    elif clause.has(*_POINTING) or not (
        clause.left or clause.said("subject") or clause.does == "without"
    ):
        take_away(reading, clause)
    else:
        raise Unclear("")


def _keep_the_rest(reading: Reading, clause: Clause) -> None:
    """With nothing drawn, to discard the values below 5 is to draw those above."""
    ends = clause.all("range")[0]
    kept = {new: ends[old] for old, new in (("low", "high"), ("high", "low")) if old in ends.slots}
    if len(kept) > 1:
        raise Unclear('Say which values to keep, as in "threshold above 100".')
    clause.recast(ends, "range", **kept)
    clause.take("off")
    clause.do("show")
    add(reading, clause, "isovolume")


def _hide_values(reading: Reading, clause: Clause) -> None:
    block = reading.block(reading.data(clause))
    ends = value_range(clause, block)
    clause.take_all("all", "off", "thing", "material")
    clause.taken += [said for said in clause.all("opacity") if said["opacity"] == 0]
    shown = [layer for layer in reading.scene.shown if layer.data == block.selection]
    volumes = [layer for layer in shown if layer.kind == "volume"]
    solids = [layer for layer in shown if layer.kind == "isovolume"]
    if volumes:
        reading.apply(actions.SetTransferFunction(layers=ids(volumes), opacity=0, **ends))
    elif solids and len(ends) == 1:
        kept = {"high" if end == "low" else "low": value for end, value in ends.items()}
        reading.apply(actions.SetValueRange(layers=ids(solids), **kept))
    else:
        raise Unclear(
            f"Values of {block.name} can be hidden in a volume rendering; otherwise say what to "
            f'keep, as in "threshold above {next(iter(ends.values())):g}".'
        )


def _labels(reading: Reading, clause: Clause) -> None:
    wanted = set(label_values(clause.all("labels")[0]))
    there = reading.scene.layers if clause.does == "change" else reading.drawn.layers
    drawn = {layer.value for layer in there if isinstance(layer, Label)}
    is_paired = any(len(phrase["colors"]) > 1 for phrase in clause.all("color"))
    is_partly_there = clause.does == "change" and bool(wanted & drawn) and clause.said("the")
    is_group = any(len(name.values) > 2 for name in clause.all("labels")[0].get("labels", ()))
    if (wanted <= drawn or (is_partly_there and is_group)) and not (
        is_paired or clause.said("instead")
    ):
        clause.take("thing")
        edit(reading, clause, find(reading, clause))
    else:
        add(reading, clause, "labels")


def _things(reading: Reading, clause: Clause, thing: Phrase) -> None:
    kind = _kind_of_same(reading, clause) if thing["kind"] == "same" else thing["kind"]
    if _is_new(reading, clause, thing):
        _add(reading, clause, kind)
        return
    trial = clause.trial()
    layers = find(reading, trial) if reading.scene.layers else []
    if layers and _means_these(reading, trial, thing, layers):
        edit(reading, clause, find(reading, clause))
        return
    is_first_of_kind = clause.has(*_SHAPING) and not of_kind(reading, thing)
    is_missing = clause.does in ("change", "move") and clause.is_definite(thing)
    is_drawn = bool(reading.scene.layers) and not (reading.scene.stand_ins and kind != "volume")
    if is_missing and is_drawn and not is_first_of_kind:
        raise missing(reading, clause)
    _add(reading, clause, kind)


def _add(reading: Reading, clause: Clause, kind: str) -> None:
    if clause.thing["kind"] == "same":
        clause.recast(clause.thing, "thing", kind=kind)
    add(reading, clause, kind)
    if kind in ("streamlines", "glyphs") and clause.has("more"):
        # "Lots of arrows" are more than there would be otherwise.
        edit(
            reading, clause, [one for one in reading.scene.layers if one.id in reading.scene.focus]
        )


def _kind_of_same(reading: Reading, clause: Clause) -> str:
    """What "one" stands for."""
    focus = [layer.kind for layer in reading.scene.layers if layer.id in reading.scene.focus]
    kind = "slice" if clause.has("axes") else reading.kind or next(iter(focus), "")
    if not (kind or reading.scene.layers):
        raise missing(reading, clause)
    return {"label": "labels", "surface": "outside", "": "layer"}.get(kind, kind)


def _is_new(reading: Reading, clause: Clause, thing: Phrase) -> bool:
    """Whether the words alone show that a layer is to be added."""
    if thing in clause.borrowed and clause.does in ("", "show"):
        return True
    made = [one for one in of_kind(reading, thing) if reading.is_new(one)]
    if made and clause.said("it") and not clause.has(*_SHAPING, "field", "another"):
        # "Bone is at 1150; draw it as a surface" has drawn it already.
        clause.phrases = [phrase for phrase in clause.phrases if phrase.kind != "a"]
        clause.do("show")
        return False
    is_definite = clause.is_definite(thing)
    if is_definite and clause.said("a") and clause.does == "change":
        return False
    rank = clause.peek("rank")
    if (
        rank
        and not rank.text.lower().startswith("the")
        and rank["place"] == len(of_kind(reading, thing)) + 1 > 1
    ):
        clause.recast(rank, "another")
    if clause.said("another") or (clause.said("a") and not clause.said("the", "rank")):
        return True
    is_adjusting = clause.said("again", "shift", "more", "attribute", "style")
    return clause.does == "add" and not (is_adjusting or is_definite)


def _means_these(reading: Reading, clause: Clause, thing: Phrase, layers: list[Layer]) -> bool:
    """Whether the layers that fit the noun are meant. `clause` lacks what picked them out."""
    is_shown = clause.does in ("show", "add", "switch", "")
    if _asks_for_other(reading, clause, thing, layers, is_shown):
        return False
    if not (is_shown and clause.has(*_SHAPING)) or clause.has("shift", "attribute"):
        return True
    is_bare_reference = clause.is_definite(thing) and not clause.does
    if clause.said("also") or any(map(reading.is_new, layers)):
        return is_bare_reference and not clause.said("also")
    if isinstance(layers[-1], Slice):
        return _is_same_slice(reading, clause, layers[-1])
    if layers[-1].kind in ("volume", "streamlines", "glyphs"):
        return not clause.has("point")
    values = clause.peek("values") or Phrase("values", "", {"amounts": ()})
    if len(values["amounts"]) > 1 or clause.has("numbered", "every"):
        return False
    verb = clause.verb.text.lower() if clause.verb else ""
    is_put = clause.is_definite(thing) and verb in ("put", "place", "have", "get")
    is_replaced = clause.said("instead") or clause.does == "switch"
    return is_bare_reference or is_put or is_replaced or values.get("to", False)


def _asks_for_other(
    reading: Reading, clause: Clause, thing: Phrase, layers: list[Layer], is_shown: bool
) -> bool:
    """Whether the clause describes something that these layers are not."""
    is_definite = clause.is_definite(thing)
    if clause.has("material", "dataset") or thing.get("blend") == "composite":
        return True
    if clause.has("field") and (
        not is_definite or (is_shown and clause.does and not clause.said("over"))
    ):
        return True
    if thing["kind"] == "labels" and is_shown and not clause.said("again"):
        return not any(layer.kind == "slice" for layer in layers) and clause.does != ""
    if thing.get("axis") and len(layers) < 3:
        return True
    if is_anything(thing) and not of_kind(reading, thing):
        return not is_definite or (is_shown and not clause.commands)
    if is_definite:
        return False
    is_projected = all(getattr(layer, "blend", "") == "maximum" for layer in layers)
    if is_projected and "blend" not in thing.slots and thing.get("word") != "volume":
        return True
    return is_shown and layers[-1].id in reading.scene.stand_ins


def _is_same_slice(reading: Reading, clause: Clause, layer: Slice) -> bool:
    """Saying "slice 60" moves the slice that is there; one along another axis is a new one."""
    first, *others = planes(clause.trial(), reading.block_of(layer), layer.axis)
    if others or first.get("axis") == "orthogonal":
        return False
    if clause.said("instead") or clause.does == "switch":
        return True
    if ("axis" in first or clause.said("axes")) and not (clause.does or clause.said("the")):
        return False
    return "normal" not in first and letter(first.get("axis", layer.axis)) == layer.axis


def _dataset(reading: Reading, clause: Clause) -> None:
    source = only_source(clause.all("dataset")[0])
    if clause.has("field") and source == reading.scene.chosen.source:
        clause.take("dataset")
        _field(reading, clause)
    elif not clause.has("field") and any(one.data.source == source for one in reading.drawn.layers):
        edit(reading, clause, find(reading, clause, selects=len(clause.left) == 1))
    else:
        add(reading, clause, "data")


def _field(reading: Reading, clause: Clause) -> None:
    """A field takes the place of the one that is drawn, unless it is to be drawn beside it."""
    drawn = reading.drawn
    if channels := clause.peek("channels"):
        last = drawn.shown[-1] if drawn.shown else None
        if isinstance(last, Slice) and last.index is not None:
            place = (Amount(last.index),)
            clause.put(channels, "place", axis=last.axis, amounts=place, is_index=True)
        add(reading, clause, "slice" if clause.has("place") else "data")
        return
    block = reading.block(reading.data(clause.trial()))
    wanted = block.field.name, block.selection.component
    own = [one for one in drawn.layers if (one.data.field, one.data.component) == wanted]
    followers: list[Layer] = [
        layer
        for layer in drawn.shown
        if layer.data == drawn.data and layer.kind not in ("streamlines", "glyphs")
    ]
    is_tinted = (
        block.field.role == "channel" and clause.said("color") and not clause.said("instead")
    )
    is_beside = is_tinted or clause.does == "add" or clause.said("also")
    is_beside |= clause.said("over") and (not clause.said("it") or block.field.role == "channel")
    # In "slice it and show the pressure", the slice has been waiting for its field.
    is_waiting = all(layer.kind in ("slice", "surface", "volume") for layer in followers)
    is_waiting &= not any("field" in step.action.parameters for step in reading.draft.steps)
    is_beside |= any(map(reading.is_new, followers)) and not is_waiting
    if own and (clause.does != "switch" or not followers or own == followers):
        clause.take_all("field")
        edit(reading, clause, own)
    elif clause.attributes or (clause.does == "change" and clause.said("it") and drawn.layers):
        _whatever_is_drawn(reading, clause)
    elif followers and not is_beside:
        reading.apply(actions.SelectField(**reading.data(clause)))
        clause.take("only")
        if clause.left:
            edit(reading, clause, [one for one in reading.scene.layers if one.id in ids(followers)])
    elif clause.does in ("switch", "") and not drawn.layers and len(clause.left) == 1:
        reading.apply(actions.SelectField(**reading.data(clause)))
    else:
        add(reading, clause, "data")


def _whatever_is_drawn(reading: Reading, clause: Clause) -> None:
    if (
        not clause.left
        and (clause.commands or not clause.said("verb", "it"))
        and reading.scene.layers
    ):
        return
    if _asks_for_all_labels(reading, clause):
        add(reading, clause, "labels")
    elif not reading.scene.layers and clause.does not in ("move", "keep"):
        is_stray = clause.has(*_SHAPING) and not clause.has(
            "attribute", "colormap", "color_by", "time"
        )
        if is_stray or (clause.does == "change" and not clause.left):
            raise Unclear("")
        is_mesh = reading.block().grid is None
        add(reading, clause, "outside" if is_mesh and clause.has("color_by") else "data")
    elif layers := implied.fitting(reading, clause):
        edit(reading, clause, layers)
    elif clause.kinds == ["resize"] and not clause.left[0].get("of"):
        size = clause.take_all("resize")[0]
        factor = size.get("factor", 1.5 ** size.get("degree", 1))
        reading.apply(actions.Zoom(factor=1 / factor if size["sign"] < 0 < factor - 1 else factor))
    else:
        raise missing(reading, clause)


def _asks_for_all_labels(reading: Reading, clause: Clause) -> bool:
    """Whether "everything" is all that there could be, and not the layers that there are."""
    if not (clause.has("all", "rest") and clause.does in ("show", "add", "")):
        return False
    if not reading.block().is_labels or any(one.kind == "slice" for one in reading.scene.shown):
        return False
    is_restyling = not clause.does and clause.has("color", "opacity", "fade", "style", "values")
    others = [layer for layer in reading.drawn.shown if not reading.is_new(layer)]
    if is_restyling and others:
        return False
    every = clause.all("all")
    is_these = len(reading.scene.shown) > 1 and any(phrase.get("is_these") for phrase in every)
    return not (is_these or (every and any(map(reading.is_new, reading.scene.layers))))
