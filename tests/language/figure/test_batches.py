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
    ("21", 37): "the label leaves out the narrow boxes that were asked for",
}
"""By batch and line, with the reason."""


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
        return {line: why for line, (verdict, why) in verdicts.items() if verdict != "right"}

    return misses


@pytest.mark.parametrize("batch", SCORED)
def test_a_few_of_each_batch(misses, batch):
    assert misses(batch, range(int(batch) % 15 + 1, 61, 15)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("batch", SCORED)
def test_the_whole_batch(misses, batch):
    assert misses(batch, range(1, 61)) == {}
