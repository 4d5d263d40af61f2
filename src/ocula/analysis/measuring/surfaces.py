"""The area of a boundary."""

import numpy as np

from ocula.analysis.measuring.sizes import Array
from ocula.sources.grid import Grid


def surface_area(values: Array, grid: Grid, level: float | None = None) -> float:
    """Of the isosurface at `level` or, without one, of a boolean mask; on a 2-D grid, the length
    of the outline. It is open where it meets the data's edge or missing values.

    A mask's steps would add about 9% to a sphere, so its surface is smoothed without shrinking.
    """
    import pyvista as pv

    flat = [axis for axis, count in enumerate(grid.shape) if count == 1]
    if len(flat) > 1:
        return 0.0
    # An outline is measured as a wall of unit height.
    solid = np.repeat(values, 2, axis=2 - flat[0]) if flat else values
    image = pv.ImageData(dimensions=solid.shape[::-1])
    image["values"] = solid.ravel().view(np.uint8) if solid.dtype == bool else solid.ravel()
    at = 0.5 if level is None else level
    surface = image.contour([at], method="flying_edges", compute_scalars=False)
    if not surface.n_cells:
        return 0.0
    if level is None:
        surface = surface.smooth_taubin(
            n_iter=20, pass_band=0.1, edge_angle=180, normalize_coordinates=True
        )
    indices = np.array(surface.points, float)
    heights = indices[:, flat].copy()
    indices[:, flat] = 0
    points = grid.to_world(indices) + heights @ np.array(grid.axes)[flat]
    first, second, third = (points[corner] for corner in surface.regular_faces.T)
    sides = np.array([second - first, third - first])
    if grid.frame == "geographic":
        sides[..., 0] *= np.cos(np.radians(first[:, 1]))
    return float(np.nansum(np.linalg.norm(np.cross(*sides), axis=1)) / 2)
