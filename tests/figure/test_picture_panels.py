"""Pictures of scenes among a figure's lettered panels."""

import json
import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from typer.testing import CliRunner

import ocula
from ocula import language
from ocula.cli.commands import app
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.runtime.r import rscript
from ocula.settings import load_settings
from ocula.study import opening
from tests.pictures import blobs, image


@pytest.fixture
def folder(tmp_path):
    image(blobs()).save(tmp_path / "blobs.vti")
    (tmp_path / "doses.csv").write_text("dose,effect\n1,2\n2,5\n3,7\n4,8\n5,8.5\n")
    return tmp_path


def read(source, *requests):
    """The last draft, with nothing drawn."""
    begun = opening.begin(source, load_settings())
    timeline = Timeline((begun.state,))
    for request in requests:
        language.interpret(request, draft := Draft(timeline, begun.workspace))
        timeline = draft.timeline.advanced(draft.state)
    return draft


def contents(figure):
    return [
        "+".join(layer.kind for layer in panel.picture.shown)
        if panel.picture
        else panel.intent.recipe.kind
        for panel in figure.panels
    ]


SURFACE = "isosurface at 0.5"


@pytest.mark.parametrize(
    ("requests", "panels"),
    [
        ([SURFACE, "make this panel A"], ["isosurface"]),
        (["(a) isosurface at 0.5 (b) a slice"], ["isosurface", "slice"]),
        ([SURFACE, "use it as a panel", "panel B: profile along x"], ["isosurface", "line"]),
        (
            [f"a figure with an {SURFACE} as panel A and the same from above as panel B"],
            ["isosurface", "isosurface"],
        ),
        (
            [SURFACE, "make this panel A", "add a slice", "add this to the figure"],
            ["isosurface", "isosurface+slice"],
        ),
        (
            [SURFACE, "make this panel A", "replace panel A with a volume rendering"],
            ["volume"],
        ),
        (
            [SURFACE, "histogram, then add it as a panel", "add the 3D view as panel A"],
            ["isosurface", "line"],
        ),
        (
            [SURFACE, "make this panel A", "add a panel with a scatter plot of doses.csv"],
            ["isosurface", "scatter"],
        ),
        (
            ["(a) isosurface at 0.5 (b) a slice", "remove panel A"],
            ["slice"],
        ),
    ],
)
def test_words_make_panels(folder, requests, panels):
    draft = read(folder / "blobs.vti", *requests)
    assert draft.status == "done", draft.apology
    assert contents(draft.state) == panels


def test_a_plot_is_joined_by_a_volume_beside_it(folder):
    draft = read(folder / "doses.csv", "effect vs dose", "add a slice of blobs.vti as panel B")
    assert contents(draft.state) == ["scatter", "slice"]


def test_what_is_added_to_the_figure_need_not_be_a_panel(folder):
    draft = read(folder / "blobs.vti", "slice", "add a scale bar to the figure")
    assert draft.status == "done" and draft.state.annotations.scalebar


def test_words_for_one_panel_change_no_other(folder):
    both = "(a) isosurface at 0.5 in blue (b) isosurface at 0.3 in blue"
    figure = read(folder / "blobs.vti", both, "in panel A, make it red").state
    assert [scene.layers[0].color for scene in figure.pictures] == ["#ff0000", "#0000ff"]


@pytest.mark.parametrize(
    ("request_", "why"),
    [
        ("make this panel D", "the next one is B"),
        ("add a panel with a pony", "pony"),
        ("add study 0000 as panel B", "no study 0000"),
    ],
)
def test_what_cannot_be_a_panel_changes_nothing(folder, request_, why):
    draft = read(folder / "blobs.vti", SURFACE, "make this panel A", "back to the scene", request_)
    assert draft.status in ("failed", "unclear") and why in draft.apology
    assert draft.state == draft.timeline.present


@pytest.mark.slow
def test_the_page_has_the_journals_size_and_all_its_text_is_text(folder):
    first = ocula.open(folder / "blobs.vti")
    first.ask(f"{SURFACE} in red")
    requests = [
        "effect vs dose",
        f"add study {first.id} as panel B",
        "add a slice of blobs.vti with a scale bar as panel C",
        'in panel C, title it "$x$ & `q`"',
        "183 mm wide",
    ]

    def run(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    found = run("ask", folder / "doses.csv", *requests, "--out", folder / "out")
    (page,) = PdfReader(found["files"]["pdf"]).pages
    assert float(page.mediabox.width) / 72 * 25.4 == pytest.approx(183, abs=0.5)
    assert {"heat", "0.6"} <= set(page.extract_text().split())
    texts = re.findall(r">([^<]+)</text>", (folder / "out/figure.svg").read_text())
    assert {"A", "B", "C", "heat", "$x$ &amp; `q`"} <= set(texts)

    pixels = np.asarray(Image.open(found["files"]["image"]).convert("RGB")).astype(int)
    rows, columns = np.nonzero((pixels[..., 0] > 150) & (pixels[..., 1:].max(axis=-1) < 60))
    assert rows.size > 5000
    assert rows.max() < len(pixels) / 2 and columns.min() > pixels.shape[1] / 2

    (folder / "out/figure.png").unlink()
    command, environment = rscript()
    subprocess.run([*command, "figure.R"], cwd=folder / "out", env=environment, check=True)
    assert Image.open(folder / "out/figure.png").size == pixels.shape[1::-1]

    first.ask("make it blue")
    again = run("replay", found["study"], "--out", folder / "again")
    assert np.array_equal(Image.open(again["files"]["image"]).convert("RGB"), pixels)
