"""Measurements asked for in plain words."""

import random
import shlex
from pathlib import Path

import numpy as np
import pytest

import ocula
from ocula.actions import measurements
from tests.language.scene.conftest import Talk, write
from tests.measurements.shapes import balls, series

SPOTS = ((10, 10, 12), 7, 200), ((28, 20, 12), 5, 120), ((34, 6, 6), 2, 250)
SCAN = balls(*SPOTS) + np.random.default_rng(0).uniform(0, 10, (24, 32, 40)).astype("f4")
LABELS = balls(*((at, radius, n) for n, (at, radius, _) in enumerate(SPOTS, 1))).astype("u1")
SIZES = np.bincount(LABELS.ravel())[1:].tolist()
STEPS = [balls(((10 + 5 * step, 16, 12), 3 + step, 1 + step / 2)) for step in range(3)]


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    from ocula.analysis.workspace import Workspace
    from ocula.settings import Settings

    folder = tmp_path_factory.mktemp("measured")
    write(folder / "scan.vti", scalars=SCAN)
    write(folder / "scan_mask.vti", scalars=LABELS)
    (folder / "scan_mask_labels.csv").write_text("label,name\n1,liver\n2,heart\n3,spleen\n")
    (folder / "run").mkdir()
    series(folder / "run", STEPS)
    workspace = Workspace(Settings(home=folder / "home", local_vision=False), folder)

    def last_turn(name, requests):
        conversation = Talk(folder / name, workspace)
        *before, last = requests.split(" | ")
        for request in before:
            conversation.say(request)
        return conversation.try_(last)

    return last_turn


def values_of(draft):
    assert draft.status == "done", draft.apology
    return {name: own for outcome in draft.outcomes for name, own in outcome.values.items()}


OF_THE_SCAN = [
    ("value at 10, 20, 3", "value", SCAN[3, 20, 10]),
    ("what's the intensity at voxel (10, 10, 12)?", "value", SCAN[12, 10, 10]),
    ("what fraction is above 100?", "fraction", sum(SIZES) / SCAN.size),
    ("mean of the top half", "mean", SCAN[12:].mean()),
    ("average in the box x 5 to 15, y 5 to 15, z 0 to 9", "mean", SCAN[:10, 5:16, 5:16].mean()),
    ("median on slice 12", "median", np.median(SCAN[12])),
    ("coronal slice 20 | what's the max in this slice?", "max", SCAN[:, 20].max()),
    ("crop x from 0 to 19 | std in the crop", "std", SCAN[..., :20].std()),
    ("mean within 7 voxels of (10, 10, 12)", "mean", SCAN[LABELS == 1].mean()),
    ("mean intensity inside label 2", "mean", SCAN[LABELS == 2].mean()),
    ("what's the 95th percentile", "value", np.percentile(SCAN, 95)),
    ("where is the maximum?", "position", np.argwhere(SCAN.max() == SCAN)[0][::-1]),
    ("how many pieces are there?", "count", 3),
    ("count the blobs above 150", "count", 2),
    ("how many objects above 50 are larger than 100 voxels?", "count", 2),
    ("isosurface at 150 and tell me its volume", "volume", SIZES[0] + SIZES[2]),
    ("isosurface at 60 | how big is the second largest piece?", "volume", SIZES[1]),
    (
        "isosurface at 60 | remove the smallest piece | what is its volume?",
        "volume",
        sum(SIZES[:2]),
    ),
    ("voxel size 2 mm | volume above 60 in ml", "volume", sum(SIZES) * 0.008),
    ("which piece is the brightest?", "position", SPOTS[2][0]),
    ("volume enclosed by the 60 isosurface", "volume", sum(SIZES)),
    (
        "isosurface at 60, remove the smallest piece and give the remaining volume",
        "count",
        sum(SIZES[:2]),
    ),
    ("how many cavities are there?", "count", 0),
    ("volume above 100", "volume", sum(SIZES)),
    ("line profile along x through (0, 10, 12), and its max", "max", SCAN[12, 10].max()),
    ("the three highest peaks", "count", 3),
    ("volume between z = 4 and z = 9", "volume", SCAN[4:10].size),
    ("area above 100 on axial slice 12", "area", (SCAN[12] > 100).sum()),
    ("bone volume, taking bone as over 150", "volume", SIZES[0] + SIZES[2]),
    ("what percentage of the scan is air (below 50)?", "fraction", (SCAN < 50).mean()),
    ("mean in a 7 voxel radius ROI at (10, 10, 12)", "mean", SCAN[LABELS == 1].mean()),
    ("isosurface at 150 | where is the minimum?", "min", SCAN.min()),
    ("how tall is the region above 150?", "spans", [34, 15, 16]),
    ("voxel size 2 mm | value at 20, 20, 24", "value", SCAN[12, 10, 10]),
    ("plot mean intensity as a function of depth", "means", SCAN.mean(axis=(1, 2), dtype=float)),
    ("the mean against x", "means", SCAN.mean(axis=(0, 1), dtype=float)),
    ("distance between (0, 0, 0) and (3, 4, 0)", "distance", 5),
]
OF_THE_LABELS = [
    ("how many nuclei are there?", "count", 3),
    ("what fraction of the image is nuclei?", "fraction", sum(SIZES) / LABELS.size),
    ("the heart's volume, for my thesis", "volume", SIZES[1]),
    ("heart: volume, area and centroid", "position", SPOTS[1][0]),
    ("is the liver larger than the heart?", "ratio", SIZES[0] / SIZES[1]),
    ("distance from the heart to the liver", "distance", np.hypot(18, 10)),
    ("the largest label", "volume", SIZES[0]),
    ("is the liver in one piece?", "count", 1),
    ("count the cells", "count", 3),
    ("which is the largest label?", "label", 1),
    ("how big is the heart?", "volume", SIZES[1]),
    ("show the heart and tell me its volume", "volume", SIZES[1]),
    ("how big is the heart and where is it?", "position", SPOTS[1][0]),
    ("volume of the heart and the liver", "volume", sum(SIZES[:2])),
    ("what's the average object volume?", "mean", np.mean(SIZES)),
    ("how many objects touch the border?", "count", 0),
    ("which label is at 28, 20, 12?", "label", 2),
    ("distance between nucleus 1 and nucleus 2", "distance", np.hypot(18, 10)),
    ("how far apart are labels 1 and 2?", "distance", np.hypot(18, 10)),
    ("mean intensity of scan.vti inside the liver", "mean", SCAN[LABELS == 1].mean()),
]
OF_THE_RUN = [
    (
        "how did it change between the first and last step?",
        "change",
        STEPS[2].mean() - STEPS[0].mean(),
    ),
    ("what's the highest value over all time steps?", "max", 2),
    ("how many blobs above 1.2 at each time step?", "last", 1),
    ("time series at 20, 16, 12", "last", 2),
    ("how fast is the largest blob moving?", "speed", 0.5),
    ("how much did the max drop from step 2 to step 0?", "change", -1),
    ("volume above 1.2 at the last time step", "volume", (STEPS[2] > 1.2).sum()),
    ("follow the largest blob", "displacement", 10),
    ("how far did the blob above 0.5 move from step 1 to step 2?", "distance", 5),
]
CASES = [
    (name, *case)
    for name, cases in (
        ("scan.vti", OF_THE_SCAN),
        ("scan_mask.vti", OF_THE_LABELS),
        ("run/series.pvd", OF_THE_RUN),
    )
    for case in cases
]


@pytest.mark.parametrize(("name", "request_", "key", "wanted"), CASES, ids=[c[1] for c in CASES])
def test_a_question_gets_its_number(talk, name, request_, key, wanted):
    assert values_of(talk(name, request_))[key] == pytest.approx(wanted, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "request_"), [c[:2] for c in CASES], ids=[c[1] for c in CASES])
def test_a_question_with_a_strange_word_is_never_done(talk, name, request_):
    *before, last = request_.split(" | ")
    words, rng = last.split(), random.Random(request_)
    words.insert(rng.randrange(len(words) + 1), rng.choice(["voronoi", "helical", "quux"]))
    assert talk(name, " | ".join([*before, " ".join(words)])).status != "done"


@pytest.mark.parametrize(
    ("name", "request_", "why"),
    [
        ("scan.vti", "how big is the pancreas?", 'cannot pick out "pancreas"'),
        ("scan.vti", "value at 10, 20", "three numbers"),
        ("scan.vti", "mean within 5 mm of (10, 10, 12)", "no unit"),
        ("scan.vti", "how many blobs are larger than 5 µm?", "as a volume"),
        ("scan.vti", "track the maximum", "only one time step"),
        ("scan.vti", "how many bubbles are there?", "which values"),
        ("scan_mask.vti", "mean intensity of the liver", "sizes, not values"),
        ("scan_mask.vti", "the fifth largest object", "Not carried out"),
        ("run/series.pvd", "track the blobs", "One thing"),
    ],
)
def test_what_cannot_be_measured_is_explained(talk, name, request_, why):
    draft = talk(name, request_)
    assert draft.status in ("unclear", "failed")
    assert why in draft.apology


@pytest.mark.parametrize(
    ("request_", "labels"),
    [
        ("show the largest label", [1]),
        ("show the two smallest organs", [3, 2]),
        ("Where is the spleen? Show it in purple.", [3]),
        ("find the smallest object and show it", [3]),
    ],
)
def test_what_is_measured_can_be_drawn(talk, request_, labels):
    draft = talk("scan_mask.vti", request_)
    assert draft.status == "done", draft.apology
    assert [layer.value for layer in draft.state.shown] == labels


@pytest.mark.parametrize(
    "action",
    [getattr(measurements, name) for name in measurements.__all__],
    ids=lambda action: action.action,
)
def test_the_examples_of_an_action_lead_to_it(talk, action):
    for example in action.examples:
        assert any(
            isinstance(step.action, action) for step in talk("run/series.pvd", example).steps
        )


@pytest.mark.slow
def test_the_manual_s_examples_are_answered():
    lines = (Path(__file__).parents[2] / "docs" / "measurements.md").read_text().splitlines()
    commands = [shlex.split(line)[2:] for line in lines if line.startswith("ocula ask ")]
    assert commands
    for source, *requests in commands:
        study = ocula.open(source)
        turns = [study.ask(request) for request in requests]
        assert all(turn.status == "done" and turn.values["level"] == 0 for turn in turns)
