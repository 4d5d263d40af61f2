"""A selection as a PyVista dataset, and as the lines of a script that load it."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv

from ocula.analysis.block import Block
from ocula.analysis.needs import need_of, needs_of, supplying
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.render import meshes
from ocula.render.script import Script, Term, stand_in, value
from ocula.render.shipped import shapes
from ocula.sources import Grid
from ocula.state.layers import Layer, Selection
from ocula.state.program import Program
from ocula.state.reads import Read
from ocula.state.scene import Scene

PV = Term("pv", lambda: pv)
_SUFFIXES = {
    "ImageData": "vti",
    "RectilinearGrid": "vtr",
    "StructuredGrid": "vts",
    "PolyData": "vtp",
}


@dataclass
class Datasets:
    scene: Scene
    workspace: Workspace
    script: Script
    companions: dict[str, Any] = field(default_factory=dict)
    """What only Ocula can read, by the name of the file that is saved beside the script."""
    modules: dict[str, str] = field(default_factory=dict)
    """Generated code, by the name of its file."""
    _loaded: dict[tuple[Selection, Read | None], Term] = field(default_factory=dict)

    def of(self, layer: Layer) -> "Datasets":
        """Narrowed to the read that this layer is drawn from: each slice may have its own."""
        if not self.scene.reads:
            return self
        read = supplying(needs_of(self.scene.layers), self.scene.reads)[need_of(layer)]
        return replace(self, scene=self.scene.but(reads=(read,))) if read else self

    def plane(self, data: Selection, axis: int, index: int) -> int:
        """Which plane of the block lies nearest to one of the full grid."""
        read = self.block(data).read
        if read is None:
            return index - (data.region[axis][0] if data.region else 0)
        own = self.workspace.planner(self.scene, data).nearest(read.level, axis, index)
        nearest = round((own - read.window[axis][0]) / read.stride[axis])
        return min(max(nearest, 0), read.shape[axis] - 1)

    def block(self, data: Selection) -> Block:
        return self.workspace.load(self.scene, data)

    def scalars(self, data: Selection) -> Term:
        """With the block's values, under its name."""
        block, loaded = self.block(data), self._load(data.but(component=None))
        if block.field.components == 1:
            if block.field.dtype in ("uint32", "uint64") and not block.is_labels:
                signed = self.script.shipped(shapes.with_floats)(loaded, block.name)
                return self.script.let("signed", signed)
            return loaded
        derive = self.script.shipped(shapes.with_scalar)
        term = derive(loaded, block.field.name, block.name, component=data.component)
        return self.script.let(block.name, term)

    def at_points(self, data: Selection) -> Term:
        block, loaded = self.block(data), self.scalars(data)
        if block.grid or block.field.location == "point":
            return loaded
        return self.script.let("at_points", loaded.cell_data_to_point_data())

    def image(self, data: Selection) -> Term:
        """On an even grid."""
        block, loaded = self.block(data), self.scalars(data)
        if is_image(block):
            return loaded
        resample = self.script.shipped(shapes.resampled)
        return self.script.let("even", resample(loaded, block.name, labels=block.is_labels or None))

    def _load(self, data: Selection) -> Term:
        loaded = self.unwarped(data)
        return loaded if self.block(data).grid else meshes.warped(loaded, data, self)

    def unwarped(self, data: Selection) -> Term:
        block = self.block(data)
        if data.box and block.grid:
            raise OculaError("Only a map can show this region, as it is no one block of the grid.")
        if (data, block.read) not in self._loaded:
            is_as_stored = not (block.read or self.scene.frame)
            path = block.source.pyvista_file(data.field, data.time) if is_as_stored else None
            if path and block.field.components != 2 and not self._has_gaps(block):
                loaded = self._read(block, path)
            else:
                loaded = self._copy(block)
            if data.box:
                bounds = [end for ends in data.box for end in ends]
                loaded = self.script.let("cropped", loaded.clip_box(bounds, invert=False))
            self._loaded[data, block.read] = loaded
        return self._loaded[data, block.read]

    def _has_gaps(self, block: Block) -> bool:
        whole = block.selection.but(box=None)
        return np.dtype(block.field.dtype).kind == "f" and self.block(whole).summary.missing > 0

    def _read(self, block: Block, path: Path) -> Term:
        """The script reads the file itself; here only the block is read, if it is not yet."""
        data, description = block.selection, block.source.describe()
        own = next(field for field in description.fields if field.name == data.field)
        read = PV.read(str(path))
        if block.field.grid and own.grid and block.field.grid.spacing != own.grid.spacing:
            read = self.script.shipped(shapes.respaced)(read, block.field.grid.spacing)
        if data.region:
            read = read.extract_subset(
                [end for low, stop in data.region for end in (low, stop - 1)]
            )
        loaded = stand_in(read, partial(dataset_of, block), _key(block))
        return self.script.let(description.name, loaded)

    def _copy(self, block: Block) -> Term:
        # A kept picture must not keep its data in memory while the next is being read.
        again = partial(_made_again, self.workspace, self.scene, block.selection)
        name = block.source.describe().name
        return self.companion(name, dataset_of(block), _key(block), again if block.read else None)

    def keep_code(self, program: Program, field: str) -> str:
        """The file beside the script in which a module's code can be read."""
        name = f"scene_module{f'_{len(self.modules) + 1}' * bool(self.modules)}.py"
        given = f"# field = {field!r}\n# PARAMETERS = {program.parameters!r}"
        self.modules[name] = (
            f"# A language model wrote this. It ran with:\n{given}\n\n{program.code}"
        )
        return name

    def companion(self, variable: str, made: Any, key: str, again: Any = None) -> Term:
        """A dataset that the script reads from a file beside it."""
        suffix = suffix_of(made)
        name = f"scene_data{f'_{len(self.companions) + 1}' * bool(self.companions)}.{suffix}"
        term = Term(f'pv.read(HERE / "{name}")', lambda: made, key)
        loaded = self.script.let(variable, term)
        self.companions[name] = again or value(loaded)
        return loaded


def _made_again(workspace: Workspace, scene: Scene, data: Selection) -> Any:
    return dataset_of(workspace.load(scene, data))


def _key(block: Block) -> str:
    return repr((block.selection.but(box=None), block.grid, block.read, block.mark))


def is_image(block: Block) -> bool:
    return block.grid is not None and not _is_uneven(block.grid)


def _is_uneven(grid: Grid) -> bool:
    """Positions written with few digits are uneven by far less than anyone could see."""
    return any(
        np.abs(grid.offsets(axis) - np.arange(count) * step).max() > 1e-3 * step
        for axis, (count, step) in enumerate(zip(grid.shape, grid.spacing, strict=True))
    )


def dataset_of(block: Block) -> Any:
    """It shares the block's memory. A grid's samples are its points, even those of cells."""
    values = block.stored.reshape(-1, block.field.components)
    if values.dtype.kind == "f" and block.summary.missing:
        values = np.where(np.isfinite(values), values, np.nan)
    if block.field.components == 2:
        values = np.pad(values, ((0, 0), (0, 1)))
    data = _points_of(block.grid) if block.grid else block.mesh.copy(deep=False)
    arrays = data.point_data if block.grid or block.field.location == "point" else data.cell_data
    arrays[block.field.name] = values[:, 0] if block.field.components == 1 else values
    return data


def _points_of(grid: Grid) -> Any:
    axes = np.transpose(grid.axes)
    if not _is_uneven(grid):
        return pv.ImageData(
            dimensions=grid.shape, spacing=grid.spacing, origin=grid.origin, direction_matrix=axes
        )
    if np.array_equal(axes, np.eye(3)):
        return pv.RectilinearGrid(*(grid.origin[axis] + grid.offsets(axis) for axis in range(3)))
    indices = np.indices(grid.shape[::-1]).reshape(3, -1)[::-1].T
    lattice = pv.StructuredGrid()
    lattice.points, lattice.dimensions = grid.to_world(indices), grid.shape
    return lattice


def suffix_of(data: Any) -> str:
    return _SUFFIXES.get(type(data).__name__, "vtu")


def save(data: Any, path: Path) -> None:
    """Several times quicker than PyVista's own, which deflates and then encodes as text."""
    from vtkmodules.vtkIOXML import vtkXMLDataSetWriter

    writer = vtkXMLDataSetWriter()
    writer.SetInputData(data() if isinstance(data, partial) else data)
    writer.SetFileName(str(path))
    writer.SetCompressorTypeToLZ4()
    writer.SetEncodeAppendedData(False)
    writer.SetHeaderTypeToUInt64()
    if not writer.Write():
        raise OculaError(f"Cannot write {path}.")
