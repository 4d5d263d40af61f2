"""VTK's XML files that only name others: blocks (vtm, vtpc, vtpd) and pieces (pvtu and kin)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ocula.sources.base import Description
from ocula.sources.binary import companion
from ocula.sources.formats.vtk_blocks import Composite, Leaves, joined
from ocula.sources.formats.vtk_data import VtkReader, vtk_errors
from ocula.sources.formats.vtk_legacy import LegacyVtk
from ocula.sources.formats.vtk_xml import VtkXml
from ocula.sources.names import READERS, suffix_of

Members = Sequence[tuple[tuple[str, ...], Path]]
_OF_BLOCKS = ("vtkMultiBlockDataSet", "vtkPartitionedDataSetCollection", "vtkPartitionedDataSet")
_OF_GRIDS = ("PImageData", "PRectilinearGrid", "PStructuredGrid")
_OF_MESHES = ("PUnstructuredGrid", "PPolyData")
_SUFFIXES = READERS["vtk_multiblock.Multiblock"]
_DEEPEST = 8


def _root(path: Path) -> ElementTree.Element:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise ValueError(f"{path.name} is truncated or is not XML ({error})") from error
    if root.get("type") not in (*_OF_BLOCKS, *_OF_GRIDS, *_OF_MESHES):
        raise ValueError(
            "it does not list blocks or pieces as such a file does; is its suffix right?"
        )
    return root


def _listed(
    element: ElementTree.Element, names: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each file under the names that lead to it. The pieces of one block have the same."""
    has_blocks = element.tag in ("Block", *_OF_BLOCKS[:2])
    for place, child in enumerate(element):
        name = child.get("name") or f"block {child.get('index', place)}"
        own = (*names, name) if has_blocks else names
        if file := child.get("file") or child.get("Source"):
            yield own, file
        yield from _listed(child, own)


def listed_files(path: Path) -> list[str]:
    return [name for _, name in _listed(_root(path))]


def named_files(path: Path, depth: int = 0) -> list[Path]:
    """Those that this one leads to, all of which are there and may be read."""
    if suffix_of(path) not in _SUFFIXES:
        return []
    if depth > _DEEPEST:
        raise ValueError(f"its files name each other more than {_DEEPEST} deep")
    members = dict.fromkeys(companion(path, name) for name in listed_files(path))
    return [file for member in members for file in (member, *named_files(member, depth + 1))]


def reader_of(path: Path, memory: int) -> VtkReader:
    suffix = suffix_of(path)
    if suffix not in (*READERS["vtk_xml.VtkXml"], *_SUFFIXES, ".vtk"):
        raise ValueError(f"its member {path.name} is not a VTK data set")
    reader = Multiblock if suffix in _SUFFIXES else LegacyVtk if suffix == ".vtk" else VtkXml
    return reader(path, memory)


class Multiblock(Composite):
    """Each member is opened by itself, since VTK passes over one that is missing or damaged."""

    format = "VTK multiblock"

    def __init__(self, path: Path, memory: int, members: Members | None = None) -> None:
        """`members` stand in for those that the file lists."""
        super().__init__(path, memory)
        self._given = members

    def _describe(self) -> Description:
        self._files += named_files(self.path)
        return super()._describe()

    @cached_property
    def _members(self) -> Members:
        return self._given or [
            (names, companion(self.path, file)) for names, file in _listed(_root(self.path))
        ]

    def _leaves(self, time: int) -> Leaves:
        import pyvista as pv

        leaves: Leaves = []
        size = 0
        for names, path in self._members:
            reader = reader_of(path, self.memory)
            if isinstance(reader, Multiblock):
                own = reader._leaves(0)
            else:
                with reader._failures():
                    own = [((), pv.wrap(reader._checked()))]
            leaves += [((*names, *more), data) for more, data in own]
            size += sum(data.actual_memory_size for _, data in own) * 1024
            self._check_memory(size, self.path.name)
        kind = None if self._given else _root(self.path).get("type")
        if kind in _OF_GRIDS:
            return [((), pv.wrap(self._grid(kind, sum(data.n_points for _, data in leaves))))]
        return [((), joined([data for _, data in leaves]))] if kind in _OF_MESHES else leaves

    def _grid(self, kind: str | None, points: int) -> Any:
        from vtkmodules import vtkIOXML

        ends = [int(end) for end in _root(self.path)[0].get("WholeExtent", "").split()]
        nx, ny, nz = (last - first + 1 for first, last in zip(ends[::2], ends[1::2], strict=True))
        if nx * ny * nz > points:
            raise ValueError("its header claims a larger extent than its pieces cover")
        reader = getattr(vtkIOXML, f"vtkXML{kind}Reader")()
        reader.SetFileName(str(self.path))
        with vtk_errors():
            reader.Update()
        return reader.GetOutput()
