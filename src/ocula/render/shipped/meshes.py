"""Deformed shapes, and the cells of data that is stored by cell."""

from typing import Any

import numpy as np
import pyvista as pv


def warped(mesh: Any, moves: Any, vectors: str, factor: float) -> Any:
    """The mesh with each point moved by the vector at that point of `moves`, times a factor."""
    mesh, own = mesh.copy(deep=False), np.nan_to_num(moves.point_data[vectors])
    mesh.SetPoints(pv.vtk_points(np.asarray(mesh.points, float) + factor * own))
    return mesh


def warped_shape(shape: Any, grid: Any, vectors: str, factor: float) -> Any:
    """A surface that lies in a grid, moved by the grid's vectors."""
    shape = shape.extract_surface(algorithm="dataset_surface")
    shape.point_data.pop("Normals", None)
    places = pv.PolyData(shape.points.clip(*np.reshape(grid.bounds, (3, 2)).T))
    return warped(shape, places.sample(grid), vectors, factor)


def outline_of(data: Any) -> Any:
    """The edges at which the outside bends sharply or ends."""
    skin = data.extract_surface(algorithm="dataset_surface", nonlinear_subdivision=0)
    skin = skin.compute_normals() if skin.n_faces else skin  # which turns all faces one way
    edges = skin.extract_feature_edges(30, manifold_edges=False, clear_data=True)
    return edges if edges.n_cells else skin.extract_all_edges(clear_data=True)


def as_cells(grid: Any, field: str, first: tuple[float, float, float]) -> Any:
    """From a grid of cells' centres to the cells. `first` has the first one's widths."""
    lines = []
    for centres, width in zip((grid.x, grid.y, grid.z), first, strict=True):
        edges = [centres[0] - width / 2]
        for centre in centres if width else ():
            edges.append(2 * centre - edges[-1])
        lines.append(edges)
    cells = pv.RectilinearGrid(*map(np.array, lines))
    cells.cell_data[field] = grid[field]
    return cells


def cells_of(mesh: Any, field: str, labels: list[int]) -> Any:
    """The cells that have one of these labels."""
    return mesh.extract_cells(np.flatnonzero(np.isin(mesh.cell_data[field], labels)))


def cut(data: Any, normal: Any, origin: Any) -> Any:
    """A plane on the data's very edge would cut nothing, so it is moved in by a hair."""
    return data.slice(normal, origin=origin + 1e-6 * np.subtract(data.center, origin))


def lattice_on(plane: Any, count: int) -> Any:
    """About so many points in even rows, with the values that a flat surface has there."""
    points, step = np.asarray(plane.points, float), (plane.area / count) ** 0.5
    normal = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    first = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    axes = np.array([first, np.cross(normal, first)]) / np.linalg.norm(first)
    flat = (points - points[0]) @ axes.T
    rows = [
        np.arange(min(low + step / 2, (low + high) / 2), high, step)
        for low, high in zip(flat.min(0), flat.max(0), strict=True)
    ]
    lattice = pv.PolyData(points[0] + np.stack(np.meshgrid(*rows), -1).reshape(-1, 2) @ axes)
    found = lattice.sample(plane, tolerance=1e-3 * step)
    return found.extract_points(found["vtkValidPointMask"] > 0).cast_to_poly_points()


def points_on(surface: Any, count: int) -> Any:
    """Spread by area, and the same on every run."""
    faces = surface.extract_surface(algorithm="dataset_surface").triangulate()
    if not faces.n_faces:
        return surface.cell_centers()
    areas, random = faces.compute_cell_sizes()["Area"], np.random.default_rng(0)
    chosen = faces.regular_faces[random.choice(len(areas), count, p=areas / areas.sum())]
    shares = random.dirichlet((1, 1, 1), count)
    return pv.PolyData(np.einsum("nc,ncx->nx", shares, np.asarray(faces.points, float)[chosen]))
