"""A derived field is read in parts, at levels and within budgets, like any other."""

import numpy as np
import pytest
import pyvista as pv
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from typer.testing import CliRunner

from ocula.cli.commands import app
from ocula.sources.meter import Meter
from ocula.state.derived import Reduce, Smooth, call

FORMULAS = {
    "spin": call("curl", call("vector", "ua", call("*", "ta", 0.1))),
    "bend": call("laplacian", Smooth(of="ta", method="gaussian", size=1.5)),
    "even": Smooth(of="ta", method="median", size=3),
    "eddy": Reduce(of=Reduce(of="ta", statistic="anomaly", last=3), statistic="anomaly", over="x"),
    "score": call("zscore", "ta"),
}


@pytest.fixture(scope="module")
def derived(bench, air):
    own = bench(air[0])
    for name, formula in FORMULAS.items():
        own.derive(formula, name)
    return own.source


def spans(count):
    return st.lists(st.integers(0, count), min_size=2, max_size=2, unique=True).map(sorted)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.sampled_from(sorted(FORMULAS)), st.tuples(spans(36), spans(35), spans(4)))
def test_a_region_is_that_part_of_the_whole(derived, name, region):
    part = derived.read(name, 2, tuple(map(tuple, region)))
    whole = derived.read(name, 2)[tuple(slice(*ends) for ends in region[::-1])]
    np.testing.assert_allclose(part, whole, rtol=1e-9, atol=1e-20)


@pytest.fixture(scope="module")
def cube(tmp_path_factory):
    values = np.random.default_rng(1).random((64, 64, 64), np.float32)
    image = pv.ImageData(dimensions=values.shape)
    image["noise"] = values.ravel()
    image.save(path := tmp_path_factory.mktemp("cube") / "cube.vti")
    return path, values


def test_with_little_memory_it_is_computed_in_tiles(bench, cube):
    own = bench(cube[0], memory=3 * 2**20)
    own.say("show the smoothed noise")
    np.testing.assert_allclose(
        own.block("smoothed noise").values, ndimage.gaussian_filter(cube[1], 1), atol=1e-6
    )
    assert own.workspace.held <= 3 * 2**20


def test_a_result_too_large_for_memory_is_drawn_coarsely(bench, cube):
    own = bench(cube[0], memory=2 * 2**20)
    own.say("volume render the gradient")
    (read,) = own.scene.reads
    assert read.is_coarse
    assert own.block("noise gradient").stored.nbytes <= 2 * 2**20


def test_a_name_that_is_given_anew_is_never_stale(bench, cube):
    own = bench(cube[0], transfer=10**5)
    for factor in (2, 3, 2):
        own.say(f"scaled = noise * {factor}", "volume render scaled")
        assert own.block("scaled").summary.max == pytest.approx(factor, rel=1e-2)
    own.say("undo")
    assert own.block("scaled").summary.max == pytest.approx(3, rel=1e-2)


def test_a_mean_over_time_costs_every_step_of_every_operand(bench, air):
    own = bench(air[0])
    own.derive(Reduce(of=call("*", "ta", "ua"), statistic="mean", last=5))
    assert own.source.cost("made").bytes == 6 * 2 * own.source.cost("ta").bytes


@pytest.mark.slow
def test_a_store_is_derived_at_each_level_within_the_transfer_budget(bench, tmp_path):
    x = np.broadcast_to(np.arange(128, dtype=np.float32), (128, 128, 128))
    image = pv.ImageData(dimensions=x.shape, spacing=(0.5, 0.5, 0.5))
    image["ramp"] = x.ravel()
    image.save(tmp_path / "ramp.vti", compression=None)
    CliRunner().invoke(app, ["convert", str(tmp_path / "ramp.vti"), str(tmp_path / "ramp.zarr")])
    own = bench(tmp_path / "ramp.zarr", transfer=4 * 10**6)
    draft = own.say("what is the mean gradient magnitude?")
    assert draft.outcomes[-1].values["mean"] == pytest.approx(2)
    assert draft.outcomes[-1].values["level"] > 0
    assert max(step.action.parameters.get("estimate", 0) for step in draft.steps) <= 4 * 10**6
    (name,) = own.source.nodes
    assert own.source.read(name, 0, ((3, 9), (0, 2), (5, 6)), 1, Meter()) == pytest.approx(2)
