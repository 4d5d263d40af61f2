"""An OpenFOAM case, whole or decomposed, by its folder or by a .foam file in it."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from vtkmodules.vtkIOParallel import vtkPOpenFOAMReader

from ocula.sources import fence
from ocula.sources.base import Description
from ocula.sources.formats.vtk_blocks import Composite, Leaves, leaves_of
from ocula.sources.formats.vtk_data import vtk_errors
from ocula.sources.reader import clocked

_TIME = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DIMENSIONED = re.compile(r"(.+) \[(.*)\]")
_INCLUDE = re.compile(rb'#\s*s?include(?:IfPresent)?(?:\s|/\*.*?\*/|//[^\n]*)*"([^"]*)"', re.DOTALL)
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_INTERIOR = "internalMesh"


class OpenFoam(Composite):
    format = "OpenFOAM"
    may_be_empty = True

    @property
    def _case(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    def _describe(self) -> Description:
        self._files = [*self._case_files()]
        self._admit_includes()
        # Fields are often worked out afterwards, for the last time alone.
        self._described_step = len(self._times) - 1
        self._units: dict[str, str] = {}
        description = super()._describe()
        fields = [replace(f, units=self._units.get(f.name, "")) for f in description.fields]
        fields.sort(key=lambda field: (field.name != "U", field.name != "p"))
        notes = ["Time 0, the initial conditions, is left out."] * self._reader.GetSkipZeroTime()
        notes += ["The case is read from its processor folders."] * self._is_decomposed
        return replace(
            description,
            name=self._case.name,
            fields=tuple(fields),
            length_units="m",
            notes=(*description.notes, *notes),
            **clocked(self._times, ""),
        )

    @cached_property
    def _is_decomposed(self) -> bool:
        """Whether the processors have results that were not reconstructed."""
        first = self._case / "processor0"
        if not first.is_dir():
            return False
        own, theirs = (max(_times_in(one), default=0) for one in (self._case, first))
        return theirs > own or not any((self._case / "constant").glob("**/polyMesh"))

    @property
    def _roots(self) -> list[Path]:
        processors = (p for p in self._case.iterdir() if re.fullmatch(r"processor\d+", p.name))
        return sorted(processors) if self._is_decomposed else [self._case]

    def _case_files(self) -> Iterator[Path]:
        """All that VTK may open; a case often has links to another's mesh."""
        waiting = [self._case / "system" / "controlDict"]
        for root in map(fence.admit, self._roots):
            if not any(fence.admit(root / "constant").glob("**/polyMesh")):
                raise ValueError(f"there is no mesh in {root.name}/constant/polyMesh")
            waiting += [root / "constant", *_times_in(root).values()]
        seen = set()
        for path in map(fence.admit, waiting):
            if path.is_dir() and path.resolve() not in seen:
                seen.add(path.resolve())
                waiting += sorted(path.iterdir())
            elif path.is_file():
                if _TIME.fullmatch(path.parent.name) and not path.stat().st_size:
                    raise ValueError(f"{path.parent.name}/{path.name} is empty")
                yield path

    def _admit_includes(self) -> None:
        waiting = [*self._files] * fence.is_up()
        seen = {path.resolve() for path in waiting}
        for path in waiting:
            with path.open("rb") as file:
                is_packed = file.read(2) == b"\x1f\x8b"
            with gzip.open(path) if is_packed else path.open("rb") as file:
                text = file.read(self.memory + 1)
            self._check_memory(len(text), path.name)
            for typed in _INCLUDE.findall(text):
                for target in self._included(typed.decode(), path):
                    if fence.admit(target).is_file() and target.resolve() not in seen:
                        seen.add(target.resolve())
                        waiting.append(target)

    def _included(self, name: str, path: Path) -> list[Path]:
        name = re.sub(r"^(\$FOAM_CASE|\$\{FOAM_CASE\}|<case>)", lambda _: str(self._case), name)
        name = re.sub(r"^<(constant|system)>", lambda found: str(self._case / found[1]), name)
        if re.search(r"[$~<]", name):
            raise ValueError(f"{path.name} includes {name}, which may lie outside the case")
        return [path.parent / name, path.parent / f"{name}.gz"]

    @cached_property
    def _reader(self) -> Any:
        reader = vtkPOpenFOAMReader()
        reader.SetFileName(str(self._case / "case.foam"))
        reader.SetCaseType(
            reader.DECOMPOSED_CASE if self._is_decomposed else reader.RECONSTRUCTED_CASE
        )
        reader.CreateCellToPointOff()
        reader.AddDimensionsToArrayNamesOn()
        times = _times_in(self._roots[0])
        reader.SetSkipZeroTime(0 in times and len(times) > 1)
        with vtk_errors():
            reader.UpdateInformation()
        return reader

    @cached_property
    def _times(self) -> list[float]:
        times = self._reader.GetTimeValues()
        count = times.GetNumberOfTuples() if times else 0
        return [times.GetValue(index) for index in range(count)] or [0.0]

    def _leaves(self, time: int) -> Leaves:
        reader = self._reader
        for name in map(reader.GetPatchArrayName, range(reader.GetNumberOfPatchArrays())):
            is_own = not re.search(r"(^|/)(group|lagrangian)/|procBoundary", name)
            reader.SetPatchArrayStatus(name, is_own)
        with vtk_errors():
            reader.UpdateTimeStep(self._times[time])
        leaves = []
        for names, data in leaves_of(reader.GetOutput()):
            self._part_units(data)
            # A region is called by its own name, where a case has several.
            own = tuple(name for name in names if name not in ("boundary", _INTERIOR))
            if self._is_decomposed and data.n_cells and names[-1:] == (_INTERIOR,):
                # Each processor's cells come with points of their own.
                data = data.clean(produce_merge_map=False)
            leaves.append((own or (_INTERIOR,), data))
        return leaves

    def _part_units(self, data: Any) -> None:
        """VTK puts a field's dimensions in its name: "p [m2/s2]"."""
        for arrays in (data.GetPointData(), data.GetCellData()):
            for index in range(arrays.GetNumberOfArrays()):
                array = arrays.GetArray(index)
                if array and (found := _DIMENSIONED.fullmatch(array.GetName())):
                    self._units[found[1]] = (
                        found[2].translate(_POWERS).strip("-").replace("¹/", "1/")
                    )
                    own = array.NewInstance()
                    own.ShallowCopy(array)
                    own.SetName(found[1])
                    arrays.AddArray(own)
            names = [arrays.GetArrayName(index) for index in range(arrays.GetNumberOfArrays())]
            for name in filter(_DIMENSIONED.fullmatch, names):
                arrays.RemoveArray(name)


def _times_in(folder: Path) -> dict[float, Path]:
    found = (path for path in folder.iterdir() if _TIME.fullmatch(path.name) and path.is_dir())
    return dict(sorted((float(path.name), path) for path in found))
