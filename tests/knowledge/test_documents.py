"""Adding documents and asking them, by words alone unless a test says otherwise."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pypdf
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from ocula.knowledge.documents import reading
from ocula.knowledge.documents.shelf import MIGRATIONS
from ocula.models import embeddings
from ocula.models.hub import Download
from ocula.models.team import tokens_in
from ocula.settings import load_settings
from tests.agents.conftest import blind, opened, server, table, volume  # noqa: F401
from tests.agents.replies import act, step
from tests.agents.server import Status
from tests.pictures import SIZE

PAGES = [
    "We study the melting of basalt under a laser.\nThe furnace was built in the workshop.",
    "The specimen was scanned by the Mineral Physics Group in 2019.\n"
    "The crucible is made of sintered zir-\nconia and holds four grams.\n"
    "The molten pocket is at about 0.62.",
]
CRUCIBLE = "What do the docs say about the crucible?"
HTML = """<html><head><style>p {color: crucible}</style></head><body>
<nav>Crucible shop</nav>
<h2>Methods</h2>
<p>The <b>crucible</b> is
zirconia &amp; is kept dry.</p><script>crucible()</script></body></html>"""
find_embedder = embeddings.find_embedder


@pytest.fixture(autouse=True)
def by_words(monkeypatch):
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    monkeypatch.setattr(Download, "missing", lambda self, settings: ["tokenizer.json"])


def write_pdf(path, pages):
    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for text in pages:
            figure = Figure()
            figure.text(0, 0.5, text) if text else figure.figimage([[0, 1], [1, 0]])
            pdf.savefig(figure)
    return path


def run(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"])
    return json.loads(result.stdout) | {"exit": result.exit_code}


@pytest.fixture
def papers(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.fixture
def paper(papers):
    assert run("docs", "add", write_pdf(papers / "melt.pdf", PAGES))["exit"] == 0
    return papers / "melt.pdf"


@pytest.fixture
def ask(volume):  # noqa: F811
    return ocula.open(volume, size=SIZE).ask


@pytest.fixture
def model(server, blind):  # noqa: F811
    return server


@pytest.fixture
def with_model(opened, volume, model):  # noqa: F811
    return lambda: opened(volume)


@pytest.mark.parametrize(
    ("name", "content", "quoted"),
    [
        (
            "a.md",
            b"# Kit\n\nA laser.\n\n## Pot\nThe *crucible* is [dry](x).",
            '"Pot", line 6: "The crucible is dry."',
        ),
        (
            "a.md",
            b"| Part | Of |\n|-|-|\n| lid | tin |\n| crucible | clay |",
            'line 4: "Part: crucible; Of: clay"',
        ),
        (
            "a.txt",
            "A laser heats the rock from above.\r\n\r\nThe crucible is at 900 °C.".encode("cp1252"),
            'line 3: "The crucible is at 900 °C."',
        ),
        (
            "a.htm",
            b"<table><tr><th>Part<th>Of<tr><td>lid<td>tin\n<tr><td>crucible<td>clay",
            'line 2: "Part: crucible; Of: clay"',
        ),
        ("a.TXT", "The crucible is 5 µm².".encode("utf-16"), 'line 1: "The crucible is 5 µm²."'),
        ("a.html", HTML.encode(), '"Methods", line 4: "The crucible is zirconia & is kept dry."'),
    ],
)
def test_text_is_cited_by_section_and_line(ask, papers, name, content, quoted):
    (papers / name).write_bytes(content)
    run("docs", "add", papers)
    turn = ask(CRUCIBLE)
    assert turn.status == "done" and quoted in turn.reply and len(turn.values["passages"]) == 1


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (CRUCIBLE, "sintered zirconia"),
        ("according to the paper, what is the crucible made of", "zirconia"),
        ("Does melt.pdf mention zirconia?", "crucible"),
        ("search my documents for crucibles", "zirconia"),
        ('what do the docs say about "crucible" OR NOT (zirconia*?', "zirconia"),
        ("who scanned this?", "Mineral Physics Group"),
        ("When was it scanned?", "2019"),
    ],
)
def test_a_pdf_is_cited_by_page(ask, paper, question, answer):
    turn = ask(question)
    (passage,) = turn.values["passages"]
    assert turn.status == "done" and "melt.pdf, page 2" in turn.reply
    assert (passage["path"], passage["page"]) == (str(paper), 2) and answer in passage["text"]


@pytest.mark.parametrize(
    "question",
    [
        "What do the docs say about penguins?",
        "According to the paper, what is the price of the crucible?",
        "Who built the furnace?",
        "Who won the cup in 2019?",
    ],
)
def test_silence_is_said_and_is_not_done(ask, paper, question):
    turn = ask(question)
    assert turn.status == "unclear" and "silent" in turn.reply and not turn.values


def test_a_document_that_is_not_there_is_not_called_silent(ask, paper):
    turn = ask("What does other.pdf say about the crucible?")
    assert turn.status == "unclear" and "No document is named other.pdf" in turn.reply


def test_other_requests_stay_with_the_interpreter(ask, paper):
    assert "max" in ask("what is the maximum?").values
    assert not ask("can you make it look like a crucible?").values
    turn = ask(f"{CRUCIBLE} Make the background black")
    assert turn.status == "done"
    assert {"ask_documents", "set_background"} <= {one["action"] for one in turn.actions}
    assert ask("what do the docs say about penguins? Make the background red").status == "partial"


def test_a_readme_counts_by_itself_for_its_own_data(ask, table, tmp_path, home):  # noqa: F811
    assert "ocula docs add" in ask(CRUCIBLE).reply
    (tmp_path / "README").write_text(
        "other.vti: scanned by the Botany Lab in 2001.\nblobs.vti: scanned by the Geology Lab.\n\n"
        "In trial.csv, response is the fall in blood pressure."
    )
    reply = ask("who scanned this?").reply
    assert "Geology Lab" in reply and "Botany" not in reply
    assert ask("when was this scanned?").status == "unclear"
    assert "blood pressure" in ocula.open(table).ask("what does response mean?").reply
    assert not (home / "documents.sqlite").exists()


def test_adding_again_updates_and_a_replay_needs_no_documents(volume, paper, tmp_path):  # noqa: F811
    first = run("ask", volume, CRUCIBLE, "--out", tmp_path / "out")
    write_pdf(paper, ["The crucible is now made of platinum."])
    assert run("docs", "add", paper.parent)["updated"] == [str(paper)]
    reply = ocula.open(volume).ask(CRUCIBLE).reply
    assert "platinum" in reply and "zirconia" not in reply
    paper.write_bytes(b"%PDF-1.4 cut short")
    assert run("docs", "add", paper)["exit"] == 1
    assert [one["pages"] for one in run("docs", "list")["documents"]] == [1]
    paper.unlink()
    assert run("docs", "remove", "melt.pdf")["removed"] == [str(paper)]
    assert run("docs", "list")["documents"] == [] and run("docs", "remove", "melt.pdf")["exit"] == 1
    again = run("replay", first["study"], "--out", tmp_path / "out")
    assert again["turns"][0]["values"] == first["turns"][0]["values"] != {}


def test_each_bad_file_gets_a_message_and_the_rest_are_added(papers, monkeypatch):
    good = write_pdf(papers / "part.pdf", [PAGES[0], ""])
    write_pdf(papers / "scan.pdf", [""])
    (papers / "cut.pdf").write_bytes(good.read_bytes()[:900])
    locked = pypdf.PdfWriter(clone_from=good)
    locked.encrypt("secret")
    locked.write(papers / "locked.pdf")
    for name, content in {"empty.md": b"", "bytes.txt": bytes(9), "long.md": b"a" * 101}.items():
        (papers / name).write_bytes(content)
    monkeypatch.setattr(reading, "LARGEST_TEXT", 100)
    done = run("docs", "add", papers)
    causes = ["not text", "damaged", "no text", "encrypted", "larger than", "scanned"]
    assert [cause in why for cause, why in zip(causes, done["refused"], strict=True)] == [True] * 6
    assert (done["exit"], done["added"]) == (1, [str(good)]) and "1 page" in done["warnings"][0]
    assert "no file or folder" in run("docs", "add", papers / "absent")["error"]


def test_a_model_words_the_answer_but_cannot_add_to_it(with_model, model, paper):
    study = with_model()
    model.says("It is zirconia.", "It holds 75 grams of zirconia.", "NOT STATED", Status(401))
    right, invented, silent, refused = (study.ask(CRUCIBLE) for _ in range(4))
    assert "The model says: It is zirconia." in right.reply and "four grams" in model.prompt(0)
    assert "75" not in invented.reply and "left out" in invented.reply
    assert all("melt.pdf, page 2" in turn.reply for turn in (right, invented, refused))
    assert [turn.status for turn in (right, invented, silent)] == ["done", "done", "unclear"]
    assert study.ask("what do the docs say about penguins?").tokens == 0


def test_passages_and_earlier_studies_inform_a_plan(with_model, model, ask, paper, papers):
    rows = (f"## Request\n{'The pocket grows and grows. ' * 30}Run {n}." for n in range(60))
    (papers / "long.md").write_text("\n\n".join(rows))
    run("docs", "add", papers)
    assert ask('title it "eerie glow"').status == ask("white background").status == "done"
    request = "conjure the eerie molten pocket"
    model.says(act(step("add_isosurface", request, value=0.62)))
    turn = with_model().ask(request)
    assert turn.status == "done" and "0.62 is in melt.pdf, page 2" in turn.reply
    sent = model.prompt()
    assert "at about 0.62" in sent and "eerie glow" in sent and sent.count("\n## Request") == 1
    assert "furnace" not in sent and "white background" not in sent
    assert str(papers) not in sent and tokens_in(sent) < 4096 - 500


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_released_shelf_still_answers(version, home, ask):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "documents.sqlite")) as database:
        database.executescript((Path(__file__).parent / "documents" / f"{version}.sql").read_text())
    assert 'melt.pdf, page 2: "The crucible is zirconia."' in ask(CRUCIBLE).reply


@pytest.mark.slow
def test_real_documents_by_words_and_vectors(real_data, monkeypatch, home):
    monkeypatch.undo()
    monkeypatch.setenv("OCULA_HOME", str(home))
    if not find_embedder(load_settings()):
        pytest.skip("the embedding model is not installed")
    assert run("docs", "add", real_data / "docs")["warnings"] == []
    study = ocula.open(real_data / "volumes" / "engine.vti")
    assert "General Electric" in study.ask("who provided this?").reply
    assert "1150" in study.ask("what does the book say about the density of bone?").reply
    assert study.ask("what does the book say about the frog's diet?").status == "unclear"
