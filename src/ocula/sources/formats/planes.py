"""Microscope data that is read one plane at a time. Each channel of each image is a field."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.sources.base import Description, Field
from ocula.sources.formats.calibration import Calibration, channel_fields, grid_of
from ocula.sources.geometry import rectilinear
from ocula.sources.grid import Shape
from ocula.sources.reader import Reader, clocked, counted
from ocula.sources.tiles import TileReader, Window
from ocula.wording import listing, plural


@dataclass(frozen=True)
class Image:
    """A scene, a series or a stage position."""

    name: str
    shape: Shape
    dtype: Any
    channels: int
    steps: int
    known: Calibration
    is_colour: bool = False
    places: Sequence[int] = ()
    """Of the planes along z, in steps from the first, where some are missing."""


PlaneReader = Callable[[int, int, int, int], NDArray[Any]]
"""From an image, a channel, a time step and a z to the plane, indexed y, x and any colour."""


class Planes(Reader):
    @abstractmethod
    def _images(self, notes: list[str]) -> list[Image]:
        """From headers alone. What the user should be told is added to `notes`."""

    @abstractmethod
    def _planes(self) -> AbstractContextManager[PlaneReader]: ...

    def _library(self, name: str) -> Any:
        try:
            return import_module(name)
        except ImportError as error:
            raise OculaError(
                f"{self.path.name} is a {self.format} file, whose reader is not installed. "
                'Install it with: pip install "ocula[microscopy]"'
            ) from error

    def _describe(self) -> Description:
        notes: list[str] = []
        images, fields = self._images(notes), list[Field]()
        if not images:
            raise ValueError("it holds no images" + "".join(f". {note}" for note in notes))
        self._places: dict[str, tuple[int, int, int]] = {}
        longest = max(images, key=lambda image: image.steps)
        for index, image in enumerate(images):
            if image.steps not in (1, longest.steps):
                notes.append(f"Left out: {image.name}, which has another number of time steps.")
                continue
            grid, assumed = grid_of(image.shape, image.known)
            if image.places:
                lines = grid.offsets(0), grid.offsets(1), np.array(image.places) * grid.spacing[2]
                grid = replace(rectilinear(lines), units=grid.units, frame=grid.frame)
            notes += assumed * (not fields)
            title = image.name if fields else ""
            own = channel_fields(
                title, image.channels, image.dtype, grid, image.known, image.is_colour, fields
            )
            self._places |= {one.name: (index, at, image.steps) for at, one in enumerate(own)}
            fields += own
        if names := [images[at].name for at, channel, _ in self._places.values() if not channel][
            1:
        ]:
            notes.append(
                f"The file has {plural(len(names) + 1, 'image')}; the fields of those after the "
                f"first begin with their names: {listing(names, most=6)}."
            )
        interval = longest.known.interval
        times = [step * (interval or 1) for step in counted(longest.steps)]
        clock = clocked(times, longest.known.time_unit if interval else "")
        return self._described(*fields, notes=tuple(notes), **clock)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        assert field.grid
        x, y, z = (slice(0, count) for count in field.grid.shape)
        with self._tiles(field, time) as read:
            return read((z, y, x))

    def _chunk(self, field: Field) -> Shape:
        assert field.grid
        return *field.grid.shape[:2], 1

    @contextmanager
    def _tiles(self, field: Field, time: int) -> Iterator[TileReader]:
        image, channel, steps = self._places[field.name]
        with self._planes() as plane:

            def read(window: Window) -> NDArray[Any]:
                zs, ys, xs = (range(part.stop)[part] for part in window)
                values = np.empty((len(zs), len(ys), len(xs), field.components), field.dtype)
                for z, target in zip(zs, values, strict=True):
                    found = plane(image, channel, min(time, steps - 1), z)
                    target[...] = np.atleast_3d(found[window[1:]])[..., : field.components]
                return values

            yield read
