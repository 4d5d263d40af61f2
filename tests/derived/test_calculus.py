"""Derivatives, against flows whose own are known."""

import numpy as np
import pytest
import pyvista as pv
from scipy.spatial.transform import Rotation

from ocula.errors import Refusal
from ocula.state.derived import call

SLOPES = np.array([[0.3, -1.2, 0.5], [2.0, 0.1, -0.7], [0.4, 0.9, -0.2]])
RADIUS = 6371008.8


def quadratic(points):
    """A velocity, and its gradient; differences of the second order are exact for it."""
    x, y, z = points.T
    slopes = np.tile(SLOPES, (len(x), 1, 1))
    slopes[:, 0, 1] += 2 * y
    slopes[:, 2, 0] += z
    slopes[:, 2, 2] += x
    return points @ SLOPES.T + np.stack([y**2, 0 * x, x * z], axis=1), slopes


def known(slopes):
    strain, spin = ((slopes + sign * slopes.swapaxes(1, 2)) / 2 for sign in (1, -1))
    return {
        "curl": 2 * np.stack([spin[:, 2, 1], spin[:, 0, 2], spin[:, 1, 0]], axis=1),
        "divergence": np.trace(slopes, axis1=1, axis2=2),
        "q_criterion": ((spin**2).sum((1, 2)) - (strain**2).sum((1, 2))) / 2,
        "lambda2": np.linalg.eigvalsh(strain @ strain + spin @ spin)[:, 1],
        "strain_rate": np.sqrt(2 * (strain**2).sum((1, 2))),
    }


def turned():
    axes = Rotation.from_euler("xyz", [20, 35, -50], degrees=True).as_matrix() * (1, -1, 1)
    return pv.ImageData(dimensions=(7, 6, 5), spacing=(0.2, 0.3, 0.5), direction_matrix=axes)


def uneven():
    return pv.RectilinearGrid(np.geomspace(1, 3, 7), np.linspace(0, 1, 6) ** 2, [0, 0.1, 0.5, 0.6])


@pytest.mark.parametrize(("grid", "suffix"), [(turned, "vti"), (uneven, "vtr")])
def test_on_a_grid_derivatives_are_in_world_space(grid, suffix, bench, tmp_path):
    data = grid()
    data["flow"], slopes = quadratic(np.array(data.points))
    data["bowl"] = (np.array(data.points) ** 2) @ (1, 2, 3)
    data.save(path := tmp_path / f"flow.{suffix}")
    own = bench(path)
    for op, expected in known(slopes).items():
        found = own.derive(call(op, "flow"), op).stored
        assert found.reshape(expected.shape) == pytest.approx(expected, abs=1e-4), op
    gradient = own.derive(call("gradient", "bowl")).stored.reshape(-1, 3)
    assert gradient == pytest.approx(np.array(data.points) * (2, 4, 6), abs=1e-4)
    assert own.derive(call("laplacian", "bowl")).stored == pytest.approx(12, abs=1e-3)


def test_on_a_mesh_they_are_of_its_own_cells(bench, tmp_path):
    mesh = uneven().cast_to_unstructured_grid().triangulate()
    mesh["flow"] = np.array(mesh.points) @ SLOPES.T
    mesh.save(path := tmp_path / "flow.vtu")
    own = bench(path)
    for op, expected in known(np.tile(SLOPES, (mesh.n_points, 1, 1))).items():
        block = own.derive(call(op, "flow"), op)
        assert block.grid is None
        assert block.stored == pytest.approx(expected, abs=1e-5), op


def test_a_taylor_green_vortex_in_three_scalars(bench, tmp_path):
    data = pv.ImageData(dimensions=(65, 65, 3), spacing=(np.pi / 32,) * 3)
    x, y, _ = np.array(data.points).T
    for axis, values in zip(
        "XYZ", (np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x), strict=True
    ):
        data[f"{axis} Velocity"] = values
    data.save(path := tmp_path / "vortex.vti")
    own = bench(path)
    own.say("compute the z vorticity", "compute the Q-criterion")
    spin, q = (own.block(name).values.ravel() for name in ("vorticity z", "Q-criterion"))
    assert spin == pytest.approx(2 * np.sin(x) * np.sin(y), abs=0.01)
    assert q == pytest.approx(-(np.cos(2 * x) + np.cos(2 * y)) / 2, abs=0.01)


def test_on_a_globe_they_are_in_metres(bench, air):
    own, lat = bench(air[0]), np.radians(air[1].lat.values)[:, None]
    own.say("show the vorticity")
    spin = own.block("vorticity", region=None)
    assert spin.field.units == "1/s"
    assert spin.values[0] * RADIUS == pytest.approx(np.tile(40 * np.sin(lat), 36), abs=0.2)
    eastward = own.derive(call("d/dx", "pr"), region=None).values[0] * RADIUS * np.cos(lat) * 1e5
    # The first and the last longitude are neighbours.
    assert eastward[5] == pytest.approx(np.cos(np.radians(air[1].lon.values)), abs=0.006)


def test_a_corrected_spacing_changes_a_gradient_and_gives_it_units(bench, tmp_path):
    data = pv.ImageData(dimensions=(5, 5, 5))
    data["heat"] = 3.0 * np.array(data.points)[:, 0]
    data.save(path := tmp_path / "ramp.vti")
    own = bench(path)
    assert own.derive(call("d/dx", "heat")).values == pytest.approx(3)
    own.say("the spacing is 0.5 mm", "heat is in K")
    assert own.block("made").values == pytest.approx(6)
    assert own.block("made").field.units == "K/mm"
    with pytest.raises(Refusal, match="needs a vector"):
        own.derive(call("curl", "heat"))
