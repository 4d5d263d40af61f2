from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient

import ocula
from tests.pictures import SIZE, blobs

TOUR = Path(__file__).parents[2] / "examples" / "tour.ipynb"


def page(shown):
    return BeautifulSoup(shown if isinstance(shown, str) else shown._repr_html_(), "html.parser")


def test_a_study_shows_its_data_then_its_picture_and_its_words_stay_text():
    study = ocula.open(blobs(), size=SIZE)
    assert "32 × 28 × 24" in page(study).text and not page(study).img
    title = "<script>alert(1)</script> $5 to $6"
    turn = study.ask(request := f'isosurface at 0.5, titled "{title}"')
    for shown in page(turn), page(study):
        assert {tag.name for tag in shown.find_all()} == {"div", "b", "img"}
        assert shown.find(string=lambda text: title in text).find_parent(class_="mathjax_ignore")
    assert page(turn).img["alt"] == request
    assert page(turn).img["src"] == page(study).img["src"]


@pytest.mark.slow
def test_only_the_turn_that_makes_an_animation_plays_it():
    study = ocula.open(blobs(), size=SIZE)
    turns = study.ask("isosurface at 0.5, turntable with 4 frames"), study.ask("make it red")
    assert [page(turn).img["src"][:14] for turn in turns] == ["data:image/gif", "data:image/png"]


def test_the_example_is_stored_without_outputs():
    cells = nbformat.read(TOUR, 4).cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@pytest.mark.slow
def test_the_example_runs_and_shows_each_picture(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(TOUR, 4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    results = [output.data for output in outputs if "data" in output]
    shown = page("".join(result.get("text/html", "") for result in results))
    assert len(shown.find_all("img")) == 5
    assert {tag.text for tag in shown.select("b[style]")} == {"done"}
    assert "('done', 8)" in [result["text/plain"] for result in results]
    assert (tmp_path / "mass.pdf").read_bytes().startswith(b"%PDF")
