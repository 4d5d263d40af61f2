"""Particles, denials and remarks: what may be set aside, and what must not be."""

import pytest

BOX = "box plot of EGFR by stage → "
SCATTER = "scatter plot of EGFR against KRAS coloured by response → "
FIT = SCATTER + "add a regression line → "
WITHOUT_II = {"rows": "stage != 'II'"}

CASES = [
    (BOX + "leave stage II out", WITHOUT_II),
    (BOX + "take the stage II patients out of the plot", WITHOUT_II),
    (BOX + "set stage II aside", WITHOUT_II),
    (BOX + "stage II can go", WITHOUT_II),
    (BOX + "stage II should not be included", WITHOUT_II),
    (BOX + "everything outside stage II", WITHOUT_II),
    (BOX + "stage II is unreliable, so get rid of it", WITHOUT_II),
    (BOX + "stage III should come before stage II", {"order": "*"}),
    (BOX + "flop it on its side", {"horizontal": True}),
    (BOX + "our editor would like to see each patient", {"points.shown": True}),
    (SCATTER + "scale the points down", {"points.factor": "less"}),
    (SCATTER + "the dots are enormous. Smaller, please", {"points.factor": "less"}),
    (SCATTER + "move the legend from the right to the top", {"legend": "top"}),
    (SCATTER + "drop the legend to the bottom", {"legend": "bottom"}),
    (SCATTER + "legend title should be Outcome", {"color_title": "Outcome"}),
    (SCATTER + "without touching the colours, larger points", {"points.factor": "more"}),
    (SCATTER + "the printer mangled it, so use 600 dpi", {"dpi": 600}),
    (SCATTER + "double column, 170 x 90 mm", {"width_mm": 170, "height_mm": 90}),
    (SCATTER + "title: Growth of E. coli", {"title": "Growth of E. coli"}),
    (SCATTER + "x label Dose (g)", {"x_title": "Dose (g)"}),
    (SCATTER + "the dots are rather large", {"points.factor": "less"}),
    (SCATTER + "the dots look a little small", {"points.factor": "more"}),
    (SCATTER + "the dots should be big", {"points.factor": "more"}),
    (SCATTER + "make the dots look big", {"points.factor": "more"}),
    (FIT + "the trend line is too thick", {"fit.factor": "less"}),
    ("ridges of age by stage", {"plot": "ridgeline", "x": "age", "y": "stage"}),
]

NOT_DONE = [
    BOX + "stage II is hard to see",
    BOX + "leave stage II alone",
    BOX + "don't drop stage II",
    BOX + "not just stage II",
    BOX + "the points are distracting",
    BOX + "I only care about smokers, so flip it",
    BOX + "rasterize the points in red",
    SCATTER + "the whiskers are huge, make them smaller",
    SCATTER + "make the orange dots bigger",
    FIT + "remove the responders' trend line",
    "box plot of EGFR by stage, including the responders",
    "box plot of EGFR by stage for the smoker data",
]


@pytest.mark.parametrize(("turns", "expect"), CASES, ids=[turns for turns, _ in CASES])
def test_it_gives_what_it_asks_for(scorer, tables, workspace, turns, expect):
    *setup, request = turns.split(" → ")
    case = {"data": "patients.csv", "setup": setup, "request": request, "expect": expect}
    assert scorer.score(case, tables, workspace, run=False) == ("right", "")


@pytest.mark.parametrize("turns", NOT_DONE)
def test_it_is_not_done_and_keeps_every_row(ask, turns):
    draft = ask("patients", *turns.split(" → "))
    assert draft.status != "done"
    assert "filter_rows" not in [step.action.action for step in draft.steps if step.outcome]


@pytest.mark.parametrize(
    ("table", "request_", "words"),
    [
        ("deseq2", "volcano plot of the zebrafish results", "zebrafish results"),
        ("patients", "My viva is looming. Histogram of age", "My viva is looming"),
    ],
)
def test_the_reply_says_what_was_set_aside(ask, table, request_, words):
    draft = ask(table, request_)
    assert draft.status == "done"
    assert f"Took “{words}” as background, which asks for nothing." in draft.notes
