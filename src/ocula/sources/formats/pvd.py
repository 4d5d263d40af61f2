"""ParaView's index of the VTK files for each time step."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import BLOCK, Description, Field
from ocula.sources.binary import companion
from ocula.sources.reader import Reader

if TYPE_CHECKING:
    import pyvista as pv


def listed_steps(path: Path) -> list[tuple[float, str]]:
    """The time and file name of each member, in order of time."""
    return sorted({(time, file) for time, _, file in _entries(path)})


def _entries(path: Path) -> list[tuple[float, str, str]]:
    """With the name of the part that each is."""
    try:
        entries = list(ElementTree.parse(path).iter("DataSet"))
    except ElementTree.ParseError as error:
        raise ValueError(f"it is truncated or is not XML ({error})") from error
    return [
        (
            float(entry.get("timestep") or 0),
            entry.get("name") or entry.get("group") or f"part {entry.get('part') or 0}",
            entry.get("file", ""),
        )
        for entry in entries
    ]


class Pvd(Reader):
    format = "ParaView collection"
    _open: tuple[int, Reader] | None = None

    def _describe(self) -> Description:
        from ocula.sources.formats.vtk_multiblock import named_files

        steps: dict[float, dict[Path, str]] = {}
        for time, part, name in sorted(_entries(self.path), key=lambda entry: entry[0]):
            steps.setdefault(time, {})[companion(self.path, name)] = part
        if not steps:
            raise ValueError("it lists no files")
        if any(
            len({*parts.values()}) < len(parts) and "part 0" in parts.values()
            for parts in steps.values()
        ):
            raise ValueError("it lists several files for one part and time step; open one of them")
        self._parts = list(steps.values())
        self._members = [next(iter(parts)) for parts in self._parts]
        members = [path for parts in self._parts for path in parts]
        self._files += [*members, *(file for path in members for file in named_files(path))]
        first = self._member(0).describe()
        fields = [replace(field, range=None) for field in first.fields]
        return self._described(*fields, times=tuple(steps), notes=first.notes, blocks=first.blocks)

    def _member(self, time: int) -> Reader:
        from ocula.sources.formats.vtk_multiblock import Multiblock, reader_of

        if self._open is None or self._open[0] != time:
            parts = [((name,), path) for path, name in self._parts[time].items()]
            if len(parts) > 1:
                self._open = time, Multiblock(self.path, self.memory, parts)
            else:
                self._open = time, reader_of(self._members[time], self.memory)
        return self._open[1]

    def _alike(self, field: Field, time: int) -> Reader:
        """The member for a time step, where it has this field as the first one does."""
        member = self._member(time)
        here = member._field(field.name)
        if (here.grid, here.location, here.components) != (
            field.grid,
            field.location,
            field.components,
        ) or not np.can_cast(here.dtype, field.dtype, "same_kind"):
            raise ValueError(
                f"{field.name} has another grid or type in {member.path.name} than in "
                f"{self._members[0].name}; open that file by itself"
            )
        return member

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        member = self._alike(field, time)
        values, own = member.read(field.name), member._field(field.name).labels
        if field.name != BLOCK or own == field.labels:
            return values
        # A block keeps its number at a step that lacks another.
        numbers = {name: number for number, name in field.labels.items()}
        return np.take([numbers.get(own.get(n, ""), 0) for n in range(max(own) + 1)], values)

    def patch(self, name: str, time: int) -> "pv.DataSet":
        self._check_time(time)
        with self._failures():
            return self._member(time).patch(name, time=0)

    def _mesh(self, time: int) -> "pv.DataSet":
        return self._member(time).mesh()

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        return self._alike(field, time).pyvista_file(field.name)
