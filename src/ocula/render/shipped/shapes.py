"""Geometry that takes more than one PyVista call."""

from typing import Any

import numpy as np
import pyvista as pv


def with_scalar(data: Any, vectors: str, name: str, component: int | None = None) -> Any:
    """The data with a vector's magnitude, or one of its components, as a field."""
    data = data.copy(deep=False)
    arrays = data.point_data if vectors in data.point_data else data.cell_data
    values = arrays[vectors]
    arrays[name] = np.linalg.norm(values, axis=1) if component is None else values[:, component]
    return data


def with_floats(data: Any, field: str) -> Any:
    """VTK's contours subtract values in their own type, and wide unsigned ones wrap round."""
    data = data.copy(deep=False)
    data[field] = data[field].astype(float)
    return data


def respaced(image: Any, spacing: tuple[float, float, float]) -> Any:
    image = image.copy(deep=False)
    image.spacing = spacing
    return image


def resampled(data: Any, field: str, samples: int = 600_000, labels: bool = False) -> Any:
    """The field on an even grid of about so many samples; NaN outside the data."""
    low, high = np.reshape(data.bounds, (3, 2)).T
    sides = high - low
    if isinstance(data, pv.RectilinearGrid):
        # In its own steps, since its axes may differ in unit, as degrees and pascals do.
        sides = sides / [abs(np.median(np.diff(row))) for row in (data.x, data.y, data.z)]
    counts = np.ceil(sides / (np.prod(sides) / samples) ** (1 / 3)).astype(int) + 1
    inset = (high - low) * 1e-6
    spacing = (high - low - 2 * inset) / (counts - 1)
    image = pv.ImageData(dimensions=counts, origin=low + inset, spacing=spacing)
    return painted(image, data, field, labels)


def painted(shape: Any, data: Any, field: str, labels: bool = False) -> Any:
    """The shape with the field's values at its points; NaN where it leaves the data."""
    data, shape = data.copy(deep=False), shape.copy(deep=False)
    data.set_active_scalars(field)
    found = shape.sample(data, categorical=labels, mark_blank=False)
    shape[field] = np.where(found["vtkValidPointMask"], found[field], 0 if labels else np.nan)
    return shape


def without_gaps(surface: Any) -> Any:
    """The surface less the parts that touch a missing value."""
    surface.point_data.pop("Normals", None)
    missing = ~np.isfinite(surface.points).all(axis=1)
    if missing.any():
        surface = surface.extract_points(~missing, adjacent_cells=False)
    return surface.extract_surface(algorithm="dataset_surface")


def inside_out(shape: Any, sharp: bool = False) -> Any:
    """For drawing in a mirror, which turns faces over but not their normals."""
    surface = shape.extract_surface(algorithm="dataset_surface")
    if "Normals" not in surface.point_data:
        surface = surface.compute_normals(cell_normals=False, split_vertices=sharp)
    return surface.flip_faces()


def within(surface: Any, field: str, low: float, high: float) -> Any:
    """The part of a surface on which the field lies from low to high."""
    for limit, keep_below in ((low, False), (high, True)):
        if surface.n_cells:
            least, most = surface.get_data_range(field)
            if most > limit if keep_below else least < limit:
                surface = surface.clip_scalar(scalars=field, value=limit, invert=keep_below)
    return surface


def isovolume(data: Any, field: str, low: float, high: float, *clips: Any) -> Any:
    """The skin of the region in which the field lies from low to high, closed where it meets
    the edge of the data or a clipping plane (normal, origin)."""
    least, most = data.get_data_range(field)
    is_solid_image = isinstance(data, pv.ImageData) and data.dimensionality == 3
    method = "flying_edges" if is_solid_image else "contour"
    sheets = [data.extract_surface(algorithm="dataset_surface")]
    sheets += [data.slice(normal, origin=origin) for normal, origin in clips]
    parts = [within(sheet, field, low, high) for sheet in sheets]
    levels = [level for level in (low, high) if least < level < most]
    parts += [data.contour([level], scalars=field, method=method) for level in levels]
    for which, (normal, origin) in enumerate(clips, start=1):
        parts = [
            p if i == which or not p.n_cells else p.clip(normal, origin=origin)
            for i, p in enumerate(parts)
        ]
    parts = [part for part in parts if part.n_cells]
    return pv.merge(parts, merge_points=False) if parts else pv.PolyData()


def label_surface(image: Any, field: str, labels: list[int]) -> Any:
    """A smooth skin around each of these labels. No value is ever interpolated."""
    voxels = np.asarray(image[field]).reshape(image.dimensions[::-1])
    wanted = voxels == labels[0] if len(labels) == 1 else np.isin(voxels, labels)
    planes = np.asarray(wanted.any(axis=0))
    z, y, x = (np.flatnonzero(row) for row in (wanted.any((1, 2)), planes.any(1), planes.any(0)))
    if not z.size:
        return pv.PolyData()
    box = np.s_[z[0] : z[-1] + 1, y[0] : y[-1] + 1, x[0] : x[-1] + 1]
    part = np.pad(voxels[box] * wanted[box], 1)
    grid = pv.ImageData(dimensions=part.shape[::-1], origin=(x[0] - 1, y[0] - 1, z[0] - 1))
    grid[field] = part.ravel()
    skin = grid.contour_labels(pad_background=False, smoothing_scale=0.6)
    skin.rename_array("boundary_labels", field)
    return skin.transform(image.index_to_physical_matrix, inplace=False)


def with_label_colors(shape: Any, field: str, palette: list[str], background: str) -> Any:
    """The shape with a colour for each cell: label 1 has the palette's first, and so on round."""
    shape, labels = shape.copy(deep=False), np.nan_to_num(shape.cell_data[field]).astype(int)
    colors = np.array([pv.Color(color).int_rgba for color in (*palette, background)], np.uint8)
    shape.cell_data["colors"] = colors[np.where(labels == 0, -1, (labels - 1) % len(palette))]
    return shape


def lively_points(data: Any, vectors: str, count: int, bias: float) -> Any:
    """Some of the data's points, the faster ones preferred, and the same on every run."""
    weight = np.nan_to_num(np.linalg.norm(data[vectors], axis=1)).astype(float) ** bias
    count = min(count, int(np.count_nonzero(weight)))
    chosen = np.random.default_rng(0).choice(len(weight), count, False, weight / weight.sum())
    points = pv.PolyData(np.array([data.GetPoint(place) for place in chosen]))
    for name in data.point_data:
        points[name] = data[name][chosen]
    return points


def ball_of_points(center: Any, radius: float, count: int) -> Any:
    return pv.PolyData(np.random.default_rng(0).normal(center, radius / 2, (count, 3)))


def arrows(points: Any, vectors: str, length: float) -> Any:
    """Arrows in proportion to the vectors; one in ten is longer than `length`, at most twice."""
    speeds = np.linalg.norm(points[vectors], axis=1)
    arrow = pv.Arrow(start=(-0.5, 0, 0), shaft_radius=0.05, tip_resolution=10, shaft_resolution=8)
    points = points.copy()
    points["size"] = speeds / max(np.quantile(speeds, 0.9), speeds.max() / 2)
    return points.glyph(orient=vectors, scale="size", factor=length, geom=arrow)
