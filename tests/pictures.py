"""Small volumes with known shapes, and ways to read a picture."""

from io import BytesIO

import numpy as np
import pyvista as pv
from PIL import Image

import ocula

SIZE = (320, 240)


def blobs():
    """A large blob towards +x and a small one towards -x, +y, +z; indexed z, y, x."""
    z, y, x = np.mgrid[-1:1:24j, -1:1:28j, -1:1:32j]
    large = np.exp(-8 * ((x - 0.4) ** 2 + y**2 + z**2))
    small = 0.7 * np.exp(-25 * ((x + 0.5) ** 2 + (y - 0.4) ** 2 + (z - 0.5) ** 2))
    return (large + small).astype("f4")


def boxes():
    """Labels 1, 2 and 9, which touch."""
    labels = np.zeros((16, 20, 30), "u1")
    labels[3:13, 4:16, 3:10], labels[3:13, 4:16, 10:18], labels[5:11, 6:14, 18:27] = 1, 9, 2
    return labels


def image(values, **geometry):
    grid = pv.ImageData(dimensions=values.shape[::-1], **geometry)
    grid["heat"] = values.ravel()
    return grid


def drawn(source, *actions, size=SIZE):
    """The study and its turn, after actions that must succeed."""
    study = ocula.open(source, size=size)
    turn = study.apply(*actions)
    assert turn.status == "done", turn.reply
    return study, turn


def pixels(picture):
    file = BytesIO(picture._png) if isinstance(picture, ocula.Turn) else picture
    with Image.open(file) as opened:
        return np.asarray(opened.convert("RGB")).astype(int)


def tinted(rgb, channel):
    """Where red (0), green (1) or blue (2) clearly outweighs the other two."""
    return rgb[..., channel] > np.delete(rgb, channel, axis=-1).max(axis=-1) + 40


def middle(mask):
    """Across from the left and down from the top, as shares of the picture."""
    assert mask.any()
    return (np.argwhere(mask).mean(axis=0) / mask.shape)[::-1]


def difference(one, other):
    return np.abs(one - other).mean()
