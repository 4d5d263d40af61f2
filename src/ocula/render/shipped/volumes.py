"""Ray casting, with a transfer function given as points."""

from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonDataModel import vtkPiecewiseFunction, vtkPlane
from vtkmodules.vtkRenderingCore import vtkColorTransferFunction, vtkVolume
from vtkmodules.vtkRenderingVolume import vtkFixedPointVolumeRayCastMapper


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
    # This mapper needs no GPU, and without one it is several times quicker than the usual.
    volume, mapper = vtkVolume(), vtkFixedPointVolumeRayCastMapper()
    look, columns = volume.GetProperty(), []
    for channel, (grid, field, colors, opacities) in enumerate(channels):
        values, (low, high) = grid[field], colors.scalar_range
        curve, ramp = vtkPiecewiseFunction(), vtkColorTransferFunction()
        for point in opacities:
            curve.AddPoint(*point)
        ends = min(low, opacities[0][0]), max(high, opacities[-1][0])
        if np.nanmax(values) - float(np.nanmin(values)) > 20 * (ends[1] - ends[0]):
            # The mapper's tables span all the values, so an outlier would leave them too coarse.
            values = values.clip(*ends)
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
        look.SetAmbient(channel, 0.2)
        look.SetDiffuse(channel, 0.7)
        look.SetSpecular(channel, 0.15)
        look.SetSpecularPower(channel, 25)
    look.SetInterpolationType(0 if labels else 1)
    # The mapper knows only upright grids, so the volume itself is turned and placed.
    edges = np.diag(plotter.scale) @ grid.index_to_physical_matrix[:3, :3]
    image = pv.ImageData(dimensions=grid.dimensions, spacing=np.linalg.norm(edges, axis=0))
    place = np.eye(4)
    place[:3] = np.c_[edges / image.spacing, np.multiply(grid.GetPoint(0), plotter.scale)]
    volume.SetUserMatrix(pv.vtkmatrix_from_array(place))
    image.point_data.set_scalars(np.column_stack(columns) if columns[1:] else columns[0], "values")
    mapper.SetInputData(image)
    mapper.SetBlendMode(int(maximum))
    mapper.SetAutoAdjustSampleDistances(False)
    mapper.SetSampleDistance(step)
    volume.SetMapper(mapper)
    plotter.renderer.AddVolume(volume)
    for light in plotter.renderer.lights:
        light.ambient_color = "white"
    return volume


def clip_volume(volume: Any, normal: Any, origin: Any) -> None:
    """Cut away the side that the normal points to."""
    plane = vtkPlane()
    plane.SetNormal(*np.negative(normal))
    plane.SetOrigin(*origin)
    volume.GetMapper().AddClippingPlane(plane)
