import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import tifffile

import ocula
from tests.pictures import boxes, difference, pixels
from tests.remote.server import Server
from tests.reuse.conftest import ball, command, save, studied
from tests.sources.writers import dicom

RELEASED = Path(__file__).parent / "crates"
slow = pytest.mark.slow


@pytest.fixture
def handed_on(tmp_path, monkeypatch):
    """The crate of a study, on a machine with other studies, where the data has moved."""

    def hand_on(study):
        study.save("own.png")
        crate = command("export", study.id, "--as", "crate", "--out", "post/box")["files"]["crate"]
        Path("runs").rename("moved")
        shutil.rmtree(tmp_path / "home")
        monkeypatch.setenv("OCULA_HOME", str(tmp_path / "other home"))
        return crate

    return hand_on


def said_in(crate):
    with ZipFile(crate) as archive:
        return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


def is_the_same(found):
    return difference(pixels(found["files"]["image"]), pixels("own.png")) < 0.01


@pytest.mark.parametrize("version", [1])
def test_a_released_crate_replays(version):
    found = command("replay", RELEASED / f"version-{version}")
    assert [(turn["status"], turn["warnings"]) for turn in found["turns"]] == [("done", [])] * 2
    assert found["turns"][1]["values"]["count"] == (np.load(RELEASED / "ball.npy") > 50).sum()
    assert found["scene"]["layers"][0]["value"] == 50


@slow
def test_a_crate_is_valid_and_replays_once_pointed_at_its_data(handed_on, tmp_path):
    from rocrate.rocrate import ROCrate

    save("runs/image.vti", np.random.default_rng(0).random((16, 20, 30), "f4"))
    tifffile.imwrite("runs/mask.tif", boxes())
    labels = ocula.actions.AddLabels(source="mask")
    study = studied("runs/image.vti", "slice", "histogram", labels, "make it red", "undo")
    crate = handed_on(study)
    assert str(tmp_path).encode() not in said_in(crate)
    shutil.unpack_archive(crate, "unpacked")
    read = ROCrate("unpacked")
    assert all(
        read.root_dataset[key] for key in ("name", "description", "license", "datePublished")
    )
    held = {path.relative_to("unpacked").as_posix() for path in Path("unpacked").rglob("*.*")}
    assert {entity.id for entity in read.data_entities} == held - {"ro-crate-metadata.json"}
    assert {"report.html", "outputs/scene.png", "outputs/scene.py", "outputs/histogram.csv"} < held
    assert not any(name.endswith(".vti") for name in held)
    sources = read.root_dataset["isBasedOn"]
    assert [len(one["identifier"]["value"]) for one in sources] == [32, 32]

    error = command("replay", crate, status=1)["error"]
    assert "image.vti" in error and "mask.tif" in error and "--data" in error
    Path("moved/mask.tif").rename("moved/renamed.tif")
    found = command("replay", crate, "--data", "moved")
    assert is_the_same(found) and not any("changed" in str(t["warnings"]) for t in found["turns"])
    assert len(ocula.resume(study.id).turns) == 5
    assert is_the_same(command("replay", "unpacked"))


@slow
def test_other_data_of_the_same_name_is_not_passed_off(handed_on, in_process):
    crate = handed_on(studied(save("runs/a.vti", ball()), "slice"))
    other = save("post/box/a.vti", ball(3))
    assert "fingerprint differs" in command("replay", crate, status=1)["error"]
    assert command("replay", crate, "--on", other, "--own-view")["results"][0]["status"] == "done"
    (turn,) = command("replay", crate, "--data", other)["turns"]
    assert "has changed" in turn["warnings"][0]


@slow
def test_a_study_of_a_folders_runs_replays(handed_on):
    peaks = [
        ball(peak=peak).max() for peak in (60, 80) if save(f"runs/r{peak}.vti", ball(peak=peak))
    ]
    crate = handed_on(studied("runs", "open r60.vti", "slice", "summarise the runs"))
    rows = command("replay", crate, "--data", "moved")["turns"][-1]["values"]["rows"]
    assert [row["max heat"] for row in rows] == pytest.approx(peaks)


@slow
def test_no_password_is_handed_on(tmp_path, in_process):
    for name in "ab":
        save(f"runs/{name}.vti", ball())
    with Server(tmp_path / "runs") as server:
        first, second = (f"{server.url}/{name}.vti?token=s3cret" for name in "ab")
        study = studied(first, "slice")
        assert study.replay(second).status == "done"
        crate = command("export", study.id, "--as", "crate")["files"]["crate"]
        assert b"s3cret" not in said_in(crate)
        assert command("replay", crate)["scene"]["data"]["source"] == first.partition("?")[0]


@slow
def test_no_patient_is_named(handed_on, in_process):
    series = dicom(Path("runs/Jane Roe X4471902"))
    dicom(Path("runs/Sam Poe"), heights=(0, 3, 6, 9, 12))
    crate = handed_on(studied(series, "slice", "describe the data", "same for the other scans"))
    names = b"Jane", b"X4471902", b"19700203", b"Poe"
    assert [name for name in names if name in said_in(crate)] == []
    assert is_the_same(command("replay", crate, "--data", "moved"))


@slow
def test_a_tables_patients_stay_out_unless_the_figure_names_them(handed_on):
    people = pd.DataFrame({"patient_name": ["Ann Ode", "Bo Yu"], "age": [61, 47], "crp": [3, 9]})
    people.to_csv("runs/t.csv", index=False)
    study = studied("runs/t.csv", "plot crp against age", "describe the table")
    found = command("export", study.id, "--as", "crate")
    assert b"Ann Ode" not in said_in(found["files"]["crate"]) and found["warnings"] == []
    study.ask("label the points with patient_name")
    assert "identify people" in command("export", study.id, "--as", "crate")["warnings"][-1]


@slow
@pytest.mark.parametrize(
    ("source", "requests"),
    [
        ("sample:cells", ["slice"]),
        (ball(), ["measure each object above 50", "plot volume against x"]),
        (pd.DataFrame({"dose": [1, 2, 3], "rate": [2.0, 4, 5]}), ["plot rate against dose"]),
    ],
    ids=["sample", "array and result", "table"],
)
def test_data_with_no_file_of_the_users_comes_along(handed_on, source, requests, tmp_path):
    crate = handed_on(studied(source, *requests))
    assert str(tmp_path).encode() not in said_in(crate)
    assert is_the_same(command("replay", crate))


@slow
def test_generated_code_comes_along_and_stays_in_the_sandbox(handed_on, tmp_path):
    code = (
        "import numpy, pyvista\n"
        "def update_vtk_scene(renderer):\n"
        "    try: numpy.save('/'.join(PLACE), 1)\n"
        "    except OSError: pass\n"
        "    renderer.AddActor(pyvista.Actor(pyvista.DataSetMapper(pyvista.Sphere())))\n"
        f"PLACE = {str(tmp_path / 'escaped.npy').split('/')}\n"
    )
    crate = handed_on(studied(save("runs/a.vti", ball()), ocula.actions.AddModule(code=code)))
    assert is_the_same(command("replay", crate, "--data", "moved"))
    assert not Path("escaped.npy").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "newer Ocula"),
        ({"id": "../../up"}, "damaged (id"),
        ({"turns": [{}]}, "damaged (turns.0"),
        ({"start": {"layers": 3}}, "damaged (layers"),
        ({"sources": [{"name": "data/../x", "kind": "carried", "fingerprint": ""}]}, "not in it"),
        ("[" * 100_000, "damaged"),
        (None, "not of an Ocula study"),
    ],
    ids=lambda given: str(given)[:12],
)
def test_a_bad_crate_gets_a_clear_error(change, cause):
    journal = Path(shutil.copytree(RELEASED / "version-1", "a.crate"), "study.json")
    whole = json.loads(journal.read_text())
    journal.unlink()
    if change:
        journal.write_text(change if isinstance(change, str) else json.dumps(whole | change))
    assert cause in command("replay", "a.crate", status=1)["error"]


def test_what_is_no_crate_gets_a_clear_error():
    whole = Path(shutil.make_archive("whole", "zip", RELEASED, "version-1")).read_bytes()
    Path("cut.zip").write_bytes(whole[: len(whole) // 2])
    for name, cause in {"cut.zip": "damaged", "runs/": "not an RO", "no.zip": "No such"}.items():
        assert cause in command("replay", name, status=1)["error"]
