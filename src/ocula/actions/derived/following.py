"""Layers that go over from a field to another form of it, and keep their look."""

from collections.abc import Callable, Collection
from typing import Any

from ocula.state.layers import Layer
from ocula.state.scene import Scene
from ocula.state.selection import Selection

_OF_ITS_DATA = ("value", "range", "threshold", "levels")
"""What a layer may hold of the values of its own field."""


def followed(
    scene: Scene,
    old: Selection,
    name: str,
    revalued: Callable[[float], float] | None = None,
    ids: Collection[int] | None = None,
) -> tuple[Scene, list[Layer]]:
    """With the layers that moved to the field `name`. `revalued` turns old values into new."""

    def is_old(data: Selection | None) -> bool:
        return data is not None and (data.source, data.field) == (old.source, old.field)

    def moved(layer: Layer) -> Layer:
        own = dict(layer)
        changes: dict[str, Any] = {
            key: data.but(field=name)
            for key, data in own.items()
            if isinstance(data, Selection) and is_old(data)
        }
        keys = [*_OF_ITS_DATA * is_old(layer.data), *["color_range"] * is_old(layer.coloring)]
        if revalued and changes:
            changes |= {key: _each(own[key], revalued) for key in keys if own.get(key) is not None}
            if own.get("transfer") and is_old(layer.data):
                changes["transfer"] = [(revalued(at), opacity) for at, opacity in own["transfer"]]
            if own.get("reason") and is_old(layer.data):
                changes["reason"] = ""
        return layer.but(**changes) if changes and (ids is None or layer.id in ids) else layer

    layers = tuple(map(moved, scene.layers))
    data = scene.chosen.but(field=name) if is_old(scene.data) else scene.data
    changed = [new for new, before in zip(layers, scene.layers, strict=True) if new != before]
    return scene.but(layers=layers, data=data), changed


def _each(values: Any, change: Callable[[float], float]) -> Any:
    return tuple(map(change, values)) if isinstance(values, tuple) else change(values)
