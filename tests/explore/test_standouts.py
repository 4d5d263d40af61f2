import numpy as np
import pytest
from scipy import ndimage

from ocula.analysis.standouts import Search, beyond_chance, standouts
from tests.explore.conftest import SHAPE, ball, noise

Z, Y, X = np.indices(SHAPE)
PLACE = 30, 14, 22


def smooth(seed, width):
    values = ndimage.gaussian_filter(noise(seed) - 100, width)
    return 100 + 5 * values / values.std()


def specimen(seed):
    return noise(seed) * ((X - 24) ** 2 + (Y - 21) ** 2 < 18**2) + (noise(seed + 1) - 100) / 5


BACKGROUNDS = {
    "white": noise,
    "whole numbers": lambda seed: noise(seed).round().astype("u1"),
    "ramp": lambda seed: noise(seed) + 2 * X - Z,
    "cupped": lambda seed: noise(seed) + ((X - 24) ** 2 + (Y - 22) ** 2) / 20,
    "waves": lambda seed: noise(seed) + 15 * np.sin(X / 9) * np.cos(Z / 11),
    "lumps alone": lambda seed: smooth(seed, 1.5),
    "wide lumps alone": lambda seed: smooth(seed, 3),
    "lumps in noise": lambda seed: (smooth(seed, 2) + noise(seed + 1) - 100 - 100) / 2**0.5 + 100,
    "counts": lambda seed: np.random.default_rng(seed).poisson(15 + X / 2) + 70.0,
    "specimen in air": specimen,
    "gaps": lambda seed: np.where(ball((8, 35, 10), 14), np.nan, noise(seed)),
}


def found_in(values, spacing=(1, 1, 1), **options):
    sure = beyond_chance(values.size)
    return standouts(values, spacing, Search(sure, sure, 8, 8, **options))


def centre(thing):
    starts = [side.start for side in thing.outline.window]
    return (np.argwhere(thing.outline.mask).mean(axis=0) + starts)[::-1]


@pytest.mark.parametrize("name", BACKGROUNDS)
def test_nothing_stands_out_of_a_background(name):
    assert [found_in(BACKGROUNDS[name](seed)) for seed in (1, 2)] == [[], []]


@pytest.mark.parametrize("name", BACKGROUNDS)
def test_a_faint_void_is_found_in_each_background(name):
    values = BACKGROUNDS[name](3)
    (thing,) = found_in((values - 20 * ball(PLACE, 2.5)).astype(values.dtype))
    assert centre(thing) == pytest.approx(PLACE, abs=0.5)
    assert thing.inside - thing.surroundings == pytest.approx(-20, abs=7)
    assert not thing.is_outside


@pytest.mark.parametrize("scale", [1e-20, 1e12])
def test_the_unit_of_the_values_does_not_matter(scale):
    values = noise() + 20.0 * ball(PLACE, 2.5)
    (plain,), (scaled,) = found_in(values), found_in((values + 1e9) * scale)
    assert scaled.score == pytest.approx(plain.score, rel=0.02)


def test_a_soft_blob_is_outlined_at_half_its_height():
    blob = np.exp(-((X - 30) ** 2 + (Y - 14) ** 2 + (Z - 22) ** 2) / (2 * 3**2))
    (thing,) = found_in(noise() + 60 * blob)
    assert centre(thing) == pytest.approx(PLACE, abs=0.3)
    assert thing.outline.mask.sum() == pytest.approx((blob > 0.42).sum(), rel=0.5)


def test_data_with_no_noise_has_only_what_was_put_in_it():
    (thing,) = found_in(100 * ball((24, 22, 20), 17) + 50 * ball((28, 20, 22), 3))
    assert centre(thing) == pytest.approx((28, 20, 22), abs=0.1)
    assert (thing.inside, thing.surroundings) == pytest.approx((150, 100))


def test_a_large_thing_is_one_thing():
    (thing,) = found_in(noise() + 60 * ball((24, 22, 20), 9))
    assert thing.outline.mask.sum() == pytest.approx(ball((24, 22, 20), 9).sum(), rel=0.05)


def test_a_step_between_two_materials_is_no_thing():
    assert found_in(noise() + 60 * (X + 0.3 * Y > 30)) == []


def test_a_flat_image_is_searched_too():
    (thing,) = found_in(noise(shape=(1, 90, 120)) + 25 * ball((70, 30, 0), 3, (1, 90, 120)))
    assert centre(thing) == pytest.approx((70, 30, 0), abs=0.5)


def test_only_the_sign_that_is_sought_counts():
    values = noise() + 30 * ball(PLACE, 3) - 30 * ball((10, 30, 12), 3)
    assert [[one.sign for one in found_in(values, sign=sign)] for sign in (1, -1)] == [[1], [-1]]


def test_among_many_things_the_most_prominent_comes_first():
    random, values = np.random.default_rng(5), noise()
    for place in random.uniform(3, 37, (70, 3)):
        values[ball(place, 1.5) & ~ball(PLACE, 8)] += 50
    first, *others = found_in(values + 90 * ball(PLACE, 4))
    assert centre(first) == pytest.approx(PLACE, abs=0.5)
    assert all(one.prominence for one in (first, *others))
