"""Which runs the words lead to. A run is given by its place in the sweep."""

import random

import pytest

import ocula
from ocula import language
from ocula.actions.base import REGISTRY
from ocula.engine.draft import Draft
from tests.ensembles.folders import NAMES, done, series_in

CHOICES = {
    "which runs have a peak speed above 60?": [4, 5],
    "Which of my simulations exceed 55 m/s?": [2, 4, 5],
    "whcih runs have a maxmum speed over 95": [4],
    "runs whose max velocity is at least 50 but less than 95": [2, 3, 5],
    "runs with 40 < peak speed < 95, sorted by viscosity": [2, 3, 5],
    "any runs where the peak is between 70 and 40?": [2, 3],
    "which runs never exceed 40?": [0, 1],
    "runs where the pressure drops below 45": [2, 4, 5],
    "runs where the pressure stays above 55": [0, 1],
    "runs where the x velocity goes above 45": [2, 4, 5],
    "how many runs have min pressure under 20 or re = 100": [0, 1, 4, 5],
    "simulations with a Reynolds number of 200 or more and viscosity 0.01": [2, 4],
    "runs with visc 0.1 and re 100 or 400": [1, 5],
    "runs with re 100 or 400 and peak above 35": [0, 4, 5],
    "runs with peak below 35 or peak above 80 and visc = 0.01": [1, 4],
    "runs with neither re 100 nor re 200": [4, 5],
    "Hi! I have a bunch of CFD runs here. Which ones hit 60?": [4, 5],
    "average of the peak speed for re 400": [4, 5],
    "compare peak speed across the runs": [0, 1, 2, 3, 4, 5],
    "do any of the runs have a peak of 59 exactly?": [2],
    "the re200 runs": [2, 3],
    "which cases use the central scheme?": [1, 3, 5],
    "runs where the scheme is not upwind and re > 100": [3, 5],
    "list all runs except those with re 200 and visc 0.1": [0, 1, 2, 4, 5],
    "which runs are above average in peak speed?": [4, 5],
    "which runs have a higher peak than run 4?": [2, 4, 5],
    "runs where more than 10% of the voxels are above 40": [4, 5],
    "which runs have a peak above 500?": [],
    "rank the runs by their peak": [4, 5, 2, 3, 0, 1],
    "order the runs by max speed, lowest first": [1, 0, 3, 2, 5, 4],
    "top 3 runs by peak speed": [4, 5, 2],
    "the two runs with the largest mean speed": [5, 4],
    "which run has the second highest peak?": [5],
    "which run has the minimum pressure?": [4],
    "which is the slowest run?": [1],
    "which has the higher peak, run 2 or run 4?": [3],
    "what's the lowest pressure in each simulation": [0, 1, 2, 3, 4, 5],
    "summary statistics for runs 2 to 4": [1, 2, 3],
    "which run has a peak speed closest to 55?": [2],
    "the 2 runs with a peak nearest 36": [0, 1],
    "which runs have the highest and lowest peak?": [4, 1],
    "the slowest and the fastest run": [1, 4],
    "re400 visc0.1 minus re 100, visc = 0.01": [0, 5],
    "which runs failed to load?": [],
}
FOLLOWING = {
    "which of those have visc 0.01?": [2, 4],
    "among those, which has the lowest peak?": [3],
    "rank them by peak speed": [4, 5, 2, 3],
    "drop the ones with re 400": [2, 3],
    "what about above 95?": [4],
    "which runs have re below 150?": [0, 1],
    "and the rest?": [0, 1],
    "list the runs except those with re 400": [0, 1, 2, 3],
    "does the peak correlate with re?": [0, 1, 2, 3, 4, 5],
    "summarise the others": [0, 1],
    "compare their histograms": [2, 3, 4, 5],
    "overlay the histograms of all runs except run 1": [1, 2, 3, 4, 5],
    "show the top two side by side": [4, 5],
    "open the top one": [4],
    "open the second": [3],
    "what is the mean of the last one?": [5],
    "run 5 minus run 1": [0, 4],
    "subtract run 5 from run 1": [4, 0],
}
STEPS = {
    "which runs have a peak speed above 50?": [1, 2],
    "when is the wind strongest?": [1],
    "at which time step does the mean peak?": [1],
    "time steps after t=10 with a max below 70": [2],
    "which step has the lowest peak? Go there.": [0],
    "the mean at each time step": [0, 1, 2],
    "when does the peak first exceed 50?": [1],
    "what is the first time the max is below 70?": [0],
    "the last step with a peak above 70": [1],
    "show the difference between hour 48 and hour 2": [2, 0],
    "show the first and last steps side by side": [0, 2],
}


def read(study, request):
    """Without drawing anything."""
    conversation = study._conversation
    draft = Draft(conversation._timeline, conversation.workspace)
    draft.last_actions = conversation.turns[-1].turn["actions"] if conversation.turns else ()
    language.interpret(request, draft)
    return draft


def answer(study, request, name="runs"):
    draft = read(study, request)
    assert draft.status == "done", (request, draft.apology)
    return [one.values[name] for one in draft.outcomes if name in one.values][-1]


def test_filters_and_ranks(study):
    for request, places in CHOICES.items():
        found = answer(study, request)
        found = sorted(found) if "sorted by" in request else found
        assert found == [NAMES[place] for place in places], request


def test_later_turns_speak_of_the_result(study):
    done(study, "which runs have a peak speed above 45?")
    for request, places in FOLLOWING.items():
        assert answer(study, request) == [NAMES[place] for place in places], request


def test_one_chosen_run_is_it_and_not_all_of_them(study):
    done(study, "which run has the highest peak?")
    assert answer(study, "show it") == answer(study, "show their histograms") == [NAMES[4]]
    assert answer(study, "overlay the histograms of all of them") == NAMES
    assert answer(study, "small multiples of a horizontal slice") == NAMES
    assert answer(study, "subtract the first from the last") == [NAMES[0], NAMES[5]]


@pytest.mark.parametrize("is_folder", [True, False])
def test_the_steps_of_a_series_are_runs(tmp_path, is_folder):
    index = series_in(tmp_path / "wind")
    study = ocula.open(index.parent if is_folder else index)
    for request, steps in STEPS.items():
        assert answer(study, request, "steps") == steps, request
    assert answer(study, "which runs have a peak above 70?") == ["wind_30.vti"]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("which runs have a peak vorticity above 3?", "vorticity"),
        ("rank the runs", "what to rank"),
        ("which runs have a speed between 3 and 9?", "which statistic"),
        ("runs with a peak above 10%", "percentage"),
        ("runs with (re 100 or peak above 80) and visc below 0.05", "Brackets"),
        ("summarise all 9 runs", "not 9"),
        ("open run 12", "6 runs"),
        ("the difference between runs 1, 2 and 3", "two runs"),
        ("runs where the scheme is above 3", "not a number"),
        ("the first run with a peak above 50", "Choose the runs first"),
        ("the difference between re 400 and re 100", "Several runs have re = 400"),
        ("which run has the highest mean for each viscosity?", "not of each"),
    ],
)
def test_what_cannot_be_done_says_why_and_changes_nothing(study, request_, cause):
    draft = read(study, request_)
    assert draft.status in ("unclear", "failed")
    assert cause in draft.apology
    assert draft.state == draft.timeline.present


@pytest.mark.slow
def test_an_unknown_word_is_never_done(study):
    done(study, "which runs have a peak speed above 45?")
    for request in [*CHOICES, *FOLLOWING]:
        words, rng = request.split(), random.Random(request)
        words.insert(rng.randrange(len(words) + 1), rng.choice(["quux", "voronoi", "helical"]))
        assert read(study, " ".join(words)).status != "done", words


def test_the_examples_of_an_action_lead_to_it(study):
    for action in [one for one in REGISTRY.values() if ".ensembles." in one.__module__]:
        for example in action.examples:
            outcomes = [step.action for step in read(study, example).steps if step.outcome]
            assert any(isinstance(one, action) for one in outcomes), example


def test_every_suggestion_works(study):
    for idea in done(study, "which runs have a peak above 45?").suggestions:
        assert read(study, idea).status == "done", idea


def test_words_about_one_dataset_stay_with_the_scene(tmp_path):
    study = ocula.open(series_in(tmp_path))
    done(study, "rank the steps by their peak")
    for request in (
        "go to the last time step",
        "what is the mean?",
        "histogram",
        "animate over time",
        "average speed over the whole run",
        "how much did the max drop from hour 30 to hour 48?",
        "where does the peak go over time?",
        "plot the speed at 3, 4, 5 over time",
        "the mean at the last step where the speed is above 30",
    ):
        draft = read(study, request)
        assert draft.status == "done"
        assert not any(".ensembles." in type(step.action).__module__ for step in draft.steps), (
            request
        )
