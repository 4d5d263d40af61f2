import numpy as np
import pytest
import pyvista as pv
import tifffile
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import ocula
from ocula import actions as a
from ocula.analysis.measuring.components import components
from ocula.analysis.measuring.surfaces import surface_area
from ocula.sources.grid import Grid
from tests.measurements.shapes import GRIDS, answer, balls, opened, positions

on_each_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)


@on_each_grid
def test_a_sphere_has_its_volume_area_and_centre(grid):
    away, middle = positions(grid)
    radius = np.linalg.norm(away, axis=-1)
    asked = a.GetStatistics(high=15, measures=("volume", "area", "center", "shape"))
    found = answer(opened(radius, grid), asked).values
    assert found["volume"] == pytest.approx(4 / 3 * np.pi * 15**3, rel=0.005)
    assert found["area"] == pytest.approx(4 * np.pi * 15**2, rel=0.005)
    assert found["position"] == pytest.approx(middle, abs=0.05)
    assert (found["shape"], found["level"]) == ("ball", 0)
    assert found["sphericity"] > 0.99
    assert surface_area(radius <= 15, grid) == pytest.approx(4 * np.pi * 15**2, rel=0.025)


@on_each_grid
def test_an_ellipsoid_has_its_axes(grid):
    directions = np.array([[2, 1, 2], [-2, 2, 1], [-1, -2, 2]]) / 3
    inside = np.linalg.norm(positions(grid)[0] @ directions.T / (20, 12, 7), axis=-1) <= 1
    (found,) = components(inside, grid)
    assert found.extents == pytest.approx((40, 24, 14), abs=1.3)
    assert np.abs(np.sum(found.axes * directions, axis=1)) == pytest.approx(1, abs=1e-3)
    assert found.diameter == pytest.approx(2 * (20 * 12 * 7) ** (1 / 3), rel=0.005)


@on_each_grid
def test_shapes_are_told_apart(grid):
    away, _ = positions(grid)
    (x, y, z), r = np.moveaxis(away, -1, 0), np.linalg.norm(away, axis=-1)
    shapes = {
        "ball": r < 9,
        "blob": np.hypot(x / 2, np.hypot(y, z)) < 7,
        "rod": (np.hypot(x, y) < 2.5) & (r < 20),
        "plate": (abs(x + z) < 2) & (r < 18),
        "shell": abs(r - 14) < 2,
        "irregular": (abs(r - 16) < 2) & (x > -4),
        "speck": r < 1,
    }
    assert [components(mask, grid)[0].shape for mask in shapes.values()] == list(shapes)


def test_a_band_has_two_surfaces_and_a_piece_only_its_own():
    z, y, x = np.indices((30, 30, 56))
    radius = np.minimum(
        *(
            np.sqrt((x - c) ** 2 + (y - 15) ** 2 + (z - 15) ** 2) * k
            for c, k in [(15, 1), (43, 1.5)]
        )
    )
    study = opened(radius)
    band = answer(study, a.GetStatistics(low=6, high=12, pieces=(1,), measures=("area",)))
    assert band.values["area"] == pytest.approx(4 * np.pi * (6**2 + 12**2), rel=0.01)
    each = answer(study, a.MeasureObjects(high=12, measures=("area",))).values["objects"]
    assert [one["area"] for one in each] == pytest.approx(4 * np.pi * np.array([144, 64]), rel=0.01)


def test_an_isosurface_of_a_mesh_has_its_area():
    mesh = pv.ImageData(dimensions=(21, 21, 21)).cast_to_unstructured_grid()
    mesh["radius"] = np.linalg.norm(mesh.points - 10, axis=1)
    found = answer(ocula.open(mesh), a.GetStatistics(high=8, measures=("area",))).values
    assert found["area"] == pytest.approx(4 * np.pi * 64, rel=0.01)


def test_a_disc_has_its_area_and_perimeter():
    y, x = np.indices((60, 80))
    study = opened(np.hypot((x - 40) / 2, y - 30)[None], Grid((80, 60, 1), (0.5, 1, 9)))
    found = answer(study, a.GetStatistics(high=15, measures=("volume", "area"))).values
    assert found["area"] == pytest.approx(np.pi * 225, rel=0.005)
    assert found["perimeter"] == pytest.approx(2 * np.pi * 15, rel=0.005)


def test_areas_and_distances_on_the_globe_are_in_km():
    lat, lon = np.arange(-89.5, 90), np.arange(0.5, 360)
    coordinates = {
        "lat": ("lat", lat, {"units": "degrees_north"}),
        "lon": ("lon", lon, {"units": "degrees_east"}),
    }
    study = ocula.open(xarray.DataArray(np.add.outer(lat, lon / 1e6), coordinates, name="heat"))
    cap = answer(study, a.GetStatistics(low=30, measures=("volume", "fraction"))).values
    assert (cap["area"], cap["fraction"]) == pytest.approx((np.pi * 6371**2, 0.25), rel=1e-3)
    near = answer(study, a.GetStatistics(center=(0, 60, 0), radius=2000)).values
    assert near["area"] == pytest.approx(2 * np.pi * 6371**2 * (1 - np.cos(2000 / 6371)), rel=0.01)
    assert answer(study, a.GetValue(position=(-90, 10, 0))).values["value"] == pytest.approx(
        10.00027
    )


@pytest.mark.parametrize("margin", [0, 4], ids=["cut from a rock", "lying in air"])
def test_porosity_is_of_the_specimen_alone(margin):
    voids = balls(((10, 10, 10), 5, 1), ((28, 20, 12), 6, 1), ((20, 24, 18), 2, 1))
    noise = np.random.default_rng(0).normal(0, 5, np.add(voids.shape, 2 * margin))
    study = opened(np.pad(100 * (1 - voids), margin) + noise)
    found = answer(study, a.GetStatistics(measures=("porosity",))).values
    assert (found["porosity"], found["closed_porosity"]) == pytest.approx([voids.mean()] * 2)
    assert answer(study, a.MeasureObjects(feature="pores")).values["count"] == 3


def test_a_solid_ball_in_air_has_no_pores():
    found = answer(
        opened(balls(((20, 16, 12), 10.3, 0.5))), a.GetStatistics(measures=("porosity",))
    )
    assert (found.values["porosity"], found.values["lies_in_air"]) == (0, True)


def test_units_are_converted_or_refused():
    study = opened(balls(((20, 16, 12), 8, 5.5)))
    asked = a.GetStatistics(low=1, measures=("volume",), unit="ml")
    assert "the spacing is" in study.apply(asked).reply
    study.apply(a.SetSpacing(x=2, y=2, z=2.5, units="mm"))
    found = answer(study, asked).values
    assert found["volume"] == pytest.approx(found["count"] / 100)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(arrays(bool, st.tuples(*[st.integers(2, 6)] * 3)), st.booleans())
def test_components_are_scikit_images(mask, corners):
    from skimage.measure import label, regionprops

    grid = Grid(mask.shape[::-1], (0.5, 2.0, 3.0))
    theirs = regionprops(label(mask, connectivity=3 if corners else 1), spacing=grid.spacing[::-1])
    ours = sorted(components(mask, grid, corners=corners), key=lambda one: one.label)
    assert [one.volume for one in ours] == pytest.approx([one.area for one in theirs])
    assert np.allclose([one.center for one in ours], [one.centroid[::-1] for one in theirs])


@pytest.mark.slow
def test_the_nuclei_are_as_scikit_image_measures_them(real_data, tmp_path):
    from skimage.measure import marching_cubes, mesh_surface_area, regionprops

    folder, spacing = real_data / "volumes", (0.29, 0.26, 0.26)
    labels, stain = (tifffile.imread(folder / name) for name in ("nuclei_label.tif", "nuclei.tif"))
    study = ocula.open(folder / "nuclei.tif")
    study.apply(a.SetSpacing(x=0.26, y=0.26, z=0.29, units="µm"))
    found = answer(
        study, a.MeasureObjects(mask_source="nuclei_label.tif", measures=("area",))
    ).values
    theirs = {one.label: one for one in regionprops(labels, stain, spacing=spacing)}
    assert found["count"] == len(theirs) == 20
    for ours in found["objects"]:
        own = theirs[ours["label"]]
        assert (ours["voxels"], ours["max"]) == (own.num_pixels, own.intensity_max)
        wanted = own.area, own.equivalent_diameter_area, own.intensity_mean, *own.centroid[::-1]
        assert (ours["volume"], ours["diameter"], ours["mean"], *ours["position"]) == pytest.approx(
            wanted
        )
        if not ours["touches_edge"]:
            assert ours["length"] == pytest.approx(own.axis_major_length, rel=0.12)
            # Theirs is of the mask's steps, which add about 9% to a smooth surface.
            corners, faces, *_ = marching_cubes(np.pad(own.image, 1), 0.5, spacing=spacing)
            assert 1.05 < mesh_surface_area(corners, faces) / ours["area"] < 1.2
