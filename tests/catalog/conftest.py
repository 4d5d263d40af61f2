import json
import os

import pytest

from ocula.catalog import upkeep
from ocula.catalog.database import Catalog
from ocula.catalog.search import search
from ocula.errors import OculaError
from ocula.models import embeddings
from ocula.settings import load_settings
from tests.remote.server import Server

USERS_CACHE = os.environ.get("OCULA_CACHE")
install_model = embeddings.install
NOWHERE = "http://127.0.0.1:9"

# fmt: off
SHELF = [
    {"name": "Rhinoceros Beetle", "group": "Scans/Animals", "shape": [400, 300, 200],
     "dtype": "uint16", "description": "An industrial CT scan of a dried beetle."},
    {"name": "Perch", "group": "Scans/Animals", "shape": [100, 100, 100], "dtype": "uint8",
     "description": "CT scan of a freshwater fish."},
    {"name": "Knee", "group": "Scans/Medical", "shape": [256, 256, 64], "dtype": "int16",
     "description": "MRI of a human knee."},
    {"name": "Chest radiograph", "group": "Scans/Medical", "shape": [2000, 1500],
     "dtype": "uint16", "description": "A human chest, from the front."},
    {"name": "4D_micro_CT_sandstones", "group": "Rocks"},
    {"name": "Gearbox", "group": "Scans", "description": "CT scan of a car's transmission."},
    {"name": "MixingLayer", "group": "Flows", "shape": [512, 512, 512], "dtype": "float32",
     "timesteps": 100, "description": "Direct numerical simulation of turbulence."},
    {"name": "Wake", "group": "Flows", "shape": [64, 64, 64], "dtype": "float32", "timesteps": 1,
     "description": "Turbulence behind a cylinder."},
    *({"name": f"{code}_day_{model}_{run}", "group": "Climate", "years": years}
      for code in ("tasmax", "tas", "pr") for model in ("CESM2-WACCM", "CESM2", "CanESM5")
      for run, years in (("historical", "1950-2014"), ("ssp585", "2015-2100"))),
]
# fmt: on


@pytest.fixture(autouse=True)
def words_alone(tmp_path, monkeypatch):
    """An empty cache, into which the model is not downloaded."""
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(embeddings, "install", lambda settings=None: None)


@pytest.fixture(scope="session")
def embedder():
    """The real model, from the user's cache."""
    settings = load_settings(cache=USERS_CACHE) if USERS_CACHE else load_settings()
    try:
        install_model(settings)
    except OculaError as error:
        pytest.skip(f"the embedding model cannot be had: {error}")
    return embeddings.find_embedder(settings)


@pytest.fixture
def catalog(home):
    return Catalog(home)


@pytest.fixture
def add(tmp_path, catalog):
    """add("a.csv", content) writes a listing and adds it; it returns all entries, by name."""

    def added(name, content=None):
        if content is not None:
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            name = tmp_path / name
            name.write_bytes(content if isinstance(content, bytes) else content.encode())
        added.facts, _ = upkeep.add(str(name), load_settings())
        return {entry.name: entry for entry in catalog.first(10_000)}

    return added


@pytest.fixture
def shelf(add, catalog):
    """shelf("a fish") gives the names that are found in a small catalog."""
    rows = [
        row if "years" in row else row | {"url": f"{NOWHERE}/{n}"} for n, row in enumerate(SHELF)
    ]
    add("shelf.json", rows)
    return lambda text, model=None, **options: [
        match.entry.name for match in search(catalog, text, model, **options).results
    ]


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served").mkdir()
    with Server(tmp_path / "served") as running:
        yield running
