import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from benchmarks.run import BENCHMARKS
from ocula.cli.commands import app
from ocula.sources.tables.samples import TABLE_SAMPLES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("name", ["actions", "commands"])
def test_a_generated_reference_is_current(name):
    reference = runpy.run_path(str(ROOT / "docs" / f"{name}.py"))
    assert reference["PAGE"].read_text() == reference["page"](), f"run python docs/{name}.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    names = {}
    exec(code, names)
    assert {turn.status for turn in names["study"].turns} == {"done"}
    assert Path("skull.png").exists()


def commands(page):
    """The `ocula` lines of its code blocks."""
    lines = page.read_text().replace("\\\n", " ").splitlines()
    found = (line.removesuffix("&") for line in lines if re.match(r"( {4})?ocula [a-z]", line))
    return [
        [word for word in shlex.split(line, comments=True)[1:] if word != "&"] for line in found
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_have_only_options_that_exist(page):
    for words in commands(page):
        command = get_command(app)
        while hasattr(command, "commands"):
            command, words = command.commands[words[0]], words[1:]
        known = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        assert {word for word in words if re.match(r"--[a-z]", word)} <= known


def on_samples(page):
    return [one for one in commands(page) if one[0] == "ask" and one[1].startswith("sample:")]


@pytest.mark.slow
@pytest.mark.parametrize("page", [*filter(on_samples, PAGES)], ids=lambda page: page.name)
def test_the_examples_on_samples_are_done(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words in on_samples(page):
        is_scene = words[1].removeprefix("sample:") not in TABLE_SAMPLES
        result = CliRunner().invoke(app, [*words, *["--size", "320x240"] * is_scene])
        assert result.exit_code == 0, result.output


def test_make_bench_runs_every_benchmark():
    scripts = (path for path in ROOT.glob("benchmarks/*.py") if "__main__" in path.read_text())
    assert {line.split()[0] for line in BENCHMARKS.values()} == {s.stem for s in scripts} - {"run"}
