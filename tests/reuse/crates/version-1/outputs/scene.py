"""Draws the scene into a PNG beside this file. Needs only PyVista.

To look around, pass off_screen=False below, and end with plotter.show().
"""

from pathlib import Path

import pyvista as pv

HERE = Path(__file__).parent


def draw() -> None:
    plotter = pv.Plotter(off_screen=True, window_size=(96, 72))
    plotter.background_color = "#ffffff"

    # Isosurface at 50
    ball = pv.read(HERE / "scene_data.vti")
    isosurface = ball.contour(
        [50],
        scalars="values",
        method="flying_edges",
        compute_normals=True,
    )
    plotter.add_mesh(
        isosurface,
        color="#ff0000",
        smooth_shading=True,
        ambient=0.12,
        specular=0.2,
        specular_power=30,
    )

    # The camera: where it is, what it looks at, and which way is up
    plotter.camera_position = [
        (11.13, -4.9687, 9.1702),
        (4.5, 4.5, 4.5),
        (-0.21487, 0.30686, 0.92718),
    ]
    plotter.reset_camera_clipping_range()

    # Annotations, and the picture itself
    plotter.screenshot(HERE / "scene.png")


if __name__ == "__main__":
    draw()
