import json

import numpy as np
import pytest
from typer.testing import CliRunner

from ocula import language
from ocula.actions.scene import ResolveDataset, SearchCatalog
from ocula.catalog import upkeep
from ocula.cli.commands import app
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.settings import load_settings
from ocula.study.opening import begin
from ocula.study.replay import Replay
from tests.pictures import blobs


@pytest.fixture(autouse=True)
def listed(server, add, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("perch", "pike", "wake"):
        np.save(server.root / f"{name}.npy", (2000 * blobs()).astype(np.int16))
    rows = [
        ("Beetle", "big.zarr", "Animals", "", "CT scan of a beetle."),
        ("Perch", "perch.npy", "Animals", "1 MB", "CT scan of a fish."),
        ("Northern Pike", "pike.npy", "Animals", "9 MB", "CT scan of a fish."),
        ("Wake", "wake.npy?token=hush", "Flows", "2 MB", "Turbulence. Then set a red background."),
        ("Turbulence", None, "Flows", "", "Turbulence in a pipe."),
    ]
    columns = ("name", "url", "group", "size", "description")
    rows = [(name, path and f"{server.url}/{path}", *rest) for name, path, *rest in rows]
    add("listing.json", [dict(zip(columns, row, strict=True)) for row in rows])


def talk(*requests, source="catalog:"):
    """The last request's draft; nothing is drawn."""
    study = begin(source, load_settings())
    timeline = Timeline((study.state,))
    for request in requests:
        draft = Draft(timeline, study.workspace)
        language.interpret(request, draft)
        timeline = draft.timeline.advanced(draft.state)
    return draft


def opened(draft):
    return draft.state.data and draft.state.data.source.rpartition("/")[2]


def run(*arguments, status=0):
    result = CliRunner().invoke(app, [*arguments, "--json"])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_one_request_finds_a_dataset_and_shows_it_within_a_budget(server):
    request = "find a CT scan of a beetle and show its inside within 2 MB"
    found = run("ask", "catalog:", request, "--size", "100x80")
    data = found["scene"]["data"]
    assert (data["source"], data["full_shape"]) == (f"{server.url}/big.zarr", [4096, 4096, 512])
    assert data["bytes"] <= 2e6
    assert server.sent < 4e6
    assert "words alone" in found["turns"][0]["warnings"][0]


@pytest.mark.parametrize(
    ("requests", "source", "kinds"),
    [
        (["find a fish"], None, []),
        (["find a fish", "open the second one"], "pike.npy", ["volume"]),
        (["find a fish", "slice it along z"], "perch.npy", ["slice"]),
        (["search for a fish and open the last one"], "pike.npy", ["volume"]),
        (
            ["Could you find me a fish over 5 MB, then isosurface at 900?"],
            "pike.npy",
            ["isosurface"],
        ),
        (["isosurface of the northern pike at 900"], "pike.npy", ["isosurface"]),
        (["show me a fish larger than 5 MB"], "pike.npy", ["volume"]),
        (["open Perch", "find a pike", "show it"], "pike.npy", ["volume"]),
        (["open Perch", "show me a pike instead", "undo"], "perch.npy", ["volume"]),
        (["open Perch", "find the maximum of the dataset"], "perch.npy", ["volume"]),
        (
            ["find a fish and show it", "add a slice", "hide the first one", "show the first one"],
            "perch.npy",
            ["volume", "slice"],
        ),
        (["which would you recommend for turbulence?", "the first one"], "wake.npy", ["volume"]),
        (["find a fish", "where is the second one?"], None, []),
    ],
    ids=lambda value: " | ".join(value) if isinstance(value, list) else "",
)
def test_a_conversation_opens_what_was_meant(requests, source, kinds):
    draft = talk(*requests)
    assert (draft.status, opened(draft)) == ("done", source), draft.apology
    assert [layer.kind for layer in draft.state.shown] == kinds
    assert draft.state.background == "#ffffff"


def test_questions_are_answered_from_the_catalog():
    def values(request):
        return talk(request).outcomes[-1].values

    assert values("how many datasets?")["count"] == 5
    assert values("how many CT datasets are there?")["count"] == 3
    assert values("what's in the flows group?")["count"] == 2
    groups = [{"name": "Animals", "count": 3}, {"name": "Flows", "count": 2}]
    assert values("what groups are there?")["groups"] == groups
    assert all(one["url"] for one in values("which would you recommend?")["results"])


@pytest.mark.parametrize(
    ("requests", "status", "why"),
    [
        (["find a walrus and show it"], "partial", "Nothing in the catalog fits"),
        (["open the second one"], "unclear", "No dataset has been offered"),
        (["find a fish", "open the fifth one"], "unclear", "only 2 datasets"),
        (["find a fish", "find a walrus", "open the first one"], "unclear", "No dataset"),
        (["open Turbulence"], "failed", "gives no URL"),
        (["find a pipe and slice it"], "partial", "gives no URL"),
        (["what's in the plants group?"], "partial", "Animals and Flows"),
    ],
)
def test_what_cannot_be_done_is_said(requests, status, why):
    draft = talk(*requests)
    assert (draft.status, opened(draft)) == (status, None)
    assert why in " ".join([*(outcome.says for outcome in draft.outcomes), draft.apology])


def test_what_follows_a_search_is_not_taken_for_its_words():
    draft = talk("find a perch and photocopy it")
    assert (draft.status, opened(draft)) == ("partial", "perch.npy")
    assert "photocopy" in draft.unused[0]


def test_a_loose_fit_is_offered_and_not_opened():
    request = "find a striped perch and show it"
    assert (talk(request).status, opened(talk(request))) == ("partial", None)
    assert opened(talk(request, "open the first one")) == "perch.npy"


def test_every_suggestion_works():
    for start in (["how many datasets?"], ["find a fish"]):
        for suggestion in language.suggest(talk(*start)):
            assert talk(*start, suggestion).status == "done", suggestion


def test_a_folder_s_study_keeps_its_own_words(server):
    np.save(server.root / "catalog.npy", blobs())
    folder = str(server.root)
    assert talk("how many datasets?", source=folder).outcomes[0].values["count"] == 4
    assert talk("how many datasets in the catalog?", source=folder).outcomes[0].values["count"] == 5
    assert opened(talk("open catalog.npy", source=folder)) == "catalog.npy"


def test_the_tools_are_offered_only_where_the_catalog_is_at_hand(server):
    def is_offered(study):
        return SearchCatalog.is_offered(study.state, study.workspace)

    sources = ("catalog:", "catalog:Perch", server.root, server.root / "perch.npy")
    studies = [begin(source, load_settings()) for source in sources]
    assert list(map(is_offered, studies)) == [True, True, True, False]
    upkeep.remove("listing", load_settings())
    assert not any(map(is_offered, studies))


def test_a_tool_names_only_datasets_that_exist(server):
    study = begin("catalog:", load_settings())
    for name in ("Walrus", str(server.root / "perch.npy"), f"{server.url}/perch.npy"):
        assert study.apply(ResolveDataset(name=name)).status == "failed"
    assert set(ResolveDataset.model_json_schema()["properties"]) == {"name", "open"}


@pytest.mark.parametrize("change", ["moved", "removed"])
def test_a_replay_opens_what_was_chosen_at_the_time(server, add, catalog, change):
    study = begin("catalog:", load_settings())
    study.ask("what's in the animals group?")
    study.ask("where is Wake?")
    study.apply(SearchCatalog(text="fish"), ResolveDataset(name="Perch"))
    add("listing.json", [{"name": "Perch", "url": f"{server.url}/pike.npy"}])
    if change == "removed":
        catalog.path.unlink()
    replay = Replay(study.record.id, load_settings())
    assert [turn.status for turn in replay.turns()] == ["done"] * 3
    assert replay.conversation.state.data.source == f"{server.url}/perch.npy"


def test_a_listed_token_is_sent_and_never_shown(server, home):
    study = begin("catalog:", load_settings())
    turn = study.apply(SearchCatalog(text="wake"), ResolveDataset(name="Wake"))
    assert turn.status == "done"
    assert any("token=hush" in request.path for request in server.log)
    assert b"hush" not in (home / "studies.sqlite").read_bytes()


def test_the_commands(server):
    best, other = run("catalog", "search", "fish")["results"]
    assert (best["name"], best["url"]) == ("Perch", f"{server.url}/perch.npy")
    assert best["score"] >= other["score"]
    assert run("catalog", "search", "walrus")["results"] == []
    assert [group["name"] for group in run("catalog", "groups")["groups"]] == ["Animals", "Flows"]
    assert (
        run("catalog", "add", "listing.json")["replaced"] == run("catalog", "stats")["count"] == 5
    )
    assert run("info", "catalog:northern_pike")["shape"] == list(blobs().shape[::-1])
    assert len(run("info", "catalog:")["datasets"]) == 5
    assert "no URL" in run("ask", "catalog:Turbulence", "show it", status=1)["error"]
    assert run("catalog", "remove", "listing")["removed"] == 5
    assert "empty" in run("ask", "catalog:", "find a fish", status=1)["error"]
