"""Surfaces and data for other programs, read back with VTK's own readers."""

import json

import numpy as np
import pytest
import pyvista as pv

import ocula
from ocula.errors import OculaError
from ocula.study import files

CENTER, RADIUS = np.array([110.0, -20.0, 5.0]), 6.0
BALL = 4 / 3 * np.pi * RADIUS**3


@pytest.fixture
def ball(tmp_path):
    """On a mirrored grid, with a smaller ball beside it."""
    grid = pv.ImageData(dimensions=(48, 40, 20), spacing=(0.5, 0.5, 1), origin=(120, -30, -5))
    grid.direction_matrix = np.diag([-1.0, 1, 1])
    far = np.linalg.norm(grid.points - CENTER, axis=1)
    speck = np.linalg.norm(grid.points - (99.5, -26, 0), axis=1)
    grid["depth"], grid["height"] = np.maximum(RADIUS - far, 1.5 - speck) + 20, grid.points[:, 2]
    grid.set_active_scalars("depth")
    grid.save(tmp_path / "ball.vti")
    return ocula.open(tmp_path / "ball.vti", size=(96, 96))


def done(study, *requests):
    for request in requests:
        turn = study.ask(request)
        assert turn.status == "done", turn.reply
    return turn


def exported(study, role, folder):
    return pv.read(files.write_all(study._conversation, folder / "out")[role])


def signed_volume(mesh):
    a, b, c = np.moveaxis((mesh.points - CENTER)[mesh.regular_faces], 1, 0)
    return np.vdot(a, np.cross(b, c)) / 6


def test_a_surface_is_saved_where_it_lies_with_its_pieces_and_faces_outward(ball, tmp_path):
    done(ball, "isosurface at 20, lengths are in mm", "keep only the largest piece")
    mesh = pv.read(ball.save(tmp_path / "ball.stl"))
    np.testing.assert_allclose(mesh.center, CENTER, atol=0.01)
    assert signed_volume(mesh) == pytest.approx(BALL, rel=0.02)
    assert b"units=mm" in (tmp_path / "ball.stl").read_bytes()[:80]


@pytest.mark.slow
@pytest.mark.parametrize("cut", ["clip away z above 5", "crop z from -5 to 5"])
def test_for_printing_what_is_cut_open_is_closed(ball, cut, tmp_path):
    shown = done(ball, "isosurface at 20", "keep only the largest piece", cut, "export it as STL")
    assert "It is open" in shown.reply and exported(ball, "stl", tmp_path).n_open_edges
    assert done(ball, "save it for 3D printing").values["closed"]
    mesh = exported(ball, "stl", tmp_path)
    assert mesh.n_open_edges == 0 and mesh.bounds.z_max == pytest.approx(5, abs=0.01)
    assert signed_volume(mesh) == pytest.approx(BALL / 2, rel=0.03)


@pytest.mark.slow
def test_colours_are_kept(ball, tmp_path):
    done(ball, "isosurface at 20 coloured by height with the gray colormap from -1 to 11")
    mesh = pv.read(ball.save(tmp_path / "ball.ply"))
    np.testing.assert_allclose(
        mesh["RGBA"][:, 0], (mesh.points[:, 2] + 1).clip(0) * 255 / 12, atol=3
    )
    done(ball, "isosurface at 22 in red at 50% opacity")
    materials = json.loads(ball.save(tmp_path / "ball.gltf").read_text())["materials"]
    assert materials[1]["alphaMode"] == "BLEND"
    color = materials[1]["pbrMetallicRoughness"]["baseColorFactor"]
    np.testing.assert_allclose(color, (1, 0, 0, 0.5), atol=0.01)
    for name in ("ball.gltf", "ball.glb"):
        painted, red = pv.read(ball.save(tmp_path / name)).recursive_iterator()
        assert np.ptp(painted["COLOR_0"][:, 0]) > 0
        np.testing.assert_allclose(np.linalg.norm(red.points - CENTER, axis=1), 4, atol=0.05)


@pytest.mark.slow
def test_each_label_keeps_its_colour(tmp_path):
    labels = np.zeros((8, 8, 16), np.uint8)
    labels[2:6, 2:6, 2:8], labels[2:6, 2:6, 8:14] = 1, 2
    study = ocula.open(labels, size=(96, 96))
    done(study, "show the labels")
    mesh = pv.read(study.save(tmp_path / "labels.ply"))
    for layer, side in zip(
        study.state["layers"], (mesh.points[:, 0] < 7, mesh.points[:, 0] > 8), strict=True
    ):
        assert {f"#{bytes(row[:3]).hex()}" for row in mesh["RGBA"][side]} == {layer["color"]}


def test_the_data_is_saved_as_cropped_with_every_field(ball, tmp_path):
    done(ball, "crop x from 4 to 9", "save the data for ParaView")
    whole, saved = pv.read(tmp_path / "ball.vti"), exported(ball, "vti", tmp_path)
    wanted = whole.extract_subset((4, 9, 0, 39, 0, 19), rebase_coordinates=False)
    np.testing.assert_allclose(saved.points, wanted.points)
    for name in ("depth", "height"):
        np.testing.assert_array_equal(saved[name], wanted[name])


def test_a_mesh_and_an_uneven_grid_get_their_own_formats(tmp_path):
    uneven = pv.RectilinearGrid([0.0, 1, 5], [0.0, 2], [0.0, 1])
    uneven["heat"] = np.arange(12.0)
    for data, suffix in ((uneven, "vtr"), (uneven.cast_to_unstructured_grid(), "vtu")):
        study = ocula.open(data)
        assert f"{suffix.upper()} and not VTI" in done(study, "export the data as VTI").reply
        saved = exported(study, "vti", tmp_path)
        assert type(saved) is type(data) and np.array_equal(saved.points, data.points)
        with pytest.raises(OculaError, match=f"end the name in .{suffix}"):
            study.save(tmp_path / "heat.vti")


@pytest.mark.slow
def test_a_reduced_resolution_is_said(ball, tmp_path):
    study = ocula.open(tmp_path / "ball.vti", size=(96, 96), transfer="40kB")
    assert "a coarse level" in done(study, "export the isosurface at 20 as STL").warnings[0]
    with pytest.warns(UserWarning, match="a coarse level"):
        study.save(tmp_path / "ball.stl")


def test_with_no_surface_there_is_nothing_to_export(ball, tmp_path):
    done(ball, "slice it")
    assert "no surface to export" in ball.ask("export it as STL").reply
    with pytest.raises(OculaError, match="no surface to export"):
        ball.save(tmp_path / "ball.stl")


@pytest.mark.parametrize(
    "name", ["../x.stl", "/tmp/x.stl", "out/x.stl", '"~/my x.stl"', r"..\x.stl"]
)
def test_words_choose_no_folder(ball, name):
    assert "output folder" in ball.ask(f"export the isosurface at 20 to {name}").reply
    assert not ball._conversation.extras


def test_an_export_never_replaces_the_data(ball, tmp_path):
    before = (tmp_path / "ball.vti").read_bytes()
    done(ball, "crop x from 4 to 9", "save the data as ball.vti")
    for write in (
        lambda: files.write_all(ball._conversation, tmp_path),
        lambda: ball.save(tmp_path / "ball.vti"),
    ):
        with pytest.raises(OculaError, match="this study's data"):
            write()
    assert (tmp_path / "ball.vti").read_bytes() == before
