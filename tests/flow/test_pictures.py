"""What is drawn has the mesh's own cells, in the right places, in the script and the workbench."""

import numpy as np
import pytest
import pyvista as pv

import ocula
from ocula.render.datasets import Datasets
from ocula.render.geometry import shape_of
from ocula.render.meshes import undeformed
from ocula.render.script import Script, value
from ocula.server.viewing.describing import describe
from tests.pictures import difference, pixels
from tests.scene.test_scripts import redrawn


def shapes(conversation):
    datasets = Datasets(conversation.scene, conversation.workspace, Script({}))
    drawn = [shape_of(layer, datasets) for layer in conversation.scene.shown]
    return [value(shape) for shape in (*drawn, *undeformed(datasets))]


def test_a_warp_moves_each_point_and_leaves_the_outline(talk):
    bent, outline = shapes(talk("bar.vtu", "deformed shape x1000 with the undeformed outline"))
    np.testing.assert_allclose(bent.bounds, (0, 4, 0, 2, -1.6, 1), atol=1e-6)
    np.testing.assert_allclose(outline.bounds, (0, 4, 0, 2, 0, 1))


def test_a_slice_of_cell_data_shows_each_cell(talk):
    (section,) = shapes(talk("case", "slice of p at z = 0.2"))
    np.testing.assert_allclose(section.cell_data["p"], 8 - 2 * section.cell_centers().points[:, 0])
    assert section.n_cells == 32


def test_an_uneven_grid_s_slice_has_its_cells_edges(talk, tmp_path):
    grid = pv.RectilinearGrid([0, 1, 4, 6], [0, 2, 3], [0, 1, 3])
    grid.cell_data["f"] = np.arange(12.0)
    grid.save(tmp_path / "a.vtr")
    (section,) = shapes(talk(tmp_path / "a.vtr", "z slice 1"))
    assert set(section.points[:, 0]) == {0, 1, 4, 6}
    assert sorted(section.cell_data["f"]) == list(range(6, 12))


def test_streamlines_run_from_their_patch(talk):
    (tubes,) = shapes(talk("case", "streamlines from the inlet"))
    np.testing.assert_allclose(tubes.bounds[:2], (0, 4), atol=0.3)


def test_the_browser_is_sent_a_warped_grid_s_geometry(talk):
    conversation = talk("swirl.vti", "slice at x = 1", "warp by velocity")
    view = describe(conversation.scene, conversation.workspace, lambda data: "")
    assert view.shapes[0].geometry and not view.shapes[0].recipe


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "requests", "said"),
    [
        ("bar.vtu", "stress on the deformed shape, with the undeformed outline", "× 200"),
        ("bar.vtu", "isovolume of stress above 2|keep the largest piece", "1 piece"),
        ("case", "streamlines from the inlet, and the outlet in red", "averaged to the points"),
        ("case", "volume render", "resampled to an even grid"),
        ("a.vtm", "show it|hide upstream|show the inlet", "inlet"),
        ("swirl.vti", "z slice with contour lines|add arrows on the slice|warp by velocity", "×"),
        ("swirl.vti", "show the vortices", "rotation outweighs strain"),
    ],
)
def test_a_script_draws_the_same_and_the_reply_says_how(written, name, requests, said, tmp_path):
    study = ocula.open(written(name), size=(200, 150))
    turns = [study.ask(request) for request in requests.split("|")]
    assert {turn.status for turn in turns} == {"done"} and said in turns[-1].reply
    assert difference(redrawn(study.save(tmp_path / "view.py")), pixels(turns[-1])) < 0.1
