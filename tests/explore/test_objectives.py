import pytest

from ocula.explore.claims import checked
from ocula.language.objectives import read_objective


def read(text):
    return read_objective(text, ["Pressure", "temperature_anomaly"], "engine block")


@pytest.mark.parametrize(
    ("text", "aims"),
    [
        ("find anything unusual inside", "anomalies"),
        ("Is there anything weird in this casting?", "anomalies"),
        ("what stands out?", "anomalies"),
        ("look for anomolies and tell me how big they are", "anomalies"),
        ("check the engine block for defects", "anomalies"),
        ("anything that shouldn't be there?", "anomalies"),
        ("any air pockets in this tooth?", "anomalies"),
        ("poke around and tell me whats there", "anomalies overview"),
        ("does anything look off?", "anomalies"),
        ("QC this scan for artifacts", "anomalies"),
        ("look for foreign bodies or dense inclusions", "anomalies"),
        ("investigate the internal anatomy of the head", "structure"),
        ("investigate how the fingers grow and merge", "time"),
        ("explore", "anomalies overview"),
        ("explore the inside", "structure"),
        ("look for interesting patterns", "anomalies structure"),
        ("characterise the pores and grains with slices and an isovolume", "pores"),
        ("investigate how it evolves", "time"),
        ("examine its structure in space and over time", "structure time"),
    ],
)
def test_open_objectives(text, aims):
    objective = read(text)
    assert (objective.aims, objective.unused, objective.is_open) == ({*aims.split()}, (), True)


@pytest.mark.parametrize(
    "text",
    [
        "show the hot spot",
        "what is the porosity?",
        "how many voids are there?",
        "find the maximum temperature anomaly",
        "change the colour to red",
        "what is in here?",
        'title it "find anything unusual"',
        "don't explore it",
        "are there any outliers among the runs?",
    ],
)
def test_ordinary_requests_do_not_start_the_explorer(text):
    objective = read(text)
    assert not objective.is_open or objective.is_particular


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("are there any cracks?", {"sign": -1, "seeks_cracks": True}),
        ("find voids or inclusions", {"sign": 0}),
        ("find inclusions but not voids", {"sign": 0, "unused": ("not",)}),
        ("find odd values of the pressure at step 3", {"field": "Pressure", "time": 3}),
        ("look for defects in 5 steps", {"steps": 5, "unused": ()}),
        ("find the skull", {"feature": "skull"}),
        ("find defects near the inlet valve", {"unused": ("near inlet valve",)}),
        ("pick a CT scan of a fish, and look for cracks", {"dataset": "a CT scan of a fish"}),
        ("find a crack in the volume and measure it", {"dataset": "", "after": ""}),
        (
            "crop to the top half, find defects and make the background black",
            {"before": "crop to the top half", "after": "make the background black"},
        ),
        ("find the eye of the hurricane", {"feature": "eye"}),
        ("what's inside?", {"aims": {"structure"}, "is_open": False}),
        ("how does the storm evolve?", {"whole": "the storm", "unused": ()}),
        ("find anomalies in the liver", {"whole": "", "unused": ("liver",)}),
        ("bake a cake", {"aims": frozenset(), "unused": ("bake a cake",)}),
    ],
)
def test_details(text, expected):
    objective = read(text)
    assert {name: getattr(objective, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("sentence", "is_kept"),
    [
        ("It is 83.8 mm across.", True),
        ("It is about 84 mm across, in 3-D.", True),
        ("Its volume is near 260,000.", True),
        ("Pores are 23% of it.", True),
        ("It is 91 mm across.", False),
        ("It is 100 mm across.", False),
        ("Pores are 40% of it.", False),
        ("There are seven of them.", False),
        ("There are hundreds.", False),
        ("It is 1e999 across.", False),
    ],
)
def test_a_number_needs_a_measurement(sentence, is_kept):
    kept, removed = checked(f"A void is there. {sentence}", "83.8 mm, 264000 mm³", [0.2314])
    assert (kept, removed) == ("A void is there." + f" {sentence}" * is_kept, not is_kept)
