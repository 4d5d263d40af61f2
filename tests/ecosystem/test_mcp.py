import asyncio
import base64
import re
import subprocess
import sys
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ocula
from ocula.mcp import repertoire
from ocula.mcp.results import LONGEST_SIDE, MOST_ITEMS, Picture, Result
from tests.agents.server import SILENCE
from tests.ecosystem.conftest import assistant, call
from tests.pictures import blobs, image

pytestmark = pytest.mark.anyio
VALUES = 2000 * blobs()


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    image(VALUES).save(folder / "head.vti")
    return folder


def pixels(picture):
    return np.asarray(Image.open(BytesIO(base64.b64decode(picture))).convert("RGB"))


def step(action, **parameters):
    return {"action": action, "parameters": parameters}


async def opened(client, source="head.vti"):
    return (await call(client, "open_data", source=source))[0]["study"]


async def test_an_assistant_gets_the_picture_and_the_numbers_and_leaves_a_study(data):
    async with assistant("--folder", data) as client:
        facts, _ = await call(client, "open_data", source="head.vti")
        assert facts["data"]["shape"] == [32, 28, 24]
        study = facts["study"]
        facts, pictures = await call(client, "ask", study=study, request="count voxels above 900")
        assert (facts["values"]["count"], pictures) == ((VALUES > 900).sum(), [])
        found, _ = await call(client, "find_actions", study=study, words="isosurface at a value")
        assert any(line.startswith("add_isosurface(value") for line in found["best"][:3])
        actions = [step("add_isosurface", value=900), step("set_background", color="#0000ff")]
        facts, (picture,) = await call(client, "apply", study=study, actions=actions)
        assert facts["status"] == "done"
        assert 0.3 < (pixels(picture) == (0, 0, 255)).all(axis=-1).mean() < 0.98
    assert [turn.status for turn in ocula.resume(study).turns] == ["done", "done"]


@pytest.mark.slow
def test_every_action_has_a_schema_that_stands_alone():
    names = [getattr(ocula.actions, name).action for name in ocula.actions.__all__]
    for one in repertoire.find("", names, "", None).facts["actions"]:
        schema = one["schema"]
        assert one["description"] and set(schema.get("required", ())) <= set(schema["properties"])
        assert set(re.findall(r"#/\$defs/(\w+)", str(schema))) <= set(schema.get("$defs", ()))


def test_a_result_is_of_a_size_that_a_model_can_take_in():
    document = Result({"values": {"sizes": [np.nan, *range(500)]}}).document
    assert document["values"]["sizes"] == [None, *range(MOST_ITEMS[0] - 1)]
    assert document["shortened"] == {"/values/sizes": 501}
    assert len(Result({"rows": ["x" * 500] * 80}).document["rows"]) == MOST_ITEMS[1]
    noise = np.random.default_rng(0).integers(100, 140, (1000, 1400, 3), "u1")
    Image.fromarray(noise).save(png := BytesIO(), "PNG", compress_level=0)
    picture = Picture.of(png.getvalue())
    assert Image.open(BytesIO(picture.content)).width == LONGEST_SIDE
    assert (picture.type, len(picture.content) < 700_000) == ("image/jpeg", True)


@pytest.mark.slow
async def test_mistakes_are_explained_and_change_nothing(data):
    async with assistant("--folder", data, "--memory", "1MB") as client:
        study = await opened(client)
        for actions, cause in [
            ([step("add_isosurfce")], "Did you mean add_isosurface"),
            ([step("add_isosurface", level=3)], "add_isosurface(value"),
            ([step("set_background", color="red"), step("add_isosurface", value=1e9)], "outside"),
        ]:
            facts, _ = await call(client, "apply", study=study, actions=actions, fails=True)
            assert cause in str(facts)
        facts, _ = await call(client, "ask", study=study, request="frobnicate it", fails=True)
        assert (facts["status"], facts["unused"]) == ("unclear", ["frobnicate it"])
        facts, _ = await call(client, "show", study="nope", fails=True)
        assert "no study nope" in facts["error"]
        assert (await client.call_tool("ask", {"study": study})).is_error
        facts, pictures = await call(client, "show", study="last")
        assert (facts["scene"]["background"], pictures) == ("#ffffff", [])

        np.save(data / "large.npy", np.random.default_rng(0).random((100, 100, 100), "f4"))
        large = await opened(client, "large.npy")
        await call(client, "ask", study=large, request="isosurface at 0.999")
        read = (await call(client, "show", study=large))[0]["scene"]["data"]
        assert read["bytes"] <= 10**6 and read["shape"] != read["full_shape"]

        # Calls that overlap are each answered, and each turn of a study is kept.
        limits = (100, 500, 900, 1300)
        asked = [
            call(client, "ask", study=study, request=f"count voxels above {limit}")
            for limit in limits
        ]
        answers = await asyncio.gather(*asked, call(client, "ask", study=large, request="zoom in"))
        counts = [facts["values"]["count"] for facts, _ in answers[:4]]
        assert counts == [(limit < VALUES).sum() for limit in limits]
        assert sorted(facts["turn"] for facts, _ in answers[:4]) == [3, 4, 5, 6]


@pytest.mark.slow
async def test_files_are_read_and_written_only_within_the_folders(data, tmp_path):
    (private := tmp_path / "private").mkdir()
    image(VALUES).save(private / "scan.vti")
    Image.new("RGB", (9, 9)).save(private / "look.png")
    (data / "way").symlink_to(private)
    (data / "link.png").symlink_to(private / "look.png")
    earlier = ocula.open(private / "scan.vti")
    earlier.ask("what is the maximum?")
    before = {path: path.read_bytes() for path in private.iterdir()}
    async with assistant("--folder", data) as client:
        study = await opened(client)
        await call(client, "ask", study=study, request="isosurface at 900")
        opening = [step("open_dataset", source=str(private / "scan.vti"))]
        for tool, arguments in [
            ("open_data", {"source": "../private/scan.vti"}),
            ("open_data", {"source": "way/scan.vti"}),
            ("show", {"study": earlier.id}),
            ("ask", {"study": study, "request": f"open {private}/scan.vti"}),
            ("ask", {"study": study, "request": "like this", "like": "link.png"}),
            ("apply", {"study": study, "actions": opening}),
        ]:
            facts, _ = await call(client, tool, fails=True, **arguments)
            assert "outside the folders" in str(facts)
        for path in ("../private/new/a.png", "way/a.png", "link.png", str(private / "a.png")):
            facts, _ = await call(
                client, "save", study=study, path=path, overwrite=True, fails=True
            )
            assert "written only under" in facts["error"]
        facts, _ = await call(
            client, "save", study=study, path="head.vti", overwrite=True, fails=True
        )
        assert "this study's data" in facts["error"]
        facts, _ = await call(client, "save", study=study, path="out/a.png")
        assert facts["files"] == [str(data / "out" / "a.png")]
        assert Image.open(data / "out" / "a.png").size == (1024, 768)
        await call(client, "save", study=study, path="out/a.png", fails=True)
        await call(client, "save", study=study, path="out/a.png", overwrite=True)
    assert {path: path.read_bytes() for path in private.iterdir()} == before


@pytest.mark.slow
async def test_the_catalog_an_exploration_a_measurement_and_a_figure(data):
    people = ["Ann Oak", "Bo Elm", "Cy Ash", "Di Fir"]
    rows = {"patient_name": people, "dose": [1, 2, 3, 4], "mass": [2, 4, 5, 9]}
    pd.DataFrame(rows).to_csv(data / "t.csv", index=False)
    adding = [sys.executable, "-m", "ocula", "catalog", "add", data / "head.vti"]
    subprocess.run(adding, check=True, capture_output=True)
    async with assistant("--folder", data) as client:
        (match,) = (await call(client, "search_catalog", text="head"))[0]["results"]
        study = await opened(client, match["source"])
        facts, pictures = await call(client, "explore", study=study, objective="overview", steps=2)
        assert facts["values"]["findings"] and pictures
        await call(client, "save", study=study, path="report.html")
        assert facts["values"]["findings"][0]["text"][:20] in (data / "report.html").read_text()
        facts, pictures = await call(client, "ask", study=study, request="histogram")
        assert len(pictures) == 1 and ".csv" in facts["made"].values()
        await call(client, "save", study=study, path="counts.csv")
        assert pd.read_csv(data / "counts.csv")["count"].sum() == VALUES.size

        study = await opened(client, "t.csv")
        _, (picture,) = await call(client, "ask", study=study, request="plot mass against dose")
        assert max(pixels(picture).shape) <= LONGEST_SIDE and pixels(picture).std() > 5
        facts, _ = await call(client, "ask", study=study, request="count rows by patient_name")
        told = str([facts, await call(client, "show", study=study)])
        assert "[withheld]" in told and not any(person in told for person in people)
        facts, _ = await call(client, "save", study=study, path="fig/one.R")
        assert sorted(facts["files"]) == sorted(map(str, (data / "fig").iterdir()))
        assert len(facts["files"]) == 2


@pytest.mark.slow
async def test_a_long_call_is_heard_from_and_can_be_cancelled(data, model):
    model.says(SILENCE)
    async with assistant("--folder", data, "--model", "m", "--model-url", model.url) as client:
        study, heard = await opened(client), asyncio.Event()

        async def progress(*_):
            if model.calls:
                heard.set()

        arguments = {"study": study, "request": "give it a spooky ambience"}
        asking = asyncio.create_task(client.call_tool("ask", arguments, None, progress))
        await asyncio.wait_for(heard.wait(), 120)
        asking.cancel()
        facts, _ = await call(client, "ask", study=study, request="what is the maximum?")
        assert facts["turn"] == 1


@pytest.mark.slow
def test_the_root_of_the_disk_is_not_served_unasked():
    command = [sys.executable, "-m", "ocula", "mcp"]
    done = subprocess.run(command, cwd="/", capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout) == (1, "") and "--folder" in done.stderr
