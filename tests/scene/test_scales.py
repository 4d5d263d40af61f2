"""Values and axes whose sizes are far from the usual."""

import numpy as np
import pytest
import pyvista as pv

from ocula.render.keys import Key
from ocula.render.shipped.overlays import numerals
from ocula.render.shipped.shapes import resampled


def test_a_colour_bars_numbers_differ_and_say_where_they_stand():
    random = np.random.default_rng(0)
    for _ in range(200):
        width = 10 ** random.uniform(-8, 8)
        low = width * random.choice([-1, 1]) * 10 ** random.uniform(-1, 11)
        ticks = Key("", None, (low, low + width), False).ticks(random.uniform(15, 60))
        read = [float(text.replace("−", "-")) for text in numerals(ticks)]
        assert read == ticks == sorted(set(ticks)) and len(ticks) > 1
        assert all(-0.02 < (tick - low) / width < 1.02 for tick in ticks)


@pytest.mark.parametrize(
    ("ends", "texts"),
    [((1e9, 1e9 + 1), ["1000000000", "1000000000.5", "1000000001"]),
     ((0, 2e9), ["0", "5e8", "1e9", "1.5e9", "2e9"])],
)  # fmt: skip
def test_digits_are_spent_only_where_they_are_needed(ends, texts):
    assert numerals(Key("", None, ends, False).ticks(42)) == texts


def test_pressure_levels_are_resampled_with_no_axis_coarser_than_it_was():
    levels = np.array([10, 100, 250, 500, 700, 850, 1000]) * 100.0
    air = pv.RectilinearGrid(np.arange(0.0, 360, 10), np.arange(-90.0, 91, 10), levels)
    air["t"] = air.points[:, 0]
    assert np.greater(resampled(air, "t", 20_000).dimensions, air.dimensions).all()
