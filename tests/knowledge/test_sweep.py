import csv
import json

import numpy as np
import pytest
from typer.testing import CliRunner

from ocula.cli.commands import app
from ocula.knowledge.tuning import sweep as sweeping
from ocula.knowledge.tuning.pairs import read_pairs
from ocula.knowledge.tuning.split import split
from ocula.models.vision import weights
from tests.agents.conftest import server  # noqa: F401
from tests.agents.server import Status, has_picture
from tests.pictures import blobs, image, pixels


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sweeping, "SIDE", 128)
    labels = np.zeros((16, 20, 30), "u1")
    labels[2:5, 2:18, 2:6], labels[2:14, 2:6, 2:6], labels[6:9, 8:12, 10:28] = 1, 1, 2
    image(labels).save("knee.vti")
    (tmp_path / "knee_labels.csv").write_text("label,name\n1,femur\n2,tendon\n")
    return tmp_path / "out"


def sweep(source, *options, views=1, status=0):
    arguments = ["sweep", source, "out", "--views", str(views), *options, "--json"]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def rows(folder):
    with (folder / "captions.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_labels_are_drawn_alone_and_named_and_a_view_is_held_out_whole(folder):
    assert sweep("knee.vti", views=4)["pictures"] == 4 * (2 + 3)
    assert {row["caption"] for row in rows(folder)} == {
        "An isosurface of the femur in knee.",
        "An isosurface of the tendon in knee.",
        "A volume rendering of the labelled regions in knee.",
    }
    drawn = {row["picture"]: pixels(folder / row["picture"]) for row in rows(folder)}
    assert len({rgb.tobytes() for rgb in drawn.values()}) == 20
    assert all((rgb != rgb[0, 0]).any(axis=-1).mean() > 0.02 for rgb in drawn.values())
    assert len({tuple(rgb[0, 0]) for name, rgb in drawn.items() if "volume-1" in name}) == 3
    parts = split(read_pairs(folder)[0])
    assert not {pair.view for pair in parts.training} & {pair.view for pair in parts.held_out}


def test_a_field_gets_isosurfaces_of_its_materials_and_ever_fainter_volumes(folder, monkeypatch):
    monkeypatch.setattr(sweeping, "_BACKGROUNDS", ("#ffffff",))
    image(blobs()).save("blobs.vti")
    sweep("blobs.vti")
    *surfaces, solid, half, faint = rows(folder)
    values = [float(row["caption"].split(" at ")[1].split()[0]) for row in surfaces]
    assert values and all(0 < value < 1 for value in values)
    ink = [(255 - pixels(folder / row["picture"])).sum() for row in (solid, half, faint)]
    assert ink[0] > ink[1] > ink[2] > 0


def test_corrections_outlast_more_views_and_other_data_of_the_same_name(folder, tmp_path):
    sweep("knee.vti")
    edited = [row | {"checked by": "Zoë"} for row in rows(folder)]
    edited[0]["caption"], edited[1]["caption"] = "Le fémur; très net", ""
    with (folder / "captions.csv").open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, edited[0], delimiter=";")
        writer.writeheader()
        writer.writerows(edited)
    saved, picture = ((folder / n).read_bytes() for n in ("captions.csv", edited[0]["picture"]))

    assert sweep("knee.vti")["added"] == 0
    assert (folder / "captions.csv").read_bytes() == saved
    assert sweep("knee.vti", views=2)["added"] == 5
    image(np.pad(np.ones((4, 5, 6), "u1"), 4)).save("knee.vti")
    assert sweep("knee.vti")["added"] == 4
    assert rows(folder)[:5] == edited
    assert (folder / edited[0]["picture"]).read_bytes() == picture
    assert [path.read_bytes() for path in folder.glob("*.bak")] == [saved]


def test_a_named_model_describes_only_what_has_no_name(folder, server):  # noqa: F811
    server.says("Two crossed bars.")
    done = sweep("knee.vti", "--model", "scripted", "--model-url", server.url)
    assert done["tokens"] == 120 and has_picture(server.calls[0])
    assert ["bars" in row["caption"] for row in rows(folder)] == [False] * 2 + [True] * 3


def test_a_blind_model_leaves_the_plain_drafts(folder, server):  # noqa: F811
    server.says(Status(400, "image input is not supported"))
    done = sweep("knee.vti", "--model", "scripted", "--model-url", server.url)
    assert "cannot see" in done["notes"][0]
    assert rows(folder)[-1]["caption"] == "A volume rendering of the labelled regions in knee."


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.random.default_rng(0).random((20, 20, 20)), "noise"),
        (np.zeros((8, 8, 8), "u1"), "same value"),
        (blobs()[12:13], "2-D"),
    ],
)
def test_data_with_nothing_to_draw_is_refused(folder, values, cause):
    image(values).save("poor.vti")
    assert cause in sweep("poor.vti", status=1)["error"]
    assert not folder.exists()


def test_a_folder_or_a_table_that_cannot_be_used_is_named(folder, tmp_path):
    assert "one volume" in sweep(str(tmp_path), status=1)["error"]
    folder.write_text("mine")
    assert "Cannot write to out" in sweep("knee.vti", status=1)["error"]
    folder.unlink()
    folder.mkdir()
    (folder / "captions.csv").write_text("dose,response\n1,2\n")
    assert "no column picture or caption" in sweep("knee.vti", status=1)["error"]
    assert (folder / "captions.csv").read_text() == "dose,response\n1,2\n"


def test_the_local_model_needs_the_extra(monkeypatch):
    monkeypatch.setattr(weights, "has_extra", lambda: False)
    assert "ocula[vision]" in sweep("knee.vti", "--describe", status=1)["error"]
