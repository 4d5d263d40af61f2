"""Whether "undo the colormap change" describes the last turn. If not, undoing it would be wrong."""

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import label_values, of_kind
from ocula.state.layers import Layer
from ocula.state.scene import Scene

_PROPERTIES = {
    "color": ("color", "colormap"),
    "colormap": ("colormap",),
    "opacity": ("opacity",),
    "transparency": ("opacity",),
    "isovalue": ("value",),
    "color_range": ("color_range",),
    "range": ("range", "color_range"),
    "style": ("style",),
    "log_scale": ("log_scale",),
}
_OF_THE_SCENE = {"backdrop": "background", "heading": "title", "annotation": "annotations"}


def is_of_last_turn(reading: Reading, clause: Clause) -> bool:
    timeline = reading.draft.timeline
    if timeline.place == 0:
        return False
    before = timeline.states[timeline.place - 1]
    assert isinstance(before, Scene)
    return all(_changed(reading, phrase, before) for phrase in clause.left)


def _changed(reading: Reading, phrase: Phrase, before: Scene) -> bool:
    scene, old = reading.scene, {layer.id: layer for layer in before.layers}
    touched: list[Layer] = [layer for layer in scene.layers if old.get(layer.id) != layer]
    name = phrase.get("name") if phrase.kind == "attribute" else phrase.kind
    if name in _OF_THE_SCENE:
        return bool(getattr(scene, _OF_THE_SCENE[name]) != getattr(before, _OF_THE_SCENE[name]))
    if phrase.kind == "thing":
        return any(layer.id not in old for layer in of_kind(reading, phrase))
    if phrase.kind in ("color", "colored"):
        return any(layer.color in phrase["colors"] for layer in touched)
    if phrase.kind == "labels":
        return any(getattr(layer, "value", None) in label_values(phrase) for layer in touched)
    return phrase.kind == "rank" or any(
        getattr(layer, one, None) != getattr(old[layer.id], one, None)
        for layer in touched
        if layer.id in old
        for one in _PROPERTIES.get(name, ())
    )
