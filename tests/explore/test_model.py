"""The model's policy, with scripted replies: this shows the plumbing, and no model's quality."""

import pytest

from ocula.explore.model import MOST_TOKENS
from ocula.models.team import tokens_in
from tests.agents.server import Status, has_picture
from tests.explore.conftest import ball, flawed, noise


def test_a_model_steers_and_its_numbers_are_checked(server, opened):
    summary = "There is a void at x = 12. It is 913 mm wide. It looks like a <i>pore</i>."
    server.says(
        {"why": "See inside.", "isovolume": [0, 60]},
        {"why": "Done.", "move": 0},
        {"summary": summary},
    )
    turn = opened(flawed()).explore("find anything unusual")
    assert (turn.status, turn.values["steps"], turn.tokens) == ("done", 2, 360)
    assert "add_isovolume" in [step["action"] for step in turn.actions]
    assert "void at x = 12. It looks like" in turn.reply and "913" not in turn.reply
    assert "Left out: 1 sentence" in turn.reply
    for words in ("like a void", "11 steps left", "How much it shows", "0. Stop", "median"):
        assert words in server.prompt(0)
    assert has_picture(server.calls[0])


@pytest.mark.usefixtures("unillustrated")
def test_a_choice_that_cannot_be_made_never_reaches_the_engine(server, opened):
    server.says(
        {"why": "", "isovolume": [5000, 6000]}, {"why": "", "move": 0}, {"summary": "Two things."}
    )
    turn = opened(flawed()).explore("find anything unusual")
    assert all(step["ok"] for step in turn.actions) and "could not be made" in server.prompt(1)


@pytest.mark.usefixtures("unillustrated")
def test_the_built_in_policy_takes_over_from_a_model_that_fails(server, opened):
    server.says(Status(401, "no key"))
    turn = opened(flawed()).explore("find anything unusual")
    assert len(turn.values["findings"]) == 2 and "took over" in turn.reply


@pytest.mark.usefixtures("unillustrated")
def test_prompts_stay_small_however_much_is_found(server, opened):
    values = noise() + sum(40 * ball((6 + 5 * n, 8 + n % 2 * 24, 20), 2) for n in range(8))
    server.says(
        *({"why": "w" * 900, "isovolume": [110 + n, 200]} for n in range(5)), {"summary": "."}
    )
    turn = opened(values).explore("find anything unusual " + "about the zebra " * 200, steps=6)
    assert turn.values["stopped"] != "" and len(server.calls) == 6
    assert max(tokens_in(server.prompt(n)) for n in range(6)) <= MOST_TOKENS
