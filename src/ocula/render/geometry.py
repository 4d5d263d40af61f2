"""The shape that each kind of layer has, before it is given a colour."""

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.measuring.adjacency import ranked_in_mesh
from ocula.analysis.viewpoint import slice_plane
from ocula.render import meshes, sections
from ocula.render.datasets import Datasets, is_image
from ocula.render.script import Term, rounded, value
from ocula.render.shipped import pieces, shapes
from ocula.render.shipped.meshes import cells_of, cut, lattice_on, points_on
from ocula.state.layers import (
    AXES,
    Glyphs,
    Isosurface,
    Isovolume,
    Label,
    Labels,
    Layer,
    Slice,
    Solid,
    Streamlines,
    Vector,
)

Clips = list[tuple[Vector, Vector]]
_SURFACE = {"algorithm": "dataset_surface"}


def clips_of(layer: Layer, datasets: Datasets) -> Clips:
    """The normal and origin of each plane that cuts this layer."""
    planes = datasets.scene.clips
    return [(p.normal, p.origin) for p in planes if layer.id in (p.layers or [layer.id])]


def shape_of(layer: Layer, datasets: Datasets) -> Term:
    datasets = datasets.of(layer)
    block, script = datasets.block(layer.data), datasets.script
    clips = clips_of(layer, datasets)
    match layer:
        case Isovolume():
            return script.let(layer.kind, _isovolume(layer, block, datasets, clips))
        case Isosurface():
            shape = _isosurface(layer, block, datasets)
        case Slice():
            is_own = not sections.is_computed(layer, datasets)
            shape = _slice(layer, block, datasets) if is_own else sections.section(layer, datasets)
            shape = sections.finished(shape, layer, datasets)
        case Label() | Labels():
            shown = [layer.value] if isinstance(layer, Label) else _included(layer, block)
            if block.grid is None and block.field.location == "cell":
                cells = script.shipped(cells_of)(datasets.scalars(layer.data), block.name, shown)
                return script.let(layer.kind, _outside(script.let("cells", cells), datasets, clips))
            image = in_pieces(datasets.image(layer.data), layer, datasets, fill=0)
            shape = script.shipped(shapes.label_surface)(image, block.name, shown)
        case Streamlines():
            shape = _streamlines(layer, block, datasets)
        case Glyphs():
            shape = _glyphs(layer, block, datasets)
        case _:
            data = datasets.scalars(layer.data)
            data = meshes.own_cells(data, block, datasets) or data
            # The edges of a curved element are its own, and not those of its facets.
            is_meshed = block.grid is None and layer.style in ("edges", "wireframe")
            return script.let(layer.kind, _outside(data, datasets, clips, is_meshed))
    shape = script.let(layer.name or ("section" if layer.kind == "slice" else layer.kind), shape)
    return clipped(shape, datasets, clips)


def clipped(shape: Term, datasets: Datasets, clips: Clips) -> Term:
    for normal, origin in clips:
        if value(shape).n_cells:
            shape = datasets.script.let("clipped", shape.clip(normal, origin=origin))
    return shape


def _outside(data: Term, datasets: Datasets, clips: Clips, by_corners: bool = False) -> Term:
    """Clipped while it is still solid, so that the cut shows what is inside."""
    solid = clipped(data, datasets, clips)
    return solid.extract_surface(**_SURFACE, nonlinear_subdivision=0 if by_corners else None)


def _included(layer: Labels, block: Block) -> list[int]:
    return [label for label in block.labels if label not in layer.excluded] or [-1]


def in_pieces(data: Term, layer: Layer, datasets: Datasets, fill: float | None = None) -> Term:
    """The data with the layer's unwanted pieces filled in, by default with the far end of its
    values."""
    if not (isinstance(layer, Solid) and layer.pieces):
        return data
    block, script = datasets.block(layer.data), datasets.script
    least, most = block.summary.min, block.summary.max
    low, high = layer.span(least, most)
    fill = (least if low > least else most) if fill is None else fill
    choice = layer.pieces.model_dump(exclude_defaults=True, exclude={"is_below"})
    if block.grid is None:
        keep, rank = script.shipped(pieces.keep_mesh_pieces), script.shipped(ranked_in_mesh)
        return script.let("kept", keep(rank, data, block.name, low, high, fill, **choice))
    kept = script.shipped(pieces.keep_pieces)(data, block.name, low, high, fill, **choice)
    return script.let("kept", kept)


def _isosurface(layer: Isosurface, block: Block, datasets: Datasets) -> Term:
    if layer.on and (plane := _plane_under(layer, datasets.at_points(layer.data), datasets)):
        return plane.contour([layer.value], scalars=block.name)
    is_solid_image = is_image(block) and block.flat_axis is None
    # Normals from the gradient are smoother, but VTK finds them in single precision.
    is_moderate = 1e-9 < block.summary.max - block.summary.min < 1e12
    surface = in_pieces(datasets.at_points(layer.data), layer, datasets).contour(
        [layer.value],
        scalars=block.name,
        method="flying_edges" if is_solid_image else None,
        compute_normals=(is_solid_image and is_moderate) or None,
    )
    has_gaps = block.summary.missing and not layer.data.box
    return datasets.script.shipped(shapes.without_gaps)(surface) if has_gaps else surface


def _isovolume(layer: Isovolume, block: Block, datasets: Datasets, clips: Clips) -> Term:
    script, (low, high) = datasets.script, layer.range
    if block.is_labels and block.flat_axis is None and block.grid:
        labels = [label for label in block.labels if low <= label <= high] or [-1]
        image = in_pieces(datasets.image(layer.data), layer, datasets, fill=0)
        skin = script.shipped(shapes.label_surface)(image, block.name, labels)
        return clipped(skin, datasets, clips)
    data = in_pieces(datasets.scalars(layer.data), layer, datasets)
    if block.summary.missing or (block.grid is None and block.field.location == "cell"):
        kept = data.threshold(layer.range, scalars=block.name, all_scalars=True)
        return _outside(script.let("kept", kept), datasets, clips)
    if np.dtype(block.field.dtype).kind in "iu":
        # Whole numbers at the ends belong inside, and a surface through them would be ragged.
        low, high = float(np.ceil(low)) - 0.5, float(np.floor(high)) + 0.5
    solid = script.shipped(shapes.isovolume)
    return solid(data, block.name, low, high, *clips)


def _slice(layer: Slice, block: Block, datasets: Datasets) -> Term:
    data = datasets.scalars(layer.data)
    as_cells = block.is_labels or block.summary.missing > 0 or block.field.location == "cell"
    if block.grid is None and block.flat_axis is not None:
        return data
    is_pixels = is_image(block) and layer.index is not None
    if not is_pixels and (cells := meshes.own_cells(data, block, datasets)):
        origin, normal = map(rounded, slice_plane(layer, block), (12, 12))
        return cells if block.flat_axis is not None else cells.slice(normal, origin=origin)
    if block.grid is None or layer.axis is None or layer.index is None:
        if block.is_labels and is_image(block):
            data = data.points_to_cells(copy=False)
        elif block.is_labels and (block.grid or block.field.location == "point"):
            data = data.point_data_to_cell_data(categorical=True)
        return data.slice(layer.normal, origin=layer.origin)
    axis = AXES.index(layer.axis)
    voi = [end for count in block.grid.shape for end in (0, count - 1)]
    voi[2 * axis] = voi[2 * axis + 1] = datasets.plane(layer.data, axis, layer.index)
    if is_image(block):
        plane = (
            data
            if block.flat_axis is not None
            else data.extract_subset(voi, rebase_coordinates=False)
        )
        plane = plane.points_to_cells() if as_cells else plane
        return plane.remove_nan_cells(scalars=block.name) if block.summary.missing else plane
    plane = (
        data.cast_to_structured_grid() if hasattr(value(data), "cast_to_structured_grid") else data
    )
    plane = plane.extract_subset(voi)
    return plane.point_data_to_cell_data(categorical=True) if block.is_labels else plane


def _streamlines(layer: Streamlines, block: Block, datasets: Datasets) -> Term:
    script, data, vectors = datasets.script, datasets.at_points(layer.data), block.field.name
    shares = 5 if layer.blocks else 1.5, 0.0018 * layer.scale, 0.06
    length, radius, spread = (rounded([block.diagonal * share], 2)[0] for share in shares)
    if layer.blocks:
        patches = datasets.scalars(layer.data.but(blocks=layer.blocks))
        seeds = script.shipped(points_on)(patches, layer.count)
    elif plane := _plane_under(layer, data, datasets):
        seeds = script.shipped(lattice_on)(plane, layer.count)
    elif layer.seed:
        seeds = script.shipped(shapes.ball_of_points)(layer.seed, spread, layer.count)
    else:
        seeds = script.shipped(shapes.lively_points)(data, vectors, layer.count, bias=_bias(block))
    lines = data.streamlines_from_source(
        script.let("seeds", seeds), vectors, max_length=length, compute_vorticity=False
    )
    lines = script.let("lines", lines)
    return lines.tube(radius=radius, n_sides=8) if value(lines).n_cells else lines


def _glyphs(layer: Glyphs, block: Block, datasets: Datasets) -> Term:
    script, data, vectors = datasets.script, datasets.at_points(layer.data), block.field.name
    points = script.shipped(shapes.lively_points)(data, vectors, layer.count, bias=_bias(block))
    if plane := _plane_under(layer, data, datasets):
        points = script.shipped(lattice_on)(plane, layer.count)
    length = rounded([0.055 * block.diagonal * layer.scale], 2)[0]
    return script.shipped(shapes.arrows)(script.let("points", points), vectors, length)


def _plane_under(
    layer: Isosurface | Streamlines | Glyphs, data: Term, datasets: Datasets
) -> Term | None:
    under = next((one for one in datasets.scene.layers if one.id == layer.on), None)
    if not isinstance(under, Slice) or datasets.block(layer.data).flat_axis is not None:
        return None
    origin, normal = map(rounded, slice_plane(under, datasets.block(under.data)), (12, 12))
    plane = datasets.script.let("plane", datasets.script.shipped(cut)(data, normal, origin))
    return plane if value(plane).n_cells else None


def _bias(block: Block) -> int:
    """Where most of the box is still, as around a vessel, marks belong with what moves."""
    sample = block.summary.sample
    return 3 if sample[int(0.9 * len(sample))] < 0.05 * block.summary.max else 1
