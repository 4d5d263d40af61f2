"""What is drawn over the data. Places are fractions of the picture, and sizes are in pixels."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pyvista as pv
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkPolyDataMapper2D, vtkTextRenderer


def add_text(
    plotter: Any, text: str, x: float, y: float, size: int, color: str, align: str = "center"
) -> None:
    """Text as it is typed: VTK would otherwise read $ and | as mathematics."""
    vtkTextRenderer.GetInstance().SetDefaultBackend(vtkTextRenderer.FreeType)
    font = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    label = plotter.add_text(
        text, position=(x, y), viewport=True, color=color, font_file=font, render=False
    )
    label.prop.font_size = size
    label.prop.justification_horizontal, label.prop.justification_vertical = align, "center"


def add_bar(plotter: Any, left: float, right: float, y: float, height: int, colors: Any) -> None:
    """A flat bar, in equal parts of these colours (rows of red, green and blue up to 255)."""
    width, middle = plotter.window_size[0], round(y * plotter.window_size[1])
    edges = np.linspace(round(left * width), round(right * width), len(colors) + 1)
    bar = pv.RectilinearGrid(edges, np.array([0.0, height]) + middle - height // 2, [0.0])
    bar.cell_data.set_scalars(np.array(colors, np.uint8)[:, :3], "colors")
    mapper, actor = vtkPolyDataMapper2D(), vtkActor2D()
    mapper.SetInputData(bar.extract_surface(algorithm="dataset_surface"))
    mapper.SetScalarModeToUseCellData()
    actor.SetMapper(mapper)
    plotter.add_actor(actor, reset_camera=False, render=False)


def add_color_bar(
    plotter: Any, colors: Any, title: str, ticks: list[float], box: Any, size: int, ink: str
) -> None:
    """The box is (left, right, y)."""
    (left, right, y), line = box, size / plotter.window_size[1]
    add_bar(plotter, left, right, y, round(0.8 * size), colors.values)
    add_text(plotter, title, (left + right) / 2, y + 1.3 * line, size, ink)
    scale: Any = np.log if colors.log_scale else np.asarray
    for tick in ticks:
        x = float(np.interp(scale(tick), scale(colors.scalar_range), (left, right)))
        across = max(1, size // 14) / plotter.window_size[0]
        add_bar(plotter, x, x + across, y - 0.5 * line, size // 4, [pv.Color(ink).int_rgb])
        label = f"{tick:.7g}".replace("e+0", "e").replace("e-0", "e-").replace("e+", "e")
        add_text(plotter, label.replace("-", "−"), x, y - 1.25 * line, round(0.88 * size), ink)


def add_legend(plotter: Any, entries: Any, x: float, y: float, size: int, ink: str) -> None:
    """Each entry is (name, colour); the list is centred on y."""
    across, line = size / plotter.window_size[0], 1.5 * size / plotter.window_size[1]
    for row, (name, color) in enumerate(entries):
        height = y + ((len(entries) - 1) / 2 - row) * line
        add_bar(plotter, x, x + across, height, size, [pv.Color(color).int_rgb])
        add_text(plotter, name, x + 1.5 * across, height, size, ink, "left")


def add_scale_bar(
    plotter: Any, length: float, text: str, right: float, y: float, size: int, ink: str
) -> None:
    """True under a parallel projection; add it after the camera is set."""
    width, height = plotter.window_size
    across = length * plotter.scale[0] * height / (2 * plotter.camera.parallel_scale) / width
    add_bar(plotter, right - across, right, y, max(2, size // 4), [pv.Color(ink).int_rgb])
    add_text(plotter, text, right - across / 2, y + size / height, size, ink)
