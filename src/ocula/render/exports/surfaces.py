"""The triangles of what is drawn, in world coordinates, with their colours."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyvista as pv
from numpy.typing import NDArray

from ocula.analysis.workspace import Workspace
from ocula.render.datasets import Datasets, is_image
from ocula.render.geometry import clips_of, in_pieces
from ocula.render.script import value
from ocula.render.stage import staged
from ocula.state.layers import Isosurface, Isovolume, Layer
from ocula.state.scene import Scene

_FAR_OUTSIDE = 1000
"""Times the greatest depth, so that a cap lies within a thousandth of a voxel of the edge."""


@dataclass(frozen=True)
class Skin:
    layer: Layer
    points: NDArray[np.float64]
    faces: NDArray[np.int64]
    """Anticlockwise from outside."""
    colors: NDArray[np.uint8]
    """Red, green and blue at each point."""
    is_closed: bool


def skins_of(scene: Scene, workspace: Workspace, closed: bool) -> list[Skin]:
    """Of each shown layer that has faces. They are read off the stage, so they are as drawn.
    With `closed`, a solid is capped where it is clipped or meets the edge of the data."""
    skins = []
    with staged(scene.but(clips=()) if closed else scene, workspace, (64, 64)) as stage:
        cutting = Datasets(scene, workspace, stage.script)
        for layer in scene.shown:
            for actor in stage.actors.props.get(layer.id, []):
                if not isinstance(actor, pv.Actor) or not (mesh := _triangles(actor)).n_cells:
                    continue
                if closed:
                    mesh = _capped(mesh, layer, cutting.of(layer))
                if mesh.n_cells:
                    skins.append(_skin(layer, mesh, actor.prop.color.int_rgb))
    return skins


def _triangles(actor: Any) -> Any:
    mapper = actor.mapper
    mapper.Update()
    mesh: Any = pv.wrap(mapper.GetInputDataObject(0, 0)).copy(deep=False)
    mapper.interpolate_before_map = False
    colors = mapper.MapScalars(1.0)
    mesh.clear_data()
    if colors is not None:
        arrays = mesh.cell_data if "cell" in mapper.scalar_map_mode else mesh.point_data
        arrays["colors"] = np.array(pv.convert_array(colors))[:, :3]
    surface = mesh.extract_surface(algorithm="dataset_surface").triangulate()
    welded = surface.clean(polys_to_lines=False, lines_to_points=False)
    return welded.triangulate(pass_verts=False, pass_lines=False) if welded.n_cells else welded


def _is_closed(mesh: Any) -> bool:
    others = dict.fromkeys(("non_manifold_edges", "feature_edges", "manifold_edges"), False)
    return not mesh.extract_feature_edges(**others).n_cells


def _capped(mesh: Any, layer: Layer, datasets: Datasets) -> Any:
    block = datasets.block(layer.data)
    is_level = is_image(block) and not block.is_labels
    if isinstance(layer, Isosurface | Isovolume) and is_level and not _is_closed(mesh):
        mesh = _enclosed(layer, datasets)
    for normal, origin in clips_of(layer, datasets):
        if mesh.n_cells and mesh.n_open_edges == 0:
            mesh = _outward(mesh).clip_closed_surface(np.negative(normal), origin=origin)
        elif mesh.n_cells:
            mesh = mesh.clip(normal, origin=origin)
    return mesh.triangulate() if mesh.n_cells else mesh


def _enclosed(layer: Isosurface | Isovolume, datasets: Datasets) -> Any:
    """The surface of the solid with nothing around the data."""
    block = datasets.block(layer.data)
    image = value(in_pieces(datasets.scalars(layer.data), layer, datasets))
    values = np.asarray(image[block.name], np.float32).reshape(image.dimensions[::-1])
    low, high = layer.span(-np.inf, np.inf)
    low = -np.inf if low <= block.summary.min else low
    high = np.inf if high >= block.summary.max else high
    reach = block.summary.max - block.summary.min
    # No sample lies on the surface itself, where triangles would have no area.
    depth = np.minimum(values - low, high - values).clip(max=reach) / reach + 1e-5
    depth = np.pad(np.nan_to_num(depth, nan=-1), 1, constant_values=-_FAR_OUTSIDE)
    padded = pv.ImageData(dimensions=depth.shape[::-1], origin=np.subtract(image.offset, 1))
    padded["depth"] = depth.ravel()
    surface = padded.contour([0], method="flying_edges", compute_scalars=False)
    return surface.transform(image.index_to_physical_matrix, inplace=False)


def _outward(mesh: Any) -> Any:
    """Filters and mirrored grids leave faces turned either way."""
    mesh = mesh.compute_normals(point_normals=False, consistent_normals=True)
    a, b, c = np.moveaxis((mesh.points - np.array(mesh.center))[mesh.regular_faces], 1, 0)
    return mesh.flip_faces() if np.vdot(a, np.cross(b, c)) < 0 else mesh


def _skin(layer: Layer, mesh: Any, plain: tuple[int, ...]) -> Skin:
    mesh = _outward(mesh)
    points, faces = np.asarray(mesh.points, float), np.asarray(mesh.regular_faces, np.int64)
    colors = np.tile(np.array(plain, np.uint8), (len(points), 1))
    if "colors" in mesh.point_data:
        colors = np.asarray(mesh.point_data["colors"])
    elif "colors" in mesh.cell_data:
        # A point between faces of two colours becomes two.
        palette, which = np.unique(mesh.cell_data["colors"], axis=0, return_inverse=True)
        corners, faces = np.unique(faces * len(palette) + which[:, None], return_inverse=True)
        points, colors = points[corners // len(palette)], palette[corners % len(palette)]
    return Skin(layer, points, faces, np.asarray(colors), _is_closed(mesh))
