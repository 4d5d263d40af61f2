"""What holds for every format of meshes with blocks or pieces."""

import h5py
import numpy as np
import pytest
import pyvista as pv

from ocula.errors import OculaError
from ocula.sources import fence, kind_of, open_source
from ocula.sources.collection import Collection
from ocula.sources.subsets import Subset
from tests.flow.cases import CASES, TIMES, cgns, duct, foam, pressure, velocity, vtm

BLOCKS = {
    "a.vtm": "upstream downstream inlet outlet walls",
    "blocks.pvd": "upstream downstream inlet outlet walls",
    "parts.pvd": "upstream downstream",
    "a.pvtu": "",
    "a.cgns": "upstream downstream inlet outlet",
}


@pytest.fixture(params=CASES)
def path(request, tmp_path):
    path = tmp_path / "mes données" / request.param
    path.parent.mkdir()
    CASES[request.param](path)
    return path


@pytest.fixture
def fenced(tmp_path):
    (tmp_path / "served").mkdir()
    fence.put_up(fence.Fence.around([tmp_path / "served"]))
    yield tmp_path / "served"
    fence.put_up(None)


def last_values(path, **options):
    source = open_source(path, **options)
    description = source.describe()
    return source.read(description.fields[0].name, len(description.times) - 1)


@pytest.mark.parametrize("name", CASES)
def test_cells_values_times_and_names(written, name, capfd):
    source = open_source(written(name))
    description, mesh = source.describe(), source.mesh()
    flow, push = description.fields[:2]
    assert (description.kind, mesh.n_cells, mesh.n_points) == ("mesh", 64, 135)
    assert description.times == ((0,) if name in ("a.vtm", "a.pvtu", "a.cgns") else TIMES)
    names = " ".join(block.name for block in description.blocks)
    assert names == BLOCKS.get(name, "internalMesh inlet outlet walls")
    for step, time in enumerate(description.times):
        mesh = source.mesh(step)
        places = (mesh if flow.location == "point" else mesh.cell_centers()).points
        np.testing.assert_allclose(source.read(flow.name, step), velocity(places, time or 1))
        np.testing.assert_allclose(source.read(push.name, step), pressure(places), atol=1e-6)
    assert source.fingerprint() == open_source(written(name)).fingerprint()
    assert source.pyvista_file(flow.name) is None and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", CASES)
def test_what_is_not_there_is_refused(written, name):
    source = open_source(written(name))
    own = source.describe().fields[0].name
    for call, message in (
        (lambda: source.read("absent"), f"it has {own}"),
        (lambda: source.read(own, time=2), "no step 2"),
        (lambda: Subset(source, ["rotor"]), "no block or patch rotor"),
        (lambda: last_values(written(name), memory=500), "over the limit"),
    ):
        with pytest.raises(OculaError, match=message):
            call()


@pytest.mark.slow
@pytest.mark.parametrize("kept", [0, 0.3, 0.9])
def test_a_truncated_member_is_refused_unless_nothing_was_lost(path, kept, capfd):
    right, before = last_values(path), open_source(path).fingerprint()
    for file in open_source(path).files:
        whole = file.read_bytes()
        file.write_bytes(whole[: int(len(whole) * kept)])
        try:
            np.testing.assert_array_equal(last_values(path), right, file.name)
            assert open_source(path).fingerprint() != before
        except OculaError:
            pass
        file.write_bytes(whole)
    assert capfd.readouterr() == ("", "")


def test_a_missing_piece_is_named(tmp_path):
    CASES["a.pvtu"](tmp_path / "a.pvtu")
    (tmp_path / "piece1.vtu").unlink()
    with pytest.raises(OculaError, match=r"piece1\.vtu is missing"):
        open_source(tmp_path / "a.pvtu")


def test_a_file_that_names_itself_is_refused(tmp_path):
    kind = "vtkMultiBlockDataSet"
    text = f'<VTKFile type="{kind}"><{kind}><DataSet file="a.vtm"/></{kind}></VTKFile>'
    (tmp_path / "a.vtm").write_text(text)
    with pytest.raises(OculaError, match="name each other"):
        open_source(tmp_path / "a.vtm")


def test_blocks_keep_a_jump_and_lack_what_they_do_not_have(tmp_path):
    cold, hot = duct(0, 1), duct(1, 4)
    cold["T"], hot["T"] = np.zeros(cold.n_points, int), np.ones(hot.n_points)
    hot.cell_data["stress"] = np.full(hot.n_cells, 7)
    pv.MultiBlock({"cold": cold, "hot": hot}).save(tmp_path / "a.vtm")
    source = open_source(tmp_path / "a.vtm")
    assert source.mesh().n_points == cold.n_points + hot.n_points
    assert set(Subset(source, ["cold"]).read("T")) == {0} and source.read("T").max() == 1
    assert np.isnan(source.read("stress")).sum() == cold.n_cells


def test_a_case_has_units_and_its_own_boundary_values(written):
    source = open_source(written("case"))
    description = source.describe()
    assert [field.units for field in description.fields] == ["m/s", "m²/s²"]
    assert description.length_units == "m" and "Time 0" in description.notes[0]
    assert set(Subset(source, ["inlet"]).read("p")) == {8}
    assert not Subset(source, ["walls"]).read("U").any()


def test_boundary_conditions_that_vtk_passes_over_are_said(written):
    assert "1 boundary condition" in open_source(written("a.cgns")).describe().notes[0]


def test_a_folder_lists_a_case_and_a_multiblock_once(tmp_path):
    foam(tmp_path / "cavity" / "cavity.foam")
    vtm(tmp_path / "a.vtm")
    assert [entry.name for entry in Collection(tmp_path).datasets] == ["a.vtm", "cavity"]
    assert (kind_of(tmp_path), kind_of(tmp_path / "cavity")) == ("collection", "data")


def test_a_server_reads_no_member_outside_its_folders(fenced):
    CASES["a.pvtu"](fenced / "a.pvtu")
    assert open_source(fenced / "a.pvtu")
    (fenced / "piece1.vtu").rename(fenced.parent / "piece1.vtu")
    (fenced / "a.pvtu").write_text((fenced / "a.pvtu").read_text().replace("piece1", "../piece1"))
    with pytest.raises(fence.Outside):
        open_source(fenced / "a.pvtu")


def test_a_server_follows_no_include_or_link_out_of_a_case(fenced):
    foam(case := fenced / "case")
    whole = (case / "2" / "p").read_text()
    (fenced.parent / "more").write_text("level 1;")
    (case / "2" / "p").write_text(
        whole.replace("dimensions", '#include "../../../more"\ndimensions')
    )
    with pytest.raises(fence.Outside):
        open_source(case)
    (case / "2" / "p").write_text(whole)
    assert open_source(case)
    (case / "constant" / "polyMesh").rename(fenced.parent / "mesh")
    (case / "constant" / "polyMesh").symlink_to(fenced.parent / "mesh")
    with pytest.raises(fence.Outside):
        open_source(case)


def test_a_server_follows_no_cgns_link_out_of_its_folders(fenced):
    cgns(fenced / "a.cgns"), cgns(fenced.parent / "grid.cgns")
    with h5py.File(fenced / "a.cgns", "a") as file:
        file["Base/upstream/GridCoordinates/ link"] = h5py.ExternalLink("../grid.cgns", "/Base")
    with pytest.raises(fence.Outside):
        open_source(fenced / "a.cgns")


def test_normals_are_never_a_mesh_s_first_field(tmp_path):
    pv.Plane().save(tmp_path / "a.vtp")
    source = open_source(tmp_path / "a.vtp")
    assert source.describe().fields[0].name == "elevation"
    assert source.read("Normals").shape == (121, 3)
