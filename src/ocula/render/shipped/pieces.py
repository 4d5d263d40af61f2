"""The connected pieces of a solid."""

from typing import Any

import numpy as np
import pyvista as pv


def ranked_pieces(inside: Any) -> tuple[Any, Any]:
    """Each sample's piece, numbered from 1 for the largest, and the size of each piece. `inside`
    is indexed z, y, x; samples are connected through their faces."""
    from vtkmodules.vtkImagingMorphological import vtkImageConnectivityFilter

    mask = pv.ImageData(dimensions=inside.shape[::-1])
    mask["inside"] = inside.ravel().view(np.uint8)
    finder = vtkImageConnectivityFilter(input_data=mask)
    finder.SetScalarRange(1, 1)
    finder.SetLabelScalarTypeToInt()
    finder.SetLabelModeToSizeRank()
    finder.Update()
    ranks = np.asarray(pv.wrap(finder.GetOutput()).active_scalars).reshape(inside.shape)
    return ranks, np.asarray(pv.wrap(finder.GetExtractedRegionSizes()))


def chosen_pieces(
    ranks: Any,
    sizes: Any,
    only: Any = (),
    without: Any = (),
    specks: bool = True,
    outside: bool = True,
) -> Any:
    """Whether each piece is kept, largest first. A speck is under a hundredth of the piece that a
    typical sample lies in, or under ten samples beside much larger ones."""
    corners = () if outside or ranks.ndim < 3 else ranks[np.ix_([0, -1], [0, -1], [0, -1])]
    kept = ~np.isin(np.arange(1, len(sizes) + 1), corners)
    order = kept.cumsum()
    kept &= np.isin(order, only or order) & ~np.isin(order, without)
    if not specks and kept.any():
        typical = sizes[kept][np.searchsorted(sizes[kept].cumsum(), sizes[kept].sum() / 2)]
        kept &= sizes >= max(typical / 100, min(10, typical / 4))
    return kept


def keep_pieces(grid: Any, field: str, low: float, high: float, fill: float, **choice: Any) -> Any:
    """The grid with only some of the pieces in which the field lies from low to high."""
    values = np.asarray(grid[field]).reshape(grid.dimensions[::-1])
    ranks, sizes = ranked_pieces((values >= low) & (values <= high))
    return filled_in(grid, field, ranks, sizes, fill, **choice)


def keep_mesh_pieces(
    rank: Any, mesh: Any, field: str, low: float, high: float, fill: float, **choice: Any
) -> Any:
    """Likewise, with a function that ranks a mesh's pieces."""
    inside = np.asarray((mesh[field] >= low) & (mesh[field] <= high))
    ranks, sizes = rank(mesh, inside, field in mesh.cell_data)
    return filled_in(mesh, field, ranks, sizes, fill, **choice)


def filled_in(grid: Any, field: str, ranks: Any, sizes: Any, fill: float, **choice: Any) -> Any:
    values = np.asarray(grid[field]).reshape(ranks.shape)
    is_dropped = np.append(False, ~chosen_pieces(ranks, sizes, **choice))[ranks]
    grid = grid.copy(deep=False)
    grid[field] = np.where(is_dropped, values.dtype.type(fill), values).ravel()
    return grid
