"""The stage's actors: as geometry or, where the voxels are enough, as a recipe for it."""

from typing import Any

import numpy as np
import pyvista as pv
from numpy.typing import NDArray
from vtkmodules import vtkCommonCore

from ocula.analysis.viewpoint import slice_plane
from ocula.render.composites import composite_of
from ocula.render.datasets import Datasets, is_image
from ocula.render.sections import is_computed
from ocula.server.viewing.copies import Copies, has_copy, widest
from ocula.server.viewing.description import (
    Band,
    ColorTable,
    Contour,
    Finish,
    Geometry,
    Recipe,
    Section,
)
from ocula.server.viewing.packing import (
    Coding,
    Parcel,
    columns,
    hex_color,
    span_of,
    table_of,
    triple,
)
from ocula.state.layers import AXES, Isosurface, Isovolume, Layer, Slice

_Out: Any = vtkCommonCore.reference
"""For what VTK gives back through an argument."""


def finish_of(actor: Any, is_sorted: bool) -> Finish:
    look, factor, units = actor.GetProperty(), _Out(0.0), _Out(0.0)
    actor.GetMapper().GetRelativeCoincidentTopologyPolygonOffsetParameters(factor, units)
    return Finish(
        color=hex_color(look.GetDiffuseColor()),
        opacity=look.GetOpacity(),
        style=look.GetRepresentationAsString().lower(),
        lighting=look.GetLighting(),
        ambient=look.GetAmbient(),
        diffuse=look.GetDiffuse(),
        specular=look.GetSpecular(),
        specular_power=look.GetSpecularPower(),
        specular_color=hex_color(look.GetSpecularColor()),
        edge_color=hex_color(look.GetEdgeColor()) if look.GetEdgeVisibility() else None,
        line_width=look.GetLineWidth(),
        point_size=look.GetPointSize(),
        raised=-units.get(),
        is_sorted=is_sorted,
    )


def colors_of(actor: Any, layer: Layer | None) -> ColorTable | None:
    mapper = actor.mapper
    if not (mapper.scalar_visibility and mapper.color_mode == "map"):
        return None
    table = table_of(mapper.lookup_table)
    # The picture cuts a slice's missing samples out, and so never needs their colour.
    is_cut_out = isinstance(layer, Slice) and not layer.color_by
    return table.but(missing="#00000000") if is_cut_out else table


def geometry_of(actor: Any, parcel: Parcel) -> Geometry:
    mapper = actor.mapper
    mapper.Update()
    mesh: Any = pv.wrap(mapper.GetInputDataObject(0, 0))
    if not isinstance(mesh, pv.PolyData):
        mesh = mesh.extract_surface(algorithm="dataset_surface")
    # Far from the origin, single precision would lose the shape.
    shift = np.eye(4)
    shift[:3, 3], shift[:3, :3] = mesh.center, np.eye(3) * (mesh.length or 1)
    points = (np.asarray(mesh.points, float) - shift[:3, 3]) / shift[0, 0]
    normals = mesh.point_data.active_normals if actor.GetProperty().GetLighting() else None
    values, is_on_cells = _values(mesh, mapper)
    coding = Coding(np.dtype(float), (0, 0) if values is None else span_of(values))
    if values is not None:
        values = coding(values) if mapper.color_mode == "map" else _rgba(values)

    def cells(array: NDArray[Any]) -> Any:
        return parcel.add(array.astype(np.uint32)) if array.size else None

    return Geometry(
        matrix=columns(np.asarray(pv.array_from_vtkmatrix(actor.GetMatrix()), float) @ shift),
        points=parcel.add(points.astype(np.float32)),
        normals=None if normals is None else parcel.add(np.asarray(normals, np.float32)),
        verts=cells(mesh.verts),
        lines=cells(mesh.lines),
        polys=cells(mesh.faces),
        strips=cells(mesh.strips),
        values=None if values is None else parcel.add(values),
        values_on="cells" if is_on_cells else "points",
        offset=coding.offset,
        factor=coding.factor,
    )


def _values(mesh: Any, mapper: Any) -> tuple[NDArray[Any] | None, bool]:
    if not mapper.scalar_visibility:
        return None, False
    on_cells = _Out(0)
    found = mapper.GetAbstractScalars(
        mesh, mapper.GetScalarMode(), mapper.GetArrayAccessMode(),
        mapper.GetArrayId(), mapper.GetArrayName(), on_cells,
    )  # fmt: skip
    return None if found is None else np.asarray(pv.convert_array(found)), bool(on_cells.get())


def _rgba(colors: NDArray[Any]) -> NDArray[np.uint8]:
    whole = colors if colors.dtype == np.uint8 else (colors.clip(0, 1) * 255).astype(np.uint8)
    return np.pad(whole, ((0, 0), (0, 4 - whole.shape[1])), constant_values=255)


def is_local(layer: Layer, datasets: Datasets) -> bool:
    """Whether the browser makes the very shape that the picture has."""
    block = datasets.block(layer.data)
    if _is_the_servers(layer, datasets):
        return False
    if not (is_image(block) and is_image(datasets.block(layer.coloring))):
        return False
    if isinstance(layer, Slice):
        is_plain = not (_is_reworked(layer, datasets) or is_computed(layer, datasets))
        is_plain &= layer.index is not None or block.field.location == "point"
        return is_plain and layer.style == "surface" and not layer.color_by
    if not isinstance(layer, Isosurface | Isovolume) or layer.pieces:
        return False
    has_gaps = isinstance(layer, Isovolume) and block.summary.missing
    return block.flat_axis is None and not (block.is_labels or has_gaps)


def _is_the_servers(layer: Layer, datasets: Datasets) -> bool:
    """The browser neither warps a shape nor keeps one to a slice."""
    return bool(datasets.scene.warp or getattr(layer, "on", None))


def _is_reworked(layer: Slice, datasets: Datasets) -> bool:
    """Whether a plane through the voxels would be another picture, even while it is dragged."""
    is_cut = layer.threshold is not None or not layer.interpolate
    if layer.outline or composite_of(layer, datasets):
        return True
    return bool(layer.slab) or is_cut or datasets.scene.is_tiled


def recipe_of(layer: Layer, datasets: Datasets, copies: Copies) -> Recipe | None:
    block = datasets.block(layer.data)
    if not (isinstance(layer, Slice | Isosurface | Isovolume) and has_copy(block)):
        return None
    if _is_the_servers(layer, datasets):
        return None
    if isinstance(layer, Slice):
        return None if _is_reworked(layer, datasets) else _section(layer, datasets, copies)
    voxels = copies.of(datasets, layer.data)
    paint = copies.of(datasets, layer.color_by) if layer.color_by and layer.colormap else None
    if isinstance(layer, Isosurface):
        return Contour(kind="contour", voxels=voxels, value=layer.value, painted_by=paint)
    is_whole = np.dtype(block.field.dtype).kind in "iu" and block.field.components == 1
    return Band(kind="band", voxels=voxels, range=layer.range, is_whole=is_whole, painted_by=paint)


def _section(layer: Slice, datasets: Datasets, copies: Copies) -> Section:
    own = datasets.of(layer)
    block, whole = own.block(layer.data), widest(datasets, layer.coloring) or own
    in_color = block.field.role == "rgb" and not (layer.color or layer.colormap)
    origin, normal = slice_plane(layer, block)
    first, step, axis, slab = origin, np.zeros(3), None, None
    if layer.axis and layer.index is not None and block.grid and block.field.grid:
        along = AXES.index(layer.axis)
        step = np.multiply(block.field.grid.axes[along], block.field.grid.spacing[along])
        first = origin - layer.index * step
        if is_image(block):
            plane = own.plane(layer.data, along, layer.index)
            axis, origin = along, block.grid.to_world(np.eye(3)[along] * plane)
    if block.read != whole.block(layer.data).read:
        slab = copies.of(own, layer.data, in_color)
    return Section(
        kind="section",
        voxels=copies.of(whole, layer.coloring, in_color),
        slab=slab,
        origin=triple(origin),
        normal=triple(normal),
        axis=axis,
        first=triple(first),
        step=triple(step),
    )


def with_slab(section: Section, copies: Copies) -> Section:
    """For when the whole is thinned, and so may not hold the plane."""
    original = copies.originals[section.voxels]
    if section.axis is None or section.slab is not None or 1 in original.shape:
        return section
    index = np.linalg.solve(original.matrix, [*section.origin, 1])[section.axis]
    return section.but(slab=copies.add(original.plane(section.axis, round(index))))
