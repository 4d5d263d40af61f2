"""What is drawn over the data. Places are fractions of the picture, and sizes are in pixels."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pyvista as pv
from vtkmodules.vtkRenderingCore import (
    vtkActor2D,
    vtkCoordinate,
    vtkPolyDataMapper2D,
    vtkTextRenderer,
)


def add_text(
    plotter: Any, text: str, x: float, y: float, size: int, color: str, align: str = "center"
) -> Any:
    """Text as it is typed: VTK would otherwise read $ and | as mathematics."""
    vtkTextRenderer.GetInstance().SetDefaultBackend(vtkTextRenderer.FreeType)
    font = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    label = plotter.add_text(
        text, position=(x, y), viewport=True, color=color, font_file=font, render=False
    )
    label.prop.font_size = size
    label.prop.justification_horizontal, label.prop.justification_vertical = align, "center"
    return label


def add_bar(plotter: Any, left: float, right: float, y: float, height: int, colors: Any) -> None:
    """A flat bar, in equal parts of these colours (rows of red, green and blue up to 255)."""
    width, middle = plotter.window_size[0], round(y * plotter.window_size[1])
    edges = np.linspace(round(left * width), round(right * width), len(colors) + 1)
    bar = pv.RectilinearGrid(edges, np.array([0.0, height]) + middle - height // 2, [0.0])
    rgb: Any = np.array(colors, np.uint8)[:, :3]
    bar.cell_data.set_scalars(rgb, "colors")
    mapper, actor = vtkPolyDataMapper2D(), vtkActor2D()
    mapper.SetInputData(bar.extract_surface(algorithm="dataset_surface"))
    mapper.SetScalarModeToUseCellData()
    actor.SetMapper(mapper)
    plotter.add_actor(actor, reset_camera=False, render=False)


def add_swatch(
    plotter: Any, left: float, right: float, y: float, height: int, colors: Any, ink: str
) -> None:
    """A bar in a frame, so that a colour like the background's is still seen."""
    edge = max(1, height // 16)
    across = edge / plotter.window_size[0]
    add_bar(plotter, left - across, right + across, y, height + 2 * edge, [pv.Color(ink).int_rgb])
    add_bar(plotter, left, right, y, height, colors)


def numerals(ticks: list[float]) -> list[str]:
    """With as many digits as it takes to tell them apart."""
    digits = 7 if all(float(f"{tick:.7g}") == tick for tick in ticks) else 15
    texts = (f"{tick:.{digits}g}".replace("e+0", "e").replace("e-0", "e-") for tick in ticks)
    return [text.replace("e+", "e").replace("-", "−") for text in texts]


def add_color_bar(
    plotter: Any, colors: Any, title: str, ticks: list[float], box: Any, size: int, ink: str
) -> None:
    """The box is (left, right, y)."""
    (left, right, y), line = box, size / plotter.window_size[1]
    add_swatch(plotter, left, right, y, round(0.8 * size), colors.values, ink)
    add_text(plotter, title, (left + right) / 2, y + 1.3 * line, size, ink)
    scale: Any = np.log if colors.log_scale else np.asarray
    for tick, label in zip(ticks, numerals(ticks), strict=True):
        x = float(np.interp(scale(tick), scale(colors.scalar_range), (left, right)))
        across = max(1, size // 14) / plotter.window_size[0]
        add_bar(plotter, x, x + across, y - 0.5 * line, size // 4, [pv.Color(ink).int_rgb])
        add_text(plotter, label, x, y - 1.25 * line, round(0.88 * size), ink)


def add_legend(plotter: Any, entries: Any, x: float, y: float, size: int, ink: str) -> None:
    """Each entry is (name, colour); the list is centred on y."""
    across, line = size / plotter.window_size[0], 1.5 * size / plotter.window_size[1]
    for row, (name, color) in enumerate(entries):
        height = y + ((len(entries) - 1) / 2 - row) * line
        add_swatch(plotter, x, x + across, height, size, [pv.Color(color).int_rgb], ink)
        add_text(plotter, name, x + 1.5 * across, height, size, ink, "left")


def add_ruler(
    plotter: Any,
    axis: int,
    title: str,
    corner: Any,
    ticks: list[float],
    outward: Any,
    size: int,
    ink: str,
) -> list[Any]:
    """Numbers beside the edge that runs through `corner`; they follow it as the camera moves."""
    texts = numerals(ticks)
    reach = np.array([0.32 * max(map(len, texts), default=0), 0.5]) * size
    marks = [(tick, text, reach + 0.6 * size) for tick, text in zip(ticks, texts, strict=True)]
    is_upright = abs(outward[1]) <= 0.2
    breadth = np.array([0.5 if is_upright else 0.3 * len(title), 0.5]) * size
    marks += (
        [((ticks[0] + ticks[-1]) / 2, title, 2 * reach + breadth + 1.3 * size)] if ticks else []
    )
    labels = []
    for place, text, offset in marks:
        anchor = vtkCoordinate()
        anchor.SetCoordinateSystemToWorld()
        anchor.SetValue(np.where(np.arange(3) == axis, place, corner) * plotter.scale)
        labels.append(add_text(plotter, text, 0, 0, size, ink))
        position = labels[-1].GetPositionCoordinate()
        position.SetCoordinateSystemToViewport()
        position.SetReferenceCoordinate(anchor)
        position.SetValue(*(offset * outward))
    if labels and is_upright:
        labels[-1].prop.orientation = 90
    return labels


def grid_lines(bounds: Any, axis: int, ticks: list[float], behind: Any) -> Any:
    """Across the box's far walls: `behind` has 0 for an axis's low end, or 1 for its high."""
    ends, points = np.reshape(bounds, (3, 2)), []
    for tick in ticks:
        for along in {0, 1, 2} - {axis}:
            line = np.tile(ends[np.arange(3), behind].astype(float), (2, 1))
            line[:, axis], line[:, along] = tick, ends[along]
            points += list(line)
    return pv.line_segments_from_points(points or np.zeros((2, 3)))


def add_scale_bar(
    plotter: Any, length: float, text: str, right: float, y: float, size: int, ink: str
) -> None:
    """True under a parallel projection; add it after the camera is set."""
    width, height = plotter.window_size
    across = length * plotter.scale[0] * height / (2 * plotter.camera.parallel_scale) / width
    add_bar(plotter, right - across, right, y, max(2, size // 4), [pv.Color(ink).int_rgb])
    add_text(plotter, text, right - across / 2, y + size / height, size, ink)


def add_measuring_line(plotter: Any, start: Any, end: Any, width: float, color: str) -> Any:
    """With a dot at each end, and in front of all else."""
    dots = [pv.Sphere(radius=1.3 * width, center=point) for point in (start, end)]
    line = pv.merge([pv.Line(start, end).tube(radius=width / 2, n_sides=8).triangulate(), *dots])
    actor = plotter.add_mesh(line, color=color, lighting=False, reset_camera=False)
    actor.mapper.resolve = "polygon_offset"
    actor.mapper.SetRelativeCoincidentTopologyPolygonOffsetParameters(0, -65000)
    return actor


def add_label(
    plotter: Any,
    text: str,
    point: Any,
    size: int,
    color: str,
    paper: str,
    offset: Any = None,
    align: str = "center",
) -> None:
    """Text that follows a point of the scene, and is never hidden by it."""
    label = add_text(plotter, text, 0, 0, size, color, align)
    label.prop.background_color, label.prop.background_opacity = paper, 0.8
    anchor, place = vtkCoordinate(), label.GetPositionCoordinate()
    anchor.SetValue(*point)
    place.SetCoordinateSystemToDisplay()
    place.SetReferenceCoordinate(anchor)
    place.SetValue(*(offset or (0, 1.5 * size)))
