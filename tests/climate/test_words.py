"""What climate scientists and engineers say, against what it must come to."""

import pytest
from pytest import approx

from tests.climate.talk import talk

OCEAN, FLOW = "sample:ocean", "sample:vortex"
JULY_LESS_JANUARY = "July mean of temperature − January mean of temperature"
AMPLITUDE = "time maximum of temperature − time minimum of temperature"


@pytest.mark.parametrize(
    ("source", "requests", "field", "step"),
    [
        (OCEAN, "the Indian Ocean during JJA", "JJA mean of temperature", None),
        (OCEAN, "JJA|now austral summer", "DJF mean of temperature", None),
        (OCEAN, "Q1 average", "JFM mean of temperature", None),
        (OCEAN, "standard deviation over time", "time standard deviation of temperature", None),
        (OCEAN, "amplitude of the seasonal cycle", AMPLITUDE, None),
        (OCEAN, "subtract the January field from the July field", JULY_LESS_JANUARY, None),
        (OCEAN, "the deviation of October from the yearly average", "temperature anomaly", 9),
        (OCEAN, "May temperature relative to the annual mean", "temperature anomaly", 4),
        (OCEAN, "sea surface temp, Feb '21", "temperature", 1),
        (FLOW, "du/dy on a slice", "d(velocity x)/dy", 0),
        (FLOW, "slice of pressure|how does it look at t = 1?", "pressure", 4),
        (FLOW, "grad p magnitude", "pressure gradient magnitude", 0),
        (FLOW, "vorticity about the z axis on a slice", "vorticity z", 0),
        (FLOW, "dynamic pressure with rho = 1.2, on a slice", "0.6 × speed^2", 0),
        (FLOW, "RMS of pressure fluctuations", "time standard deviation of pressure", None),
        (FLOW, "slice at y = 0|add isobars", "pressure", 0),
    ],
)
def test_the_field_that_is_meant(source, requests, field, step):
    data = talk(source, *requests.split("|")).scene.shown[-1].data
    assert data.field == field
    assert step is None or data.time == step


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said", "plainly"),
    [
        (OCEAN, "mean in the Niño 3.4 box, December", "mean for 5S-5N, 170W-120W at step 11"),
        (OCEAN, "area-weighted global average for March", "global mean at step 2"),
        (OCEAN, "mean within 10 degrees of the equator", "mean for 10S-10N"),
        (OCEAN, "mean of March, April and May", "mean from March to May"),
        (OCEAN, "mean in January and July", "change in the mean between January and July"),
        (OCEAN, "when are the tropics warmest?", "when is the mean highest in the tropics?"),
        (OCEAN, "seasonal cycle in the Arctic", "time series for the Arctic"),
        (OCEAN, "range of temperatures in July", "min and max at step 6"),
        (OCEAN, "mean along the equator", "mean for latitude 0 to 0"),
        (OCEAN, "equatorial time-longitude section", "Hovmöller along the equator"),
        (OCEAN, "temperature along 30W", "section along 30W"),
        (FLOW, "mean of pressure over steps 2 to 5", "mean pressure over t = 0.5 to 1.25"),
        (FLOW, "profile of velocity along x", "profile of the speed along the x axis"),
        (FLOW, "centreline pressure", "profile of pressure along z"),
        (FLOW, "how strong does the vorticity get?", "max of the vorticity magnitude"),
        (FLOW, "area-averaged pressure on the z = 0.5 plane", "mean pressure on the plane z = 0.5"),
    ],
)
def test_the_same_answer_in_other_words(source, said, plainly):
    values = talk(source, said).values
    assert values
    assert repr(values) == repr(talk(source, plainly).values)


def test_half_the_maximum():
    assert talk("sample:head", "what is half the maximum?").values["max"] == 2597 / 2


def test_a_measurement_is_asked_again_elsewhere():
    again = talk(OCEAN, "mean in the tropics", "and in July?", "same for the Arctic")
    assert again.values["mean"] == talk(OCEAN, "mean in the Arctic in July").values["mean"]


def test_one_unit_serves_both_ends_of_a_colour_bar():
    (layer,) = talk(FLOW, "slice of temperature", "colour bar from 25 to 50 C").scene.shown
    assert layer.color_range == approx((298.15, 323.15))


@pytest.mark.parametrize(
    "words", ["a globe seen from the Pacific", "shift it so 180E is in the middle"]
)
def test_a_map_is_turned_and_not_cropped(words):
    said = talk(OCEAN, "show it", words)
    assert said.scene.map.central_longitude == 180
    assert said.block.grid.shape == (360, 180, 1)


@pytest.mark.parametrize(
    ("source", "words", "status", "cause"),
    [
        (FLOW, "add the pressure to the temperature and plot the sum", "failed", "Pa cannot"),
        (FLOW, "von Mises stress", "unclear", "only temperature, pressure and velocity"),
        (FLOW, "pressure drop between z = 0 and z = 1", "unclear", "two patches"),
        (FLOW, "swirl velocity", "unclear", "about an axis"),
        (OCEAN, "Winkel tripel", "unclear", "there are Robinson"),
    ],
)
def test_what_cannot_be_done_is_named(source, words, status, cause):
    assert cause in talk(source, words, status=status).reply
