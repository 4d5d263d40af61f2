"""Which layer of the new scene stands for which of the study's."""

from dataclasses import dataclass, field
from typing import Any

from ocula.errors import Refusal
from ocula.state.layers import Layer
from ocula.state.scene import Scene
from ocula.store.journal import Json
from ocula.wording import listing

_OF_LABELS = ("label", "labels")
_SHAPE = ("kind", "value", "range", "index", "origin")


@dataclass
class Counterparts:
    """Ids drift, since another file may have other labels."""

    ids: dict[int, int] = field(default_factory=dict)
    """The new scene's, by the study's."""
    borrowed: dict[int, tuple[object, str]] = field(default_factory=dict)
    """The shapes of layers that this data did not give, with why not. They hold a place until a
    later turn changes or removes them, and are never drawn or measured."""

    def copy(self) -> "Counterparts":
        return Counterparts(dict(self.ids), dict(self.borrowed))

    def learn(self, theirs: Scene, ours: Scene) -> None:
        own = {layer.id: layer for layer in ours.layers}
        self.ids = {old: new for old, new in self.ids.items() if new in own}
        self.borrowed = {
            new: held
            for new, held in self.borrowed.items()
            if new in own and _shape(own[new]) == held[0]
        }
        for layer in ours.layers:
            free = (one for one in theirs.layers if one.id not in self.ids)
            alike = [one.id for one in free if _nature(one) == _nature(layer)]
            if alike and layer.id not in self.ids.values():
                self.ids[layer.id if layer.id in alike else alike[0]] = layer.id

    def borrow(self, layer: Layer, why: str) -> None:
        self.borrowed[layer.id] = _shape(layer), why

    def require_own(self, scene: Scene, measured: object = None) -> None:
        for layer in scene.layers:
            if layer.id in self.borrowed and (layer.visible or layer.id == measured):
                raise Refusal(self.borrowed[layer.id][1])

    def translated(self, parameters: Json, theirs: list[Layer], ours: Scene) -> Json:
        """Raises `Absent` if none of the layers that they name is here."""
        known, changes = {layer.id: layer for layer in theirs}, dict[str, Any]()
        labels = {one.id for one in theirs if one.kind in _OF_LABELS}
        for key in ("layers", "layer", "replaces"):
            if not (given := parameters.get(key)):
                continue
            asked = given if isinstance(given, list) else [given]
            found = [
                self.ids.get(one, one) for one in asked if one in self.ids or one not in labels
            ]
            is_all = labels <= {*asked} and (
                len(labels) > 1 or any(one.kind == "labels" for one in theirs)
            )
            if is_all and key == "layers":
                found += [one.id for one in ours.layers if one.kind in _OF_LABELS]
            if not found:
                raise Absent(f"It has no {listing((known[one].title for one in asked), 'or')}.")
            changes[key] = list(dict.fromkeys(found)) if key == "layers" else found[0]
        return parameters | changes


class Absent(Refusal):
    pass


def _nature(layer: Layer) -> object:
    return layer.kind, (layer.name or layer.value) if layer.kind == "label" else None


def _shape(layer: Layer) -> object:
    return layer.data.field, *(getattr(layer, part, None) for part in _SHAPE)
