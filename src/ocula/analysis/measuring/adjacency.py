"""How a mesh's samples lie together. Scripts carry these functions, so they need only NumPy and
SciPy."""

from typing import Any

import numpy as np


def mesh_sizes(mesh: Any, on_cells: bool) -> Any:
    """The space that each sample stands for. A point takes an equal share of each of its cells."""
    mesh = mesh.cast_to_unstructured_grid()
    measured = mesh.compute_cell_sizes().cell_data
    kinds = (np.abs(measured[kind]) for kind in ("Volume", "Area", "Length"))
    cells = np.asarray(next((sizes for sizes in kinds if sizes.any()), np.ones(mesh.n_cells)))
    if on_cells:
        return cells
    corners = np.diff(mesh.cell_offsets)
    shares = np.repeat(cells / np.maximum(corners, 1), corners)
    return np.bincount(mesh.cell_connectivity, shares, mesh.n_points)


def memberships(mesh: Any, on_cells: bool) -> tuple[Any, Any]:
    """Pairs of a sample and what joins it to others: for a point its cell, and for a cell its
    point."""
    mesh = mesh.cast_to_unstructured_grid()
    cells = np.repeat(np.arange(mesh.n_cells), np.diff(mesh.cell_offsets))
    return (cells, mesh.cell_connectivity) if on_cells else (mesh.cell_connectivity, cells)


def ranked_in_mesh(mesh: Any, inside: Any, on_cells: bool) -> tuple[Any, Any]:
    """Each sample's piece, numbered from 1 for the largest, and each piece's size in samples of
    the mean size."""
    from scipy.sparse import coo_array, csgraph

    samples, joints = memberships(mesh, on_cells)
    samples, joints = samples[inside[samples]], joints[inside[samples]] + len(inside)
    count = len(inside) + max(mesh.n_points, mesh.n_cells)
    links = coo_array((np.ones(len(samples), bool), (samples, joints)), (count, count))
    pieces = csgraph.connected_components(links, directed=False)[1][: len(inside)]
    own, sizes = np.unique(pieces[inside], return_inverse=True)[1], mesh_sizes(mesh, on_cells)
    totals = np.bincount(own, sizes[inside]) / sizes.mean()
    order, ranks = np.argsort(-totals, kind="stable"), np.zeros(len(inside), int)
    ranks[inside] = order.argsort()[own] + 1
    return ranks, totals[order]
