"""CGNS, in HDF5 or ADF: its zones are the blocks, and its boundary conditions the patches."""

import mmap
from dataclasses import replace
from functools import cached_property
from typing import Any

from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOCGNSReader import vtkCGNSReader

from ocula.sources import fence
from ocula.sources.base import Description
from ocula.sources.formats.vtk_blocks import Composite, Leaves, leaves_of
from ocula.sources.formats.vtk_data import vtk_errors
from ocula.sources.links import admit_links, linked_names
from ocula.wording import plural

_ADF = b"ADF Database Version"
_ADF_LINK = b"LK".ljust(32)
"""The type of a node that stands for one in another file."""


class Cgns(Composite):
    format = "CGNS"

    def _describe(self) -> Description:
        self._check_start()
        admit_links(self.path)
        linked = (self.path.parent / name for name in sorted(linked_names(self.path) - {"."}))
        self._files += [path for path in linked if path.is_file()]
        self._skipped = 0
        description = super()._describe()
        count = plural(self._skipped, "boundary condition")
        note = f"VTK's reader passes over {count}, for which there is no patch."
        notes = (*description.notes, *[note] * bool(self._skipped))
        return replace(description, times=self._times, notes=notes)

    def _check_start(self) -> None:
        with (
            self.path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            is_adf = _ADF in data[:32]
            if not (is_adf or data[:4] == b"\x89HDF"):
                raise ValueError("it does not begin as such a file does; is its suffix right?")
            if is_adf and fence.is_up() and data.find(_ADF_LINK) >= 0:
                raise ValueError("it has links, which a server follows only in the HDF5 form")

    @cached_property
    def _reader(self) -> Any:
        reader = vtkCGNSReader()
        reader.SetFileName(str(self.path))
        reader.LoadBndPatchOn()
        with vtk_errors():
            reader.UpdateInformation()
        for what in ("Bases", "Families", "PointArrays", "CellArrays"):
            getattr(reader, f"EnableAll{what}")()
        return reader

    @cached_property
    def _times(self) -> tuple[float, ...]:
        steps = vtkStreamingDemandDrivenPipeline.TIME_STEPS()
        return tuple(self._reader.GetOutputInformation(0).Get(steps) or (0.0,))

    def _leaves(self, time: int) -> Leaves:
        with vtk_errors() as warnings:
            self._reader.UpdateTimeStep(self._times[time])
        self._skipped = sum("Skipping BC_t" in warning for warning in warnings)
        leaves = leaves_of(self._reader.GetOutput())
        return [
            (tuple(name for name in names if name not in ("Internal", "Patches")), data)
            for names, data in leaves
        ]
