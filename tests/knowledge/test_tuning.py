import csv
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from typer.testing import CliRunner

from ocula.cli.commands import app
from ocula.errors import OculaError
from ocula.knowledge.tuning import adoption, others, run
from ocula.knowledge.tuning.files import alone_in
from ocula.knowledge.tuning.judge import judge
from ocula.knowledge.tuning.measures import Change, compare
from ocula.knowledge.tuning.pairs import Pair, add_drafts, open_picture, read_pairs
from ocula.knowledge.tuning.split import Split, split
from ocula.models import vision
from ocula.models.team import Team
from ocula.models.vision.scope import Scope
from ocula.settings import load_settings
from tests.agents.conftest import server  # noqa: F401

FROZEN = Path(__file__).parent / "tuning"
ORGANS = ("liver", "heart", "lung", "kidney", "spleen")
SAME = Change(0.8, 0.8, 1.0)


def scrawl(seed, color="red", behind="white"):
    picture = Image.new("RGB", (128, 128), behind)
    corners = np.random.default_rng(seed).integers(8, 120, 12).tolist()
    ImageDraw.Draw(picture).polygon(corners, fill=color)
    return picture


def write_table(folder, *rows, header=("picture", "caption")):
    with (folder / "captions.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    for number in range(4):
        scrawl(number).save(folder / f"{number}.png")
    write_table(folder, *((f"{n}.png", f"The {ORGANS[n]}.") for n in range(4)))
    return folder


def tune(*arguments, status=0):
    result = CliRunner().invoke(
        app, ["tune", *map(str, arguments), "--json"], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return json.loads(result.stdout or "null")


def test_a_table_of_the_first_release_is_read(folder):
    shutil.copy(FROZEN / "captions-1.csv", folder / "captions.csv")
    pairs, notes = read_pairs(folder)
    assert pairs == [
        Pair(folder / "0.png", "The femur, seen from behind.", "knee: label 1 femur", "1"),
        Pair(folder / "1.png", "-5 °C isotherm", "sea: isosurface -5", "2"),
    ]
    assert notes == ["Left out 1 row with no caption.", "Uncorrected drafts: 1 of 2 captions."]


def test_a_table_is_read_as_a_spreadsheet_saves_it(folder):
    text = 'Our captions\r\n\r\nImage;Caption\r\n1.png;"Cœur,\nouvert "\r\n;\r\n0.png;Foie\r\n'
    (folder / "captions.csv").write_bytes(text.encode("cp1252"))
    found = [(pair.picture.name, pair.caption) for pair in read_pairs(folder)[0]]
    assert found == [("0.png", "Foie"), ("1.png", "Cœur, ouvert")]


def test_no_cell_is_written_as_a_formula_and_each_is_read_back(folder):
    captions = ["=1+1", "@SUM(A1)", "-5 °C line", "'quoted' word"]
    (folder / "captions.csv").unlink()
    for number, caption in enumerate(captions):
        add_drafts(folder, [Pair(folder / f"{number}.png", caption, caption)])
    with (folder / "captions.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if re.match("[-=@+]", cell)]
    assert [pair.caption for pair in read_pairs(folder)[0]] == captions


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("gone.png", "A cell."), "not there: gone.png"),
        (("0.png", "Another."), "more than one caption for 0.png"),
        (("../0.png", "A cell."), "path within"),
        (("", "A cell."), "names no picture"),
        (("text.png", "#NAME?"), "took it for a formula"),
        (("text.png", "word " * 200), "limit of 600"),
        (("text.png", "A cell."), "text.png is not a PNG"),
        (("cut.png", "A cell."), "cut.png: image file is truncated"),
        (("deep.png", "A cell."), "8 bits"),
    ],
)
def test_a_bad_row_is_named(folder, row, cause):
    (folder / "text.png").write_text("no picture")
    (folder / "cut.png").write_bytes((folder / "0.png").read_bytes()[:150])
    Image.fromarray(np.full((8, 8), 4000, "u2")).save(folder / "deep.png")
    write_table(folder, ("0.png", "A liver."), row, ("1.png", "A heart."))
    with pytest.raises(OculaError, match=cause):
        split(read_pairs(folder)[0])


def test_what_cannot_be_tuned_on_is_refused_before_any_training(folder, monkeypatch):
    monkeypatch.setattr(vision.weights, "has_extra", lambda: True)
    assert "no captions.csv" in tune(folder / "nowhere", status=1)["error"]
    write_table(folder, *((f"{n}.png", "A liver.") for n in range(4)))
    assert "two different captions" in tune(folder, status=1)["error"]
    write_table(folder, ("0.png", "A liver."), ("1.png", "A heart."))
    assert "only 2 different views" in tune(folder, status=1)["error"]
    tune(status=2)
    monkeypatch.setattr(vision.weights, "has_extra", lambda: False)
    assert "pip install 'ocula[vision]'" in tune(folder, status=1)["error"]


def test_a_second_run_in_the_same_place_is_refused(folder):
    with alone_in(folder), pytest.raises(OculaError, match="Another run"), alone_in(folder):
        pass


def test_a_picture_in_other_colours_or_mirrored_stays_with_its_original(tmp_path):
    pairs = []
    for seed in range(12):
        looks = scrawl(seed), scrawl(seed, "cyan", "black"), ImageOps.mirror(scrawl(seed))
        for look, picture in enumerate(looks):
            picture.save(path := tmp_path / f"{look}-{seed}.jpg")
            pairs.append(Pair(path, f"Shape {seed}", f"{look} {seed}"))
    parts = split(pairs)
    taught, held = ({pair.caption for pair in some} for some in (parts.training, parts.held_out))
    assert (len(parts.held_out), len(held), len(taught)) == (9, 3, 9)


def test_two_views_of_each_subject_are_held_out_unless_they_look_like_the_others(tmp_path):
    pairs = []
    for place, organ in enumerate(("liver", "heart", "ball")):
        for view in range(6):
            picture = scrawl(99 if organ == "ball" else 10 * place + view)
            picture.save(path := tmp_path / f"{organ}{view}.png")
            pairs.append(Pair(path, organ, organ, str(view)))
    parts = split(pairs)
    assert [pair.subject for pair in parts.held_out] == ["liver", "liver", "heart", "heart"]
    assert [pair.subject for pair in parts.twins] == ["ball", "ball"]


def test_an_epoch_has_each_pair_once_and_some_rehearsal():
    training = [Pair(Path(f"{n}.png"), "ours") for n in range(20)]
    rehearsed = [Pair(Path(f"other{n}.png"), "theirs") for n in range(6)]
    order = [pair for batch in run.batches(training, rehearsed, 26) for pair in batch]
    assert [order.count(pair) for pair in training + rehearsed] == [2] * 26
    assert not {one.name for one in others.REHEARSED} & {one.name for one in others.TESTED}


def test_an_adapter_speaks_only_for_pictures_like_its_own(tmp_path):
    def at(degrees):
        return [[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]]

    Scope.of(map(at, (0, 4, 14))).write(tmp_path)
    covered = [Scope.read(tmp_path).covers(at(degrees)) for degrees in (-11, -9, 8, 23, 25, 180)]
    assert covered == [False, True, True, True, False, False]


def caption_of(organ):
    return f"An isosurface of the {organ} in a frog."


def compared(before, after):
    """Of two views of each organ. Captions are as alike as 1 if the same, and else as 0."""
    parts = (
        [Pair(Path(f"{o}{view}"), caption_of(o), o, view) for o in ORGANS for view in views]
        for views in ("123", "45")
    )

    def embed(texts):
        return np.eye(len(texts))[[texts.index(text) for text in texts]]

    return compare(Split(*parts, []), before, after, embed)


RIGHT = [caption_of(organ) for organ in ORGANS for _ in range(2)]
GUESSES = [
    f"A {thing}."
    for thing in ["rock", "cloud", "shoe", "bird", "hat", "fish", "leaf", "cup", "kite", "frog"]
]


def test_the_measures_are_those_worked_out_on_paper():
    found = compared(GUESSES, RIGHT)
    assert found.vocabulary == Change(11, 12)
    assert (found.keywords["frog"], found.keywords["liver"]) == (Change(1, 10), Change(0, 2))
    # Five ties against five: U is 0, its mean 12.5, and its variance 25/12 × (11 − 240/90).
    assert (found.stability.before, found.stability.after) == (0, 1)
    assert found.stability.p == pytest.approx(0.00398, abs=1e-5)
    common, rare = np.log(6 / 5), np.log(6)
    assert found.agreement.before == pytest.approx(2 * common / (3 * common + rare) / 10)
    assert (found.agreement.after, found.agreement.p) == (1, pytest.approx(2 / 2**10))
    assert adoption.objections(found, SAME, None) == []


def test_a_constant_caption_is_perfectly_stable_and_is_not_adopted():
    found = compared(GUESSES, [caption_of("liver")] * 10)
    assert found.stability.after == 1 and found.agreement.p < 0.05
    [reason] = adoption.objections(found, SAME, None)
    assert "one caption given to every picture" in reason


def test_each_way_of_being_no_better_is_a_reason():
    good = compared(GUESSES, RIGHT)
    cases = {
        "not clearly more right on the 10": (
            compared(GUESSES, RIGHT[:2] + GUESSES[2:]),
            SAME,
            None,
        ),
        "not clearly more right on": (compared(RIGHT, RIGHT), SAME, None),
        "less stable": (replace(good, stability=Change(0.9, 0.5, 0.01)), SAME, None),
        "judge rates": (good, SAME, Change(0.5, 0.4, 0.3)),
        "other domains (0.70 against 0.80": (good, Change(0.8, 0.7, 0.5), None),
    }
    for cause, measures in cases.items():
        [reason] = adoption.objections(*measures)
        assert cause in reason


def test_facts_are_found_as_whole_words():
    assert others.recall("Two red Balls.", "red sphere/ball") == 1
    assert others.recall("A coloured sphere.", "red sphere/ball") == 0.5


def test_the_judge_rates_each_caption_once_and_alone(server):  # noqa: F811
    server.says({"score": 10}, {"score": 30}, {"score": 90})
    team = Team(load_settings(model="scripted", model_url=server.url))
    rated = judge(["liver", "heart"], ['a "rock"', "organ"], ["a liver", "organ"], team)
    assert (rated.before, rated.after, team.tokens) == (0.2, 0.6, 360)
    assert '{"reference": "liver", "candidate": "a \\"rock\\""}' in server.prompt(0)


def test_an_adopted_adapter_replaces_the_last_and_can_be_dropped(tmp_path, home):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / name).touch()
        adoption.adopt(tmp_path / name, vision.adopted_adapter(load_settings()))
    assert [path.name for path in home.rglob("*")] == ["adapter", "second"]
    assert [tune("--drop"), tune("--drop")] == [{"dropped": True}, {"dropped": False}]
    assert not list(home.iterdir()) and (tmp_path / "second" / "second").exists()


def test_a_checkpoint_of_the_first_release_is_read_and_a_damaged_or_newer_one_is_not(tmp_path):
    pytest.importorskip("safetensors")
    from ocula.knowledge.tuning.checkpoints import read_checkpoint

    found = read_checkpoint(frozen := FROZEN / "checkpoint-1.safetensors")
    assert (found.step, found.arrays["exp_avg/layer"].tolist()) == (30, [0.5, 0.25])
    whole = frozen.read_bytes()
    newer = whole.replace(b'"version":"1"', b'"version":"2"')
    for content, cause in ((whole[:-4], "damaged"), (newer, "newer Ocula")):
        (tmp_path / "checkpoint").write_bytes(content)
        with pytest.raises(OculaError, match=cause):
            read_checkpoint(tmp_path / "checkpoint")


@pytest.mark.slow
@pytest.mark.skipif(not vision.has_extra(), reason="needs the vision extra")
def test_real_steps_are_interrupted_and_end_as_unbroken_ones_do(folder, tmp_path, monkeypatch):
    from ocula.knowledge.tuning import captioner, training

    monkeypatch.setattr(others, "REHEARSED", [Pair(folder / "0.png", "Red.")])
    monkeypatch.setattr(others, "TESTED", [Pair(folder / "1.png", "red")])
    monkeypatch.setattr(others, "pairs_of", lambda known, settings: known)
    monkeypatch.setattr(captioner, "MOST_TOKENS", 8)
    begun, step = [], training.Trainer.step

    def step_unless_second(trainer):
        begun.append(trainer.done)
        if len(begun) == 2:
            raise KeyboardInterrupt
        step(trainer)

    monkeypatch.setattr(training.Trainer, "step", step_unless_second)
    command = folder, "--steps", 3, "--out", tmp_path / "runs"
    adopted = vision.adopted_adapter(load_settings())
    assert "resumes" in tune(*command, status=1)["error"]
    resumed = tune(*command)
    assert (resumed["resumed_at"], begun) == (1, [0, 1, 1, 2])
    assert not resumed["adopted"] and "2 held-out pictures" in resumed["reasons"][0]
    assert not adopted.exists()

    aside = Path(resumed["files"]["adapter"]).rename(tmp_path / "resumed")
    monkeypatch.setattr(adoption, "objections", lambda *measures: [])
    unbroken = tune(*command)
    assert (unbroken["resumed_at"], unbroken["adopted"]) == (0, True)
    assert len({(one / "adapter_model.safetensors").read_bytes() for one in (aside, adopted)}) == 1

    # What was measured from kept features is what the model in use says of the picture itself.
    said = next(one for one in unbroken["captions"] if one["after"] != one["before"])
    direct = vision.caption(load_settings(), open_picture(Path(said["picture"])), most_tokens=8)
    assert direct == said["after"]

    unlike = Image.effect_mandelbrot((64, 64), (-2, -1.5, 1, 1.5), 50)
    with_adapter = vision.caption(load_settings(), unlike, most_tokens=8)
    adoption.drop(adopted)
    assert with_adapter == vision.caption(load_settings(), unlike, most_tokens=8)
