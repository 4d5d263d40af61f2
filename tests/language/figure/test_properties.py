"""What holds whatever the words are."""

import random

import pytest

from ocula.language import suggest
from ocula.language.figure.phrases import phrasebook
from ocula.sources.tables.samples import TABLE_SAMPLES

PLOTS = [
    "box plot of EGFR by stage",
    "scatter plot of EGFR against KRAS",
    "histogram of age",
    "survival by treatment",
]
CHANGES = [
    "facet by response",
    "legend at the bottom",
    "use the minimal theme",
    "only patients over 50",
    "89 mm wide",
    "no grid lines",
    "font size 9",
]
STRANGERS = ["bootstrapped", "wavelet", "hospital", "kurtosis", "winsorize", "quokka"]


@pytest.mark.parametrize("seed", range(30))
def test_a_meaningful_word_that_is_unknown_is_never_done(ask, seed):
    chance = random.Random(seed)
    words = f"{chance.choice(PLOTS)}, {chance.choice(CHANGES)}".split()
    stranger = chance.choice(STRANGERS)
    words.insert(chance.randint(0, len(words)), stranger)
    draft = ask("patients", " ".join(words))
    assert draft.status != "done"
    assert stranger in draft.apology


@pytest.mark.parametrize("seed", range(10))
def test_clauses_in_one_turn_do_what_they_do_in_several(ask, seed):
    chance = random.Random(seed)
    first, changes = chance.choice(PLOTS), chance.sample(CHANGES, 3)
    together = ask("patients", ". ".join([first, *chance.sample(changes, 3)]))
    apart = ask("patients", first, *changes)
    assert together.status == apart.status == "done"
    assert together.state.intent == apart.state.intent


@pytest.mark.parametrize("seed", range(40))
def test_any_row_of_known_words_is_answered(ask, seed):
    chance = random.Random(seed)
    known = sorted(phrasebook().grammar.words)
    own = ["EGFR", "age", "stage", "III", "Responder", "status", "by", "of", "and", ",", "1", "0.5"]
    words = [chance.choice(chance.choice((known, own))) for _ in range(chance.randint(1, 9))]
    draft = ask("patients", *chance.sample(PLOTS, seed % 2), " ".join(words))
    assert draft.status == "done" or draft.apology
    assert draft.outcomes or draft.state == draft.timeline.present


@pytest.mark.parametrize("table", TABLE_SAMPLES)
def test_suggestions_work(ask, table):
    for before in ([], ["plot this"]):
        offered = suggest(ask(table, *before))
        assert offered
        for request in offered:
            draft = ask(table, *before, request)
            assert draft.status == "done", (request, draft.apology)


def test_quoted_words_stay_text(ask):
    words = "no legend; log y axis, undo"
    draft = ask("patients", PLOTS[0], f'title it "{words}"')
    assert [step.action.action for step in draft.steps] == ["set_title"]
    assert draft.state.title == words


@pytest.mark.parametrize(
    ("request_", "why"),
    [("log of " * 40 + "age", "nested at most"), ("age > 50 and " * 100, "A sentence can have")],
    ids=["deep", "long"],
)
def test_past_a_limit_the_request_is_refused(ask, request_, why):
    draft = ask("patients", request_)
    assert not draft.outcomes
    assert why in draft.apology
