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
        levels, alphas = np.transpose(opacities)
        low, high = colors.scalar_range
        spaced = np.geomspace if colors.log_scale else np.linspace
        edges = spaced(low, high, colors.n_values + 1)
        values, levels, edges = castable(grid[field], levels, edges)
        curve, ramp = vtkPiecewiseFunction(), vtkColorTransferFunction()
        for level, alpha in zip(levels, alphas, strict=True):
            curve.AddPoint(level, alpha)
        if values.dtype.kind == "f" and np.isnan(values.min()):
            # The mapper knows no NaN, so missing samples take a value that is transparent.
            least, most = np.nanmin(values), np.nanmax(values)
            values = np.nan_to_num(values, nan=least - 0.02 * (most - least))
            curve.AddPoint(least, curve.GetValue(least))
            curve.AddPoint(least - 0.01 * (most - least), 0)
        # VTK makes a value black if it is exactly the ramp's first, so that is put out of reach.
        ramp.AddRGBPoint(-1e30, *colors.values[0, :3] / 255)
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
    if labels:
        # It takes the sample below a place, not the nearest, so each must begin half a step early.
        columns = [np.pad(one.reshape(grid.dimensions[::-1]), (0, 1)).ravel() for one in columns]
        image.dimensions = [count + 1 for count in grid.dimensions]
        image.origin = np.multiply(image.spacing, -0.5)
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


def castable(values: Any, levels: Any, edges: Any) -> Any:
    """The mapper has single precision, and tables that span all the values. So outliers, and
    values of an extreme size, are brought into 0 to 1, along with the curves' own."""
    low, high = min(levels[0], edges[0]), max(levels[-1], edges[-1])
    reach = max(abs(float(np.nanmin(values)) - low), abs(float(np.nanmax(values)) - high))
    if 1e-9 < high - low < 1e9 and max(reach, abs(low) / 100) < 20 * (high - low):
        return values, levels, edges
    return [((part - low) / (high - low)).clip(0, 1) for part in (values, levels, edges)]


def clip_volume(volume: Any, normal: Any, origin: Any) -> None:
    """Cut away the side that the normal points to."""
    plane = vtkPlane()
    plane.SetNormal(*np.negative(normal))
    plane.SetOrigin(*origin)
    volume.GetMapper().AddClippingPlane(plane)
