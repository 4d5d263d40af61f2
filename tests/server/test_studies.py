"""A study through the API."""

import hashlib
import re
import zipfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import ocula
from tests.pictures import blobs
from tests.remote.server import Server


def picture(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"), int)


def until_ended(events, job):
    for event in events:
        yield event
        if event["type"] == "job" and event["job"]["id"] == job["id"] and event["job"]["turn"]:
            return


def values_of(study):
    return [layer["value"] for layer in study["scene"]["layers"]]


@pytest.fixture
def study(bench):
    return bench.open("blobs.vti")


def test_a_turn_streams_and_its_picture_is_that_of_the_state(bench, study):
    with bench.events(study) as events:
        assert next(events)["study"]["turns"] == []
        job = bench.post(f"studies/{study}/ask", {"request": "red isosurface at 0.5, 320x240"})
        told = list(until_ended(events, job))
    assert [e["job"]["status"] for e in told if e["type"] == "job"] == ["queued", "running", "done"]
    (turn,), after = told[-2]["study"]["turns"], bench.get(f"studies/{study}")
    streamed = " ".join(e["action"]["result"] for e in told if e["type"] == "action")
    assert turn["reply"] == streamed and turn == told[-1]["job"]["turn"]
    assert after == told[-2]["study"] and values_of(after) == [0.5]
    for url in (after["picture"], turn["thumbnail"]):
        pixels = picture(bench.fetch(url))
        assert (
            pixels.shape == (240, 320, 3) and (pixels[..., 0] > pixels[..., 1] + 80).mean() > 0.02
        )
    view = bench.client.get(f"studies/{study}/view").text
    digests = set(re.findall(r'"([0-9a-f]{32})"', view))
    arrays = [bench.client.get(f"arrays/{digest}").content for digest in digests]
    assert digests and {hashlib.sha256(one).hexdigest()[:32] for one in arrays} == digests


@pytest.mark.slow
def test_undo_redo_and_a_branch(bench, study, monkeypatch):
    bench.apply(study, "add_isosurface", value=0.3)
    assert bench.apply(study, "set_isovalue", value=0.6)["kind"] == "apply"
    bench.apply(study, "undo")
    undone = bench.get(f"studies/{study}")
    assert (values_of(undone), undone["can_undo"], undone["can_redo"]) == ([0.3], True, True)
    twig = bench.post(f"studies/{study}/branch", {"turn": 2})
    assert (values_of(twig), len(twig["turns"]), twig["can_redo"]) == ([0.6], 2, False)
    bench.apply(twig["study"], "undo", steps=2)
    bench.apply(study, "redo")
    assert values_of(bench.get(f"studies/{twig['study']}")) == []
    assert values_of(bench.get(f"studies/{study}")) == [0.6]
    assert bench.client.post(f"studies/{study}/branch", json={"turn": 9}).status_code == 404

    monkeypatch.setenv("OCULA_HOME", str(bench.home))
    assert ocula.resume(twig["study"]).ask("what is the maximum?").status == "done"
    assert bench.apply(twig["study"], "redo")["number"] == 5


@pytest.mark.slow
def test_questions_take_no_turn_and_agree_with_numpy(bench, study):
    chart = bench.get(f"studies/{study}/histogram", bins=10)
    assert chart["y"] == np.histogram(blobs(), np.array(chart["x"]))[0].tolist()
    assert bench.get(f"studies/{study}/data")["shape"] == list(blobs().shape[::-1])
    halved = {"action": "set_resolution", "parameters": {"transfer": blobs().nbytes // 2}}
    estimate = bench.post(f"studies/{study}/estimate", {"actions": [halved]})
    assert estimate["bytes"] <= blobs().nbytes // 2 < np.prod(estimate["full_shape"]) * 4
    assert bench.get(f"studies/{study}")["turns"] == []
    assert bench.client.get(f"studies/{study}/picture").status_code == 404


@pytest.mark.slow
def test_a_profile_comes_with_its_numbers(bench, study):
    turn = bench.ask(study, "line profile along x")
    (chart,), values = turn["charts"], blobs()
    assert chart["y"] == pytest.approx(values[len(values) // 2, values.shape[1] // 2], abs=1e-6)
    assert (chart["kind"], chart["x_title"], chart["y_title"]) == ("line", "x", "heat")
    files = {one["role"]: bench.fetch(one["url"]) for one in turn["files"]}
    assert files["profile_table"].startswith(b"position,value") and picture(files["profile"]).any()
    assert bench.client.get(f"studies/{study}/turns/1/files/..%2Fexhibits.json").status_code == 404


def test_a_path_outside_is_refused_in_words_and_nothing_is_drawn(bench, study):
    secret = bench.folder.parent / "private" / "secret.npy"
    for request in ("open ../private/secret.npy", f'show "{secret}" in red.', "load ../private"):
        turn = bench.ask(study, request)
        assert turn["status"] == "failed" and not turn["actions"]
        assert turn["reply"].startswith(str(secret.parent)) and "is outside" in turn["reply"]
    assert bench.get(f"studies/{study}")["picture"] is None


@pytest.mark.slow
def test_a_note_is_said_once_whoever_takes_the_turn(bench, monkeypatch):
    np.save(bench.folder / "bare.npy", blobs())
    study = bench.open("bare.npy")
    assert "gives no spacing" in bench.ask(study, "what is the mean?")["reply"]
    monkeypatch.setenv("OCULA_HOME", str(bench.home))
    assert "gives no spacing" not in ocula.resume(study).ask("what is the maximum?").reply
    assert "gives no spacing" not in bench.ask(study, "what is the minimum?")["reply"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ({"action": "explode", "parameters": {}}, "There is no action explode."),
        ({"action": "set_background", "parameters": {"color": "nice"}}, "'nice' is not a colour"),
        ({"action": "undo", "parameters": {"step": 1}}, "The step will not do"),
    ],
)
def test_a_bad_action_is_refused_before_it_is_queued(bench, study, command, words):
    reply = bench.client.post(f"studies/{study}/apply", json={"actions": [command]})
    assert reply.status_code == 422 and words in reply.json()["error"]


@pytest.mark.slow
def test_a_figure_with_a_reference_its_table_and_its_downloads(bench):
    study = bench.open("trial.csv")
    assert bench.get(f"studies/{study}/table", limit=1)["rows"] == [["0", "0", "a"]]
    Image.new("RGB", (64, 64), "#ffeecc").save(png := BytesIO(), "PNG")
    like = bench.client.post("references", content=png.getvalue()).json()["reference"]
    asked = {"request": "scatter plot of response against dose, only arm b", "like": like}
    assert bench.post(f"studies/{study}/ask", asked, wait=True)["turn"]["status"] == "done"
    shown, table = bench.get(f"studies/{study}"), bench.get(f"studies/{study}/table")
    assert shown["figure"]["background"] == "#ffeecc" and "arm" in shown["plan"]
    assert [row[0] for row in table["rows"]] == ["1", "3", "5", "7", "9", "11"]
    files = {one["name"]: bench.fetch(one["url"]) for one in shown["downloads"]}
    assert files["figure.pdf"][:4] == b"%PDF" and b"<svg" in files["figure.svg"]
    assert b"ggplot(" in files["figure.R"] and b"only arm b" in files["report.html"]
    bundle = zipfile.ZipFile(BytesIO(files[f"ocula-{study}.zip"]))
    assert bundle.read(f"ocula-{study}/figure.png") == files["figure.png"]
    assert bundle.read(f"ocula-{study}/figure_table.csv") == files["figure_table.csv"]


@pytest.mark.slow
def test_from_the_catalog_to_a_remote_volume_coarse_first(bench, tmp_path, monkeypatch):
    from ocula.catalog import upkeep
    from ocula.settings import load_settings

    with Server(tmp_path) as site:
        listing = tmp_path / "listing.csv"
        listing.write_text(
            f"name,url,group\n<i>big</i> cube,{site.url}/big.zarr,cubes\nlost,,rest\n"
        )
        upkeep.add(str(listing), load_settings(home=bench.home))
        assert [group["name"] for group in bench.get("catalog/groups")["groups"]] == [
            "cubes",
            "rest",
        ]
        assert bench.get("catalog/search", group="rest")["results"][0]["source"] is None
        found, *_ = bench.get("catalog/search", text="big cube")["results"]
        assert picture(bench.fetch(found["preview"])).std() > 5
        opened = bench.post("studies", {"source": found["source"]})
        assert opened["name"] == "<i>big</i> cube"

        study, before = opened["study"], site.sent
        budget = {"actions": [{"action": "set_resolution", "parameters": {"transfer": "70MB"}}]}
        estimate = bench.post(f"studies/{study}/estimate", budget)
        assert site.sent == before
        with bench.events(study) as events:
            job = bench.post(f"studies/{study}/ask", {"request": "use 70 MB and volume render it"})
            told = list(until_ended(events, job))
    (coarse,) = [event for event in told if event["type"] == "preview"]
    assert picture(bench.fetch(coarse["picture"])).std() > 5 and coarse["view"]
    (read,) = [one for one in told[-1]["job"]["turn"]["actions"] if one["action"] == "read_data"]
    assert read["parameters"]["estimate"] == estimate["bytes"] <= 70e6
