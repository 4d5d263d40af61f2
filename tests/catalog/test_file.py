import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ocula.catalog.entry import Entry
from ocula.catalog.migrations import MIGRATIONS
from ocula.catalog.search import search
from ocula.errors import OculaError

RELEASED = sorted((Path(__file__).parent / "catalogs").glob("*.sql"))


def write(catalog, script):
    catalog.path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(catalog.path)) as database:
        database.executescript(script)


def test_each_format_has_its_fixture():
    assert [int(path.stem) for path in RELEASED] == list(range(1, len(MIGRATIONS) + 1))


@pytest.mark.parametrize("script", RELEASED, ids=lambda path: path.stem)
def test_a_released_catalog_is_still_searched_and_added_to(catalog, add, script):
    """These files are never edited."""
    write(catalog, script.read_text(encoding="utf-8"))
    (match,) = search(catalog, "CT of a walnut under 10 MB", None).results
    assert match.entry == Entry(
        "Walnut",
        "http://127.0.0.1:9/walnut.zarr",
        group="Seeds",
        description="CT scan of a walnut.",
        alias="walnut",
        shape=(100, 200, 300),
        bytes=6_000_000,
    )
    assert catalog.named(match.entry.id) == [match.entry]
    assert search(catalog, "rain in 1990", None).results[0].entry.fields == ("pr",)
    assert len(add("more.json", [{"name": "Acorn"}])) == 3


def test_a_newer_or_damaged_catalog_is_refused_and_left_alone(catalog, add):
    write(catalog, f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    with pytest.raises(OculaError, match="newer Ocula"):
        add("a.json", [{"name": "a"}])
    catalog.path.write_bytes(b"not a database" * 99)
    with pytest.raises(OculaError, match="Cannot use the catalog"):
        add("a.json", [{"name": "a"}])
    assert catalog.path.read_bytes() == b"not a database" * 99


def test_an_interrupted_import_keeps_what_was_there(catalog, add, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    add("a.json", [{"name": "walnut"}])
    monkeypatch.setattr("ocula.catalog.index.add", interrupt)
    with pytest.raises(KeyboardInterrupt):
        add("a.json", [{"name": "acorn"}])
    assert [match.entry.name for match in search(catalog, "walnuts", None).results] == ["walnut"]


def test_looking_makes_no_file(catalog):
    assert "catalog is empty" in search(catalog, "walnut", None).says()
    assert not catalog.path.parent.exists()
