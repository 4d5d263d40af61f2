"""Small, plain pictures of one isosurface, for a model to look at."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ocula.analysis.viewpoint import Array, turned
from ocula.analysis.voxels import Voxels
from ocula.render import load_opengl

UPS = 6
"""A file seldom says which way is up, so it may be any of +z, -z, +y, -y, +x and -x."""
SIDE = 336
_MOST_SAMPLES = 160
_LEAST_COVER = 0.02
_THINNEST = 0.1
_SPECK = 0.03


class View(NamedTuple):
    up: int
    azimuth: int
    """In degrees, about the way up."""

    @property
    def bearings(self) -> tuple[Array, Array]:
        """The direction towards the viewer, who stands a little above, and the way up."""
        axis = 2 - self.up // 2
        up, level = np.eye(3)[axis] * (-1) ** self.up, np.eye(3)[axis - 1]
        return turned(level + 0.2 * up, up, self.azimuth), up


def portraits(voxels: Voxels, value: float, views: Sequence[View]) -> list[Image.Image]:
    load_opengl()
    import pyvista as pv

    surface, points = _surface(voxels, value)
    if not len(points):
        return [Image.new("RGB", (SIDE, SIDE), "white") for _ in views]
    plotter: Any = pv.Plotter(off_screen=True, window_size=[SIDE, SIDE])
    try:
        plotter.background_color = "white"
        plotter.disable_anti_aliasing()
        plotter.enable_parallel_projection()
        plotter.add_mesh(surface, color="#f2efe8", specular=0.2).prop.interpolation = "gouraud"
        pictures = []
        for view in views:
            direction, up = view.bearings
            right = np.cross(up, direction) / np.linalg.norm(np.cross(up, direction))
            plane = np.array([right, np.cross(direction / np.linalg.norm(direction), right)])
            low, high = np.quantile(points @ plane.T, (0, 1), axis=0)
            target = (low + high) / 2 @ plane
            plotter.camera_position = [target + 4 * direction, target, up]
            plotter.camera.parallel_scale = max(0.55 * (high - low).max(), 0.02)
            plotter.reset_camera_clipping_range()
            plotter.render_window.Render()
            pictures.append(Image.fromarray(plotter.screenshot()))
        return pictures
    finally:
        plotter.close()


def is_blank(picture: Image.Image) -> bool:
    """A model sees anything at all in a picture of next to nothing."""
    return bool((np.asarray(picture.convert("L")) < 250).mean() < _LEAST_COVER)


def sheet_of(pictures: Sequence[Image.Image]) -> bytes:
    """As one PNG, three to a row."""
    sheet = Image.new("RGB", (3 * SIDE, -(-len(pictures) // 3) * SIDE), "white")
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place % 3 * SIDE, place // 3 * SIDE))
    sheet.save(png := BytesIO(), "PNG")
    return png.getvalue()


def _surface(voxels: Voxels, value: float) -> tuple[Any, Array]:
    """Within a unit box, and closed where it meets the edge of the data; and the points to frame,
    which are those of its larger pieces."""
    import pyvista as pv
    from scipy.ndimage import label

    few = voxels.thinned(_MOST_SAMPLES)
    depth = (few.values - value) * (-1 if value < voxels.background else 1)
    depth[~np.isfinite(depth) | (few.values < voxels.floor)] = np.nan
    scale = np.nanmean(np.abs(depth)) or 1
    depth = np.pad(np.nan_to_num(depth / scale, nan=-1), 1, constant_values=-1)
    extent = np.multiply(few.values.shape, few.spacing)
    spacing = np.maximum(extent / extent.max(), _THINNEST) / few.values.shape
    grid = pv.ImageData(dimensions=depth.shape[::-1], spacing=spacing[::-1])
    grid["depth"] = depth.astype(np.float32).ravel()
    surface = grid.contour([0], compute_normals=True, compute_scalars=False, method="flying_edges")
    pieces = label(depth > 0)[0]
    sizes = np.bincount(pieces[pieces > 0], minlength=1)
    framed = np.argwhere((sizes >= max(sizes.max() * _SPECK, 1))[pieces])
    return surface, (framed[:: len(framed) // 20_000 + 1] * spacing)[:, ::-1]
