"""Small files with no symmetry, one for each way in which data can be awkward."""

import nibabel
import numpy as np
import pyvista as pv
import tifffile
import xarray

from tests.pictures import image


def lumps(shape=(30, 36, 44)):
    """From 0 to about 1, indexed z, y, x. One lump is cut by the box."""
    z, y, x = np.meshgrid(*(np.linspace(-1, 1, count) for count in shape), indexing="ij")
    parts = [
        (1.0, 7, 0.35, -0.1, -0.1),
        (0.8, 16, -0.5, 0.4, 0.45),
        (0.7, 12, -0.45, -0.5, -0.9),
    ]
    found = sum(
        top * np.exp(-steep * ((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2))
        for top, steep, a, b, c in parts
    )
    return (found * (1 + 0.12 * np.sin(9 * x + 5 * z) * np.cos(7 * y))).astype("f4")


def organs():
    """Touching labels whose numbers are far apart, so that any blend of them is another's."""
    values = lumps()
    wedges = np.indices(values.shape)[2] * 3 // values.shape[2]
    return ((values > 0.2) * (1 + 4 * wedges)).astype("u1")


def holed():
    values = lumps()
    values[12:, :17, 27:] = np.nan
    return values


def flow():
    grid = image(lumps())
    x, y, z = (grid.points / grid.points.max(axis=0) * 2 - 1).T
    grid["wind"] = np.c_[-y, x - 0.3, 0.3 + 0 * z] * (0.05 + grid["heat"][:, None])
    return grid


def write_all(folder):
    values = lumps()
    image(values).save(folder / "lumps.vti")
    image(organs()).save(folder / "organs.vti")
    cubes = np.indices(values.shape) // 6
    image((values > 0.1) * (1 + np.tensordot((48, 8, 1), cubes, 1)).astype("u2")).save(
        folder / "many.vti"
    )
    image(holed()).save(folder / "holed.vti")
    image(values.astype(float) * 1e-30, spacing=(1e-6, 1e-6, 2e-6)).save(folder / "tiny.vti")
    image(values.astype(float) + 1e9, spacing=(1e6,) * 3, origin=(4e9, 0, 0)).save(
        folder / "vast.vti"
    )
    flow().save(folder / "flow.vti")

    mesh = image(values[::2, ::2, ::2]).cast_to_unstructured_grid()
    mesh.points[:, 0] += 0.02 * mesh.points[:, 2] ** 2
    mesh.save(folder / "mesh.vtu")
    mesh.point_data_to_cell_data().save(folder / "cells.vtu")

    # Mirrored, tilted, and with slices twice as far apart as its pixels.
    affine = pv.Transform().scale(-1, 1, 2).rotate_x(20).rotate_z(15).translate(30, -8, 5).matrix
    scan = nibabel.Nifti1Image((values.T * 1000).astype("i2"), affine)
    nibabel.save(scan, folder / "tilted.nii")

    channels = (np.stack([values, values[:, ::-1, ::-1]]) * 3000).astype("u2")
    names = {"axes": "CZYX", "Channel": {"Name": ["actin", "nuclei"]}}
    tifffile.imwrite(folder / "channels.ome.tif", channels, metadata=names)
    colors = np.stack([values[14], values[22], values[2]], axis=-1).clip(0, 1)
    tifffile.imwrite(folder / "photo.tif", (colors * 255).astype("u1"), photometric="rgb")

    places = {
        "depth": ("depth", np.arange(30.0) * 50, {"units": "m", "positive": "down"}),
        "lat": ("lat", np.linspace(70, 0, 36), {"units": "degrees_north"}),
        "lon": ("lon", np.linspace(0, 86, 44), {"units": "degrees_east"}),
    }
    ocean = xarray.Dataset({"heat": (tuple(places), values)}, places)
    ocean.to_netcdf(folder / "ocean.nc")
    ocean["heat"].data = holed()
    ocean.isel(depth=14, drop=True).drop_vars(["lon", "lat"]).to_netcdf(folder / "map.nc")
