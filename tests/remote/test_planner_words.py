"""Words about reading, interpreted on a pyramid and on a small file, with no picture drawn."""
# ruff: noqa: F811

import pytest

from ocula import language
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.settings import Settings
from ocula.study.opening import first_state
from tests.remote.planned import served  # noqa: F401


def turn(timeline, workspace, request):
    draft = Draft(timeline, workspace)
    language.interpret(request, draft)
    return draft


@pytest.fixture(scope="module")
def say(served):
    """After an isosurface, drawn from level 1 of 0 to 2."""
    workspace = Workspace(Settings(transfer="140kB"))
    start = Timeline((first_state(served / "ball.zarr", workspace, None, None, 0),))
    timeline = start.advanced(turn(start, workspace, "isosurface at 70").state)
    return lambda request: turn(timeline, workspace, request)


@pytest.mark.parametrize(
    ("request_", "size"),
    [
        ("use 64 MB", 64e6), ("Use up to 64MiB.", 2**26), ("stay under 500 kb please", 5e5),
        ("raise the transfer budget to 1.5 GB", 1.5e9), ("budget: 20 megabytes", 2e7),
        ("don't download more than 3 MB", 3e6), ("you can use a gigabyte", 1e9),
        ("limit downloads to 100 megs", 1e8), ("can you keep it within 2 MB?", 2e6),
        ("set the limit to 1,500 kB", 1.5e6), ("8 MB max", 8e6), ("allow half a GB", 5e8),
        ("make it red, using at most 5 MB", 5e6), ("with a 4 MB budget, add a slice", 4e6),
        ("use 32 MB of memory and view from the top", 32e6), ("show its inside within 2 MB", 2e6),
    ],
)  # fmt: skip
def test_sizes(say, request_, size):
    draft = say(request_)
    assert (draft.status, draft.state.budget.transfer) == ("done", size)


@pytest.mark.parametrize(
    ("request_", "level"),
    [
        ("full resolution here", 0), ("Full res, please", 0), ("show it at native resolution", 0),
        ("load this region at the highest resolution", 0), ("don't downsample", 0),
        ("go to full resolution", 0), ("I want the original resolution for this part", 0),
        ("make it blue at full resolution", 0), ("show me the full-resolution version", 0),
        ("finer", 0), ("a bit more detail", 0), ("higher resolution", 0), ("coarser", 2),
        ("lower the resolution", 2), ("use a coarser level", 2), ("resolution level 2", 2),
        ("full resolution within 2 MB", 0), ("back to the default resolution", 1),
    ],
)  # fmt: skip
def test_levels(say, request_, level):
    draft = say(request_)
    assert (draft.status, [read.level for read in draft.state.reads]) == ("done", [level])


@pytest.mark.parametrize(
    "request_",
    [
        'title it "Full resolution, 64 MB"', "title it Full resolution scan", "4K resolution",
        "keep the png under 2 MB", "don't use full resolution", "higher resolution for print",
        "pyramid level 7", "make the streamlines finer",
    ],
)  # fmt: skip
def test_words_that_leave_the_budget_alone(say, request_):
    assert say(request_).state.budget.model_dump(exclude_defaults=True) == {"transfer": 140_000}


def test_words_beside_a_budget_are_owned_up_to(say):
    draft = say("use 2 MB and feather it")
    assert (draft.status, "feather" in draft.unused[0]) == ("partial", True)


def test_undo_comes_before_a_new_budget(say):
    draft = say("undo and use 2 MB")
    assert (draft.status, draft.state.layers, draft.state.budget.transfer) == ("done", (), 2e6)
