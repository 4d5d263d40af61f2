"""One run's values, a slab at a time, within a memory budget that all jobs of a process share."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Condition, Lock

import numpy as np

from ocula import sources
from ocula.analysis.block import UNNAMED, Block
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.measuring.tally import Samples
from ocula.analysis.needs import Need
from ocula.analysis.statistics import sample_sizes
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.settings import Settings
from ocula.sources import Region
from ocula.sources.reader import INTENSITY, Reader
from ocula.state.reads import Budget
from ocula.state.scene import Correction, Scene
from ocula.state.selection import Selection

_LARGEST_SLAB = 2**26
_LARGEST_PIECE = 2**17
_PIECE_COPIES = 48
"""Bytes of working copies for each sample of a piece."""
_LIBRARIES = Lock()
"""Neither VTK's error reporting nor HDF5 may be used by two threads at once."""


def is_unnamed(name: str) -> bool:
    return name.lower().strip("_") in {*UNNAMED, INTENSITY}


class NoSuchField(Refusal):
    pass


@dataclass(frozen=True)
class Subject:
    """Which values of a run. It can be sent to another machine."""

    data: Selection
    is_every_step: bool
    correction: Correction
    transfer: int | None
    """For one step of a remote source."""
    settings: Settings = field(repr=False)
    address: str = field(repr=False)
    """With any password."""


class Allowance:
    """Lets jobs go ahead while their sizes fit together. One may always go ahead."""

    def __init__(self) -> None:
        self._taken, self._changed = 0, Condition()

    def take(self, size: int, room: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._taken or self._taken + size <= room)
            self._taken += size

    def give_back(self, size: int) -> None:
        with self._changed:
            self._taken -= size
            self._changed.notify_all()


_ALLOWANCE, _ADMISSION = Allowance(), Lock()


@contextmanager
def admitted(subject: Subject, room: int) -> Iterator["Values"]:
    """Runs are opened one at a time, since to describe a mesh is to read it."""
    with _ADMISSION:
        values = Values(subject)
        _ALLOWANCE.take(size := values.most_bytes, room)
    try:
        yield values
    finally:
        values.release()
        _ALLOWANCE.give_back(size)


class Values:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.memory = subject, int(subject.settings.memory)
        self.caveat = ""
        """How what was read falls short of the whole."""
        self.voxels_per_sample = 1.0
        self._workspace, address = Workspace(subject.settings), subject.data.source
        self._scene = Scene(
            corrections={address: subject.correction}, budget=Budget(transfer=subject.transfer)
        )
        if Path(address).is_dir() and sources.kind_of(Path(address)) == "collection":
            raise OculaError("Its folder holds no data.")
        sources.address_of(subject.address)
        with _LIBRARIES:
            self.source = self._workspace.source(self._scene, address)
        described, data = self.source.describe(), subject.data
        names = [own.name for own in described.fields]
        if len(names) == 1 and is_unnamed(names[0]) and is_unnamed(data.field):
            self.subject = replace(subject, data=(data := data.but(field=names[0])))
        if data.field not in names:
            raise NoSuchField(f"It has no field {data.field}.")
        self.field, count = self._workspace.field(self._scene, data), len(described.times)
        if data.component is not None and not data.component < self.field.components > 1:
            raise Refusal(f"Its {data.field} has no such component.")
        if not -count <= data.time < count:
            raise Refusal(f"It has no time step {data.time}.")
        self.steps = range(count) if subject.is_every_step else [data.time % count]
        self.piece = max(min(_LARGEST_PIECE, self.memory // 4 // _PIECE_COPIES), 2**12)
        """Samples that are worked on at once."""
        self._last: Block | None = None

    @property
    def most_bytes(self) -> int:
        """With a vector's magnitude, or the copy that is sorted for a median."""
        stored = self.field.samples * self.field.sample_bytes
        return min(3 * stored + min(self.piece, self.field.samples) * _PIECE_COPIES, self.memory)

    @property
    def is_read_in_parts(self) -> bool:
        levels = self.source.levels(self.field.name)
        return bool(levels) and levels[0].chunk != levels[0].grid.shape

    @cached_property
    def outline(self) -> Block:
        """For its geometry alone."""
        return Block(self.source, self.field, self.subject.data.but(time=self.steps[0]))

    def release(self) -> None:
        self._last = None
        vars(self).pop("outline", None)
        if isinstance(self.source, Reader):
            self.source.release()

    def blocks(self, region: Region | None = None, depth: int | None = None) -> Iterator[Block]:
        """Of each step in turn, from the lowest z up, and `depth` planes at a time if given."""
        for step in self.steps:
            data = self.subject.data.but(time=step, region=region or self.subject.data.region)
            if self.source.is_remote and self.field.grid:
                (decision,) = View(self._scene, self._workspace).decide([Need(data.stored)])
                block = self._workspace.block(self._scene, data, decision.read)
                assert block.extent and block.grid
                self.caveat = block.caveat
                self.voxels_per_sample = block.extent.samples / block.grid.samples
                yield block
            else:
                yield from map(self._read, self._slabs(data, depth or self.depth))

    @cached_property
    def depth(self) -> int:
        """How many planes are read at once."""
        if (grid := self.field.grid) is None:
            return 1
        chunk = self.source.levels(self.field.name)[0].chunk
        plane = grid.shape[0] * grid.shape[1] * self.field.sample_bytes
        depth = max(min(self.memory // 8, _LARGEST_SLAB) // plane, 1)
        return depth - depth % chunk[2] if depth > chunk[2] else depth

    def _slabs(self, data: Selection, depth: int) -> Iterator[Selection]:
        if self.field.grid is None:
            yield data
            return
        x, y, (first, stop) = data.region or self.field.grid.whole
        for start in range(first, stop, depth):
            yield data.but(region=(x, y, (start, min(start + depth, stop))))

    def _read(self, data: Selection) -> Block:
        if self._last is None or self._last.selection != data:
            self._last = Block(self.source, self.field, data)
            with _LIBRARIES if isinstance(self.source, Reader) else nullcontext():
                _ = self._last.stored, self._last.grid or self._last.mesh
        return self._last

    def pieces(self) -> Iterator[Samples]:
        for block in self.blocks():
            values, sizes = block.values.reshape(-1), self.sizes(block)
            for start in range(0, values.size, self.piece):
                part = slice(start, start + self.piece)
                own = sizes if isinstance(sizes, float) else sizes[part].__getitem__
                yield Samples(values[part], own)

    def sizes(self, block: Block) -> Array | float:
        """The space that each value stands for: one number, if the same for all."""
        # A slab's own grid does not say how thick its outer planes are.
        is_slab = block.grid and not block.read
        sizes, varies = sample_sizes(self.outline if is_slab else block)
        if not varies:
            return float(sizes(slice(1)).flat[0])
        rows = slice(None)
        if is_slab and (region := block.selection.region):
            first = self.subject.data.region[2][0] if self.subject.data.region else 0
            rows = slice(region[2][0] - first, region[2][1] - first)
        return np.asarray(sizes(rows)).reshape(-1)
