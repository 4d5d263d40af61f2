import numpy as np
import pytest

import ocula
from tests.agents.conftest import opened, server  # noqa: F401
from tests.pictures import SIZE

SHAPE = 40, 44, 48


def ball(center, radius, shape=SHAPE):
    """`center` is x, y, z."""
    z, y, x = np.indices(shape)
    return (x - center[0]) ** 2 + (y - center[1]) ** 2 + (z - center[2]) ** 2 <= radius**2


def noise(seed=0, shape=SHAPE):
    return np.random.default_rng(seed).normal(100, 5, shape).astype("f4")


def flawed():
    """A void of 7 across at (12, 30, 20), and a fainter inclusion of 5 at (35, 10, 28)."""
    return noise() - 60 * ball((12, 30, 20), 3.5) + 30 * ball((35, 10, 28), 2.5)


def study_of(values, **options):
    return ocula.open(values, size=SIZE, **options)


@pytest.fixture
def unillustrated(monkeypatch):
    """Most of a small exploration's time goes into pictures, which few tests look at."""
    for name in ("of_thing", "of_phase", "of_times", "stacked"):
        monkeypatch.setattr(f"ocula.explore.plates.{name}", lambda *given: None)
    monkeypatch.setattr("ocula.explore.loop.picture_of", lambda *given: None)
