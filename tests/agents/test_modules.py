"""Generated VTK modules: their loop, their checks, the library, and their life as a layer."""

import json
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from tests.agents.replies import FINE, SHRUNK, amiss, code, patch, python, step
from tests.pictures import SIZE, blobs, difference, drawn, image, middle, pixels, tinted

pytestmark = pytest.mark.usefixtures("sandbox")

REQUEST = "shatter the isosurface at 0.5 into shards"
PLAN = code("Shrink the cells of the isosurface at 0.5.", shows="isosurface")
BROKEN = SHRUNK.replace("SetShrinkFactor", "SetShrinkness")
OF_SALT = SHRUNK.replace("(data)", '(data)\n    data.GetPointData().SetActiveScalars("salt")')

CLOUD = """import vtk

PARAMETERS = {"colormap": "viridis"}

def update_vtk_scene(renderer):
    mapper, volume, curve = vtk.vtkSmartVolumeMapper(), vtk.vtkVolume(), vtk.vtkPiecewiseFunction()
    mapper.SetInputData(data)
    curve.AddPoint(0.2, 0)
    curve.AddPoint(0.6, 0.9)
    volume.SetMapper(mapper)
    volume.GetProperty().SetScalarOpacity(curve)
    volume.GetProperty().SetColor(colormap(PARAMETERS["colormap"], 0, 1))
    renderer.AddVolume(volume)
    note = vtk.vtkTextActor()
    note.SetInput("Peak $5")
    note.SetPosition(40, 700)
    note.GetTextProperty().SetColor(1, 0, 0)
    note.GetTextProperty().SetFontSize(60)
    renderer.AddActor2D(note)
    renderer.AddActor(vtk.vtkAxesActor())
"""

CUT = """import vtk

def update_vtk_scene(renderer):
    data.GetPointData().SetActiveScalars("salt")
    mapper, actor = vtk.vtkImageSliceMapper(), vtk.vtkImageSlice()
    mapper.SetInputData(data)
    mapper.SetOrientationToX()
    mapper.SetSliceNumber(9)
    actor.SetMapper(mapper)
    actor.GetProperty().SetLookupTable(colormap("magma", 0, 1))
    actor.GetProperty().UseLookupTableScalarRangeOn()
    renderer.AddViewProp(actor)
"""


def modules(*arguments):
    return json.loads(CliRunner().invoke(app, ["modules", *arguments, "--json"]).stdout)


def red(picture):
    return tinted(pixels(picture), 0).sum()


def test_repair_succeeds_and_the_visual_check_rejects_and_then_passes(opened, server, volume):
    mended, smaller = patch("SetShrinkness", "SetShrinkFactor"), patch("0.7}", "0.5}")
    server.says(PLAN, python(BROKEN), mended, amiss("The shards touch"), smaller, FINE)
    study = opened(volume)
    turn = study.ask(REQUEST)
    assert turn.status == "done" and "attempt 3" in turn.reply
    assert "line 12" in server.prompt(2) and "no attribute 'SetShrinkness'" in server.prompt(2)
    assert "The shards touch" in server.prompt(4)
    (layer,) = study.state["layers"]
    assert layer["program"]["parameters"] == {"isovalue": 0.5, "shrink_factor": 0.5}
    assert red(turn) > 300


def test_code_that_never_works_is_returned_with_its_error(opened, server, volume, blind):
    server.says(PLAN, "I cannot code.", python("import os\n" + SHRUNK), python(BROKEN))
    study = opened(volume)
    turn = study.ask(REQUEST)
    assert "no fenced python block" in server.prompt(2) and "may not import os" in server.prompt(3)
    assert turn.status == "failed" and not study.state["layers"]
    assert BROKEN.strip() in turn.reply and "AttributeError" in turn.reply
    assert modules("list") == {"modules": []}


@pytest.mark.parametrize(
    ("request_", "wrong", "complaint"),
    [
        (REQUEST, SHRUNK.replace('PARAMETERS["isovalue"]', "0.48"), "lie near 0.48"),
        (REQUEST, OF_SALT, "heat = 0.5 was asked for"),
        (REQUEST, SHRUNK.replace("SetColor(1, 0, 0)", "SetOpacity(0)"), "picture is blank"),
        ("etch a z slice of salt", CUT, "slice across z"),
        ("etch an x slice of heat", CUT, "coloured by salt"),
        ("etch an x slice of salt in plasma", CUT, "colormap plasma"),
        ("etch a volume rendering", SHRUNK, "adds no vtkVolume"),
    ],
)
def test_code_that_runs_but_is_not_as_asked_is_rejected(
    opened, server, volume, monkeypatch, request_, wrong, complaint
):
    monkeypatch.setenv("OCULA_ATTEMPTS", "1")
    server.says(code("As asked."), python(wrong))
    turn = opened(volume).ask(request_)
    assert turn.status == "failed" and complaint in turn.reply


def test_the_library_is_used_before_anything_is_written(opened, server, volume, blind):
    server.says(PLAN, python(SHRUNK))
    opened(volume, REQUEST)
    ((listed),) = modules("list")["modules"]

    study = ocula.open(volume, size=SIZE)
    turn = study.ask(REQUEST.replace("0.5", "0.25"))
    assert (turn.status, turn.tokens) == ("done", 0)
    assert study.state["layers"][0]["program"]["parameters"]["isovalue"] == 0.25
    assert ocula.open(volume, size=SIZE).ask(f"do not {REQUEST}").status != "done"

    server.says(PLAN | {"module": listed["id"], "values": {"isovalue": 0.3}})
    turn = opened(volume).ask("shatter the isosurface at 0.3 into splinters")
    assert turn.status == "done" and listed["id"] in server.prompt() and len(server.calls) == 3

    server.says(PLAN | {"module": listed["id"]}, python(SHRUNK.replace("0.5", "0.6")))
    turn = opened(volume).ask("shatter the isosurface at 0.6 into flakes")
    assert turn.status == "done" and "library" not in turn.reply

    assert modules("remove", listed["id"][:5]) == {"removed": listed["id"]}
    assert "no module" in modules("show", listed["id"])["error"]


def test_small_changes_set_a_parameter_or_patch_and_are_kept(opened, server, volume, blind):
    server.says(PLAN, python(SHRUNK))
    study = opened(volume, REQUEST)
    before = red(study.ask("view from the top"))
    assert red(study.ask("set the shrink factor to 0.2")) < before / 3
    assert study.ask("change the isovalue to 0.3 and shrink factor to 0.9").status == "done"
    assert tinted(pixels(study.ask("make it blue")), 2).sum() > before
    assert study.ask("make it plasma").status == "done" and len(server.calls) == 2

    edges = patch(
        "    renderer.Add", "    actor.GetProperty().EdgeVisibilityOn()\n    renderer.Add"
    )
    server.says(code("Outline each shard.", kind="edit"), edges)
    assert study.ask("ink in every shard's rim").status == "done"
    (layer,) = study.state["layers"]
    assert layer["program"]["parameters"] == {"isovalue": 0.3, "shrink_factor": 0.9}
    history = modules("show", modules("list")["modules"][0]["id"])["versions"]
    assert ["EdgeVisibilityOn" in version["code"] for version in history] == [False, True]
    study.ask("undo")
    assert modules("list")["modules"][0]["versions"] == 1


def test_volumes_and_text_leave_the_sandbox_and_the_rest_is_reported(volume):
    study, turn = drawn(volume, ocula.actions.AddModule(code=CLOUD))
    picture = pixels(turn)
    assert turn.warnings == ["Left out of the generated layer: a vtkAxesActor."]
    assert (middle(tinted(picture, 0)) < 0.3).all()
    assert (np.ptp(picture[40:190], axis=-1) > 40).sum() > 1500
    assert difference(pixels(study.ask("set the colormap to magma")), picture) > 1


def test_a_new_colormap_leaves_a_marker_its_colour_and_its_label(volume):
    marker = """
    ball, own = vtk.vtkSphereSource(center=(40, 0, 0), radius=5), vtk.vtkPolyDataMapper()
    own.SetInputConnection(ball.GetOutputPort())
    renderer.AddActor(marker := vtk.vtkActor(mapper=own))
    marker.GetProperty().SetColor(0, 1, 0)
    renderer.AddActor(label := vtk.vtkBillboardTextActor3D(input="HERE", position=(40, 0, 0)))
    label.GetTextProperty().SetColor(0, 0, 1)
    label.GetTextProperty().SetFontSize(48)
"""
    study, _ = drawn(volume, ocula.actions.AddModule(code=CUT + marker))
    picture = pixels(study.ask("use the copper colormap"))
    offset = middle(tinted(picture, 2)) - middle(tinted(picture, 1))
    assert abs(offset[0]) < 0.03 and -0.2 < offset[1] < 0


def test_a_plan_for_code_must_account_for_the_rest_of_the_request(opened, server, volume, blind):
    sized = code(PLAN["task"], step("set_size", "300 pixels wide", width=300))
    server.says(PLAN, sized, python(SHRUNK))
    turn = opened(volume).ask(f"{REQUEST}, 300 pixels wide")
    assert "does not use the number 300" in server.prompt(1) and pixels(turn).shape[1] == 300


def test_a_field_may_be_named_in_plain_words_as_what_colours_it(opened, server, volume, blind):
    painted = "mapper.SetScalarModeToUsePointFieldData()\n    mapper.SelectColorArray('salt')"
    plan = code("Shrink the isosurface of heat at 0.5, coloured by salt.", field="heat")
    server.says(plan, python(SHRUNK.replace("mapper.ScalarVisibilityOff()", painted)))
    turn = opened(volume).ask("shatter the heat isosurface at 0.5, painted by brininess")
    assert turn.status == "done" and "isovalue = 0.5" in server.prompt()


def test_words_about_a_generated_layer_do_not_draw_another(volume):
    study, _ = drawn(volume, ocula.actions.AddModule(code=SHRUNK, name="shrunk contour"))
    assert study.ask("contour at 0.2 please").status == "unclear"
    assert study.ask("add a contour at 0.2").status == "done"


def test_an_animation_has_one_colour_scale(tmp_path):
    series = [f'<DataSet timestep="{n}" file="{n}.vti"/>' for n in (1, 3)]
    (tmp_path / "run.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{"".join(series)}</Collection></VTKFile>'
    )
    for n in (1, 3):
        image(n * blobs()).save(tmp_path / f"{n}.vti")
    own_range = CUT.replace('"salt"', "field").replace("0, 1)", "*data.GetScalarRange())")
    study, _ = drawn(tmp_path / "run.pvd", ocula.actions.AddModule(code=own_range))
    inside = study._conversation
    write = ocula.actions.AnimateTime().apply(inside.state, inside.workspace).files["animation"]
    tops = [frame.layers[0].color_range[1] for frame in write.args[0]]
    assert tops == pytest.approx([3 * blobs().max()] * 2)


def test_a_placed_actor_stays_where_the_module_put_it(volume):
    moved = SHRUNK.replace("    renderer.Add", "    actor.SetPosition(100, 0, 0)\n    renderer.Add")
    here, there = (drawn(volume, ocula.actions.AddModule(code=c))[0] for c in (SHRUNK, moved))
    shift = np.subtract(there.state["camera"]["target"], here.state["camera"]["target"])
    assert shift == pytest.approx([100, 0, 0], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("source", [SHRUNK, CLOUD, CUT])
def test_it_replays_and_exports_like_any_layer(volume, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    study, _ = drawn(volume, ocula.actions.AddModule(code=source))
    turn = study.ask("clip away the top half")
    result = CliRunner().invoke(app, ["replay", study.id, "--json", "--out", "again"])
    files = json.loads(result.stdout)["files"]
    assert difference(pixels(files["image"]), pixels(turn)) == 0
    assert source in (tmp_path / files["module"]).read_text()
    subprocess.run([sys.executable, files["script"]], check=True, capture_output=True)
    assert difference(pixels(files["image"]), pixels(turn)) < 0.5
