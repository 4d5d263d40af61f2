"""Shapes whose sizes are known, on grids that are stretched and turned."""

import numpy as np
import pyvista as pv
from scipy.spatial.transform import Rotation

import ocula
from ocula.sources.grid import Grid

TURN = Rotation.from_euler("zyx", [25, -40, 15], degrees=True).as_matrix()
GRIDS = {
    "cubic": Grid((48, 48, 48)),
    "stretched": Grid((60, 48, 32), (0.8, 1.0, 1.5), (-5.0, 100.0, 7.0)),
    "turned": Grid((60, 48, 32), (0.8, 1.0, 1.5), (3.0, -2.0, 50.0), tuple(map(tuple, TURN))),
}


def positions(grid):
    """Of each sample, from a place near the middle; and that place."""
    points = grid.to_world(np.moveaxis(np.indices(grid.shape[::-1])[::-1], 0, -1))
    middle = grid.corners.mean(axis=0) + np.array([0.3, -0.2, 0.1])
    return points - middle, middle


def opened(values, grid=None, **more):
    grid = grid or Grid(values.shape[::-1])
    image = pv.ImageData(dimensions=grid.shape, spacing=grid.spacing, origin=grid.origin)
    image.direction_matrix = np.transpose(grid.axes)
    for name, own in {"density": values, **more}.items():
        image[name] = own.ravel()
    return ocula.open(image)


def answer(study, request):
    turn = study.ask(request) if isinstance(request, str) else study.apply(request)
    assert turn.status == "done", turn.reply
    return turn


def balls(*each, shape=(24, 32, 40)):
    """Each has a centre, in x, y, z order, a radius and a value."""
    z, y, x = np.indices(shape)
    values = np.zeros(shape, "f4")
    for (a, b, c), radius, value in each:
        values[(x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2 <= radius**2] = value
    return values


def series(folder, steps, name="density"):
    """At the times 0, 10, 20…"""
    entries = ""
    for step, values in enumerate(steps):
        image = pv.ImageData(dimensions=values.shape[::-1])
        image[name] = values.ravel()
        image.save(folder / f"step_{step}.vti")
        entries += f'<DataSet timestep="{10 * step}" file="step_{step}.vti"/>'
    path = folder / "series.pvd"
    path.write_text(f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>')
    return ocula.open(path)
