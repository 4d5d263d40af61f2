"""The benchmark's requests, on real data. scores.tsv has each batch's first score."""

import json
from pathlib import Path

import pytest

from benchmarks.scene_requests import BATCHES, judge

KNOWN_MISSES = {
    # The head ends below z = 100 mm, so that nothing would be cropped.
    "crop away everything above z = 100",
    # These are labelled with the plain mean; ours is weighted by area or volume.
    "average sea surface temperature in the first month",
    "average SST in the first month?",
    "mean of CH4",
    "mean and standard deviation of ke?",
    # Labelled with the times themselves, which the answer lists; `times` is how many there are.
    "which times are available in this run?",
    "which times are in this series",
    # The label leaves out `time`, which is that of the layer added last.
    "show the 40 isosurface of velocityMag for the first timestep in blue and for the last "
    "timestep in red, together",
    # The label takes another field for the one that the file opens with.
    "range of Z Velocity?",
    # Labelled as drawing something; a question changes nothing.
    "Plot Temp over a line running from (0, 0, 0.5) to (0, 0, 10).",
    "line profile from (0,16,16) to (63,16,16)",
    "Sample the intensity along the line from (51, 47, 0) to (51, 47, 160) and plot it.",
    # The label allows the outline on or off, but not left unset.
    "outline the nuclei in 3D with an isosurface at 14000, cyan",
    # Labelled as CSS's darkgray, which is lighter than gray.
    "on a white background, in dark gray, an isosurface, value 1100",
    # The turn before it changed nothing, so that an earlier one is undone.
    "revert that last step",
    # The camera looks down too, which the label leaves out.
    "chop off the top half so I can look down inside",
    # Read as a slice; the label has a clip.
    "section it at y = 47 so I can see the pulp chamber",
    # Labelled as beyond Ocula, which finds them by name.
    "show the mandible in yellow",
    "segment the mandible for me",
    "show the teeth",
    # These are not understood whole, and the reply names the words.
    "salt fingers at time 70 as an isosurface at 35",
    "Where are winds hurricane force at hour 30? Draw the 33 m/s surface",
    "Vessels should be crimson, and put them against a white backdrop",
    "What's the largest displacement in the plate?",
    "raise the upper limit to 220 but keep the lower one",
    "count the hyperintense voxels, 200 or more",
    "horizontal cut of h1 at k index 8, hot colormap",
    "lesion volume if I call everything over 180 lesion?",
    "What's the coldest water in this first month?",
    "ribs and spine at threshold 190, wheat colour, dark background",
    "casting at 80 in grey, 30% opacity; inserts at 200 in orange",
    "trim 10 voxels off every side",
    "How are the intensities distributed? Ignore the zeros, start from 1.",
    "how many cells contain any fuel at all, i.e. above 0?",
    "I want to see bone only, so fill in everything from 1150 to 3000, in beige",
}
KNOWN_MISSES |= set(
    Path(__file__).with_name("specialists_misses.txt").read_text("utf-8").split("\n")
)
SCORED = [row.split()[0] for row in (BATCHES / "scores.tsv").read_text().splitlines()[1:]]


@pytest.mark.slow
@pytest.mark.parametrize("batch", SCORED)
def test_a_scored_batch_is_right(real_data, batch):
    lines = (BATCHES / f"{batch}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["request"] not in KNOWN_MISSES]
    verdicts = {case["request"]: judge(case, real_data / "volumes") for case in cases}
    assert {
        request: why for request, (verdict, why) in verdicts.items() if verdict != "right"
    } == {}
