"""Which layers a clause means: "it", "the second slice", "the red one", "the heart"."""

from collections.abc import Callable
from math import isclose

from PIL.ImageColor import getrgb

from ocula.actions.scene.base import inventory
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, slice_plane
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.state.layers import AXES, Isosurface, Label, Layer, Slice

_KINDS = {
    "surface": ("isosurface", "surface", "isovolume", "label", "labels"),
    "outside": ("surface",),
    "labels": ("label", "labels"),
}
_LOOSE = {
    "threshold": ("isovolume", "isosurface"), "mesh": _KINDS["surface"], "line": ("streamlines", "isosurface"),
    "outer surface": ("surface", "isosurface"), "plane": ("slice",),
}  # fmt: skip
_ANYTHING = ("rendering", "model", "geometry", "3d view", "volume")


def of_kind(reading: Reading, thing: Phrase | None) -> list[Layer]:
    layers = list(reading.scene.layers)
    if thing is None or thing["kind"] in ("layer", "same"):
        return layers
    word = thing.get("word")
    kinds = _KINDS.get(thing["kind"], (thing["kind"],))
    if word in _LOOSE and not any(layer.kind in kinds for layer in layers):
        kinds = _LOOSE[word]
    found = [layer for layer in layers if layer.kind in kinds]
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


def find(reading: Reading, clause: Clause, selects: bool = False) -> list[Layer]:
    """The layers that fit, taking the phrases that pick them out; none where nothing fits.

    With `selects`, the clause changes no property, so that all its phrases pick layers out.
    """
    scene = reading.scene
    thing = clause.take("thing")
    layers = of_kind(reading, thing)
    if not layers and is_anything(thing):
        layers = list(scene.shown)
    count = len(layers)
    named = _named(clause, layers)
    layers = _narrowed(reading, clause, thing, layers if named is None else named, selects)
    if clause.take("rest"):
        layers = [layer for layer in layers if layer.id not in scene.focus]
    in_focus = [layer for layer in layers if layer.id in scene.focus]
    if (
        len(in_focus) > 1
        and thing is None
        and any(p.text.lower().endswith(("both", "them")) for p in clause.all("all"))
    ):
        layers = in_focus
    is_many = clause.take_all("all") or clause.said("rest") or named is not None
    is_many = is_many or (thing and (thing.get("is_plural") or thing.get("axis")))
    if thing and (numbered := clause.peek("numbered")) and numbered["count"] == len(layers):
        clause.take("numbered")
    if clause.exception:
        spared = spare(reading, clause)
        return [layer for layer in layers if layer not in spared]
    if is_many or clause.said("axes", "dataset", "field") and len(layers) < count and thing is None:
        return layers
    if any(len(phrase.get("axes", ())) > 1 for phrase in clause.taken):
        return layers
    return _likeliest(reading, clause, layers)


def spare(reading: Reading, clause: Clause) -> list[Layer]:
    """The layers that come after "except"."""
    exception, spared = clause.exception, []
    assert exception
    while exception.peek("thing", "labels", "named", "field", "rank"):
        found = find(reading, exception, selects=True)
        if not found:
            raise missing(reading, exception)
        spared += found
    if exception.left or not spared:
        raise missing(reading, exception)
    clause.exception.taken += exception.phrases if clause.exception else []
    return spared


def missing(reading: Reading, clause: Clause) -> Unclear:
    return Unclear(
        f'Nothing here fits "{clause.words(reading.request)}". {inventory(reading.scene)}'
    )


def _named(clause: Clause, layers: list[Layer]) -> list[Layer] | None:
    if labels := clause.take("labels"):
        values = label_values(labels)
        return [layer for layer in layers if isinstance(layer, Label) and layer.value in values]
    if named := clause.take("named"):
        return [layer for layer in layers if layer.id in named["ids"]]
    return None


def _narrowed(
    reading: Reading, clause: Clause, thing: Phrase | None, layers: list[Layer], selects: bool
) -> list[Layer]:
    for phrase in clause.all(
        "color", "axes", "field", "dataset", "values", "place", "hidden", "opacity", "style"
    ):
        is_before = (
            bool(thing)
            and thing is not None
            and phrase.start < thing.start
            and phrase not in clause.borrowed
        )
        is_definite = any(the.start < phrase.start for the in clause.all("the"))
        fits = _test(reading, phrase)
        fitting = [layer for layer in layers if fits(layer)]
        if selects or (is_before and is_definite and phrase.kind != "opacity"):
            if phrase.kind != "field" or fitting or selects:
                layers = fitting
                clause.taken.append(phrase)
        elif fitting and not phrase.get("to") and not phrase.get("by"):
            says_more = len([p for p in clause.left if p.kind != "all"]) > 1
            if phrase.kind in ("field", "dataset", "axes", "values", "place") and says_more:
                layers = fitting
                clause.taken.append(phrase)
    number = clause.peek("values")
    if (
        thing
        and number
        and number.start - thing.end == 1
        and number.text.isdigit()
        and not isinstance(next(iter(layers), None), Slice)
    ):
        if 1 <= int(number.text) <= len(layers) > 1 and len(clause.left) > 1:
            clause.take("values")
            layers = [layers[int(number.text) - 1]]
    if depth := clause.take("depth"):
        layers = [depth["pick"](layers, key=_level)] if layers else []
    if rank := clause.take("rank"):
        start = rank["place"] - (rank["place"] > 0)
        layers = layers[start:][: rank.get("count", 1)] if -start <= len(layers) else []
    return layers


def _level(layer: Layer) -> float:
    """The higher, the farther in."""
    if isinstance(layer, Slice):
        return layer.index or 0
    return layer.value if isinstance(layer, Isosurface) else float("-inf")


def _test(reading: Reading, phrase: Phrase) -> Callable[[Layer], bool]:
    def fits(layer: Layer) -> bool:
        match phrase.kind:
            case "color":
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
                return (layer.opacity < 1) == (phrase["opacity"] < 1)
            case "style":
                return bool(layer.style == phrase["style"])
        own = layer.index if isinstance(layer, Slice) else getattr(layer, "value", None)
        if "axis" in phrase.slots and getattr(layer, "axis", None) != phrase["axis"]:
            return False
        return own is not None and any(
            isclose(own, a.number) and not a.of for a in phrase["amounts"]
        )

    return fits


def _looks(layer: Layer, color: str, reading: Reading) -> bool:
    """Whether it is the layer, or one of those, whose colour is nearest to this and near it."""

    def distance(one: Layer) -> float:
        if one.color is None:
            return 0 if one.colormap == "gray" and color == "#808080" else float("inf")
        return max(abs(a - b) for a, b in zip(getrgb(one.color), getrgb(color), strict=True))

    return distance(layer) == min(map(distance, reading.scene.layers)) < 160


def _lies(layer: Slice, axis: str, reading: Reading) -> bool:
    if axis not in ANATOMICAL_PLANES:
        return axis in (layer.axis, "orthogonal")
    normal = slice_plane(layer, reading.block_of(layer))[1]
    return bool(layer.axis and AXES[abs(normal).argmax()] == ANATOMICAL_PLANES[axis])


def _likeliest(reading: Reading, clause: Clause, layers: list[Layer]) -> list[Layer]:
    """Of several that fit, those last spoken of, or else the newest."""
    wanted = [
        layer for layer in layers if layer.visible != (clause.does == "show" and not clause.left)
    ]
    layers = wanted or layers
    in_focus = [layer for layer in layers if layer.id in reading.scene.focus]
    if len(layers) > 1 and not in_focus and clause.said("thing"):
        reading.draft.note(f"Several layers fit, so the newest was taken: the {layers[-1].title}.")
    return in_focus or layers[-1:]
