"""The labelled requests about the real tables, once their faults have been mended."""

import json
from pathlib import Path

import pytest

from ocula.analysis.workspace import Workspace
from ocula.settings import Settings

BATCHES = Path(__file__).parents[3] / "benchmarks" / "requests" / "figure"
SCORED = [line.split()[0] for line in (BATCHES / "scores.tsv").read_text().splitlines()[1:]]
KNOWN_MISSES = {
    ("07", 38): "an MA plot cannot show a fit",
    ("12", 47): "“fold change threshold 2.5” is read as 2.5-fold, and labelled as log2",
    ("16", 34): "the label leaves out the dashes that were asked for",
    ("18", 11): "“just points” is read as each row's point, and labelled as the means",
    ("19", 22): "a background cannot be transparent",
    ("21", 37): "the label leaves out the narrow boxes that were asked for",
    ("24", 41): "the label has a linear axis where the default is a log one",
    ("25", 30): "a fold change of 2 is read as 2-fold, and labelled as log2",
    ("26", 34): "the label swaps a ridgeline's axes",
    ("27", 13): "the label has a size where the state has a factor",
    ("27", 40): "the label has a size where the state has a factor",
    ("27", 41): "the label has another name for the proportional layout",
    ("28", 11): "the label leaves out the one row that was asked for",
    ("28", 49): "the label leaves out `facets`, which follows from its rows and columns",
    **dict.fromkeys(
        [("26", 26), ("27", 11), ("27", 48), ("28", 48)],
        "the label calls a pie's `color` `category`",
    ),
}
"""By batch and line, with the reason."""
NOT_UNDERSTOOD = {
    "21": (31, 40),
    "22": (3, 10, 14, 34, 47, 55),
    "24": (42,),
    "25": (57,),
    "26": (4, 6, 11, 19, 36, 41, 45, 47, 50),
    "27": (1, 16, 29, 33, 42, 46),
    "28": (18, 23, 25, 31, 51, 53),
}
"""These lines are not `done`, and the reply names the words."""


@pytest.fixture(scope="module")
def misses(scorer, real_data):
    folder = real_data / "tables"
    workspace = Workspace(Settings(), folder)

    def misses(batch, lines):
        cases = (BATCHES / f"{batch}.jsonl").read_text(encoding="utf-8").splitlines()
        verdicts = {
            line: scorer.score(json.loads(cases[line - 1]), folder, workspace, run=False)
            for line in lines
            if (batch, line) not in KNOWN_MISSES
        }
        return {
            line: why
            for line, (verdict, why) in verdicts.items()
            if verdict != "right"
            and not (verdict == "declined" and line in NOT_UNDERSTOOD.get(batch, ()))
        }

    return misses


@pytest.mark.parametrize("batch", SCORED)
def test_a_few_of_each_batch(misses, batch):
    assert misses(batch, range(int(batch) % 15 + 1, 61, 15)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("batch", SCORED)
def test_the_whole_batch(misses, batch):
    assert misses(batch, range(1, 61)) == {}
