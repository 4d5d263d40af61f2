"""The patient's sides in a picture, where the file says which is which."""

from typing import Literal

import numpy as np

from ocula.analysis.viewpoint import Array, Viewpoint

_LETTERS = {"RAS": ("LR", "PA", "IS"), "LPS": ("RL", "AP", "IS")}
"""What lies towards the low and the high end of each of the world's axes."""
_OBLIQUE = float(np.sin(np.radians(22.5)))
_SQUARE = 0.9


def letters_toward(way: Array, frame: str) -> str:
    """One letter; for an oblique direction, as "LA", the nearest side first."""
    axes = [axis for axis in np.argsort(-np.abs(way)) if abs(way[axis]) > _OBLIQUE]
    return "".join(_LETTERS[frame][axis][int(way[axis] > 0)] for axis in axes)


def is_square_on(view: Viewpoint) -> bool:
    return view.is_face_on or bool(np.abs(view.direction).max() > 0.999)


def convention_of(view: Viewpoint, frame: str) -> Literal["radiological", "neurological"] | None:
    """None where left and right do not lie across the picture, as in a sagittal slice."""
    if abs(view.right[0]) < _SQUARE:
        return None
    return "radiological" if letters_toward(view.right, frame)[0] == "L" else "neurological"


def stated(convention: str) -> str:
    side = "right" if convention == "radiological" else "left"
    return f"The convention is {convention}: the patient's left is on the picture's {side}."
