from pathlib import Path
from zipfile import ZipFile

import pytest

from ocula.language.again import read_again
from ocula.sources import fence
from ocula.state.figure import Figure
from ocula.state.scene import Scene
from ocula.study.reuse.companions import guesses_at
from ocula.study.reuse.targets import names_of
from tests.reuse.conftest import ball, command, save, studied
from tests.server.serving import serve

pytestmark = pytest.mark.usefixtures("in_process")
OTHERS, ALL = {"folders": (".",), "with_own": False}, {"folders": (".",), "with_own": True}


@pytest.mark.parametrize(
    ("request_", "meant"),
    [
        ("do the same for the other files", OTHERS),
        ("Great, now the same thing for the rest of the runs, please.", OTHERS),
        ("repeat this on all the scans in this folder", ALL),
        ("apply this view to every .nii file", ALL | {"suffixes": (".nii", ".nii.gz")}),
        ("same for run_*.vti", {"named": ("run_*.vti",), "folders": ()}),
        ('same for a-1.vti, "b c.vti" and ../d.nc.', {"named": ("a-1.vti", "b c.vti", "../d.nc")}),
        ("render the other three files the same way", OTHERS | {"count": 3}),
        ("redo it for all files in the june folder", {"folders": ("june",)}),
        ("same for the other runs except run_03, each with its own colour range",
         OTHERS | {"excepted": ("run_03",), "own_view": True}),
        ("show the skin and the bone, then do this for the other scans and make a contact sheet",
         OTHERS | {"before": "show the skin and the bone"}),
        ("same for the other files but upside down", {"unknown": ("upside", "down")}),
    ],
)  # fmt: skip
def test_which_files_are_meant(request_, meant):
    asked = vars(read_again(request_, Scene(), None))
    assert asked == asked | {"unknown": (), "before": "", "own_view": False} | meant


@pytest.mark.parametrize(
    "request_",
    [
        "now the same for GC content",
        "show the isosurface again",
        "show tooth.nrrd again",
        "apply mask.tif",
        "make the heart red, and the same for the others",
        "rerun all the simulations",
        "show me this same slice from flair.nii.gz instead",
        "use the same colours for all the runs",
        "show all the runs on the same scale",
        "do the same for the other time steps",
        "don't do the same for the other files",
        'title it "fine, same for the other files"',
    ],
)
def test_other_requests_are_left_alone(request_):
    assert read_again(request_, Scene(), None) is None


def test_a_tables_patients_are_its_rows():
    figure = Figure(source="t.csv")
    assert read_again("do the same for each patient", figure, None) is None
    assert read_again("do the same for each patient in this folder", figure, None)
    assert read_again("do the same for the other tables", figure, None)


@pytest.mark.parametrize(
    ("old", "companion", "new", "guess"),
    [
        ("/d/a.tif", "/d/a_label.tif", "/d/b.tif", "/d/b_label.tif"),
        ("/d/img9.tif", "/d/mask9.tif", "/d/img10.tif", "/d/mask10.tif"),
        ("/d/images/x.nii.gz", "/d/labels/x.nii.gz", "/d/images/y.nii.gz", "/d/labels/y.nii.gz"),
        ("/d/p1/ct.mha", "/d/p1/seg.mha", "/d/p2/ct.mha", "/d/p2/seg.mha"),
        ("/d/ann_T1.nii", "/d/ann_FLAIR.nii", "/d/bo_T1.nii", "/d/bo_FLAIR.nii"),
        ("/d/sub-01/sub-01_ses-01_T1.nii", "/d/seg/sub-01/sub-01_ses-01_seg.nii",
         "/d/sub-02/sub-02_ses-01_T1.nii", "/d/seg/sub-02/sub-02_ses-01_seg.nii"),
        ("http://h/a.nii", "http://h/a_seg.nii", "http://h/b.nii", "http://h/b_seg.nii"),
    ],
)  # fmt: skip
def test_a_companion_is_named_as_the_studys_was(old, companion, new, guess):
    assert next(guesses_at(new, old, companion)) == guess


def test_outputs_never_share_a_name():
    sources = ["/x/a.vti", "/x/a.nii.gz", "/x/B.vti", "/x/b.vti", "/x/contact_sheet.vti", "/x/c.nc"]
    assert names_of(sources) == ["a_vti", "a_nii.gz", "B_vti", "b_vti_2", "contact_sheet_data", "c"]


@pytest.mark.slow
def test_in_words_it_is_a_turn_with_a_sheet_and_a_table():
    for number, peak in enumerate((100, 90, 20)):
        save(f"runs/run_{number}.vti", ball(peak=peak))
    requests = "isosurface at 50", "what is the max? Then do the same for the other files"
    found = command("ask", "runs/run_0.vti", *requests, "--size", "200x150", status=3)
    turn = found["turns"][-1]
    assert (turn["status"], turn["unused"]) == ("partial", ["run_2"])
    assert "isovalue 50 is outside" in turn["reply"]
    assert turn["values"]["results"][0]["values"]["max"] == pytest.approx(ball(peak=90).max())
    assert {"run_1.png", "contact_sheet.png"} < {*ZipFile(found["files"]["all_files"]).namelist()}
    assert Path(found["files"]["contact_sheet"]).exists()
    again = command("replay", found["study"], status=3)
    assert "run_1,done" in Path(again["files"]["measurements"]).read_text()


@pytest.mark.slow
def test_from_python_and_within_the_served_folders(tmp_path):
    study = studied(save("runs/a.vti", ball()), "slice")
    turn = study.replay([Path(save("private.vti", ball(3)))], out="pictures")
    assert turn.status == "done" and turn._png == Path("pictures/contact_sheet.png").read_bytes()
    Path("runs/link.vti").symlink_to(tmp_path / "private.vti")
    save("runs/b.vti", ball(4))
    fence.put_up(fence.Fence.around([tmp_path / "runs"]))
    try:
        inside, outside = study.ask("same for *.vti"), study.ask("same for ../priv*.vti")
    finally:
        fence.put_up(None)
    assert [one["name"] for one in inside.values["results"]] == ["a", "b"]
    assert outside.status == "failed" and "outside the folders" in outside.reply


@pytest.mark.slow
def test_from_the_workbench(tmp_path, home):
    for name in "ab":
        save(f"runs/{name}.vti", ball())
    with serve(tmp_path / "runs", home) as served:
        study = served.open(tmp_path / "runs" / "a.vti")
        turn = served.ask(study, "slice, then do the same for the other files")
        assert turn["status"] == "done", turn["reply"]
        files = {file["role"]: served.fetch(file["url"]) for file in turn["files"]}
    assert files["contact_sheet"].startswith(b"\x89PNG") and b"b,done" in files["measurements"]
