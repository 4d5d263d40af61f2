"""What can be wrong with a picture although every action succeeded."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from ocula.render.stage import Pixels
from ocula.state.layers import Isosurface, Layer, Surface
from ocula.state.scene import Scene

_VISIBLE = 8
"""The least difference, out of 255, that is seen as one."""


def drawn(pixels: Pixels, scene: Scene) -> NDArray[np.bool_]:
    differences = np.abs(pixels.astype(np.int16) - np.array(getrgb(scene.background), np.int16))
    return np.asarray((differences >= _VISIBLE).any(axis=-1))


def look_at(pixels: Pixels, scene: Scene) -> list[str]:
    """Warnings about the part of a picture that holds only the data."""
    step = 1 + min(pixels.shape[:2]) // 300
    pixels = pixels[::step, ::step]
    mask = drawn(pixels, scene)
    if not mask.any() or mask.mean() < 1e-4:
        return [f"The picture is blank: {_likely_cause(scene)}."]
    if scene.camera.zoom == 1 and all(one.color and one.kind != "slice" for one in scene.shown):
        return []
    # Edges blend with the background, so they do not count as a second colour.
    inner = mask[1:-1, 1:-1] & mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
    if inner.mean() > 0.1 and np.ptp(pixels[1:-1, 1:-1][inner], axis=0).max() < _VISIBLE:
        return ["The picture is one flat colour; try another slice, range or view."]
    return []


def _likely_cause(scene: Scene) -> str:
    if not scene.shown:
        return 'every layer is hidden or removed; try "show everything" or "undo"'
    if all(layer.opacity < 0.02 for layer in scene.shown):
        return "every layer is transparent"
    if all(layer.kind == "slice" for layer in scene.shown):
        return "the slice is seen edge on, or has the background's colour"
    return "what is shown is empty, clipped away, out of view or of the background's colour"


def hidden_within(scene: Scene) -> list[str]:
    pairs = () if scene.clips or len(scene.shown) > 12 else permutations(scene.shown, 2)
    outer = next((outer for outer, inner in pairs if _encloses(outer, inner)), None)
    if outer is None:
        return []
    return [
        f"The {outer.title} is opaque and may hide what is inside; clip it or make it translucent."
    ]


def _encloses(outer: Layer, inner: Layer) -> bool:
    if outer.opacity < 1 or outer.style not in ("surface", "edges") or getattr(outer, "on", None):
        return False
    if isinstance(outer, Isosurface) and isinstance(inner, Isosurface):
        return outer.data == inner.data and 0 < outer.value < inner.value
    if isinstance(outer, Surface) and (outer.is_part or getattr(inner, "is_part", False)):
        return False
    return outer.kind == "surface" and outer.data.source == inner.data.source
