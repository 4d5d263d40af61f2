"""Against answers that are known in closed form."""

from math import pi, sqrt

import numpy as np
import pytest
import pyvista as pv
from pytest import approx

from ocula import actions as a
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.errors import Refusal
from ocula.settings import Settings
from tests.language.scene.conftest import Talk

LINES = [0, 0.3, 1, 1.4, 2], [0, 1, 2.5, 3], [0, 0.4, 1]
LAYOUTS = {
    "even.vti": lambda: pv.ImageData(dimensions=(5, 7, 3), spacing=(0.5,) * 3),
    "uneven.vtr": lambda: pv.RectilinearGrid(*LINES),
    "bricks.vtu": lambda: pv.RectilinearGrid(*LINES).cast_to_unstructured_grid(),
    "tetrahedra.vtu": lambda: pv.RectilinearGrid(*LINES).triangulate(),
}
"""Each fills the box from (0, 0, 0) to (2, 3, 1)."""


@pytest.fixture
def answer(tmp_path):
    def found(data, *actions, name="a.vtu"):
        data.save(tmp_path / name)
        talk = Talk(tmp_path / name, Workspace(Settings()))
        draft = Draft(talk.timeline, talk.workspace)
        return [draft.apply(action) for action in actions][-1].values

    return found


def linear(data, on_cells=False):
    x, y, z = (data.cell_centers() if on_cells else data).points.T
    arrays = data.cell_data if on_cells else data.point_data
    arrays["f"], arrays["velocity"] = x + 2 * y + 4 * z, np.c_[x + y, 2 * y, 3 * z]
    return data


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_linear_field_is_integrated_exactly(answer, name):
    def found(**given):
        return answer(linear(LAYOUTS[name]()), a.Integrate(**given), name=name)

    whole = found(field="f")
    assert (whole["volume"], whole["integral"], whole["mean"]) == approx((6, 36, 6))
    for x in (0, 0.7, 1, 2):
        plane = found(field="f", axis="x", position=x)
        assert (plane["area"], plane["mean"]) == approx((3, x + 5), 1e-5)
    assert found(measures=["flux"], axis="x", position=0.7)["flux"] == approx(3 * 2.2)
    assert found(measures=["flux"], normal=(-1, 0, 0), origin=(0.7, 1, 1))["flux"] == approx(-6.6)
    assert found(field="f", normal=(3, -2, 0), origin=(0, 0, 0))["area"] == approx(sqrt(13), 1e-5)
    # By the divergence theorem, for the flux and for the force.
    outside = found(field="velocity", measures=["flux"], boundary=True)
    assert (outside["flux"], outside["area"]) == approx((6 * 6, 22))
    assert found(field="f", measures=["force"], boundary=True)["force"] == approx((6, 12, 24))
    # The integral of (2y + 4z + 1)(y + 1) over the plane x = 1.
    carried = found(field="f", measures=["flux", "flow_mean"], axis="x", position=1)
    assert (carried["flux"], carried["flow_mean"]) == approx((49.5, 49.5 / 7.5))


@pytest.mark.parametrize("name", LAYOUTS)
def test_cell_data_holds_throughout_its_cells(answer, name):
    data = linear(LAYOUTS[name](), on_cells=True)
    whole = answer(data, a.Integrate(field="f"), name=name)
    assert (whole["volume"], whole["integral"]) == approx((6, 36))
    assert answer(data, a.Integrate(field="f", axis="z", position=0.2), name=name)[
        "area"
    ] == approx(6)


def test_a_mirrored_and_turned_mesh_has_the_same_volume_and_outside(answer):
    mesh = pv.RectilinearGrid(*LINES).cast_to_structured_grid().cast_to_unstructured_grid()
    mesh = mesh.rotate_z(30)
    mesh.points[:, 0] *= -1
    assert answer(linear(mesh), a.Integrate(field="f"))["volume"] == approx(6)
    assert answer(mesh, a.Integrate(measures=["flux"], boundary=True))["flux"] == approx(36)


def test_a_flat_mesh_has_an_area_and_fluxes_through_lines(answer):
    sheet = linear(pv.RectilinearGrid(*LINES[:2], [0]).cast_to_unstructured_grid())
    assert answer(sheet, a.Integrate(field="f"))["integral"] == approx(24)
    line = answer(sheet, a.Integrate(measures=["flux"], axis="x", position=0.7))
    assert (line["length"], line["flux"]) == approx((3, 6.6))
    assert answer(sheet, a.Integrate(measures=["flux"], boundary=True))["flux"] == approx(3 * 6)


@pytest.mark.parametrize("name", ["a.vti", "a.vtu"])
def test_the_flux_through_a_sphere_is_out_of_the_high_values(answer, name):
    grid = pv.ImageData(dimensions=(21,) * 3, spacing=(0.1,) * 3, origin=(-1,) * 3)
    grid["heat"], grid["velocity"] = -np.linalg.norm(grid.points, axis=1), grid.points
    data = grid if name == "a.vti" else grid.cast_to_unstructured_grid()
    steps = a.AddIsosurface(value=-0.83), a.Integrate(layer=1, measures=["flux"])
    found = answer(data, *steps, name=name)
    assert (found["area"], found["flux"]) == approx((4 * pi * 0.83**2, 4 * pi * 0.83**3), 0.01)
    assert found["backward"] == 0


def test_missing_values_are_left_out(answer):
    data = linear(LAYOUTS["bricks.vtu"](), on_cells=True)
    data["f"] = np.where(data.cell_centers().points[:, 0] < 1, np.nan, 5)
    found = answer(data, a.Integrate(field="f"))
    assert (found["volume"], found["integral"], found["mean"]) == approx((6, 15, 5))


def test_what_has_no_answer_is_refused(answer):
    for given, message in (
        ({"axis": "x", "position": 9}, "outside the data"),
        ({"measures": ["flux"]}, "of a surface"),
        ({"blocks": ["inlet"]}, "no block or patch inlet"),
        ({"axis": "x", "boundary": True}, "one place"),
        ({"over_time": True}, "only one time step"),
    ):
        with pytest.raises(Refusal, match=message):
            answer(linear(LAYOUTS["bricks.vtu"]()), a.Integrate(**given))


@pytest.mark.parametrize("name", ["a.vtm", "case", "decomposed.foam", "a.cgns"])
def test_what_goes_in_is_negative_and_what_comes_out_positive(talk, name):
    conversation = talk(name)
    rate = 4 if name.startswith("a.") else 2
    (outcome,) = conversation.say("flow rate through the inlet and the outlet").outcomes
    assert outcome.values["each"] == approx({"inlet": -rate, "outlet": rate})
    assert "positive outward" in outcome.says
    assert conversation.say("pressure drop").outcomes[0].values["value"] == approx(8)


@pytest.mark.parametrize("on_cells", [False, True])
def test_pieces_and_peaks_on_a_mesh(answer, on_cells):
    mesh = pv.ImageData(dimensions=(31, 17, 17), spacing=(0.2,) * 3).cast_to_unstructured_grid()
    places = (mesh.cell_centers() if on_cells else mesh).points
    centres, radii = np.array([[1.6, 1.6, 1.6], [4.4, 1.6, 1.6]]) + 0.1 * on_cells, (1.25, 0.85)
    heights = [r - np.linalg.norm(places - c, axis=1) for c, r in zip(centres, radii, strict=True)]
    (mesh.cell_data if on_cells else mesh.point_data)["f"] = np.maximum(*heights)
    pieces = answer(mesh, a.MeasureObjects(low=0, measures=["volume", "area"]))["objects"]
    assert [one["volume"] for one in pieces] == approx([4 / 3 * pi * r**3 for r in radii], 0.07)
    assert [one["area"] for one in pieces] == approx([4 * pi * r**2 for r in radii], 0.07)
    np.testing.assert_allclose([one["position"] for one in pieces], centres, atol=1e-4)
    assert [(one["shape"], one["touches_edge"]) for one in pieces] == [("ball", False)] * 2
    peaks = answer(mesh, a.FindExtrema())["peaks"]
    assert [one["value"] for one in peaks] == approx(radii, 1e-4)
    np.testing.assert_allclose([one["position"] for one in peaks], centres, atol=1e-4)


@pytest.mark.slow
def test_real_meshes_agree_with_vtk_s_own_integrals(real_data):
    path = real_data / "volumes" / "disk_out_ref.ex2"
    talk = Talk(path, Workspace(Settings()))
    source = talk.workspace.source(talk.scene, str(path))
    mesh = source.mesh()
    mesh["V"], mesh["Temp"] = source.read("V"), source.read("Temp")
    theirs = mesh.slice("z", (0, 0, 5)).integrate_data()
    ours = talk.say("flow rate through z = 5").outcomes[0].values
    assert (ours["flux"], ours["area"]) == approx((theirs["V"][0, 2], theirs["Area"][0]), 1e-3)
    ours = talk.say("volume integral of Temp").outcomes[0].values
    assert ours["integral"] == approx(mesh.integrate_data()["Temp"][0], 1e-3)
