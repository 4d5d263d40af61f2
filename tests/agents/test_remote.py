"""A model at work on the catalog, and on data too large to read whole."""

import json

import pytest

import ocula
from ocula.catalog import upkeep
from ocula.models import embeddings
from ocula.settings import load_settings
from tests.agents.replies import SHRUNK, act, step
from tests.pictures import SIZE, pixels, tinted
from tests.remote.server import Server

REQUEST = "unearth whichever specimen glows and bare its heart"


@pytest.fixture
def site(tmp_path, home, monkeypatch):
    monkeypatch.setenv("OCULA_TRANSFER", "2MB")
    monkeypatch.setenv("OCULA_CACHE_SIZE", "0")
    monkeypatch.setattr(embeddings, "install", lambda settings=None: None)
    with Server(tmp_path) as running:
        entry = {"name": "Orb 7", "description": "A bright ball", "url": f"{running.url}/big.idx"}
        (tmp_path / "listing.json").write_text(json.dumps([entry]))
        upkeep.add(str(tmp_path / "listing.json"), load_settings())
        yield running


def test_it_searches_and_opens_only_what_the_catalog_has(opened, server, site, blind):
    def opening(**given):
        return act(step("resolve_dataset", "unearth", **given), more=True)

    server.says(
        act(step("search_catalog", "whichever specimen glows", text="bright ball"), more=True),
        opening(name="Firefly"),
        opening(name="Orb 7", address=f"{site.url}/big.zarr"),
        opening(name="Orb 7"),
        act(step("add_isosurface", "bare its heart", value=50)),
    )
    study = opened("catalog:", REQUEST)
    assert "Orb 7" in server.prompt(1) and "Firefly" in server.prompt(2)
    assert "no parameter address" in server.prompt(3) and "4096 × 4096 × 512" in server.prompt(4)
    assert study.state["data"]["shape"] == [128, 128, 16] and site.sent < 4e6


def test_a_module_gets_what_the_budget_allows(site, sandbox):
    study = ocula.open(f"{site.url}/big.idx", size=SIZE)
    turn = study.apply(ocula.actions.AddModule(code=SHRUNK, values={"isovalue": 50}))
    assert turn.status == "done" and tinted(pixels(turn), 0).sum() > 300
    assert study.state["data"]["bytes"] == 2**20 and site.sent < 4e6
