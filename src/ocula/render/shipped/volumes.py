"""Ray casting, with a transfer function given as points."""

from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonDataModel import vtkPiecewiseFunction, vtkPlane
from vtkmodules.vtkRenderingCore import vtkColorTransferFunction, vtkVolume
from vtkmodules.vtkRenderingVolumeOpenGL2 import vtkOpenGLGPUVolumeRayCastMapper


def add_volume(
    plotter: Any,
    channels: list[tuple[Any, str, Any, list[tuple[float, float]]]],
    depth: float,
    step: float,
    maximum: bool = False,
    labels: bool = False,
) -> Any:
    """Ray-cast up to four fields of one grid, each (grid, field, colours, opacities).

    The opacities are (value, opacity) points, and are those of a slab `depth` thick.
    """
    volume, mapper = vtkVolume(), vtkOpenGLGPUVolumeRayCastMapper()
    look, columns = volume.GetProperty(), []
    for channel, (grid, field, colors, opacities) in enumerate(channels):
        values, (low, high) = grid[field], colors.scalar_range
        curve, ramp = vtkPiecewiseFunction(), vtkColorTransferFunction()
        for point in opacities:
            curve.AddPoint(*point)
        if values.dtype.kind == "f" and np.isnan(values.min()):
            # The mapper knows no NaN, so missing samples take a value that is transparent.
            least, most = np.nanmin(values), np.nanmax(values)
            values = np.nan_to_num(values, nan=least - 0.02 * (most - least))
            curve.AddPoint(least, curve.GetValue(least))
            curve.AddPoint(least - 0.01 * (most - least), 0)
        edges = (np.geomspace if colors.log_scale else np.linspace)(low, high, colors.n_values + 1)
        for value, color in zip((edges[1:] + edges[:-1]) / 2, colors.values / 255, strict=True):
            ramp.AddRGBPoint(value, *color[:3])
        columns.append(values)
        look.SetColor(channel, ramp)
        look.SetScalarOpacity(channel, curve)
        look.SetScalarOpacityUnitDistance(channel, depth)
        look.SetShade(channel, not (maximum or labels))
        look.SetAmbient(channel, 0.35)
        look.SetDiffuse(channel, 0.75)
        look.SetSpecular(channel, 0.15)
        look.SetSpecularPower(channel, 25)
    look.SetInterpolationType(0 if labels else 1)
    image = pv.ImageData()
    image.CopyStructure(grid)
    image.point_data.set_scalars(np.column_stack(columns) if columns[1:] else columns[0], "values")
    mapper.SetInputData(image)
    mapper.SetBlendMode(int(maximum))
    mapper.SetAutoAdjustSampleDistances(False)
    mapper.SetSampleDistance(step)
    mapper.SetUseJittering(not maximum)
    volume.SetMapper(mapper)
    plotter.add_actor(volume, reset_camera=False, render=False)
    return volume


def clip_volume(volume: Any, normal: Any, origin: Any) -> None:
    """Cut away the side that the normal points to."""
    plane = vtkPlane()
    plane.SetNormal(*np.negative(normal))
    plane.SetOrigin(*origin)
    volume.GetMapper().AddClippingPlane(plane)
