"""ParaView's index of one VTK file for each time step."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import companion
from ocula.sources.names import READERS, suffix_of
from ocula.sources.reader import Reader

if TYPE_CHECKING:
    import pyvista as pv


def listed_steps(path: Path) -> list[tuple[float, str]]:
    """The time and file name of each member, in order of time."""
    try:
        entries = list(ElementTree.parse(path).iter("DataSet"))
    except ElementTree.ParseError as error:
        raise ValueError(f"it is truncated or is not XML ({error})") from error
    steps = [(float(entry.get("timestep") or 0), entry.get("file", "")) for entry in entries]
    return sorted(set(steps))


class Pvd(Reader):
    format = "ParaView collection"
    _open: tuple[int, Reader] | None = None

    def _describe(self) -> Description:
        steps = listed_steps(self.path)
        times = tuple(time for time, _ in steps)
        if not steps:
            raise ValueError("it lists no files")
        if len(set(times)) < len(times):
            raise ValueError("it lists several parts for one time step; open one part's file")
        self._members = [companion(self.path, name) for _, name in steps]
        self._files += self._members
        first = self._member(0).describe()
        fields = [replace(field, range=None) for field in first.fields]
        return self._described(*fields, times=times, notes=first.notes)

    def _member(self, time: int) -> Reader:
        from ocula.sources.formats.vtk_legacy import LegacyVtk
        from ocula.sources.formats.vtk_xml import VtkXml

        if self._open is None or self._open[0] != time:
            path = self._members[time]
            if suffix_of(path) not in (*READERS["vtk_xml.VtkXml"], ".vtk"):
                raise ValueError(f"its member {path.name} is not a single VTK data set")
            reader = LegacyVtk if suffix_of(path) == ".vtk" else VtkXml
            self._open = time, reader(path, self.memory)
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
        return self._alike(field, time).read(field.name)

    def _mesh(self, time: int) -> "pv.DataSet":
        return self._member(time).mesh()

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        return self._alike(field, time).pyvista_file(field.name)
