import csv
import shutil
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import pytest
import pyvista as pv
import tifffile

import ocula
from ocula.study.reuse.following import Following
from ocula.study.reuse.recipe import recipe_of
from tests.features.phantoms import ball as within
from tests.features.phantoms import head, scanned
from tests.pictures import boxes, difference, pixels, tinted
from tests.reuse.conftest import ball, command, replayed, save, studied

pytestmark = pytest.mark.usefixtures("in_process")
slow = pytest.mark.slow


def table(path="out/measurements.csv"):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_pictures_compare_and_numbers_are_each_files_own():
    values = {f"r{radius}": ball(radius) for radius in (8, 4)}
    files = [save(f"runs/{name}.vti", own) for name, own in values.items()]
    study = studied(files[0], "red isosurface at 50", "how many voxels are above 50?")
    study.save("own.png")
    found = command("replay", study.id, "--on", *files, "--out", "out")
    assert {"study", "turns", "scene", "files", "results"} <= found.keys()
    large, small = (pixels(one["files"]["image"]) for one in found["results"])
    assert difference(large, pixels("own.png")) < 0.01
    assert tinted(small, 0).sum() / tinted(large, 0).sum() == pytest.approx(1 / 4, abs=0.04)
    assert [(row["file"], int(row["count"])) for row in table()] == [
        (name, (own > 50).sum()) for name, own in values.items()
    ]
    assert pixels(found["files"]["image"]).shape[1] > 2 * 400
    (own,) = command("replay", study.id, "--on", files[1], "--own-view")["results"]
    assert tinted(pixels(own["files"]["image"]), 0).sum() > 0.8 * tinted(large, 0).sum()


@slow
def test_what_the_fixed_view_or_range_hides_is_warned_of():
    study = studied(save("runs/a.vti", ball()), "slice")
    save("runs/cool.vti", ball(peak=60))
    save("runs/hot.vti", ball(peak=300))
    save("runs/wide.vti", ball(side=40))
    save("runs/away.vti", ball(), origin=(500, 0, 0))
    found = replayed(study, "runs", status=1)
    ranges = {tuple(found[n]["scene"]["layers"][0]["color_range"]) for n in ("a", "cool", "hot")}
    assert ranges == {tuple(study.state["layers"][0]["color_range"])}
    assert found["a"]["warnings"] == found["cool"]["warnings"] == []
    assert "outside the fixed colour range" in found["hot"]["warnings"][0]
    assert "outside the fixed view" in found["wide"]["warnings"][0]
    assert "blank" in found["away"]["reason"]
    assert "outside the fixed view" in found["away"]["reason"]


def test_files_that_do_not_fit_are_listed_with_why():
    study = studied(save("runs/a.vti", ball()), "isosurface at 50")
    save("runs/faint.vti", ball(peak=20))
    save("runs/other.vti", ball(), field="pressure")
    Path("runs/cut.vti").write_text("<VTKFile")
    Path("runs/t.csv").write_text("a,b\n1,2\n")
    names = "a.vti", "faint.vti", "other.vti", "cut.vti", "t.csv", "gone.vti"
    found = replayed(study, *(f"runs/{name}" for name in names), status=1)
    assert found.pop("a")["status"] == "done"
    assert {one["status"] for one in found.values()} == {"failed"}
    causes = "isovalue 50 is outside", "no field heat", "cut.vti", "not a volume", "no file"
    assert [cause in one["reason"] for cause, one in zip(causes, found.values(), strict=True)] == [
        True
    ] * 5
    assert sorted(path.name for path in Path("out").glob("*.png")) == ["a.png", "contact_sheet.png"]


@slow
def test_a_rerun_skips_only_what_is_unchanged():
    study = studied(save("runs/a.vti", ball()), "isosurface at 50")
    save("runs/b.vti", ball(5))

    def skipped(*more, status=0):
        return [
            n for n, one in replayed(study, "runs", *more, status=status).items() if one["skipped"]
        ]

    assert skipped() == []
    assert skipped() == ["a", "b"]
    save("runs/b.vti", ball(4))
    assert skipped() == ["a"]
    Path("out/a.png").unlink()
    assert skipped() == ["b"]
    study.ask("make it blue")
    assert skipped() == []
    save("runs/b.vti", ball(peak=10))
    assert skipped(status=1) == ["a"]
    assert not Path("out/b.png").exists()
    assert skipped("--own-view", status=1) == []


def test_what_was_undone_or_replaced_asks_nothing_of_a_file():
    requests = "isosurface at 90", "change the isovalue to 30", "add an isosurface at 80", "undo"
    study = studied(save("runs/a.vti", ball()), *requests, "make it red")
    (found,) = replayed(study, save("runs/b.vti", ball(peak=50))).values()
    assert [(one["value"], one["color"]) for one in found["scene"]["layers"]] == [(30, "#ff0000")]
    assert found["warnings"] == []


@slow
def test_an_isovalue_that_names_nothing_is_held():
    study = studied(save("runs/a.vti", ball()), "isosurface")
    save("runs/b.vti", ball(peak=300))
    held, own = (
        replayed(study, "runs/b.vti", *more)["b"]["scene"] for more in ([], ["--own-view"])
    )
    assert held["layers"][0]["value"] == study.state["layers"][0]["value"]
    assert own["layers"][0]["value"] > 2 * held["layers"][0]["value"]


@slow
def test_a_question_is_asked_of_the_state_that_it_was_asked_of():
    requests = "slice", "crop x from 0 to 5", "what is the max?", "undo", "what is the max now?"
    study = studied(save("runs/a.vti", ball()), *requests)
    (found,) = replayed(study, save("runs/b.vti", own := ball(7))).values()
    assert found["scene"]["data"]["region"] is None
    peaks = [value for name, value in found["values"].items() if name.startswith("max (")]
    assert peaks == pytest.approx([own[..., :6].max(), own.max()])


@slow
def test_a_feature_is_found_anew_in_each_file():
    save("runs/a.vti", head().astype("f4"))
    save("runs/b.vti", head().astype("f4") + 1024)
    save("runs/c.vti", scanned((within(0, 0, 0, 25), 40)).astype("f4"))
    requests = "show the skull", "what is the volume of the skull?"
    study, alone = (studied(f"runs/{name}.vti", *requests) for name in "ab")
    found = replayed(study, "runs/b.vti", "runs/c.vti", status=1)
    values = [one["layers"][0]["value"] for one in (study.state, alone.state, found["b"]["scene"])]
    assert values[0] + 500 < values[1] == values[2]
    assert found["b"]["values"]["volume"] == alone.turns[-1].values["volume"]
    assert "skull" in found["c"]["reason"]


@slow
def test_a_style_follows_its_label_where_the_labels_differ():
    labels = boxes()
    study = studied(save("runs/a.vti", labels), "show the labels", "make label 9 black")
    (found,) = replayed(study, save("runs/b.vti", np.where(labels == 1, 0, labels))).values()
    black = {one["value"]: one["color"] == "#000000" for one in found["scene"]["layers"]}
    assert black == {2: False, 9: True}


@slow
def test_each_image_is_measured_with_its_own_labels():
    rng, means = np.random.default_rng(0), {}
    for number in (1, 2, 3):
        values, labels = rng.random((16, 20, 30), "f4"), np.roll(boxes(), number, axis=1)
        tifffile.imwrite(f"runs/well{number}.tif", values)
        tifffile.imwrite(f"runs/well{number}_label.tif", labels)
        means[f"well{number}"] = values[labels == 9].mean()
    Path("runs/well3_label.tif").unlink()
    mean = ocula.actions.GetStatistics(labels=(9,), mask_source="well1_label", measures=("mean",))
    study = studied("runs/well1.tif", "slice", mean)
    found = replayed(study, *sorted(Path("runs").glob("*.tif")), status=1)
    assert [*found] == ["well1", "well2", "well3"]
    assert "no well3_label.tif" in found.pop("well3")["reason"]
    for name, one in found.items():
        assert one["values"]["mean"] == pytest.approx(means[name])


@slow
def test_names_are_unique_and_stay_text():
    study = studied(save("runs/a.vti", ball()), "slice")
    for name in ("one/a.vti", "two/a.vti", "two/=1+1.vti"):
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy("runs/a.vti", name)
    found = replayed(study, "one/a.vti", "--on", "two/*.vti", "one/a.vti")
    assert [*found] == ["one_a", "=1+1", "two_a"]
    assert [row["file"] for row in table()] == ["one_a", "'=1+1", "two_a"]


@slow
def test_a_study_of_a_folder_is_of_the_dataset_last_opened():
    save("runs/alpha.vti", ball(), field="other")
    save("runs/beta.vti", ball())
    requests = "open alpha.vti", "slice", "open beta.vti", "isosurface at 50"
    (found,) = replayed(studied("runs", *requests), save("new.vti", ball(4))).values()
    assert [layer["kind"] for layer in found["scene"]["layers"]] == ["isosurface"]
    assert Path(found["scene"]["data"]["source"]).name == "new.vti"


@slow
def test_derived_fields_and_exports_are_made_for_each_file():
    requests = "smooth it", "isosurface at 50", "export the surface as STL"
    study = studied(save("runs/a.vti", ball(8)), *requests)
    (found,) = replayed(study, save("runs/b.vti", ball(5))).values()
    assert found["scene"]["layers"][0]["data"]["field"] == study.state["data"]["field"] != "heat"
    assert pv.read(found["files"]["stl"]).volume == pytest.approx(4 / 3 * np.pi * 125, rel=0.25)


def test_export_writes_the_kind_that_is_asked_for():
    study = studied(save("runs/a.vti", ball(5)), "isosurface at 50")
    surface = pv.read(command("export", study.id, "--as", "ply")["files"]["ply"])
    assert surface.volume == pytest.approx(4 / 3 * np.pi * 125, rel=0.05)


def test_any_run_of_undo_and_redo_leads_to_the_studys_own_state():
    A, rng = ocula.actions, np.random.default_rng(0)
    source, other = (str(Path(save(f"runs/{name}.vti", ball())).absolute()) for name in "ab")
    for _ in range(6):
        study = studied(source, A.SetSpacing(x=2))
        for turn in range(10):
            changes = A.SetTitle(text=f"t{turn}"), A.SetBackground(color=f"#0000{turn:02}")
            choices = *changes, A.SetSize(width=99 + turn), A.Undo(), A.Undo(steps=2), A.Redo()
            study.apply(*(choices[at] for at in rng.integers(0, 6, rng.integers(1, 3))))
        study.apply(A.SetExaggeration(factor=2))
        own = study._conversation
        recipe = recipe_of(own.record, own.turns, own.workspace)
        state = Following(recipe, {source: other}, own.workspace, is_fixed=True).state()
        looks = [(s.title, s.background, s.page, len(s.corrections)) for s in (state, own.state)]
        assert looks[0] == looks[1]


@slow
def test_a_patient_is_seen_from_one_side_whichever_way_the_file_counts():
    values = ball(3, center=(6, 5, 0)) + ball(5, center=(-4, -4, 0))
    nibabel.Nifti1Image(values.T, np.eye(4)).to_filename("runs/ras.nii")
    header = {"space": "left-posterior-superior", "space directions": np.diag([-1, -1, 1])}
    nrrd.write("runs/lps.nrrd", values.T, header)
    study = studied("runs/ras.nii", "red isosurface at 50")
    found = replayed(study, "runs/ras.nii", "runs/lps.nrrd")
    ras, lps = (tinted(pixels(one["files"]["image"]), 0) for one in found.values())
    assert (ras & lps).sum() > 0.9 * (ras | lps).sum()


@slow
def test_what_an_exploration_found_is_not_passed_off_as_another_files():
    study = studied(save("runs/a.vti", ball()))
    assert study.explore("give me an overview", steps=2).status == "done"
    (found,) = replayed(study, save("runs/b.vti", ball(4)), status=1).values()
    assert "exploration" in found["reason"]
