"""A few points that span what a layer shows, for the camera to frame."""

from typing import Any

import numpy as np
import pyvista as pv

from ocula.analysis.levels import Transfer
from ocula.analysis.viewpoint import Array

_MOST_POINTS = 4000
_COARSE_SIDE = 48


def of_shape(shape: Any) -> Array:
    points = _corners(shape) if isinstance(shape, pv.ImageData) else np.asarray(shape.points)
    extremes = points[np.concatenate([points.argmin(axis=0), points.argmax(axis=0)])]
    return np.concatenate([points[:: 1 + len(points) // _MOST_POINTS], extremes], dtype=float)


def of_volume(image: Any, field: str, curve: Transfer) -> Array:
    """Of the part that is not transparent."""
    steps = -(-np.array(image.dimensions) // _COARSE_SIDE)
    values = np.asarray(image[field]).reshape(image.dimensions[::-1])
    levels, opacities = np.transpose(curve)
    seen = np.interp(values[:: steps[2], :: steps[1], :: steps[0]], levels, opacities) > 0
    if seen.sum() < 20 or seen.all():
        return _corners(image)
    # What is seen reaches part of the way to the next coarse sample.
    for axis in range(3):
        rows = seen.swapaxes(0, axis)
        rows[1:] |= rows[:-1].copy()
        rows[:-1] |= rows[1:].copy()
    return _placed(image, np.argwhere(seen)[:, ::-1] * steps + image.offset)


def _corners(image: Any) -> Array:
    indices = np.stack(np.meshgrid(*np.reshape(image.extent, (3, 2))), axis=-1).reshape(-1, 3)
    return _placed(image, indices)


def _placed(image: Any, indices: Array) -> Array:
    matrix = image.index_to_physical_matrix
    return np.asarray(indices @ matrix[:3, :3].T + matrix[:3, 3])
