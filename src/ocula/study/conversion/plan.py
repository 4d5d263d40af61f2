"""A conversion cut into jobs that fit the memory."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, compress
from math import prod
from operator import or_
from pathlib import Path

import numpy as np

from ocula.sources import Field, Source
from ocula.sources.grid import Shape
from ocula.study.conversion.jobs import Copy, Origin, Shrink
from ocula.study.conversion.layout import CHUNK_BYTES, Image, grown, tiles
from ocula.study.conversion.survey import SAMPLED, Survey, may_be_labels

_TILE_BYTES = 2**25
_COPIES = 4
"""Of its tile, that a job holds at worst."""
_MOST_WORKERS = 8


class Plan:
    """Jobs are as large as the memory allows, and as many run at once as it then has room for."""

    def __init__(self, origin: Origin, source: Source, images: list[Image], folder: Path) -> None:
        self.origin, self.source, self.images, self.folder = origin, source, images, folder
        self.memory = int(origin.settings.memory)
        cores = min(os.cpu_count() or 1, _MOST_WORKERS)
        self.room = min(_TILE_BYTES, self.memory // (_COPIES * cores))
        largest = max(
            prod(self._read_box(image, field)) * field.sample_bytes
            for image in images
            for field in image.fields
        )
        self.workers = max(min(cores, self.memory // (_COPIES * largest)), 1)

    @property
    def voxel_bytes(self) -> int:
        """Of the finest levels."""
        sizes = (i.grid.samples * i.steps * i.channels * _itemsize(i) for i in self.images)
        return sum(sizes)

    def array(self, image: Image, level: int) -> Path:
        return self.folder / image.path / str(level)

    def chunk(self, image: Image, level: int) -> Shape:
        return grown(
            (1, 1, 1), image.shape(level), min(CHUNK_BYTES, self.room // 8) // _itemsize(image)
        )

    def jobs(self, level: int) -> Iterator[Copy | Shrink]:
        return self._shrinks(level) if level else self._copies()

    def _copies(self) -> Iterator[Copy]:
        for time in range(self.images[0].steps):
            for image in self.images:
                first, tile = 0, self._tile(image, 0, self.room // _itemsize(image))
                for field in image.fields:
                    own = range(first, first := first + field.components)
                    channels = {channel: image.leading(time, channel) for channel in own}
                    every = self._sampling(image) * may_be_labels(field)
                    for region in tiles(image.grid.whole, self._read_box(image, field)):
                        array = self.array(image, 0)
                        yield Copy(
                            self.origin, field.name, time, region, array, channels, tile, every
                        )

    def _shrinks(self, level: int) -> Iterator[Shrink]:
        for image in self.images:
            halving, arrays = (
                image.halvings[level - 1],
                (self.array(image, level - 1), self.array(image, level)),
            )
            tile = self._tile(image, level, self.room // (_itemsize(image) * prod(halving)))
            kinds = [
                kind
                for f, kind in zip(image.fields, image.discrete, strict=True)
                for _ in range(f.components)
            ]
            x, y, z = ((0, count) for count in image.shape(level))
            for time in range(image.steps):
                for channel, is_discrete in enumerate(kinds):
                    for region in tiles((x, y, z), tile):
                        leading = image.leading(time, channel)
                        yield Shrink(*arrays, leading, region, halving, is_discrete)

    def settle_labels(self, survey: Survey) -> list[str]:
        """Keep what proved to look like labels from being averaged; name the undeclared ones."""
        image = self.images[0]
        firsts = accumulate((field.components for field in image.fields[:-1]), initial=0)
        found = [survey.finds_labels(channel) for channel in firsts]
        self.images[0] = replace(image, discrete=tuple(map(or_, image.discrete, found)))
        chosen = compress(image.fields, self.images[0].discrete)
        return [field.name for field in chosen if field.role != "labels"]

    def _sampling(self, image: Image) -> int:
        kept = max(SAMPLED // sum(map(may_be_labels, image.fields), start=1), SAMPLED // 16)
        return -(-image.grid.samples * image.steps // kept)

    def _tile(self, image: Image, level: int, samples: int) -> Shape:
        """Whole chunks, so that no two jobs write to one."""
        return grown(self.chunk(image, level), image.shape(level), samples, exact=False)

    def _read_box(self, image: Image, field: Field) -> Shape:
        """It covers one of the source's own chunks if it can, or each would be decoded often."""
        stored, shape = self.source.levels(field.name)[0].chunk, image.grid.shape
        if all(side >= count for side, count in zip(stored, shape, strict=True)):
            return shape
        x, y, z = map(min, stored, shape)
        samples = self.memory // (_COPIES * field.sample_bytes)
        box = grown(self.chunk(image, 0), (x, y, z), samples, exact=False)
        return grown(box, shape, self.room // field.sample_bytes, exact=False)


def _itemsize(image: Image) -> int:
    return np.dtype(image.dtype).itemsize
