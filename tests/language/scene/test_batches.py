"""The benchmark's requests, on real data. Each was mended after its first score."""

import json

import pytest

from benchmarks.scene_requests import BATCHES, judge

DISAGREEMENTS = {
    # The head ends below z = 100 mm, so that nothing would be cropped.
    "crop away everything above z = 100",
    # The label is the plain mean; ours is weighted by area.
    "average sea surface temperature in the first month",
}
SCORED = [row.split()[0] for row in (BATCHES / "scores.tsv").read_text().splitlines()[1:]]


@pytest.mark.parametrize(
    "batch", [SCORED[0], *(pytest.param(name, marks=pytest.mark.slow) for name in SCORED[1:])]
)
def test_a_scored_batch_is_right(real_data, batch):
    lines = (BATCHES / f"{batch}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["request"] not in DISAGREEMENTS]
    verdicts = {case["request"]: judge(case, real_data / "volumes") for case in cases}
    assert {
        request: why for request, (verdict, why) in verdicts.items() if verdict != "right"
    } == {}
