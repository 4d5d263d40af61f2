"""Which layers a clause means: "it", "the second slice", "the red one", "the heart"."""

from itertools import compress
from math import isclose

from PIL.ImageColor import getrgb

from ocula.actions.scene.base import inventory
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, slice_plane
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.state.layers import AXES, Isosurface, Label, Layer, Slice, Volume

_KINDS = {
    "surface": ("isosurface", "surface", "isovolume", "label", "labels"),
    "outside": ("surface",),
    "labels": ("label", "labels"),
}
_LOOSE = {
    "threshold": ("isovolume", "isosurface"),
    "mesh": _KINDS["surface"],
    "line": ("streamlines", "isosurface"),
    "outer surface": ("surface", "isosurface"),
}
"""What a word means where there is no layer of its own kind."""
_ANYTHING = ("rendering", "model", "geometry", "3d view", "volume")
_DESCRIBING = ("color", "axes", "field", "dataset", "values", "place", "opacity", "style")
_ALWAYS_PICKING = ("colored", "hidden")
_NEAR_IN_COLOR = 160


def of_kind(reading: Reading, thing: Phrase | None) -> list[Layer]:
    layers = list(reading.scene.layers)
    if thing is None or thing["kind"] in ("layer", "same"):
        return layers
    if thing["kind"] == "vortices":
        return [layer for layer in layers if layer.name == thing["kind"]]
    word = thing.get("word")
    kinds = _KINDS.get(thing["kind"], (thing["kind"],))
    if word in _LOOSE and not any(layer.kind in kinds for layer in layers):
        kinds = _LOOSE[word]
    found = [layer for layer in layers if layer.kind in kinds]
    if word in ("contour line", "isoline") and any(one.kind == "slice" for one in layers):
        is_line = (
            getattr(one, "on", 0) or reading.block_of(one).flat_axis is not None for one in found
        )
        return list(compress(found, is_line))
    if thing.get("blend") == "maximum":
        return [layer for layer in found if getattr(layer, "blend", None) == "maximum"]
    if word == "outer surface" and kinds != ("surface",):
        return [min(found, key=_level)] if len(found) > 1 else []
    if thing["kind"] == "labels":
        found += [one for one in layers if one.kind == "slice" and reading.block_of(one).is_labels]
    return found


def is_anything(thing: Phrase | None) -> bool:
    """Whether the word may mean whatever is drawn, where there is no layer of its own kind."""
    return bool(thing and thing.get("word") in _ANYTHING)


def label_values(phrase: Phrase) -> tuple[int, ...]:
    groups = phrase.get("numbers") or [name.values for name in phrase["labels"]]
    return tuple(dict.fromkeys(value for group in groups for value in group))


def level_of(layer: Layer) -> float | None:
    """The number by which people know a layer: its isovalue, or its index."""
    return layer.index if isinstance(layer, Slice) else getattr(layer, "value", None)


def given_up(clause: Clause) -> list[Amount]:
    """The 700 of "850 rather than 700"."""
    return [p["old"] for p in clause.phrases if p.kind == "instead" and "old" in p.slots]


def find(reading: Reading, clause: Clause, selects: bool = False) -> list[Layer]:
    """The layers that fit, taking the phrases that pick them out; none where nothing fits.

    With `selects`, the clause changes no property, so that all its phrases pick layers out.
    """
    thing = clause.take("thing")
    candidates = of_kind(reading, thing)
    if not candidates and is_anything(thing):
        candidates = [layer for layer in reading.scene.shown if layer.kind != "slice"]
        is_one = len({layer.kind for layer in candidates}) == 1
        candidates = candidates if is_one else [] if candidates else list(reading.scene.shown)
    is_named = clause.has("labels", "named")
    layers = _numbered(clause, thing, _named(clause, candidates), selects)
    layers = _by_order(clause, thing, _described(reading, clause, thing, layers, selects))
    if clause.take("rest"):
        layers = [layer for layer in layers if layer.id not in reading.scene.focus]
    every = clause.take_all("all")
    in_focus = [layer for layer in layers if layer.id in reading.scene.focus]
    if len(in_focus) > 1 and thing is None and any(phrase.get("is_these") for phrase in every):
        layers = in_focus
    if thing and (numbered := clause.peek("numbered")) and numbered["count"] == len(layers):
        clause.take("numbered")
    if clause.exception:
        spared = spare(reading, clause)
        return [layer for layer in layers if layer not in spared]
    is_many = bool(every) or is_named or clause.said("rest") or _is_plural(clause, thing)
    is_narrowed = thing is None and len(layers) < len(candidates)
    if is_many or (is_narrowed and clause.said("axes", "dataset", "field")):
        return layers
    likeliest = _likeliest(reading, clause, layers)
    return likeliest if thing or is_narrowed else with_fellows(reading, clause, likeliest)


def pointed_at(reading: Reading, clause: Clause) -> list[Layer]:
    """The layers that an axis or a value names with no noun: "sagittal to 40", "500 in blue"."""
    shown = reading.drawn.layers
    if clause.does == "add" or clause.said("a", "also", "instead", "it") or len(clause.left) < 2:
        return []
    first = clause.left[clause.kinds[0] == "only"]
    if first.kind == "axes":
        alike: list[Layer] = [layer for layer in shown if isinstance(layer, Slice)]
    elif first.kind == "values" and not (first.get("to") or first["by"]):
        alike = [layer for layer in shown if isinstance(layer, Isosurface)]
    else:
        return []
    layers = [layer for layer in alike if _fits(reading, layer, first)]
    if len(alike) < 2 or len(layers) != len(first.get("axes", first.get("amounts"))):
        return []
    clause.taken.append(first)
    return layers


def with_fellows(reading: Reading, clause: Clause, layers: list[Layer]) -> list[Layer]:
    """One surface or slice is not "them": all those of its kind are."""
    is_plural = any(phrase.get("is_plural") for phrase in clause.all("it"))
    if not is_plural or len(layers) != 1 or not isinstance(layers[0], Isosurface | Slice | Volume):
        return layers
    alike: list[Layer] = [one for one in reading.scene.layers if one.kind == layers[0].kind]
    return alike if len(alike) > 1 else layers


def _is_plural(clause: Clause, thing: Phrase | None) -> bool:
    if thing and (thing.get("is_plural") or thing.get("axis")):
        return True
    return any(len(p.get("axes", p.get("amounts", ()))) > 1 for p in clause.taken)


def spare(reading: Reading, clause: Clause) -> list[Layer]:
    """The layers that come after "except"."""
    exception, spared = clause.exception, []
    assert exception
    while exception.has("thing", "labels", "named", "colored", "field", "rank", "axes", "values"):
        count = len(exception.taken)
        found = find(reading, exception, selects=True)
        if not found or len(exception.taken) == count:
            raise missing(reading, exception)
        spared += found
    if exception.left or not spared:
        raise missing(reading, exception)
    return spared


def missing(reading: Reading, clause: Clause) -> Unclear:
    words = clause.words(reading.request)
    return Unclear(f'Nothing here fits "{words}". {inventory(reading.scene)}')


def _named(clause: Clause, layers: list[Layer]) -> list[Layer]:
    if labels := clause.take("labels"):
        values = label_values(labels)
        return [layer for layer in layers if isinstance(layer, Label) and layer.value in values]
    if named := clause.take("named"):
        return [layer for layer in layers if layer.id in named["ids"]]
    return layers


def _described(
    reading: Reading, clause: Clause, thing: Phrase | None, layers: list[Layer], selects: bool
) -> list[Layer]:
    """In "make the red surface blue", one colour picks a layer out and the other changes it."""
    for phrase in clause.all(*_DESCRIBING, *_ALWAYS_PICKING):
        fitting = [layer for layer in layers if _fits(reading, layer, phrase)]
        if selects or phrase.kind in _ALWAYS_PICKING:
            picks = True
        elif thing and _stands_before(clause, phrase, thing):
            picks = phrase.kind != "field" or bool(fitting)
        else:
            says_more = sum(kind != "all" for kind in clause.kinds) > 1
            is_target = phrase.get("to") or phrase.get("by")
            is_look = phrase.kind in ("color", "opacity", "style")
            picks = bool(fitting) and says_more and not (is_target or is_look)
        if picks:
            layers = fitting
            clause.taken.append(phrase)
    return layers


def _stands_before(clause: Clause, phrase: Phrase, thing: Phrase) -> bool:
    """Whether it comes between "the" and the noun."""
    is_definite = any(the.start < phrase.start for the in clause.all("the"))
    return is_definite and phrase.start < thing.start and phrase not in clause.borrowed


def _numbered(
    clause: Clause, thing: Phrase | None, layers: list[Layer], selects: bool
) -> list[Layer]:
    """As in "make surface 2 red". A slice's number is its index."""
    number = clause.peek("values")
    if not (thing and number and number.start == thing.end + 1 and number.text.isdecimal()):
        return layers
    place = int(number.text)
    is_level = any(isinstance(one, Slice) or level_of(one) == place for one in layers)
    if is_level or not 1 <= place <= len(layers) > 1 or not (selects or clause.left[1:]):
        return layers
    clause.take("values")
    return [layers[place - 1]]


def _by_order(clause: Clause, thing: Phrase | None, layers: list[Layer]) -> list[Layer]:
    if depth := clause.take("depth"):
        nested: list[Layer] = [layer for layer in layers if isinstance(layer, Isosurface)]
        stacked: list[Layer] = [layer for layer in layers if isinstance(layer, Slice)]
        layers = sorted(nested or stacked, key=_level, reverse=depth.get("is_inner", False))
        if depth.get("is_middle"):
            return [layers[len(layers) // 2]] if len(layers) % 2 else []
        layers = layers[:-1] if thing and thing.get("is_plural") else layers[:1]
    if rank := clause.take("rank"):
        start = rank["place"] - (rank["place"] > 0)
        layers = layers[start:][: rank.get("count", 1)] if -start <= len(layers) else []
    return layers


def _level(layer: Layer) -> float:
    """The higher, the farther in."""
    level = level_of(layer)
    return float("-inf") if level is None else level


def _fits(reading: Reading, layer: Layer, phrase: Phrase) -> bool:
    match phrase.kind:
        case "color" | "colored":
            return any(_looks(layer, color, reading) for color in phrase["colors"])
        case "axes":
            return isinstance(layer, Slice) and any(
                _lies(layer, a, reading) for a in phrase["axes"]
            )
        case "field":
            return phrase.get("field") in (layer.data.field, layer.coloring.field)
        case "dataset":
            return layer.data.source in phrase["source"]
        case "hidden":
            return not layer.visible
        case "opacity":
            return bool((layer.opacity < 1) == (phrase["opacity"] < 1))
        case "style":
            return bool(layer.style == phrase["style"])
    own = level_of(layer)
    if own is None or ("axis" in phrase.slots and getattr(layer, "axis", None) != phrase["axis"]):
        return False
    return any(isclose(own, amount.number) and not amount.of for amount in phrase["amounts"])


def _looks(layer: Layer, color: str, reading: Reading) -> bool:
    """Whether it is the layer, or one of those, whose colour is nearest to this and near it."""

    def distance(one: Layer) -> float:
        if one.color is None:
            return 0 if one.colormap == "gray" and color == "#808080" else float("inf")
        return max(abs(a - b) for a, b in zip(getrgb(one.color), getrgb(color), strict=True))

    return distance(layer) == min(map(distance, reading.scene.layers)) < _NEAR_IN_COLOR


def _lies(layer: Slice, axis: str, reading: Reading) -> bool:
    if axis not in ANATOMICAL_PLANES:
        return axis in (layer.axis, "orthogonal")
    normal = slice_plane(layer, reading.block_of(layer))[1]
    return bool(layer.axis and AXES[abs(normal).argmax()] == ANATOMICAL_PLANES[axis])


def _likeliest(reading: Reading, clause: Clause, layers: list[Layer]) -> list[Layer]:
    """Of several that fit, those last spoken of, or else the newest."""
    wants_hidden = clause.does == "show" and not clause.left
    layers = [layer for layer in layers if layer.visible != wants_hidden] or layers
    in_focus = [layer for layer in layers if layer.id in reading.scene.focus]
    if len(layers) > 1 and not in_focus and clause.said("thing"):
        reading.draft.note(f"Several layers fit, so the newest was taken: the {layers[-1].title}.")
    return in_focus or layers[-1:]
