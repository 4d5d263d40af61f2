"""Microscopy: channels added up as light is, gamma, and the outlines of labels."""

from typing import Any

import numpy as np
import pyvista as pv


def composite(channels: list[tuple[Any, str, Any, float]]) -> Any:
    """The sum of the channels' colours. Each is (the same plane, field, colours, strength)."""
    light: Any = 0
    for plane, field, colors, strength in channels:
        values, ends = np.asarray(plane[field], float), colors.scalar_range
        if colors.log_scale:
            values, ends = np.log(values.clip(ends[0])), np.log(ends)
        table = np.asarray(colors.values, float)[:, :3]
        places = np.interp(values, ends, (0, colors.n_values)).astype(int)
        light = light + strength * table.take(places, axis=0, mode="clip")
    merged = plane.copy(deep=False)
    merged["colors"] = light.clip(0, 255).round().astype(np.uint8)
    return merged


def with_gamma(colors: Any, gamma: float) -> Any:
    """A table whose colours follow the values to this power."""
    places = np.linspace(0, 1, colors.n_values) ** gamma * (colors.n_values - 1)
    colors.values = np.array(colors.values)[places.round().astype(int)]
    return colors


def label_outlines(plane: Any, field: str, lift: Any, only: list[int] | None = None) -> Any:
    """Lines along the edges that part each label from what is beside it. They are drawn `lift`
    away on both sides of the plane, so that the image never hides them."""
    labels = np.nan_to_num(plane.cell_data[field]).astype(np.int64)
    wanted = np.isin(labels, only) if only else labels != 0
    if not wanted.any():
        return pv.PolyData()
    cells = plane.extract_cells(wanted).extract_surface(algorithm="dataset_surface").triangulate()
    starts, stops = cells.regular_faces.ravel(), np.roll(cells.regular_faces, 1, axis=1).ravel()
    edges = np.minimum(starts, stops) * np.int64(cells.n_points) + np.maximum(starts, stops)
    order = np.argsort(edges, kind="stable")
    edges, owners = edges[order], cells.cell_data[field][order // 3]
    # An edge inside a label belongs to two of its triangles.
    repeats = (edges[1:] == edges[:-1]) & (owners[1:] == owners[:-1])
    single = ~(np.r_[repeats, False] | np.r_[False, repeats])
    ends = np.column_stack(np.divmod(edges[single], cells.n_points))
    points = np.asarray(cells.points, float)[ends.ravel()]
    lines = pv.line_segments_from_points(np.vstack([points + lift, points - np.array(lift)]))
    lines.cell_data[field] = np.tile(owners[single], 2)
    return lines
