"""What holds for any request."""

import random
import re
import shlex
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ocula import language
from ocula.actions.base import REGISTRY
from ocula.engine.draft import Draft
from ocula.language.scene.phrases import scene_grammar
from ocula.state.scene import Scene

MANUAL = Path(__file__).parents[3] / "docs" / "requests.md"
STARTS = [
    ("ball.vti",),
    ("ball.vti", "isosurface at 500", "isosurface at 1500", "axial slice 10"),
    ("ball.vti", "volume render", "threshold above 900"),
    ("mouse.vti", "show the heart and the liver"),
    ("sample:vortex", "streamlines", "slice"),
    ("sample:ocean", "show it"),
    ("",),
]
REQUESTS = [
    "isosurface at 900 in red",
    "add a sagittal slice at 12",
    "hide the second surface",
    "make the slice half transparent",
    "view from the top and zoom in",
    "clip away the front half",
    "crop x from 5 to 20",
    "what is the mean above 500",
    "black background, no colour bar",
    "threshold between 900 and 1200",
    "use the magma colormap from 0 to 1000",
    "rotate 30 degrees to the left",
]
MORE_WORDS = (
    "heart liver pressure velocity temperature ball mouse 0 1 2 3 12 0.5 900 -4 1e30 50% , . : and"
)


def shuffled_requests(seed, count):
    """Real requests with words swapped in, and word salad."""
    rng = random.Random(seed)
    grammar = scene_grammar()
    known = sorted(grammar.words)
    common = " ".join([*REQUESTS, MORE_WORDS]).split()
    for _ in range(count):
        words = rng.choice(REQUESTS).split() if rng.random() < 0.6 else []
        for _ in range(rng.randint(1, 2 if words else 7)):
            at = rng.randint(0, len(words))
            words[at : at + rng.randint(0, 1)] = [rng.choice(rng.choice([known, common, common]))]
        yield " ".join(words)


def picture(scene):
    """All of a scene but the order and ids of its layers, and what "it" means."""
    if not isinstance(scene, Scene):  # A result was plotted.
        return scene.but(revision=0)
    layers = sorted(layer.but(id=0).model_dump_json() for layer in scene.layers)
    return layers, scene.but(layers=(), focus=(), revision=0)


@pytest.mark.parametrize("count", [20, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("start", STARTS, ids=" / ".join)
def test_any_words_get_an_honest_status_and_a_true_replay(talk, start, count):
    conversation = talk(*start)
    for request in shuffled_requests(str(start), count):
        draft = conversation.try_(request)
        assert (draft.status == "done") == (not draft.apology), request
        if draft.status in ("unclear", "failed"):
            assert draft.state == conversation.scene, request
        replay = Draft(conversation.timeline, conversation.workspace)
        for step in (step for step in draft.steps if step.outcome):
            replay.apply(type(step.action)(**step.action.parameters))
        assert picture(replay.state) == picture(draft.state), request


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    text=st.text(max_size=60), before=st.sampled_from(["", "isosurface at ", "title ", "slice "])
)
def test_no_text_raises(talk, text, before):
    draft = talk("ball.vti").try_(before + text)
    assert draft.status == "done" or draft.apology


@pytest.mark.parametrize("request_", REQUESTS)
def test_an_unknown_word_is_never_done(talk, request_):
    conversation = talk(*STARTS[1])
    assert conversation.try_(request_).status == "done"
    words, rng = request_.split(), random.Random(request_)
    for at in range(len(words) + 1):
        stranger = rng.choice(["pancreas", "voronoi", "feathered", "quux", "upload", "helical"])
        draft = conversation.try_(" ".join([*words[:at], stranger, *words[at:]]))
        assert draft.status != "done"
        assert stranger in " ".join(draft.unused)


@pytest.mark.parametrize(
    "parts",
    [
        ("isosurface at 900 in red", "black background", "a coronal slice in magma"),
        ("volume render", "view from the top", "1600x1200"),
        ('title it "Run 7"', "threshold above 900 in blue", "no axes"),
        ("a contour", "at 900", "in ivory"),
    ],
)
def test_the_order_of_independent_parts_does_not_matter(talk, parts):
    first, *others = (talk("ball.vti", ", ".join(order)).scene for order in permutations(parts))
    assert all(picture(other) == picture(first) for other in others)


@pytest.mark.parametrize("request_", REQUESTS)
def test_manners_and_capitals_change_nothing(talk, request_):
    conversation = talk(*STARTS[1])
    plain = conversation.try_(request_)
    for dressed in (request_.upper(), f"Hi! Could you please {request_}? Thanks a lot."):
        draft = conversation.try_(dressed)
        assert draft.status == "done"
        assert [step.action for step in draft.steps] == [step.action for step in plain.steps]


@pytest.mark.parametrize(
    "start", [*STARTS, ("sample:cells", "show it"), ("sample:head", "bone")], ids=" / ".join
)
def test_every_suggestion_works(talk, start):
    conversation = talk(*start)
    suggestions = language.suggest(Draft(conversation.timeline, conversation.workspace))
    assert suggestions
    for suggestion in suggestions:
        assert conversation.try_(suggestion).status == "done", suggestion


@pytest.mark.parametrize(
    "action",
    [one for one in REGISTRY.values() if one.__module__.startswith("ocula.actions.scene")],
    ids=lambda action: action.action,
)
def test_the_examples_of_an_action_lead_to_it(talk, action):
    """It may then be refused, since the examples are of other data."""
    starts = [
        ("ball.vti", "volume render", "isosurface at 500", "slice", "hide the isosurface"),
        ("ball.vti", "slices 5 and 9", "threshold above 900", "clip it"),
        ("sample:vortex",),
        ("mouse.vti",),
    ]
    for example in action.examples:
        example = re.sub(r"tooth|engine\.vti", "mouse", example)
        tried = (step.action for start in starts for step in talk(*start).try_(example).steps)
        assert any(isinstance(one, action) for one in tried), example


def manual_commands():
    lines = MANUAL.read_text(encoding="utf-8").replace("\\\n", " ").splitlines()
    return [shlex.split(line)[2:] for line in lines if line.startswith("ocula ask sample:")]


@pytest.mark.parametrize("command", manual_commands(), ids=lambda command: command[1])
def test_the_manual_s_examples_are_understood(talk, command):
    source, *requests = command
    conversation = talk(source)
    for request in requests:
        assert conversation.say(request).outcomes
