"""Nikon ND2, through the nd2 package. Each stage position is an image."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.formats.calibration import Calibration
from ocula.sources.formats.planes import Image, PlaneReader, Planes
from ocula.wording import listing


class Nd2(Planes):
    format = "ND2"

    def _open(self) -> Any:
        return self._library("nd2").ND2File(self.path)

    def _images(self, notes: list[str]) -> list[Image]:
        with self._open() as file:
            sizes, dtype, known = dict(file.sizes), file.dtype, _calibration(file)
            loops = (loop for loop in file.experiment if loop.type == "XYPosLoop")
            names = [point.name for loop in loops for point in loop.parameters.points]
            taken, planned = file.attributes.sequenceCount, len(file.loop_indices)
        if taken < planned:
            # The library gives zeros for the frames of an acquisition that was stopped.
            outer = next(iter(sizes))
            whole = taken // (planned // sizes[outer])
            if not whole:
                raise ValueError(f"it holds {taken:,} of its {planned:,} frames")
            notes.append(f"It was stopped early, with {whole:,} of {sizes[outer]:,} along {outer}.")
            sizes[outer] = whole
        if others := [axis for axis in sizes if axis not in "XYZCTPS"]:
            notes.append(f"Along the file's axis {listing(others)}, only the first is read.")
        x, y, z, channels, steps, count = (sizes.get(axis, 1) for axis in "XYZCTP")
        titles = [name or f"position {at}" for at, name in enumerate(names[:count] or [""], 1)]
        return [
            Image(one, (x, y, z), dtype, channels, steps, known, "S" in sizes) for one in titles
        ]

    @contextmanager
    def _planes(self) -> Iterator[PlaneReader]:
        with self._open() as file:
            sizes = file.sizes
            loops = {axis: size for axis, size in sizes.items() if axis not in "CYXS"}
            shape = [sizes.get(axis, 1) for axis in "CYXS"]

            def read(image: int, channel: int, time: int, z: int) -> NDArray[Any]:
                place, frame = {"P": image, "T": time, "Z": z}, 0
                for axis, size in loops.items():
                    frame = frame * size + place.get(axis, 0)
                # A copy, as the frame lies in the open file. Colours are stored blue first.
                return np.array(file.read_frame(frame).reshape(shape)[channel, ..., ::-1])

            yield read


def _calibration(file: Any) -> Calibration:
    channels = file.metadata.channels or []
    is_known = channels[0].volume.axesCalibrated if channels else (False,) * 3
    periods = [loop.parameters.periodMs for loop in file.experiment if loop.type == "TimeLoop"]
    return Calibration(
        tuple(size if own else None for size, own in zip(file.voxel_size(), is_known, strict=True)),
        "µm",
        tuple(one.channel.name for one in channels),
        periods[0] / 1000 if periods else 0,
        "s",
        tuple(one.channel.color.as_hex() for one in channels),
    )
