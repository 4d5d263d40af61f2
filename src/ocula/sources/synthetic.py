"""The computed samples, each written in the format that its field would use."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _axes(shape: tuple[int, ...], spacing: tuple[float, ...]) -> list[Array]:
    """x, y and z about the centre, shaped to broadcast over an array indexed z, y, x."""
    lines = [(np.arange(n) - (n - 1) / 2) * step for n, step in zip(shape, spacing, strict=True)]
    return list(np.meshgrid(*lines[::-1], indexing="ij", sparse=True))[::-1]


def _ramp(distance: Array, width: float) -> Array:
    """From 1 inside a surface to 0 outside it."""
    return np.asarray(0.5 - 0.5 * np.tanh(distance / width))


def _blend(a: Array, b: Array, radius: float) -> Array:
    """The union of two solids given by signed distance, with the crease rounded."""
    return np.asarray(-radius * np.logaddexp(-a / radius, -b / radius))


def _head(path: Path) -> None:
    import nrrd

    spacing = (1.5, 1.5, 1.5)
    x, y, z = (axis.astype(np.float32) for axis in _axes((124, 156, 156), spacing))
    side = np.abs(x)

    def solid(centre: tuple[float, ...], radii: tuple[float, ...]) -> Array:
        """Nearly the distance to an ellipsoid and its mirror image; the face is towards -y."""
        scaled = [(p - c) / r for p, c, r in zip((side, y, z), centre, radii, strict=True)]
        size = np.sqrt(sum(part**2 for part in scaled))
        slope = np.sqrt(sum((part / r) ** 2 for part, r in zip(scaled, radii, strict=True)))
        return np.asarray((size - 1) * (size + 1e-6) / (slope + 1e-6 / min(radii)))

    cranium = solid((0, 10, 36), (69, 88, 68))
    face = solid((0, -36, -26), (49, 45, 58))
    sockets = solid((28, -72, 6), (18, 26, 16))
    eyes = solid((28, -68, 6), (12, 12, 12))
    neck = np.hypot(x, y - 22) - 44 + np.maximum(z, 0)
    skin = _blend(_blend(cranium - 6, face - 6, 4), neck, 4)
    skin = -_blend(-skin, solid((28, -90, 6), (17, 12, 10)), 3)
    skin = _blend(skin, solid((0, -88, -16), (8, 13, 21)), 3)
    skin = _blend(skin, solid((0, -97, -25), (12, 12, 9)), 2)
    skin = _blend(skin, solid((0, -81, -50), (21, 6, 5)), 1.5)
    skin = np.minimum(_blend(skin, solid((74, 10, 2), (7, 13, 24)), 1.5), eyes - 1)

    outer = _blend(cranium, face, 4)
    bone = np.maximum(outer, -np.minimum(cranium + 6, np.maximum(outer + 7, z + 20)))
    mouth = np.maximum(np.abs(z + 50) - 8, y + 22)
    throat = np.maximum(z + 28, -y - 8)
    for opening in (sockets, solid((0, -80, -20), (9, 24, 14)), mouth, throat):
        bone = np.maximum(bone, -opening)
    spine = np.hypot(x, y - 28) - 13 - 3 * np.cos(z / 2.8)
    bone = np.minimum(bone, np.maximum(spine, z + 29))
    angle = np.arctan2(x, -(y + 40))
    arch = np.abs(np.hypot(x / 0.95, y + 40) - 33) - 2.5 - 1.5 * np.abs(np.cos(6 * angle))
    teeth = np.maximum(np.maximum(arch, np.abs(np.abs(z + 50) - 6) - 4.8), y + 36)
    folds = np.sin(x / 4 + 2 * np.sin(y / 9)) * np.sin(y / 5 + 2 * np.sin(z / 8)) * np.sin(z / 5)

    values = np.full(skin.shape, -1000, np.float32)
    for distance, hounsfield in (
        (skin, -70),
        (skin + 4, 55),
        (cranium + 5, 8),
        (np.maximum(cranium + 10 + 2 * folds, 1 - side), 40),
        (cranium + 20 + 7 * folds, 28),
        (solid((10, 8, 38), (6, 30, 9)), 8),
        (bone, 1300),
        (eyes, 15),
        (solid((28, -76, 6), (5, 2.5, 5)), 110),
        (teeth, 2600),
    ):
        values += (hounsfield - values) * _ramp(distance, 1.1)
    header = {
        "space": "left-posterior-superior",
        "space directions": np.diag(spacing),
        "space origin": [x.min(), y.min(), z.min()],
        "space units": ["mm"] * 3,
        "sample units": "HU",
        "encoding": "raw",
    }
    nrrd.write(str(path), values.round().astype(np.int16), header, index_order="C")


def _vortex(path: Path) -> None:
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonCore import vtkDataArray
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

    shape, step = (48, 48, 56), 0.05
    x, y, z = _axes(shape, (step,) * 3)
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    entries = []
    for index in range(8):
        seconds = index / 4
        ring = 0.5 + 0.06 * seconds + (0.02 + 0.03 * seconds) * np.cos(5 * angle + 2 * seconds)
        height, width = z + 0.6 - 0.7 * seconds, 0.3 + 0.03 * seconds
        core = np.exp(-((radius - ring) ** 2 + height**2) / width**2)
        # The curl of a ring-shaped vector potential, so that the flow has no divergence.
        potential = radius / (1 + (radius**2 + height**2) / 0.6) ** 2.5
        u, v = -np.sin(angle) * potential * (1 + core), np.cos(angle) * potential * (1 + core)
        (du_dz, du_dy, _), (dv_dz, _, dv_dx) = np.gradient(u, step), np.gradient(v, step)
        velocity = np.stack([-dv_dz + 2 * u, du_dz + 2 * v, dv_dx - du_dy], axis=-1)
        stagnation = np.exp(-(radius**2 + (np.abs(height) - 0.6) ** 2) / 0.12)
        wake = np.exp(-(radius**2) / 0.04) * _ramp(height, 0.2) * np.exp(np.minimum(height, 0))

        image = vtkImageData()
        image.SetDimensions(*shape)
        image.SetSpacing(step, step, step)
        image.SetOrigin(x.min(), y.min(), z.min())
        for name, units, values in (
            ("temperature", "K", (293 + (60 - 8 * seconds) * core + 25 * wake).ravel()),
            ("pressure", "Pa", (8 * stagnation - 12 * core).ravel()),
            ("velocity", "m/s", velocity.reshape(-1, 3)),
        ):
            array = numpy_to_vtk(values.astype(np.float32), deep=True)  # type: ignore[no-untyped-call]
            array.SetName(name)
            array.GetInformation().Set(vtkDataArray.UNITS_LABEL(), units)
            image.GetPointData().AddArray(array)
        member = path.with_name(f"vortex_{index}.vti")
        writer = vtkXMLImageDataWriter()
        writer.SetInputData(image)
        writer.SetFileName(str(member))
        writer.SetCompressorTypeToNone()
        if not writer.Write():
            raise OSError(f"{member.name} could not be written")
        entries.append(f'<DataSet timestep="{seconds}" file="{member.name}"/>\n')
    path.write_text(
        f'<VTKFile type="Collection">\n<Collection>\n{"".join(entries)}</Collection>\n</VTKFile>\n'
    )


def _cells(path: Path) -> None:
    import tifffile

    spacing = (0.4, 0.4, 0.6)
    x, y, z = _axes((144, 144, 48), spacing)
    random = np.random.default_rng(7)
    centres: list[Array] = []
    for centre in random.uniform(-1, 1, (600, 3)) * (21, 21, 5):
        apart = all(np.linalg.norm(centre - other) > 10.5 for other in centres)
        if apart and np.hypot(*centre[:2]) < 21:
            centres.append(centre)
    nuclei = np.zeros((48, 144, 144))
    nearest, second = nuclei + np.inf, nuclei + np.inf
    for cx, cy, cz in centres:
        squares = (x - cx) ** 2, (y - cy) ** 2, (z - cz) ** 2
        distance = np.sqrt(sum(squares))
        second = np.minimum(second, np.maximum(nearest, distance))
        nearest = np.minimum(nearest, distance)
        oval = np.sqrt(
            sum(s * k for s, k in zip(squares, random.uniform(0.7, 1.3, 3), strict=True))
        )
        nuclei += random.uniform(0.7, 1) * _ramp(oval - 3.4, 0.4)
    nuclei *= 0.85 + 0.15 * np.sin(2.1 * x + np.sin(1.7 * y)) * np.sin(1.9 * y + 1.3 * z)
    walls = np.exp(-(((second - nearest) / 0.9) ** 2)) * _ramp(nearest - 7.2, 0.4)
    membranes = np.maximum(walls, 0.55 * np.exp(-(((nearest - 7.2) / 0.5) ** 2)))
    counts = random.poisson(np.stack([nuclei * 3000, membranes * 2000]) + 40).astype(np.uint16)
    metadata: dict[str, Any] = {"axes": "CZYX", "Channel": {"Name": ["nuclei", "membranes"]}}
    for axis, size in zip("XYZ", spacing, strict=True):
        metadata |= {f"PhysicalSize{axis}": size, f"PhysicalSize{axis}Unit": "µm"}
    tifffile.imwrite(path, counts, ome=True, photometric="minisblack", metadata=metadata)


def _ocean(path: Path) -> None:
    import netCDF4

    latitude, longitude = np.arange(-89.5, 90), np.arange(-179.5, 180)
    days = np.array([14, 45, 73, 104, 134, 165, 195, 226, 257, 287, 318, 348])
    lat, lon = np.radians(latitude)[:, None], np.radians(longitude)
    season = np.sin(2 * np.pi * (days[:, None, None] - 135) / 365)
    meander = 0.05 * np.sin(5 * lon + season) * np.sin(2 * lat) + 0.02 * np.sin(13 * lon + 9 * lat)
    celsius = -1.8 + 31 * np.cos(np.clip(lat + meander - 0.12 * season, -1.57, 1.57)) ** 2.4
    celsius -= 5 * np.exp(-((lat / 0.1) ** 2) - ((lon + 1.9) / 0.6) ** 2)
    random = np.random.default_rng(3)
    globe = np.broadcast_arrays(np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat))
    relief = sum(
        np.sin(np.tensordot(random.normal(0, scale, 3), globe, 1) + random.uniform(0, 7)) / scale
        for scale in np.geomspace(2, 24, 60)
    )
    land = np.broadcast_to(relief > np.quantile(relief, 0.73), celsius.shape)
    with netCDF4.Dataset(path, "w") as file:
        file.Conventions = "CF-1.8"
        for name, line, units in (
            ("time", days, "days since 2021-01-01"),
            ("lat", latitude, "degrees_north"),
            ("lon", longitude, "degrees_east"),
        ):
            file.createDimension(name, len(line))
            coordinate = file.createVariable(name, "f8", (name,))
            coordinate[:], coordinate.units = line, units
        sea = file.createVariable("temperature", "f4", ("time", "lat", "lon"), fill_value=1e20)
        sea.units, sea.long_name = "°C", "Sea surface temperature"
        sea[:] = np.ma.masked_array(celsius, land)


WRITERS: dict[str, Callable[[Path], None]] = {
    "head": _head,
    "vortex": _vortex,
    "cells": _cells,
    "ocean": _ocean,
}
