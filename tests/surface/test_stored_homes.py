"""A whole OCULA_HOME, put together from the stored files of each version, under the commands."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ocula.catalog import migrations as catalog
from ocula.cli.commands import app
from ocula.knowledge import storage
from ocula.knowledge.documents import shelf
from ocula.knowledge.features import index_file
from ocula.settings import load_settings
from ocula.store import migrations as journal

TESTS = Path(__file__).parents[1]
FILES = {
    "studies.sqlite": ("study/journals", journal.MIGRATIONS),
    "knowledge.sqlite": ("agents/knowledge", storage.MIGRATIONS),
    "catalog.sqlite": ("catalog/catalogs", catalog.MIGRATIONS),
    "documents.sqlite": ("knowledge/documents", shelf.MIGRATIONS),
    "feature_index.sqlite": ("knowledge/index", index_file.MIGRATIONS),
}
VERSIONS = range(1, max(len(migrations) for _, migrations in FILES.values()) + 1)


def run(*arguments, status=0):
    result = CliRunner().invoke(app, [*arguments, "--json"])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("name", FILES)
def test_each_version_of_each_file_is_stored(name):
    folder, migrations = FILES[name]
    stored = sorted(int(path.stem) for path in (TESTS / folder).glob("*.sql"))
    assert stored == list(range(1, len(migrations) + 1))


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_home_works_and_is_brought_up_to_date(version, home, tmp_path, monkeypatch):
    """A file with fewer versions than this is at its last."""
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    for name, (folder, migrations) in FILES.items():
        dump = (TESTS / folder / f"{min(version, len(migrations))}.sql").read_text("utf-8")
        with closing(sqlite3.connect(home / name)) as database:
            database.executescript(dump.replace("{cache}", load_settings().cache.as_posix()))

    assert run("catalog", "search", "CT of a walnut")["results"][0]["name"] == "Walnut"
    assert "shrunk surface" in str(run("modules", "list"))
    assert "melt.pdf" in str(run("docs", "list"))
    study = next(one for one in run("history")["studies"] if one["kind"] == "scene")
    stored = run("history", study["study"])["turns"]
    statuses = [turn["status"] for turn in stored]
    status = 1 if "failed" in statuses else 3 * (set(statuses) != {"done"})
    again = run("replay", study["study"], "--size", "160x120", status=status)
    assert [turn["status"] for turn in again["turns"]] == statuses
    question = "what do the documents say about the crucible?"
    (turn,) = run("ask", study["source"], question, "--study", study["study"])["turns"]
    assert "zirconia" in turn["reply"]
    assert run("history", study["study"])["turns"][0] == stored[0]
    run("improve")

    for name, (_, migrations) in FILES.items():
        with closing(sqlite3.connect(home / name)) as database:
            assert database.execute("PRAGMA user_version").fetchone() == (len(migrations),)
