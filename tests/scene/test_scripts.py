import ast
import runpy
import subprocess
import sys

import nibabel
import numpy as np
import pytest
import pyvista as pv

from ocula import actions as a
from tests.pictures import blobs, boxes, difference, drawn, image, pixels


def flow():
    data = image(blobs())
    x, y, _ = (data.points - data.center).T
    data["wind"] = np.c_[-y, x, np.full_like(x, 3)]
    return data


def gappy():
    values = blobs()
    values[:, :10, 20:] = np.nan
    return image(values)


def uneven():
    grid = pv.RectilinearGrid(np.arange(32.0) ** 1.3, np.arange(28.0) * 2, np.arange(24.0) * 2)
    grid["heat"] = blobs().ravel()
    return grid


def cells():
    return image(blobs()).point_data_to_cell_data().cast_to_unstructured_grid()


ANNOTATED = a.Annotate(scalebar=True, axes=True, grid=True, legend=True)
SCENES = {
    "surfaces": (flow, a.AddIsosurface(value=0.2, opacity=0.4), a.AddIsosurface(), ANNOTATED),
    "painted": (flow, a.AddIsosurface(color_by="wind", color_component=0), a.Zoom(factor=3)),
    "slices": (flow, a.AddSlice(axis="orthogonal", log_scale=True), a.SetExaggeration(factor=2)),
    "cropped": (flow, a.SetSpacing(z=2), a.Crop(x=(10, 30)), a.AddSlice(axis="x", index=22)),
    "overlay": (flow, a.AddSlice(), a.ShowData(field="wind")),
    "clipped": (flow, a.AddVolume(), a.AddIsovolume(low=0.5), a.Clip(normal=(1, -1, 0))),
    "pieces": (flow, a.AddIsosurface(value=0.4), a.KeepPieces(only=(1,))),
    "flow": (flow, a.AddStreamlines(count=10), a.AddGlyphs(count=30)),
    "gaps": (gappy, a.AddVolume(), a.AddIsosurface(value=0.4), a.AddSlice()),
    "labels": (lambda: image(boxes()), a.AddLabels(), a.AddSlice()),
    "uneven": (uneven, a.AddVolume(blend="maximum"), a.SetView(), a.AddSlice(axis="y")),
    "mesh": (cells, a.Crop(x=(5, 22), unit="world"), a.AddSurface(style="edges")),
}


def redrawn(script):
    runpy.run_path(str(script), run_name="__main__")
    pv.close_all()
    return pixels(script.with_suffix(".png"))


@pytest.mark.parametrize("name", SCENES)
def test_a_script_draws_the_picture_that_it_came_with(name, tmp_path):
    make, *actions = SCENES[name]
    study, turn = drawn(make(), *actions)
    assert not [warning for warning in turn.warnings if "unit of length" not in warning]
    assert difference(redrawn(study.save(tmp_path / "view.py")), pixels(turn)) < 0.1


def test_a_script_needs_neither_ocula_nor_a_source_that_only_ocula_reads(tmp_path):
    source = tmp_path / "scan.nii.gz"
    nibabel.save(nibabel.Nifti1Image(blobs().T, np.diag([-2.0, 1, 1, 1])), source)
    study, turn = drawn(source, a.AddIsosurface(value=0.4))
    study.save(tmp_path / "here" / "view.py")
    source.unlink()
    script = (tmp_path / "here").rename(tmp_path / "there") / "view.py"
    without_ocula = (
        "import runpy, sys; sys.modules['ocula'] = None;"
        "runpy.run_path(sys.argv[1], run_name='__main__')"
    )
    subprocess.run([sys.executable, "-c", without_ocula, script], check=True)
    assert difference(pixels(script.with_suffix(".png")), pixels(turn)) < 0.1


OWN_MESA = """
from ocula.runtime import opengl
opengl.MESA.require()
opengl._candidates = lambda: [opengl._own_mesa()]
import ocula
study = ocula.open("sample:head", size=(160, 120))
study.ask("show the skull")
study.save("first.png"), study.save("view.py")
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack OpenGL")
def test_a_script_loads_the_opengl_that_ocula_had_to_fetch(tmp_path):
    subprocess.run([sys.executable, "-c", OWN_MESA], cwd=tmp_path, check=True)
    told = (
        "import runpy; s = runpy.run_path('view.py'); s['draw'](); print(s['pv'].Plotter().ren_win)"
    )
    done = subprocess.check_output([sys.executable, "-c", told], cwd=tmp_path, text=True)
    assert "vtkOSOpenGLRenderWindow" in done
    assert difference(pixels(tmp_path / "view.png"), pixels(tmp_path / "first.png")) < 0.1


def test_scripts_saved_side_by_side_keep_their_own_data(tmp_path):
    turns = {}
    for name, values in (("one", gappy()), ("other", gappy().flip_x())):
        study, turns[name] = drawn(values, a.AddSlice())
        study.save(tmp_path / f"{name}.py")
    for name, turn in turns.items():
        assert difference(redrawn(tmp_path / f"{name}.py"), pixels(turn)) < 0.1


def test_users_text_stays_text(tmp_path):
    text = '"""\'); raise SystemExit(\'$x^2$ \\'
    data = pv.ImageData(dimensions=(32, 28, 24))
    data["import os"] = blobs().ravel()
    named = a.AddIsosurface(value=0.4, name=f"a\n{text}")
    study, turn = drawn(data, named, a.AddSlice(), a.SetTitle(text=text), size=(800, 300))
    script = study.save(tmp_path / "view.py")
    tree = list(ast.walk(ast.parse(script.read_text())))
    assert not any(isinstance(node, ast.Raise) for node in tree)
    assert text in [node.value for node in tree if isinstance(node, ast.Constant)]
    assert difference(redrawn(script), pixels(turn)) < 0.1
